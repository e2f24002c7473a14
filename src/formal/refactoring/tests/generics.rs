//! A generic definition means what its instances, written out, mean.

use super::*;

const LIBRARY: &str = r"
    \begin{gendef}[X] nothing, everything: \power X \where nothing = \emptyset \\ everything = X \end{gendef}
    \begin{gendef}[X] some: X \end{gendef} \begin{gendef}[X] size: \seq X \fun \nat \where size = (\lambda s: \seq X @ \# s) \end{gendef}
    \begin{gendef}[X] push: X \cross \seq X \fun \seq X \\ within: \seq X \rel \power X \where
        \forall s: \seq X; x: X @ push(x, s) = \langle x \rangle \cat s \\
        \forall s: \seq X; a: \power X @ (s, a) \in within \iff \ran s \subseteq a \end{gendef}
    \begin{gendef}[X, Y] first: X \cross Y \fun Y \where \forall x: X; y: Y @ first(x, y) = y \end{gendef}
    \begin{schema}{Box}[X] held: \power X \where \# held \leq 2 \end{schema}
    \begin{zed} [T] \\ C ::= red | green \\ Twin[X] == X \cross X \\
        Rest[T] == (\lambda a: \power T @ everything \setminus a) \\
        Put[X] \defs [\Delta Box[X]; x?: X | held' = held \cup \{ x? \}] \end{zed}";

const SHELF: &str = r"S \defs Box[T]
    Init \defs [S' | held' = \emptyset]";

fn with_library(before: &str, after: &str) -> Request {
    let mut request = request(before, after);
    request.before.text.insert_str(0, LIBRARY);
    request.after.text.insert_str(0, LIBRARY);
    request
}

fn with_steps(before: &str, after: &str) -> Request {
    let [before, after] = [before, after].map(|step| format!("{SHELF}\nOp \\defs {step}"));
    with_library(&before, &after)
}

#[test]
fn generic_values_obey_their_definitions() {
    let laws = r"nothing[T] = \emptyset \land everything[C] = \{ red, green \}
        held \cup nothing = held \land nothing \subseteq held \subseteq everything
        \# everything[1 \upto 2] = 2 \land \# everything[1 \upto 3] = 3
        \# Twin[C] = 4 \land (1, 2) \in Twin[\nat] \land (1, -2) \notin Twin[\nat]
        Rest[1 \upto 3] \{ 1 \} = \{ 2, 3 \} \land Rest~held = T \setminus held
        push(n, \langle 5 \rangle) = \langle n, 5 \rangle \land first(red, n) = n \land size \langle n, n \rangle = 2
        (\langle red \rangle, C) \in within \land (\langle 1 \rangle, \{ 2 \}) \notin within
        some \in C \land some[C] = (\IF n = 0 \THEN some \ELSE some[C])
        \# Box[C] = 4 \land \theta Box \in Box[T] \land \# \{ Box[C] | red \in held \} = 2";
    for law in laws.lines() {
        let step = |claim: &str| format!(r"[\Xi S | \forall n: 0 \upto 1 @ {claim}]");
        for (claim, holds) in [(law.to_owned(), true), (format!(r"\lnot ({law})"), false)] {
            let mut request = with_steps(&step(&claim), &step("true"));
            request.options.scope = Some(3);
            let report = checked(&request);
            assert_eq!(report.preserved, Some(holds), "{claim}: {report:?}");
        }
    }
}

#[test]
fn an_instance_of_a_schema_is_its_text_with_the_parameters() {
    let unfolded = r"[\Delta S; x?: T | held' = held \cup \{ x? \}]";
    for (step, preserved) in [
        ("Put[T]", true),
        (r"[Box[T]; Box'[T]; y?: T | Put[T][y?/x?]][x?/y?]", true),
        (r"[S; Box[T]'; x?: T | Put]", true),
        (r"[\Xi Box[T]; x?: T]", false),
    ] {
        assert_eq!(checked(&with_steps(step, unfolded)).preserved, Some(preserved), "{step}");
    }
}

#[test]
fn a_specification_that_is_generic_throughout_is_checked_on_given_sets() {
    let with = |guard: &str| {
        let start = r"InitBox[X] \defs [Box'[X] | held' = nothing]";
        format!("{start}\nTake[X] \\defs [\\Delta Box | held' {guard} held]")
    };
    for (guard, preserved) in [(r"\subseteq held' \subset", true), (r"\subseteq", false)] {
        let report = checked(&with_library(&with(r"\subset"), &with(guard)));
        assert_eq!((report.preserved, &*report.states[0]), (Some(preserved), "Box"));
        assert_eq!((report.sets["X"], &*report.initialisation.name), (3, "InitBox"));
    }
}

#[test]
fn an_instance_needs_a_name_to_be_the_state() {
    let text = "[T]\nBag[X] \\defs [items: \\power X]\nAny \\defs \\Delta Bag[T]";
    let error = validate(&request(text, text)).unwrap_err();
    assert!(error.message.contains("an instance of a generic schema"), "{error}");
    let named = format!("{text}\nS \\defs Bag[T]");
    assert_eq!(validate(&request(&named, &named)).unwrap(), "S");
}

#[test]
fn a_change_of_a_generic_definition_is_seen() {
    let step = r"[\Delta S; x?: T | held' = nothing \cup \ran (push(x?, \langle \rangle))]";
    let idle = r"Idle \defs [k: C | first(k, red) = red]";
    for (old, new, preserved) in [
        (r"nothing = \emptyset", r"\# nothing = 0", Some(true)),
        (r"nothing = \emptyset", r"\# nothing \leq 1", Some(false)),
        (r"\langle x \rangle \cat s", "s", Some(false)),
        (r"\# held \leq 2", r"\# held \leq 0", Some(false)),
        (r"held \cup \{ x? \}]", "held]", None),
        (
            r"\fun Y \where \forall x: X; y: Y @ first(x, y) = y",
            r"\fun X \where \forall x: X; y: Y @ first(x, y) = x",
            None,
        ),
    ] {
        let step = format!("{step}\n{idle}");
        let mut request = with_steps(&step, &step);
        request.after.text = request.after.text.replace(old, new);
        assert_eq!(checked(&request).preserved, preserved, "{new}");
    }
}

#[test]
fn a_gendef_that_nothing_uses_still_constrains_the_constants() {
    let with = |least: u8| {
        let mut request = with_steps("Put[T]", "Put[T]");
        request.after.text += &format!(
            r"\begin{{axdef}} top: 0 \upto 3 \end{{axdef}}
            \begin{{gendef}}[X] any: \power X \where top \geq {least} \end{{gendef}}"
        );
        request.after
    };
    assert_eq!(checked(&Request::new(with(0), with(1))).preserved, Some(false));
}

#[test]
fn a_retrieve_relation_sees_the_generic_definitions() {
    let before = format!("{SHELF}\nOp \\defs [\\Delta S | held' = nothing]");
    let after = r"L \defs [free: \power T | free \neq nothing]
        Init \defs [L' | free' = everything]
        Op \defs [\Delta L | free' = T]";
    let mut request = with_library(&before, after);
    request.options.scope = Some(3);
    let relation = document(r"R \defs [Box[T]; After | free = Rest~held]");
    request.retrieve = Some(LatexFile::new("r.tex", relation));
    let report = checked(&request);
    assert_eq!((report.method, report.operations[0].preserved), (Method::Bijection, Some(true)));
}

#[test]
fn a_wrong_use_is_refused_with_its_cause() {
    let many = Vec::from_iter((0..=200).map(|top| format!(r"some[0 \upto {top}] = 0"))).join("; ");
    for (claim, cause) in [
        (r"\# nothing = 0", "not clear here; give them as in `nothing[X]`"),
        (r"nothing[T, T] = held", "takes 1 generic parameter, not 2"),
        (r"S[T]", "takes 0 generic parameters, not 1"),
        (r"held[T] = held", "`held` is no generic definition"),
        (r"nothing[1] = held", "expected a set"),
        (r"nothing[\emptyset] = held", "the type of this parameter is not known"),
        (r"nothing[held] = held", "may have no variable"),
        (r"Box[held]", "may not depend on a variable"),
        (r"nothing[C] = held", "from ℙ C and ℙ T"),
        (r"true] \\ Bad[X] == X + 1 \\ [U", "from ℙ X and ℤ"),
        (r"true] \\ Bad[X, X] == X \\ [U", "`X` is a parameter twice"),
        (&many, "200 instances"),
    ] {
        let error = validate(&with_steps("Put[T]", &format!(r"[\Xi S | {claim}]")));
        let error = error.unwrap_err().to_string();
        assert!(error.starts_with("b.tex: line 13") && error.contains(cause), "{claim}: {error}");
    }
}
