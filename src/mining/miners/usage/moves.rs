//! The small changes to a table that the search tries.

use super::candidate::Candidate;
use super::table::{MAX_STATES, Table, contains, count, members};

#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    /// Gives some cells a new target.
    Redirect(Cells, Target),
    /// Makes two states one. Where both have a label, the target in `into` stays.
    Merge { from: usize, into: usize },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cells {
    /// The one state to change, or none for all states.
    state: Option<usize>,
    label: usize,
    /// Whether the other labels of its class change too.
    with_class: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Target {
    State(usize),
    /// Each cell's own state.
    Loop,
    /// A new copy of the old target, whose loops stay in the copy.
    LastingCopy,
    /// A new copy of the old target, whose loops lead back to the original.
    PassingCopy,
    /// The old target in a new copy of the whole table, which so remembers that it came this way.
    WholeCopy,
}

/// The groups of cells that a move may redirect.
pub(super) fn cell_groups(current: &Candidate, labels: &[usize]) -> Vec<Cells> {
    let mut groups = Vec::new();
    let mut add = |label, states, with_class| {
        let everywhere = (count(states) > 1).then_some(None);
        let places = members(states).map(Some).chain(everywhere);
        groups.extend(places.map(|state| Cells { state, label, with_class }));
    };
    let mut met_of_class = vec![0; labels.len()];
    for &label in labels {
        add(label, current.seen[label], false);
        let met = &mut met_of_class[current.class_of[label]];
        *met += 1;
        // A class of several labels is listed once, under its second.
        if *met == 2 {
            add(label, current.allowed[label], true);
        }
    }
    groups
}

/// Every move that changes the table, except whole copies, which never help at once.
pub(super) fn all_moves(current: &Candidate, groups: &[Cells]) -> Vec<Move> {
    let states = current.table.states();
    let mut moves = Vec::new();
    for &cells in groups {
        let old = cells.state.map(|state| current.table.target(state, cells.label));
        let targets = ((0..states).filter(|&state| Some(state) != old).map(Target::State))
            .chain([Target::LastingCopy, Target::PassingCopy])
            .chain(cells.state.is_none().then_some(Target::Loop));
        moves.extend(targets.map(|target| Move::Redirect(cells, target)));
    }
    for from in 0..states {
        let others = (0..states).filter(|&into| into != from);
        moves.extend(others.map(|into| Move::Merge { from, into }));
    }
    moves
}

impl Move {
    /// The table of `current` after the move, if that has room for it and the states that it names.
    pub fn applied_to(self, current: &Candidate) -> Option<Table> {
        match self {
            Self::Redirect(cells, target) => redirected(current, cells, target),
            Self::Merge { from, into } => {
                (from.max(into) < current.table.states()).then(|| merged(current, from, into))
            }
        }
    }
}

fn redirected(current: &Candidate, cells: Cells, target: Target) -> Option<Table> {
    let Cells { state, label, with_class } = cells;
    let states = current.table.states();
    let source = state.or(members(current.seen[label]).last()).filter(|&state| state < states)?;
    let mut table = current.table.clone();
    let target = match target {
        Target::State(target) if target < states => Some(target),
        Target::Loop => None,
        Target::LastingCopy | Target::PassingCopy if states < MAX_STATES => {
            let original = table.target(source, label);
            let is_lasting = matches!(target, Target::LastingCopy);
            for other in 0..table.width {
                let next = table.target(original, other);
                table
                    .targets
                    .push(if is_lasting && next == original { states } else { next } as u8);
            }
            Some(states)
        }
        Target::WholeCopy if 2 * states <= MAX_STATES => {
            table.targets.extend(current.table.targets.iter().map(|next| next + states as u8));
            Some(states + table.target(source, label))
        }
        _ => return None,
    };
    let rows = state.map_or(0..table.states(), |state| state..state + 1);
    let labels = if with_class { 0..table.width - 1 } else { label..label + 1 };
    for other in labels.filter(|&other| current.class_of[other] == current.class_of[label]) {
        for row in rows.clone() {
            table.set(row, other, target.unwrap_or(row));
        }
    }
    Some(table)
}

fn merged(current: &Candidate, from: usize, into: usize) -> Table {
    // The lower number stays, since it may be the start.
    let kept = from.min(into);
    let dropped = from.max(into);
    let mut table = current.table.clone();
    for (label, &seen) in current.seen.iter().enumerate() {
        let source = if contains(seen, from) && !contains(seen, into) { from } else { into };
        table.set(kept, label, current.table.target(source, label));
    }
    for target in table.targets.iter_mut().filter(|target| usize::from(**target) == dropped) {
        *target = kept as u8;
    }
    table
}
