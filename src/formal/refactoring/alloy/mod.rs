//! The same claims as a model for the Alloy Analyzer.
//!
//! A state is a list of variables, not an atom of a signature. So a claim that some after-state
//! exists does not fail for want of atoms.

mod expressions;
mod predicates;
mod shapes;

use std::collections::{BTreeMap, BTreeSet};

use super::claims::{Claim, Part, Stage};
use super::pair::Pair;
use super::{Method, Report, Result};
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;
use crate::formal::logic::{Slot, Value};
use crate::formal::zed::World;

const MAX_BYTES: usize = 16 * MEGABYTE;
/// Alloy has an atom for each integer.
const MAX_BITS: u32 = 10;
const RESERVED: &str = "abstract after all always and as assert before but check disj else enum event eventually exactly expect extends
    fact for fun historically iden iff implies in Int int let lone module no none not once one open or pred private releases run seq set
    sig since some steps String sum this triggered univ until var add sub plus minus mul div rem negate eq gt lt gte lte zero pos neg
    nonpos nonneg signum max min next nexts prev prevs larger smaller floor_div floor_mod Constants";
const FLOORS: &str = "fun floor_div[a, b: Int]: Int { (rem[a, b] != 0 and (a < 0 iff b > 0)) => minus[div[a, b], 1] else div[a, b] }
fun floor_mod[a, b: Int]: Int { (rem[a, b] != 0 and (a < 0 iff b > 0)) => plus[rem[a, b], b] else rem[a, b] }\n";

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Named {
    Slot(Slot),
    Element(Value),
    /// A signature, predicate or assertion.
    Global(String),
}

struct Writer<'a> {
    world: &'a World,
    names: BTreeMap<Named, String>,
    /// The names that are taken in the whole model, and in the paragraph that is being written.
    taken: [BTreeSet<String>; 2],
    /// What must hold for the expressions since the last relation to be defined.
    defined: Vec<String>,
    /// Whether a set has been quantified over where Alloy cannot solve for it.
    is_higher_order: bool,
    /// For each predicate that has been written, whether it is of higher order.
    orders: BTreeMap<String, bool>,
    multiplies: bool,
    bytes: usize,
}

fn unsupported<T>(what: &str) -> Result<T> {
    Err(Diagnostic::new(format!("it cannot be written for Alloy, which has no {what}")))
}

fn joined(parts: Vec<String>, connective: &str) -> String {
    match &parts[..] {
        [] => if connective == "or" { "some none" } else { "no none" }.to_owned(),
        [only] => only.clone(),
        _ => format!("({})", parts.join(&format!(" {connective} "))),
    }
}

pub(super) fn write(pair: &Pair, report: &Report) -> Result<String> {
    let method = report.method;
    let taken = [RESERVED.split_whitespace().map(String::from).collect(), BTreeSet::new()];
    let (names, orders) = Default::default();
    let mut writer = Writer {
        world: &pair.world,
        names,
        taken,
        defined: Vec::new(),
        is_higher_order: false,
        orders,
        multiplies: false,
        bytes: 0,
    };
    let mut claims = if method == Method::Bijection { pair.bijection() } else { Vec::new() };
    let named = pair.operations.iter().map(|(name, it)| (&**name, it));
    let operations =
        named.chain(pair.start.iter().map(|it| ("Init", it))).filter_map(|(name, it)| {
            Some((format!("{name} "), pair.obligations(it.as_ref().ok()?, method)))
        });
    for (name, obligations) in
        [(String::new(), pair.axiom_obligations()), (String::new(), pair.init_obligations(method))]
            .into_iter()
            .chain(operations)
    {
        claims.extend(
            obligations
                .into_iter()
                .map(|it| (format!("{name}{:?} from {}", it.condition, it.side), it.claim)),
        );
    }
    let mut text = format!(
        "// The refactoring is preserved within the scope if no check finds a counterexample.\n\n{}",
        writer.signatures()
    );
    let parts = Vec::from_iter(
        claims
            .iter()
            .flat_map(|(_, claim)| claim.given.iter().chain([&claim.then]))
            .flat_map(|it| &it.parts),
    );
    parts
        .iter()
        .map(|it| &it.name)
        .chain(claims.iter().map(|it| &it.0))
        .for_each(|name| _ = writer.global(name));
    for part in parts {
        text += &writer.predicate(part)?;
    }
    let assertions = claims
        .iter()
        .map(|(name, claim)| {
            Ok((writer.global(name), writer.assertion(claim, pair)?, writer.is_higher_order))
        })
        .collect::<Result<Vec<_>>>()?;
    let scope = writer.scope(pair)?;
    for (name, formula, is_higher_order) in assertions {
        let excuse = if is_higher_order {
            "// Alloy cannot check this one, which quantifies over a set that no equation gives:\n// "
        } else {
            ""
        };
        text += &format!("\nassert {name} {{\n{formula}\n}}\n{excuse}check {name} for {scope}\n");
    }
    for (name, _) in pair.operations.iter().filter(|(_, it)| it.is_err()) {
        text += &format!(
            "\n// The two sides do not have {} with the same inputs and outputs.\n",
            writer.global(name)
        );
    }
    let deleted = report
        .operations
        .iter()
        .filter(|it| pair.deleted_parts.iter().any(|part| part.name == it.name));
    let unstated =
        deleted.map(|it| format!("{}: {}", it.name, it.reason.as_deref().unwrap_or_default()));
    let unequal = pair.start.iter().filter_map(|it| Some(format!("Init: {}", it.as_ref().err()?)));
    for cause in unstated.chain(unequal).chain(report.unchecked.clone()) {
        text += &format!(
            "\n// No check above covers this: {}.\n",
            cause.replace(char::is_control, " ")
        );
    }
    Ok(if text.contains("floor_") { format!("{text}\n{FLOORS}") } else { text })
}

impl Writer<'_> {
    /// A legal name near `wish` that nothing in sight has.
    fn fresh(&mut self, wish: &str, is_global: bool) -> String {
        let spelled = wish.replace('\'', "_next").replace('?', "_in").replace('!', "_out");
        let base =
            spelled.replace(|c: char| !c.is_ascii_alphanumeric(), "_").trim_matches('_').to_owned();
        // A name in another script leaves nothing that Alloy's names may start with.
        let base = if base.starts_with(char::is_alphabetic) { base } else { format!("name{base}") };
        let mut name = base.clone();
        for number in 2.. {
            if !self.taken.iter().any(|it| it.contains(&name)) {
                break;
            }
            name = format!("{base}_{number}");
        }
        self.taken[usize::from(!is_global)].insert(name.clone());
        name
    }

    fn name(&mut self, named: Named, wish: &str) -> String {
        if let Some(name) = self.names.get(&named) {
            return name.clone();
        }
        let name = self.fresh(wish, !matches!(named, Named::Slot(_)));
        self.names.insert(named, name.clone());
        name
    }

    fn global(&mut self, name: &str) -> String {
        self.name(Named::Global(name.to_owned()), name)
    }

    fn slot(&mut self, slot: Slot) -> String {
        self.name(Named::Slot(slot), self.world.name(slot))
    }

    /// Forgets the variables of the last one, so that their names are free again.
    fn begin_paragraph(&mut self) {
        self.names.retain(|named, _| !matches!(named, Named::Slot(_)));
        (self.taken[1], self.is_higher_order) = (BTreeSet::new(), false);
    }

    fn counted(&mut self, text: String) -> Result<String> {
        self.bytes += text.len();
        if self.bytes > MAX_BYTES {
            Err(Diagnostic::new("it is too large to be written for Alloy"))
        } else {
            Ok(text)
        }
    }

    fn signatures(&mut self) -> String {
        let mut text = String::new();
        for (set, carrier) in (0..).zip(&self.world.carriers) {
            let name = self.global(&carrier.name);
            if carrier.is_given {
                text += &format!("sig {name} {{}}\n");
            } else {
                let elements = (0..)
                    .zip(&carrier.elements)
                    .map(|(index, it)| self.name(Named::Element(Value::Element(set, index)), it));
                text += &format!(
                    "abstract sig {name} {{}}\none sig {} extends {name} {{}}\n",
                    Vec::from_iter(elements).join(", ")
                );
            }
        }
        text
    }

    /// Its own, after the constants that it mentions.
    fn arguments(&self, part: &Part) -> Vec<Slot> {
        let mentioned = part.pred.slots();
        self.world
            .constants
            .values()
            .map(|it| it.slot)
            .filter(|it| mentioned.contains(it))
            .chain(part.arguments.clone())
            .collect()
    }

    /// Nothing, if it has been written.
    fn predicate(&mut self, part: &Part) -> Result<String> {
        if self.orders.contains_key(&part.name) {
            return Ok(String::new());
        }
        self.begin_paragraph();
        let parameters = self
            .arguments(part)
            .into_iter()
            .map(|slot| self.declaration(slot))
            .collect::<Result<Vec<_>>>()?;
        let lines = Stage::new(&[], &[part])
            .search()
            .conditions()
            .map(|it| Ok(format!("  {}\n", self.pred(it)?)))
            .collect::<Result<String>>()?;
        self.orders.insert(part.name.clone(), self.is_higher_order);
        Ok(format!("\npred {}[{}] {{\n{lines}}}\n", self.global(&part.name), parameters.join(", ")))
    }

    fn calls(&mut self, stage: &Stage) -> Vec<String> {
        let call = |part: &Part| {
            self.is_higher_order |= self.orders[&part.name];
            let arguments =
                Vec::from_iter(self.arguments(part).into_iter().map(|slot| self.slot(slot)));
            format!("{}[{}]", self.global(&part.name), arguments.join(", "))
        };
        stage.parts.iter().map(call).collect()
    }

    fn assertion(&mut self, Claim { given, then }: &Claim, pair: &Pair) -> Result<String> {
        self.begin_paragraph();
        let mut lines = Vec::new();
        let mut premises = Vec::new();
        for stage in given {
            let declarations = stage
                .unknowns
                .iter()
                .map(|it| self.declaration(it.slot))
                .collect::<Result<Vec<_>>>()?;
            lines.extend(
                (!declarations.is_empty())
                    .then(|| format!("  all {} |\n", declarations.join(", "))),
            );
            premises.extend(self.within_scope(stage, &pair.bounds)?);
            premises.extend(self.calls(stage));
        }
        let body = joined(self.calls(then), "and");
        let conclusion = self.exists(
            &Vec::from_iter(then.unknowns.iter().map(|it| it.slot)),
            &then.pred(),
            &body,
        )?;
        Ok(format!(
            "{}    ({})\n    implies {conclusion}",
            lines.concat(),
            premises.join("\n      and ")
        ))
    }

    /// Alloy's scope, with bits for the sum of two of our scope's integers, or their product.
    fn scope(&mut self, pair: &Pair) -> Result<String> {
        let given = Vec::from_iter(self.world.carriers.iter().filter(|it| it.is_given));
        let sizes = given.iter().map(|it| it.elements.len() as u64);
        let largest = pair
            .bounds
            .integers
            .iter()
            .map(|it| it.unsigned_abs())
            .chain(sizes)
            .max()
            .unwrap_or(1)
            .max(2);
        let bits = largest.saturating_mul(if self.multiplies { largest } else { 2 }).ilog2() + 2;
        if bits > MAX_BITS {
            return unsupported(&format!("room for integers of more than {MAX_BITS} bits"));
        }
        let sets = given
            .iter()
            .map(|it| format!("exactly {} {}, ", it.elements.len(), self.global(&it.name)));
        Ok(format!("{}{bits} Int", String::from_iter(sets)))
    }
}
