//! Walking up a tree whose nodes are numbered.

/// The lowest node above both, or at either. `link` gives a node's depth and its parent.
pub(super) fn common_ancestor(
    mut first: usize,
    mut second: usize,
    link: impl Fn(usize) -> (usize, usize),
) -> usize {
    while first != second {
        let deeper = if link(first).0 > link(second).0 { &mut first } else { &mut second };
        *deeper = link(*deeper).1;
    }
    first
}
