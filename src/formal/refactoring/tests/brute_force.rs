//! Random specifications, each formula with its meaning as a function on bit sets, which shares
//! nothing with the reader, the encoding or the evaluator.

use std::rc::Rc;

use super::*;
use crate::base::random::{Seed, Stream};

/// `s`, `s'` and `t?` are subsets of a set of `size`, `r?` is a relation on it with three bits a row,
/// `x?` and the bound `y` are elements, and `n` and `n'` are in 0..2.
#[derive(Clone, Copy, Default)]
struct Point {
    size: i64,
    sets: [i64; 3],
    relation: i64,
    elements: [i64; 2],
    numbers: [i64; 2],
}

/// `None` is undefined.
#[derive(Clone)]
struct Formula(String, Rc<dyn Fn(Point) -> Option<i64>>);

fn formula(text: String, meaning: impl Fn(Point) -> Option<i64> + 'static) -> Formula {
    Formula(format!("({text})"), Rc::new(meaning))
}

/// `text` has `A` and `B` for the operands.
fn both(text: &str, a: Formula, b: Formula, meaning: fn(i64, i64) -> Option<i64>) -> Formula {
    formula(text.replace('A', &a.0).replace('B', &b.0), move |p| meaning(a.1(p)?, b.1(p)?))
}

fn test(text: &str, a: Formula, b: Formula, meaning: fn(i64, i64) -> bool) -> Formula {
    formula(text.replace('A', &a.0).replace('B', &b.0), move |p| {
        Some(a.1(p).zip(b.1(p)).is_some_and(|(a, b)| meaning(a, b)).into())
    })
}

fn bits(has: impl Fn(i64) -> bool) -> i64 {
    (0..9).filter(|&it| has(it)).map(|it| 1 << it).sum()
}

fn row(relation: i64, from: i64) -> i64 {
    relation >> (3 * from) & 7
}

fn image(relation: i64, set: i64) -> i64 {
    (0..3).filter(|it| set >> it & 1 == 1).fold(0, |all, it| all | row(relation, it))
}

struct Maker {
    stream: Stream,
    /// Whether `y` is in sight.
    is_inside: bool,
    /// Whether only `s` and `n` are.
    is_state: bool,
}

impl Maker {
    fn element(&mut self, depth: usize) -> Formula {
        match self.stream.below(4) {
            0 if depth > 0 && !self.is_state => {
                both("A~B", self.relation(depth - 1), self.element(depth - 1), |r, x| {
                    (row(r, x).count_ones() == 1).then(|| row(r, x).trailing_zeros().into())
                })
            }
            pick if self.is_inside && (pick > 1 || self.is_state) => {
                formula("y".into(), |p| Some(p.elements[1]))
            }
            _ => formula("x?".into(), |p| Some(p.elements[0])),
        }
    }

    fn relation(&mut self, depth: usize) -> Formula {
        let below = depth.saturating_sub(1);
        match self.stream.below(if depth == 0 { 1 } else { 8 }) {
            0 | 1 => formula("r?".into(), |p| Some(p.relation)),
            2 => both(r"A \cross B", self.set(below), self.set(below), |a, b| {
                Some(bits(|it| a >> (it / 3) & b >> (it % 3) & 1 == 1))
            }),
            3 => both(r"A \oplus B", self.relation(below), self.relation(below), |a, b| {
                Some(b | a & bits(|it| row(b, it / 3) == 0))
            }),
            4 => both(r"A \comp B \inv", self.relation(below), self.relation(below), |a, b| {
                Some(bits(|it| row(a, it / 3) & row(b, it % 3) != 0))
            }),
            5 => both(r"A \ndres B", self.set(below), self.relation(below), |a, b| {
                Some(b & bits(|it| a >> (it / 3) & 1 == 0))
            }),
            6 => both(r"A \rres B", self.relation(below), self.set(below), |a, b| {
                Some(a & bits(|it| b >> (it % 3) & 1 == 1))
            }),
            _ => both(r"(A \cup B) \plus", self.relation(below), self.relation(below), |a, b| {
                Some(bits(|it| {
                    (0..3).fold(row(a | b, it / 3), |set, _| set | image(a | b, set)) >> (it % 3)
                        & 1
                        == 1
                }))
            }),
        }
    }

    fn inside(&mut self, depth: usize) -> Formula {
        let outer = std::mem::replace(&mut self.is_inside, true);
        let Formula(text, meaning) = self.pred(depth);
        self.is_inside = outer;
        Formula(
            text,
            Rc::new(move |p| {
                Some(bits(|y| {
                    y < p.size && meaning(Point { elements: [p.elements[0], y], ..p }) == Some(1)
                }))
            }),
        )
    }

    fn set(&mut self, depth: usize) -> Formula {
        let below = depth.saturating_sub(1);
        match self.stream.below(if depth == 0 { 3 } else { 10 }) {
            3 => both(r"A \cup B", self.set(below), self.set(below), |a, b| Some(a | b)),
            4 => both(r"A \setminus B", self.set(below), self.set(below), |a, b| Some(a & !b)),
            5 => {
                let Formula(text, meaning) = self.inside(below);
                Formula(format!(r"\{{ y: T | {text} \}}"), meaning)
            }
            pick if self.is_state => {
                if pick == 0 {
                    formula("T".into(), |p| Some((1 << p.size) - 1))
                } else {
                    formula("s".into(), |p| Some(p.sets[0]))
                }
            }
            6 => both(r"A \cup \{ B \}", self.set(below), self.element(below), |a, b| {
                Some(a | 1 << b)
            }),
            7 => both(r"A \limg B \rimg", self.relation(below), self.set(below), |a, b| {
                Some(image(a, b))
            }),
            8 => both(r"\dom A \cap B", self.relation(below), self.set(below), |a, b| {
                Some(b & bits(|it| it < 3 && row(a, it) != 0))
            }),
            pick => formula(["s", "s'", "t?"][pick % 3].into(), move |p| Some(p.sets[pick % 3])),
        }
    }

    fn number(&mut self, depth: usize) -> Formula {
        let below = depth.saturating_sub(1);
        let literal = self.stream.below(4) as i64;
        match self.stream.below(if depth == 0 { 3 } else { 8 }) {
            0 if !self.is_state => formula("n'".into(), |p| Some(p.numbers[1])),
            0 | 1 => formula("n".into(), |p| Some(p.numbers[0])),
            2 => formula(literal.to_string(), move |_| Some(literal)),
            3 => both(r"\# A + B", self.set(below), self.number(below), |a, b| {
                Some(i64::from(a.count_ones()) + b)
            }),
            4 => both("A - B", self.number(below), self.number(below), |a, b| Some(a - b)),
            5 => both("A * B", self.number(below), self.number(below), |a, b| Some(a * b)),
            6 => both(r"A \div B", self.number(below), self.number(below), |a, b| {
                (b != 0).then(|| (a as f64 / b as f64).floor() as i64)
            }),
            _ => both(r"A \mod B", self.number(below), self.number(below), |a, b| {
                (b != 0).then(|| a - b * (a as f64 / b as f64).floor() as i64)
            }),
        }
    }

    fn pred(&mut self, depth: usize) -> Formula {
        let below = depth.saturating_sub(1);
        match self.stream.below(if depth == 0 { 5 } else { 12 }) {
            0 => test("A = B", self.set(0), self.set(depth), |a, b| a == b),
            1 => test("A = B", self.number(0), self.number(depth), |a, b| a == b),
            2 => test("A < B", self.number(depth), self.number(depth), |a, b| a < b),
            3 if self.is_inside || !self.is_state => {
                test(r"A \in B", self.element(depth), self.set(depth), |a, b| b >> a & 1 == 1)
            }
            3 | 4 => test(r"A \subseteq B", self.set(depth), self.set(depth), |a, b| a & !b == 0),
            5 | 6 => test(r"A \land B", self.pred(below), self.pred(below), |a, b| a & b == 1),
            7 => test(r"A \lor B", self.pred(below), self.pred(below), |a, b| a | b == 1),
            8 => test(r"A \implies B", self.pred(below), self.pred(below), |a, b| a <= b),
            9 => test(r"\lnot A \iff B", self.pred(below), self.pred(below), |a, b| a != b),
            10 if !self.is_state => {
                test(r"A \in B \pfun T", self.relation(below), self.set(below), |a, b| {
                    (0..3).all(|it| i64::from(row(a, it).count_ones()) <= b >> it & 1)
                })
            }
            _ => {
                let Formula(text, meaning) = self.inside(below);
                let pick = self.stream.below(3);
                let holds = move |p: Point| {
                    meaning(p).map(|it| {
                        [it.count_ones() == p.size as u32, it != 0, it.count_ones() == 1][pick]
                            .into()
                    })
                };
                formula(
                    format!(r"{} y: T @ {text}", [r"\forall", r"\exists", r"\exists_1"][pick]),
                    holds,
                )
            }
        }
    }
}

/// The invariant, the initialisation and an operation.
#[derive(Clone)]
struct Machine([Formula; 3]);

type State = (i64, i64);

impl Machine {
    fn text(&self) -> String {
        let [invariant, init, step] = self.0.each_ref().map(|it| &it.0);
        format!(
            r"[T]
            S \defs [s: \power T; n: 0 \upto 2 | {invariant}]
            Init \defs [S | {init}]
            Op \defs [\Delta S; x?: T; t?: \power T; r?: T \rel T | {step}]"
        )
    }

    fn holds(&self, part: usize, (set, number): State, size: i64) -> bool {
        self.0[..=part].iter().all(|it| {
            it.1(Point { size, sets: [set, 0, 0], numbers: [number, 0], ..Point::default() })
                == Some(1)
        })
    }

    fn states(&self, part: usize, size: i64) -> Vec<State> {
        (0..1 << size)
            .flat_map(|set| (0..3).map(move |number| (set, number)))
            .filter(|&it| self.holds(part, it, size))
            .collect()
    }

    fn successors(&self, (set, number): State, input: Point) -> Vec<State> {
        let is_allowed = |next: &State| {
            self.0[2].1(Point {
                sets: [set, next.0, input.sets[2]],
                numbers: [number, next.1],
                ..input
            }) == Some(1)
        };
        self.states(0, input.size).into_iter().filter(is_allowed).collect()
    }
}

/// What the two need for a verdict on the initialisation and on the operation.
fn enumerated(
    sides: [&Machine; 2],
    size: i64,
    related: impl Fn(State, State) -> bool,
) -> [Option<bool>; 2] {
    let matches = |ours: &[State], theirs: &[State]| {
        ours.iter().all(|&a| theirs.iter().any(|&b| related(a, b)))
            && theirs.iter().all(|&b| ours.iter().any(|&a| related(a, b)))
    };
    let [ours, theirs] = sides.map(|it| it.states(0, size));
    let initial = sides.map(|it| it.states(1, size));
    let pairs = Vec::from_iter(
        ours.iter()
            .flat_map(|&a| theirs.iter().map(move |&b| (a, b)))
            .filter(|&(a, b)| related(a, b)),
    );
    let relations = (0..512).filter(|it| it & !bits(|at| at / 3 < size && at % 3 < size) == 0);
    let mut inputs = relations.flat_map(|relation| {
        (0..size << size).map(move |it| Point {
            size,
            relation,
            sets: [0, 0, it / size],
            elements: [it % size, 0],
            ..Point::default()
        })
    });
    let steps_match = inputs.all(|input| {
        pairs
            .iter()
            .all(|&(a, b)| matches(&sides[0].successors(a, input), &sides[1].successors(b, input)))
    });
    [
        initial.iter().any(|it| !it.is_empty()).then(|| matches(&initial[0], &initial[1])),
        (!pairs.is_empty()).then_some(steps_match),
    ]
}

#[test]
fn verdicts_equal_those_of_enumeration() {
    type Related = fn(State, State) -> bool;
    let relations: [(&str, Related); 4] = [
        ("", |a, b| a == b),
        (r"s_0 = s_1 \land n_0 = 2 - n_1", |a, b| a.0 == b.0 && a.1 == 2 - b.1),
        (r"\# s_0 = \# s_1 \land n_0 = n_1", |a, b| {
            a.0.count_ones() == b.0.count_ones() && a.1 == b.1
        }),
        (r"s_0 \subseteq s_1", |a, b| a.0 & !b.0 == 0),
    ];
    let mut seen = std::collections::BTreeMap::new();
    for seed in 0..400 {
        let mut maker =
            Maker { stream: Seed::new(seed).stream(), is_inside: false, is_state: true };
        let anything = || formula("true".into(), |_| Some(1));
        let invariants = [anything(), maker.pred(1), maker.pred(1)];
        let inits = [maker.pred(1), maker.pred(1)];
        maker.is_state = false;
        let step = maker.pred(2);
        let extra = maker.pred(2);
        let other_steps = [
            step.clone(),
            test(r"A \land B", step.clone(), extra.clone(), |a, b| a & b == 1),
            test(r"A \lor B", extra, step.clone(), |a, b| a | b == 1),
        ];
        let mut pick = |from: &[Formula]| from[maker.stream.below(from.len())].clone();
        let before = Machine([pick(&invariants[..2]), inits[0].clone(), step]);
        let after = Machine([
            pick(&[before.0[0].clone(), before.0[0].clone(), invariants[2].clone()]),
            pick(&inits),
            pick(&other_steps),
        ]);
        let (text, related) = relations[seed as usize % 4];
        let size = if seed % 100 < 2 { 3 } else { 2 };
        let mut request = request(&before.text(), &after.text());
        request.retrieve = (!text.is_empty()).then(|| {
            LatexFile::new("r.tex", document(&format!(r"R \defs [Before_0; After_1 | {text}]")))
        });
        request.options.scope = Some(size as usize);
        let report = checked(&request);
        let found = [report.initialisation.preserved, report.operations[0].preserved];
        assert_eq!(
            found,
            enumerated([&before, &after], size, related),
            "seed {seed}\n{}\n{}\n{report:#?}",
            before.text(),
            after.text()
        );
        *seen.entry((format!("{:?}", report.method), found[1])).or_insert(0) += 1;
    }
    for method in ["Identity", "Bijection", "Simulation"] {
        assert!(
            [true, false].iter().all(|&it| seen[&(method.to_owned(), Some(it))] >= 10),
            "{seen:?}"
        );
    }
}

/// With more than three members, a quantified set is left to refinement.
#[test]
fn quantified_sets_are_found_by_refinement_as_by_enumeration() {
    let mut seen = [0, 0];
    for seed in 0..150 {
        let mut maker =
            Maker { stream: Seed::new(seed).stream(), is_inside: false, is_state: false };
        let Formula(text, meaning) = maker.pred(2);
        let size = 2;
        let some_relation = |p: Point| {
            (0..32)
                .filter(|it| it & 4 == 0)
                .any(|relation| meaning(Point { relation, ..p }) == Some(1))
        };
        let points = (0..1152).map(|it| Point {
            size,
            sets: [it & 3, it >> 2 & 3, it >> 4 & 3],
            elements: [it >> 6 & 1, 0],
            numbers: [(it >> 7) % 3, (it >> 7) / 3],
            relation: 0,
        });
        let is_always = points.into_iter().all(some_relation);
        let machine = |step: &str| {
            format!(
                "[T]\nS \\defs [s: \\power T; n: 0 \\upto 2]\nOp \\defs [\\Delta S; x?: T; t?: \\power T | {step}]"
            )
        };
        let mut request =
            request(&machine("true"), &machine(&format!(r"\exists r?: T \rel T @ {text}")));
        request.options.scope = Some(size as usize);
        assert_eq!(checked(&request).preserved, Some(is_always), "seed {seed}: {text}");
        seen[usize::from(is_always)] += 1;
    }
    assert!(seen.iter().all(|&count| count >= 10), "{seen:?}");
}
