//! The signs and words of the standard mean what the LaTeX commands do.

use super::*;

const STATE: &str = r"[T]
    C ::= rot | grün | shade ⟪1 ‥ 2⟫
    S ≙ [n: 0 ‥ 2]
    Up ≙ [ΔS | n′ = n + 1]";

fn are_same(ours: &str, theirs: &str) -> Option<bool> {
    let [before, after] = [ours, theirs].map(|step| format!("{STATE}\nOp ≙ {step}"));
    let mut request = request(&before, &after);
    request.options.scope = Some(3);
    let report = check(&request, &Budget::unlimited());
    report.unwrap_or_else(|error| panic!("{ours}: {error}")).preserved
}

#[test]
fn laws_in_the_signs_of_the_standard_hold_and_their_negations_do_not() {
    let laws = r"#C = 4 ∧ rot ≠ grün ∧ (shade∼)(shade 2) = 2 ∧ −7 div 2 = −4 ∧ 7 mod 4 = 3
        (n ≥ 1 ⇒ n ∈ ℕ₁) ∧ (n ≤ 0 ⇔ n ∉ ℕ↘1↖) ∧ (¬ n ∈ ℤ ∨ n ∈ ℕ)
        {1} ⊂ {1, 2} ⊆ {1} ∪ {2} ∧ {1, 2} ∩ {2, 3} = {1, 2} ∖ {1} ∧ {} = ∅ ∩ T ∧ #{T} = 1
        ⋃{{1}, {2}} = 1 ‥ 2 ∧ ⋂{{1}, {1, 2}} = {1} ∧ #(ℙ T) = 8 ∧ #(𝔽₁ T) = 7
        #(T ↔ {0}) = 8 ∧ #(T → 0 ‥ 1) = 8 ∧ #(T ⇸ 0 ‥ 1) = 27 ∧ #(T ↠ 0 ‥ 1) = 6
        #(0 ‥ 1 ↣ T) = 6 ∧ #(0 ‥ 1 ⤔ T) = 13 ∧ #(T ⤀ 0 ‥ 1) = 12 ∧ #(0 ‥ 1 ⤖ T) = 0
        {1} ◁ ⟨4, 5⟩ = ⟨4, 5⟩ ⩥ {5} = ⟨4⟩ ∧ {1} ⩤ ⟨4, 5⟩ = ⟨4, 5⟩ ▷ {5} = {2 ↦ 5}
        ⟨2⟩ ⨾ ⟨4, 5⟩ = ⟨4, 5⟩ ∘ ⟨2⟩ = ⟨4⟩ ⊕ ⟨5⟩ ∧ ⟨2, 3⟩⁺⦇{1}⦈ = {2, 3}
        ⟨4⟩ ⁀ ⟨5⟩ ∈ seq₁ ℕ ∧ ⟨4, 5⟩ ↾ {5} = {2} ↿ ⟨4, 5⟩ ∧ ⟨4⟩ prefix ⟨4, 5⟩ ∧ # dom (id T) = 3
        ∀ x₁: T ⦁ ∃₁ y: T • (x_1, y) ∈ {z: T × T | z.1 = z.2}
        (λx: ℕ ⦁ x * x) 3 = (μx: 1 ‥ 9 | x > 8) ∧ θS = θS′
        (let m == n + 1 ⦁ m > n) ∧ (if n = 0 then 1 else n) > 0 ∧ \mathit{n}' ∈ {\t{1} \mathit{n}}";
    for law in laws.lines() {
        assert_eq!(are_same(&format!("[ΞS | {law}]"), "ΞS"), Some(true), "{law}");
        assert_eq!(are_same(&format!("[ΞS | ¬({law})]"), "ΞS"), Some(false), "{law}");
    }
}

#[test]
fn the_schema_calculus_has_its_signs_too() {
    for (calculus, unfolded) in [
        ("Up ⨟ Up", r"[\Delta S | n' = n + 2]"),
        ("ΞS ∧ pre Up", r"[\Xi S | n < 2]"),
        ("[ΔS; k?: 1 ‥ 2 | n′ = n + k?] ⧹ (k?)", r"[\Delta S | n' > n]"),
        ("[S; k!: ℕ | k! = n] ⨠ [S′; k?: ℕ | n′ = k?]", r"\Xi S"),
    ] {
        assert_eq!(are_same(calculus, unfolded), Some(true), "{calculus}");
        assert_eq!(are_same(calculus, "ΔS"), Some(false), "{calculus}");
    }
}

#[test]
fn a_word_that_is_declared_is_a_name_and_latex_keeps_its_braces() {
    for claim in ["∀ id: T → 0 ‥ 1; t: T ⦁ id t ≤ 1", r"{n} ∈ \{ n \}"] {
        assert_eq!(are_same(&format!("[ΞS | {claim}]"), "ΞS"), Some(true), "{claim}");
    }
}

#[test]
fn names_may_be_in_any_script() {
    let with = |value: u8| {
        let text = format!(
            r"\begin{{schema}}{{Tür}} 状態: {{0, 1}} \end{{schema}}
            \begin{{schema}}{{InitTür}} Tür \where 状態 = 0 \end{{schema}}
            \begin{{schema}} {{Öffne}} ΔTür \where 状態′ = {value} \end{{schema}}"
        );
        LatexFile::new("tür.tex", text)
    };
    let request = Request::new(with(0), with(1));
    let report = checked(&request);
    let verdicts = Vec::from_iter(report.verdicts().map(|it| (&*it.name, it.preserved)));
    assert_eq!(verdicts, [("InitTür", Some(true)), ("Öffne", Some(false))]);
    assert!(to_alloy(&request, &report).unwrap().contains("[name"));
}
