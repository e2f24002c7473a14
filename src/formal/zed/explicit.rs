//! A `gendef` that only spells out functions and relations, as abbreviations for them.
//!
//! A solver cannot look for a constant that is a function on all sequences, but it can apply a `λ`.

use super::syntax::{Declaration, Shape, Term, Text};

/// Each name with its set.
type Declared<'a> = Vec<(&'a str, &'a Term)>;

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

fn name(term: &Term) -> Option<&str> {
    if let Shape::Name(name) = &term.shape { Some(name) } else { None }
}

/// The variables and the body of such a binder, if it has no condition.
fn binder<'a>(term: &'a Term, wanted: &str) -> Option<(Declared<'a>, &'a Term)> {
    let Shape::Binder(sign, text, Some(body)) = &term.shape else { return None };
    (sign == wanted && text.predicates.is_empty()).then_some((declared(text)?, &**body))
}

/// It gives nothing if a schema is included.
fn declared(text: &Text) -> Option<Declared<'_>> {
    let mut all = Vec::new();
    for declaration in &text.declarations {
        let Declaration::Names(names, set) = declaration else { return None };
        all.extend(names.iter().map(|name| (&**name, set)));
    }
    Some(all)
}

/// The declarations of the variables in the order of the arguments, if they range over just `sets`.
fn in_order(
    variables: &[(&str, &Term)],
    arguments: &[&str],
    sets: &[&Term],
) -> Option<Vec<Declaration>> {
    let is_each_once = arguments.len() == variables.len()
        && sets.len() == variables.len()
        && variables.iter().all(|it| arguments.contains(&it.0));
    let declaration = |(argument, set): (&&str, &&Term)| {
        let (name, own) = variables.iter().find(|it| it.0 == *argument)?;
        own.is_like(set).then(|| Declaration::Names(vec![(*name).to_owned()], Term::clone(set)))
    };
    is_each_once.then(|| arguments.iter().zip(sets).map(declaration).collect())?
}

/// A predicate that says what a function gives, or when a relation holds, for some variables.
struct Rule<'a> {
    /// The arrow of the set that such a constant is declared in.
    arrow: &'static str,
    constant: &'a str,
    variables: Declared<'a>,
    arguments: Vec<&'a str>,
    outcome: &'a Term,
}

impl<'a> Rule<'a> {
    fn of(predicate: &'a Term) -> Option<Self> {
        if let Some(("=", [constant, lambda])) = operator(predicate) {
            let (variables, outcome) = binder(lambda, r"\lambda")?;
            let arguments = variables.iter().map(|it| it.0).collect();
            return Some(Self {
                arrow: r"\fun",
                constant: name(constant)?,
                variables,
                arguments,
                outcome,
            });
        }
        let (variables, body) = binder(predicate, r"\forall")?;
        let (link, [left, outcome]) = operator(body)? else { return None };
        let (arrow, constant, argument) = match (link, operator(left)?) {
            ("=", (" ", [function, argument])) => (r"\fun", function, argument),
            (r"\iff", (r"\in", [pair, relation])) => (r"\rel", relation, pair),
            _ => return None,
        };
        let arguments =
            parts(argument, &["()", r"\mapsto"]).into_iter().map(name).collect::<Option<_>>()?;
        Some(Self { arrow, constant: name(constant)?, variables, arguments, outcome })
    }

    /// What the constant must be, if the rule covers all that its declared set leaves open.
    fn value(&self, set: &Term) -> Option<Term> {
        let is_bound = |word: &str| self.variables.iter().any(|it| it.0 == word);
        let (arrow, [from, to]) = operator(set)? else { return None };
        if arrow != self.arrow || is_bound(self.constant) || set.mentions(&is_bound) {
            return None;
        }
        let at = self.outcome.at;
        let outcome = self.outcome.clone();
        let (sign, sets, condition, member) = if arrow == r"\rel" {
            (r"\{", vec![from, to], outcome, None)
        } else {
            let sets =
                if self.variables.len() > 1 { parts(from, &[r"\cross"]) } else { vec![from] };
            let shape = Shape::Operator(r"\in".to_owned(), vec![outcome.clone(), to.clone()]);
            (r"\lambda", sets, Term { at, shape }, Some(Box::new(outcome)))
        };
        let declarations = in_order(&self.variables, &self.arguments, &sets)?;
        let text = Box::new(Text { declarations, predicates: vec![condition] });
        Some(Term { at, shape: Shape::Binder(sign.to_owned(), text, member) })
    }
}

/// The value of each constant, if each has a predicate that gives it and there is no other.
pub(super) fn explicit_values(text: &Text) -> Option<Vec<(String, Term)>> {
    let constants = declared(text).filter(|it| it.len() == text.predicates.len())?;
    let rules: Vec<_> = text.predicates.iter().map(Rule::of).collect::<Option<_>>()?;
    let is_own = |word: &str| constants.iter().any(|it| it.0 == word);
    let defined = |&(name, set): &(&str, &Term)| {
        let found = rules.iter().find(|rule| rule.constant == name)?.value(set)?;
        (!found.mentions(&is_own)).then(|| (name.to_owned(), found))
    };
    constants.iter().map(defined).collect()
}
