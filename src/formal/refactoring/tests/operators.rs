//! The operators that a document defines for itself.

use super::*;

const OPERATORS: &str = r"
%%inop \less 3
%%inop twice 4
%%inrel \meets \prefix
%%prerel \lone
%%postop \doubled
%%pregen \optional
%%ingen \either
\begin{gendef}[X] \_ \meets \_: \power X \rel \power X \where
    \forall a, b: \power X @ a \meets b \iff a \cap b \neq \emptyset \end{gendef}
\begin{gendef}[X] \_ \less \_: \power X \cross X \fun \power X \where
    \forall a: \power X; x: X @ a \less x = a \setminus \{ x \} \end{gendef}
\begin{gendef}[X] \_ twice \_: X \cross X \fun X \where \forall x, y: X @ x twice y = y \end{gendef}
\begin{axdef} \lone \_: \power (0 \upto 2) \\ \_ \doubled: 0 \upto 2 \fun 0 \upto 4 \where
    \forall k: 0 \upto 2 @ (\lone k \iff k = 1) \land k \doubled = 2 * k \end{axdef}
\begin{zed} \optional X == \{ a: \power X | \# a \leq 1 \} \\ X \either Y == \power X \cross \power Y \\
    S \defs [n: 0 \upto 2] \end{zed}";

fn with_claim(claim: &str) -> LatexFile {
    LatexFile::new(
        "a.tex",
        format!("{OPERATORS}{}", document(&format!(r"Op \defs [\Xi S | {claim}]"))),
    )
}

#[test]
fn each_kind_of_operator_means_its_definition() {
    let laws = r"\{ 1, 2 \} \meets \\ \{ 2 \} \land \lnot \{ 1 \} \meets \{ 2 \}
        \{ 1, 2, 3 \} \less 1 \less 2 = \{ 3 \} \land (\_ \less \_)(\{ n \}, n) = \emptyset
        1 + 2 twice 3 = 4 \land \lone 1 \land \lnot \lone 1 + 1 \land 1 \doubled \doubled = 4
        \# (\optional (1 \upto 3)) = 4 \land \# (\{ 1 \} \either 1 \upto 2) = 8
        1 \inrel{r} 2 \land \lnot 2 \inrel{r} 1 \land \langle 1 \rangle \prefix \langle 1, 2 \rangle";
    for law in laws.lines() {
        for (claim, holds) in [(law.to_owned(), true), (format!(r"\lnot ({law})"), false)] {
            let claim = format!(r"\LET r == \{{ 1 \mapsto 2 \}} @ {claim}");
            let mut request = Request::new(with_claim(&claim), with_claim("true"));
            request.options.scope = Some(3);
            assert_eq!(checked(&request).preserved, Some(holds), "{claim}");
        }
    }
}

#[test]
fn a_directive_is_part_of_the_meaning() {
    let before = with_claim("1 + 2 twice 3 = 4");
    let changed = |old, new| {
        Request::new(before.clone(), LatexFile::new("b.tex", before.text.replace(old, new)))
    };
    assert_eq!(checked(&changed("twice 4", "twice 2")).preserved, Some(false));
    let error = validate(&changed("%%inop twice 4", "")).unwrap_err();
    assert!(error.line == Some(13) && error.message.contains("needs a directive"), "{error}");
}
