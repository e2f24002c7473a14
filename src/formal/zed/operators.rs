//! The operator symbols that a document declares with the directives of fuzz, such as `%%inop`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::tokens::{Fixity, Kind, Token};

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?mR)^%%(inop|inrel|ingen|prerel|pregen|postop)[ \t]([^%\r\n]*)")
        .expect("it is well formed")
});

pub(super) type Operators = BTreeMap<String, Fixity>;

fn symbol(token: &Token) -> Option<&str> {
    if let Kind::Name(symbol) | Kind::Sign(symbol) = &token.kind { Some(symbol) } else { None }
}

fn directives(text: &str) -> Operators {
    let mut operators = Operators::new();
    for found in DIRECTIVE.captures_iter(text) {
        let symbols = found[2].split_whitespace();
        let priority = symbols.clone().next_back().and_then(|it| it.parse().ok());
        let fixity = match (&found[1], priority) {
            ("inop", Some(priority @ 1..=6)) => Fixity::InfixFunction(priority),
            ("inrel", _) => Fixity::InfixRelation,
            ("ingen", _) => Fixity::InfixGeneric,
            ("prerel", _) => Fixity::PrefixRelation,
            ("pregen", _) => Fixity::PrefixGeneric,
            ("postop", _) => Fixity::PostfixFunction,
            _ => continue,
        };
        operators.extend(symbols.map(|symbol| (symbol.replace(r"\_", "_"), fixity)));
    }
    operators
}

/// Those that the document also defines. A directive for a sign of the toolkit changes nothing.
pub(super) fn operators<'a>(
    text: &str,
    environments: impl Iterator<Item = &'a [Token]>,
) -> Operators {
    let declared = directives(text);
    let mut defined = Operators::new();
    for tokens in environments {
        let is = |place: usize, sign: &str| tokens.get(place).and_then(symbol) == Some(sign);
        for (place, token) in tokens.iter().enumerate() {
            let is_in_template = is(place + 1, r"\_") || (place > 0 && is(place - 1, r"\_"));
            if let Some((name, &fixity)) = symbol(token).and_then(|it| declared.get_key_value(it))
                && (is_in_template || is(place + 2, "=="))
            {
                defined.insert(name.clone(), fixity);
            }
        }
    }
    defined
}

/// Marks the operators among the tokens. `\inrel{R}` makes one of any relation.
pub(super) fn mark_operators(tokens: &mut Vec<Token>, operators: &Operators) {
    let mut is_after_inrel = false;
    tokens.retain_mut(|token| {
        let name = symbol(token).unwrap_or_default().to_owned();
        let is_underlined = std::mem::replace(&mut is_after_inrel, name == r"\inrel");
        let fixity = is_underlined.then_some(Fixity::InfixRelation);
        if let Some(fixity) = fixity.or(operators.get(&name).copied()) {
            token.kind = Kind::Operator(name, fixity);
        }
        !is_after_inrel
    });
}
