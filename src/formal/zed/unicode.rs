//! The characters and words of the ISO standard for Z, as the LaTeX commands that they stand for.

/// Each spelling, a space, and its command.
const SIGNS: &str = r"∧ \land ∨ \lor ¬ \lnot ⇒ \implies ⟹ \implies ⇔ \iff ⟺ \iff
    ∀ \forall ∃ \exists ⦁ @ • @ ∙ @ ∣ | λ \lambda μ \mu µ \mu θ \theta Δ \Delta ∆ \Delta Ξ \Xi
    ≠ \neq ≤ \leq ⩽ \leq ≥ \geq ⩾ \geq ∈ \in ∉ \notin ⊆ \subseteq ⊂ \subset ⊇ \supseteq ⊃ \supset
    ℕ \nat ℤ \num ℙ \power 𝔽 \finset ∅ \emptyset × \cross − - ∗ * ÷ \div ‥ \upto
    ∪ \cup ∩ \cap ∖ \setminus ⋃ \bigcup ⋂ \bigcap
    ↔ \rel → \fun ⇸ \pfun ⇻ \ffun ↣ \inj ⤔ \pinj ⤕ \finj ↠ \surj ⤀ \psurj ⤖ \bij ↦ \mapsto
    ◁ \dres ▷ \rres ⩤ \ndres ⩥ \nrres ⊕ \oplus ⨾ \comp ∘ \circ ⦇ \limg ⦈ \rimg
    ∼ \inv ⁻¹ \inv ↗∼↙ \inv ⁺ \plus ↗+↙ \plus ↗*↙ \star
    ⟨ \langle ⟩ \rangle 〈 \langle 〉 \rangle ⁀ \cat ⌢ \cat ↾ \filter ↿ \extract
    ⟪ \ldata ⟫ \rdata 《 \ldata 》 \rdata ≙ \defs ⩴ ::= ⨟ \semi ⨠ \pipe ⧹ \hide ⨡ \project ′ '";

/// The standard writes these without a backslash, and a document may also use them as names.
pub(super) const WORDS: &str =
    "seq seq_1 iseq id div mod if then else let pre disjoint partition prefix suffix";

/// The length of the sign that `text` starts with, and its command.
pub(super) fn sign(text: &str) -> Option<(usize, &'static str)> {
    let mut words = SIGNS.split_whitespace();
    let mut pairs = std::iter::from_fn(|| words.next().zip(words.next()));
    let (spelling, command) = pairs.find(|(spelling, _)| text.starts_with(spelling))?;
    Some((spelling.len(), command))
}

pub(super) fn has_sign(text: &str) -> bool {
    text.chars().any(|it| !it.is_ascii() && SIGNS.contains(it))
}

/// Some letters, such as `λ` and `ℕ`, are signs.
pub(super) fn is_letter(character: char) -> bool {
    character.is_alphabetic() && (character.is_ascii() || !SIGNS.contains(character))
}

/// The length of the subscript digit that `text` starts with, and that digit.
pub(super) fn subscript(text: &str) -> Option<(usize, char)> {
    match text.chars().next()? {
        low @ '₀'..='₉' => {
            Some((low.len_utf8(), char::from_digit(low as u32 - '₀' as u32, 10)?))
        }
        '↘' => {
            let rest = text.strip_prefix('↘')?;
            let digit = rest.chars().next().filter(char::is_ascii_digit)?;
            rest[1..].starts_with('↖').then_some(("↘0↖".len(), digit))
        }
        _ => None,
    }
}
