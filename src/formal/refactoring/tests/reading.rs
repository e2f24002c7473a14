//! The notation: what each construct means, and what is refused.

use super::*;

const STATE: &str = r"[T]
    C ::= red | green | shade \ldata 1 \upto 2 \rdata
    S \defs [n: 0 \upto 2]
    Up \defs [\Delta S | n' = n + 1]
    P \defs [a, b: 0 \upto 1 | a \leq b]";

fn with_step(step: &str) -> String {
    format!("{STATE}\nOp \\defs {step}")
}

/// Whether two definitions of `Op` behave alike.
fn are_same(ours: &str, theirs: &str) -> Option<bool> {
    let mut request = request(&with_step(ours), &with_step(theirs));
    request.options.operations = vec!["Op".into()];
    request.options.scope = Some(3);
    check(&request, &Budget::unlimited())
        .unwrap_or_else(|error| panic!("{ours}: {error}"))
        .preserved
}

#[test]
fn laws_of_the_toolkit_hold_and_their_negations_do_not() {
    let laws = r"\# C = 4 \land shade~1 \neq shade~2 \land shade \inv (shade~2) = 2
        -7 \div 2 = -4 \land -7 \mod 2 = 1 \land 7 \mod -2 = -1
        2000000000 + 2000000000 > 2000000000 \land 65536 * 65536 \neq 0
        1 < 2 \leq 2 \land \lnot 1 < 2 < 2 \land succ~1 = 2
        \langle 1, 2 \rangle \cat \langle 3 \rangle = rev \langle 3, 2, 1 \rangle
        head \langle 4, 5, 6 \rangle = 4 \land last \langle 4, 5, 6 \rangle = 6
        tail \langle 4, 5 \rangle = \langle 5 \rangle \land front \langle 4, 5 \rangle = \langle 4 \rangle
        \langle 4, 5, 4 \rangle \filter \{ 4 \} = \{ 1, 3 \} \extract \langle 4, 5, 4 \rangle
        \langle 1 \rangle \prefix \langle 1, 2 \rangle \land \langle 2 \rangle \suffix \langle 1, 2 \rangle
        \langle red, red \rangle \in \seq_1 C \setminus \iseq C \land \{ 2 \mapsto red \} \notin \seq C
        \forall f: T \pinj T @ f \comp f \inv = \id (\dom f)
        \forall f: T \inj T @ f \in T \bij T \land f \in T \surj T
        \forall r: T \rel T @ r \star = r \plus \cup \id T \land r \circ r \subseteq r \plus
        \forall a, b: \power T @ \# (a \cup b) + \# (a \cap b) = \# a + \# b
        \forall a: \power T @ \exists b: \power T @ \langle a, b \rangle \partition T
        \bigcup \{ \{ 1 \}, \{ 2 \} \} = 1 \upto 2 \land \bigcap \{ \{ 1 \}, \{ 1, 2 \} \} = \{ 1 \}
        \# (\power T) = 8 \land \# (\power_1 T) = 7 \land \# (T \fun 1 \upto 2) = 8
        min \{ 3, n \} = n \land max \{ 3, n \} = 3
        (\lambda x: \nat @ x * x)~12 = 144 \land (\mu x: 1 \upto 9 | x * x = 49) = 7
        (\LET m == n + 1 @ m > n) \land (\IF n = 0 \THEN 1 \ELSE n) > 0
        (1, red, 3).3 = 3 \land first (1, 2) = 1 \land second (1, 2) = 2
        \# P = 3 \land (\forall p: P @ p.a \leq p.b) \land \theta S = \theta S' \land \theta S \in S
        \lnot \{ 1 \mapsto 2 \}~3 = 2 \land \lnot 1 \div 0 = 1 \div 0";
    for law in laws.lines() {
        let step = |claim: &str| format!(r"[\Xi S | {claim}]");
        assert_eq!(are_same(&step(law), &step("true")), Some(true), "{law}");
        assert_eq!(
            are_same(&step(&format!(r"\lnot ({law})")), &step("true")),
            Some(false),
            "{law}"
        );
    }
}

#[test]
fn the_schema_calculus_means_what_it_unfolds_to() {
    for (calculus, unfolded) in [
        (r"Up \semi Up", r"[\Delta S | n = 0 \land n' = 2]"),
        (r"\Xi S \land \pre Up", r"[\Xi S | n < 2]"),
        (r"\Delta S \land \lnot Up", r"[\Delta S | n' \neq n + 1]"),
        (r"Up \lor \Xi S", r"[S; S' | n' - n \in \{ 0, 1 \}]"),
        (r"[\Delta S; k?: 1 \upto 2 | n' = n + k?] \hide (k?)", r"[\Delta S | n' > n]"),
        (r"\exists k?: 1 \upto 2 @ [\Delta S; k?: \nat | n' = n + k?]", r"[\Delta S | n' > n]"),
        (r"Up[n'/n, n/n']", r"[\Delta S | n' = n - 1]"),
        (r"[S; k!: \nat | k! = n] \pipe [S'; k?: \nat | n' = k?]", r"\Xi S"),
    ] {
        assert_eq!(are_same(calculus, unfolded), Some(true), "{calculus}");
        assert_eq!(are_same(calculus, r"[\Delta S]"), Some(false), "{calculus}");
    }
}

#[test]
fn the_punctuation_of_a_sentence_is_no_z() {
    for step in [
        r"Up \\ [U].",
        r"Up \\ [U], \also D ::= on | off. \\",
        r"Up, \also Pair \defs [a, \\ b: T],",
        r"Up \hide (n) \land Up. \\ m == 2.",
    ] {
        assert_eq!(are_same(step, "Up"), Some(true), "{step}");
    }
}

#[test]
fn a_name_goes_on_after_an_underscore_and_a_space() {
    let with = |name: &str, step: u8| {
        let schema = format!(r"{{{name}}} \Delta S \where n' = n + {step}");
        format!(r"{}\begin{{schema}}{schema}\end{{schema}}", document(STATE))
    };
    for (step, preserved) in [(1, true), (2, false)] {
        let before = LatexFile::new("a.tex", with(r"Rise\_ by\_  1", 1));
        let after = LatexFile::new("b.tex", with(r"Rise\_by\_1", step));
        let last = checked(&Request::new(before, after)).operations.pop().unwrap();
        assert_eq!((&*last.name, last.preserved), ("Rise_by_1", Some(preserved)));
    }
}

#[test]
fn bad_input_is_refused_with_its_place_and_cause() {
    for (step, message) in [
        (r"[\Delta S | m = 1]", "line 6, column 34: `m` is not declared"),
        (r"[\Delta S | n = red]", "line 6, column 36: `=` does not give a predicate from ℤ and C"),
        (r"[\Delta S | n \inbag T]", r"line 6, column 36: `\inbag` is not supported"),
        (r"[\Delta S | n ≈ 1]", "column 36: the sign `≈` (U+2248) is not supported"),
        (r"[\Delta S | (n = 1]", "expected `)`, not `]`"),
        (r"[\Delta Q]", "there is no schema `ΔQ`"),
        (r"[\Delta S; n: T]", "`n` is declared both as ℤ and as T"),
        (r"Up \\ Tree ::= leaf | node \ldata Tree \rdata", "not recursively"),
        (r"Up \\ Box[X] ::= box", "a free type cannot be generic"),
        (r"Up \\ Up \defs S", "`Up` is defined twice"),
        (&format!("[S | {}n = 1{}]", "(".repeat(500), ")".repeat(500)), "may nest 100 deep"),
        (
            &(0..40).fold(r"Up \\ A0 == T".to_owned(), |text, it| {
                format!(r"{text} \\ A{} == A{it} \cup A{it}", it + 1)
            }),
            "with their definitions written out",
        ),
    ] {
        let error = validate(&request(STATE, &with_step(step))).unwrap_err().to_string();
        assert!(error.starts_with("b.tex: line 6") && error.contains(message), "{step}: {error}");
    }
}

#[test]
fn damaged_documents_end_in_an_error_or_a_report() {
    let mut stream = crate::base::random::Seed::new(1).stream();
    let mut seen = [0, 0];
    for mut request in
        EXAMPLES.iter().cycle().take(600).map(crate::formal::refactoring::examples::Example::right)
    {
        let mut words = Vec::from_iter(request.after.text.split(' '));
        let [from, to] = [0; 2].map(|_| stream.below(words.len()));
        words[to] = if stream.chance(0.3) { "" } else { words[from] };
        (request.after.text, request.options.scope) = (words.join(" "), Some(2));
        let result = check(&request, &Budget::unlimited());
        if let Ok(report) = &result {
            assert!(
                report
                    .verdicts()
                    .all(|it| !it.reason.as_ref().is_some_and(|it| it.contains("confirm"))),
                "{}\n{report:?}",
                request.after.text
            );
            assert!(to_alloy(&request, report).map_or_else(
                |error| error.message.contains("Alloy"),
                |text| text.contains("assert")
            ));
        }
        seen[usize::from(result.is_ok())] += 1;
    }
    assert!(seen.iter().all(|&count| count > 30), "{seen:?}");
}

#[test]
fn a_formula_that_doubles_at_each_step_is_refused() {
    let implication =
        (0..40).fold("n = 0".to_owned(), |left, _| format!(r"({left} \implies n = 1)"));
    let choices =
        (1..40).map(|i| format!(r"c{i} == \IF c{0} = c{0} \THEN 1 \ELSE 0", i - 1) + "\n");
    for text in [
        with_step(&format!(r"[\Xi S | {implication}]")),
        format!("c0 == 1\n{}{STATE}", String::from_iter(choices)),
    ] {
        let error = validate(&request(&text, &text)).unwrap_err();
        assert!(error.message.contains("with their definitions written out"), "{error}");
    }
}

#[test]
fn no_environment_is_passed_over_in_silence() {
    let with = |more: &str| {
        let source = LatexFile::new("a.tex", document(STATE) + more);
        validate(&Request::new(source.clone(), source))
    };
    assert!(with(r"\verb|see \begin{zed}| and \verb*+\begin{schema}+").is_ok());
    assert!(
        with(r"\verb|x|\begin{zed} x == nothing \end{zed}")
            .unwrap_err()
            .message
            .contains("nothing")
    );
    assert!(
        with(r"\begin{schema*} n: T \end{schema*}").unwrap_err().message.contains("not supported")
    );
}
