//! A `gendef` that only spells out functions and relations, as abbreviations for them.
//!
//! A solver cannot look for a constant that is a function on all sequences, but it can apply a `λ`.

use super::syntax::{Declaration, Shape, Term, Text};

fn operator(term: &Term) -> Option<(&str, &[Term])> {
    if let Shape::Operator(sign, operands) = &term.shape { Some((sign, operands)) } else { None }
}

/// The operands of one operator, or else the term alone.
fn parts<'a>(term: &'a Term, signs: &[&str]) -> Vec<&'a Term> {
    match operator(term) {
        Some((sign, operands)) if signs.contains(&sign) => operands.iter().collect(),
        _ => vec![term],
    }
}

fn is_name(term: &Term, name: &str) -> bool {
    matches!(&term.shape, Shape::Name(it) if it == name)
}

/// Each name with its set, unless a schema is included.
fn declared(text: &Text) -> Option<Vec<(&str, &Term)>> {
    let mut all = Vec::new();
    for declaration in &text.declarations {
        let Declaration::Names(names, set) = declaration else { return None };
        all.extend(names.iter().map(|name| (&**name, set)));
    }
    Some(all)
}

/// Whether the variables, in their order, are the argument and range over just these sets.
fn covers(variables: &[(&str, &Term)], argument: &Term, sets: &[&Term]) -> bool {
    let arguments = parts(argument, &["()", r"\mapsto"]);
    let fits = |(((name, own), argument), set): ((&(&str, &Term), &Term), &&Term)| {
        is_name(argument, name) && own.is_like(set)
    };
    arguments.len() == variables.len()
        && sets.len() == variables.len()
        && variables.iter().zip(arguments).zip(sets).all(fits)
}

/// What `name: set` must be, if the predicate says that for every argument.
fn value(name: &str, set: &Term, predicate: &Term) -> Option<Term> {
    let Shape::Binder(quantifier, text, Some(body)) = &predicate.shape else { return None };
    let variables = declared(text)?;
    let is_bound = |word: &str| variables.iter().any(|it| it.0 == word);
    if quantifier != r"\forall" || !text.predicates.is_empty() || set.mentions(&is_bound) {
        return None;
    }
    let ((arrow, [from, to]), (link, [left, right])) = (operator(set)?, operator(body)?) else {
        return None;
    };
    let at = predicate.at;
    let (binder, condition, member) = match (arrow, link, operator(left)?) {
        (r"\fun", "=", (" ", [function, argument])) if is_name(function, name) => {
            let domain = if variables.len() > 1 { parts(from, &[r"\cross"]) } else { vec![from] };
            let shape = Shape::Operator(r"\in".to_owned(), vec![right.clone(), to.clone()]);
            let lambda = (r"\lambda", Term { at, shape }, Some(Box::new(right.clone())));
            covers(&variables, argument, &domain).then_some(lambda)?
        }
        (r"\rel", r"\iff", (r"\in", [pair, relation])) if is_name(relation, name) => {
            covers(&variables, pair, &[from, to]).then(|| (r"\{", right.clone(), None))?
        }
        _ => return None,
    };
    let text = Text { declarations: text.declarations.clone(), predicates: vec![condition] };
    let term = Term { at, shape: Shape::Binder(binder.to_owned(), Box::new(text), member) };
    (!is_bound(name)).then_some(term)
}

/// The value of each constant, if each has a predicate that gives it and there is no other.
pub(super) fn explicit_values(text: &Text) -> Option<Vec<(String, Term)>> {
    let constants = declared(text).filter(|it| it.len() == text.predicates.len())?;
    let is_own = |word: &str| constants.iter().any(|it| it.0 == word);
    let defined = |&(name, set): &(&str, &Term)| {
        let found = text.predicates.iter().find_map(|predicate| value(name, set, predicate))?;
        (!found.mentions(&is_own)).then(|| (name.to_owned(), found))
    };
    constants.iter().map(defined).collect()
}
