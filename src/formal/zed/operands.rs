//! Lowering the operands of an operator, so that a generic one takes its type from its neighbour.

use super::lowering::Lowering;
use super::syntax::Term;
use super::tokens::listed;
use super::types::{Locals, Typed};
use super::{Result, Type};

const OF_ONE_TYPE: &str =
    r"= \neq \subseteq \subset \supseteq \supset \prefix \suffix \cup \cap \setminus \oplus \cat";

/// What an operator tells of the type of one operand, from that of the other.
fn expected(sign: &str, is_left: bool, other: &Type) -> Option<Type> {
    let from = |kind| Type::relation(kind, Type::Unknown);
    let to = |kind| Type::relation(Type::Unknown, kind);
    let side = |place: usize| other.sides().map(|sides| sides[place].clone());
    match (sign, is_left) {
        _ if listed(OF_ONE_TYPE, sign) => Some(other.clone()),
        (r"\in" | r"\notin", true) => other.member(),
        (r"\in" | r"\notin", false) => Some(other.clone().set()),
        (" ", true) => Some(from(other.clone())),
        (" ", false) => side(0),
        (r"\limg", true) | (r"\dres" | r"\ndres", false) => other.member().map(from),
        (r"\limg", false) | (r"\dres" | r"\ndres", true) => side(0).map(Type::set),
        (r"\rres" | r"\nrres" | r"\filter", true) => other.member().map(to),
        (r"\rres" | r"\nrres" | r"\filter", false) => side(1).map(Type::set),
        (r"\comp", true) | (r"\circ", false) => side(0).map(to),
        (r"\comp", false) | (r"\circ", true) => side(1).map(from),
        _ => None,
    }
}

impl Lowering<'_> {
    /// `signs` has the sign between each two operands, as far as there is one.
    pub fn operands(
        &mut self,
        signs: &[&str],
        terms: &[Term],
        locals: &Locals,
    ) -> Result<Vec<Typed>> {
        let mut plain = Vec::new();
        for term in terms {
            let is_open = self.generic(term, locals).is_some()
                && term.named().is_some_and(|(_, actuals)| actuals.is_empty());
            plain.push(if is_open { None } else { Some(self.expr(term, locals)?) });
        }
        let mut operands = Vec::<Typed>::new();
        for (place, term) in terms.iter().enumerate() {
            if let Some(operand) = plain[place].take() {
                operands.push(operand);
                continue;
            }
            let by_left =
                || expected(signs.get(place.checked_sub(1)?)?, false, &operands.last()?.kind);
            let by_right =
                || expected(signs.get(place)?, true, &plain.get(place + 1)?.as_ref()?.kind);
            let kind = by_left().or_else(by_right).unwrap_or(Type::Unknown);
            operands.push(self.expr_like(term, &kind, locals)?);
        }
        Ok(operands)
    }
}
