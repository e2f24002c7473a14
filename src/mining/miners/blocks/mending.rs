//! Improving a shape piece by piece.
//!
//! A split is chosen on a guess, and one in the wrong place leaves two halves of a block side by
//! side. Once the rest is known, the runs can be cut up again, and those few parts learned anew.

use super::bits::choice_bits;
use super::places::Places;
use super::sample::Sample;
use super::search::{Care, Fit, Search};
use super::shape::{NOTHING, Shape, ShapeId};
use crate::base::budget::Exhausted;

const ROUNDS: usize = 3;
/// How many varying steps of a list are learned anew together.
const WIDEST_SPAN: usize = 5;

impl<'a> Search<'a> {
    pub fn mended(&mut self, sample: &Sample<'a>) -> Result<Fit, Exhausted> {
        self.allow_for(sample);
        let mut fit = self.best(sample, Care::Thorough)?;
        for _ in 0..ROUNDS {
            if sample.len() == 1 || self.is_worn_out() {
                break;
            }
            let next = self.mend(fit.shape, sample)?;
            if next.bits > fit.bits - 0.01 {
                break;
            }
            fit = next;
        }
        Ok(fit)
    }

    /// The best of a shape with its parts mended, and a new search. The shape has all the runs.
    fn mend(&mut self, shape: ShapeId, sample: &Sample<'a>) -> Result<Fit, Exhausted> {
        if sample.len() < 2 {
            return if sample.is_empty() {
                Ok(self.fit(shape, 0.0))
            } else {
                self.best(sample, Care::Quick)
            };
        }
        let anew = self.best(sample, Care::Thorough)?;
        let paths = Places::new(&self.shapes, shape, self.budget)?.assign(sample, self.budget)?;
        let paths: Vec<_> = paths.into_iter().map(Option::unwrap_or_default).collect();
        let kept = match self.shapes[shape].clone() {
            Shape::Item(..) => anew,
            Shape::List(steps) => self.mend_list(&steps, sample, &paths)?,
            Shape::Alt(branches) => self.mend_alt(&branches, sample, &paths)?,
            Shape::Opt(inner) => self.mend_alt(&[NOTHING, inner], sample, &paths)?,
            Shape::Loop(inner) => {
                let within = Places::new(&self.shapes, inner, self.budget)?;
                let rounds = sample.iter().zip(&paths).flat_map(|(&(mut items, weight), path)| {
                    path.chunk_by(|&a, &b| within.has_step(a, b)).map(move |round| {
                        (items.split_off(..round.len()).unwrap_or_default(), weight)
                    })
                });
                let rounds: Sample = rounds.collect();
                let body = self.mend(inner, &rounds)?;
                let shape = self.shapes.looped(body.shape);
                self.fit(shape, body.run_bits + choice_bits(rounds.weight(), sample.weight()))
            }
        };
        Ok(kept.or_better(anew))
    }

    /// For each part, its first place; and then one past the last.
    fn starts(&self, parts: &[ShapeId]) -> Vec<usize> {
        let mut starts = vec![1];
        parts
            .iter()
            .for_each(|&part| starts.push(starts[starts.len() - 1] + self.shapes.places(part)));
        starts
    }

    fn mend_alt(
        &mut self,
        branches: &[ShapeId],
        sample: &Sample<'a>,
        paths: &[Vec<usize>],
    ) -> Result<Fit, Exhausted> {
        let starts = self.starts(branches);
        let for_empty = branches.iter().position(|&branch| self.shapes.may_be_empty(branch));
        let branch_of = |path: &[usize]| {
            path.first()
                .map(|&place| starts.partition_point(|&start| start <= place) - 1)
                .or(for_empty)
        };
        let mut runs = vec![Vec::new(); branches.len()];
        for (&run, path) in sample.iter().zip(paths) {
            branch_of(path).into_iter().for_each(|index| runs[index].push(run));
        }
        let mut shapes = Vec::new();
        let mut run_bits = 0.0;
        let mut weight = 0;
        for (&branch, own) in branches.iter().zip(runs) {
            let own = Sample::from_iter(own);
            if !own.is_empty() {
                let fit = self.mend(branch, &own)?;
                run_bits +=
                    fit.run_bits + if weight > 0 { choice_bits(weight, own.weight()) } else { 0.0 };
                weight += own.weight();
                shapes.push(fit.shape);
            }
        }
        let shape = self.shapes.alt(&shapes);
        Ok(self.fit(shape, run_bits))
    }

    fn mend_list(
        &mut self,
        steps: &[ShapeId],
        sample: &Sample<'a>,
        paths: &[Vec<usize>],
    ) -> Result<Fit, Exhausted> {
        let starts = self.starts(steps);
        let stretch = |from: usize, to: usize| -> Sample<'a> {
            let cut =
                |path: &[usize], step: usize| path.partition_point(|&place| place < starts[step]);
            sample
                .iter()
                .zip(paths)
                .map(|(&(items, weight), path)| (&items[cut(path, from)..cut(path, to)], weight))
                .collect()
        };
        // Each has the index of its first step.
        let mut parts: Vec<(usize, Fit)> = Vec::new();
        for (index, &step) in steps.iter().enumerate() {
            parts.push((index, self.mend(step, &stretch(index, index + 1))?));
        }
        let mut whole = self.listed(&parts);
        for span in 2..=WIDEST_SPAN {
            let mut from = 0;
            while from < parts.len() && !self.is_worn_out() {
                let mut varying =
                    (from..parts.len()).filter(|&index| parts[index].1.run_bits > 0.0);
                let (Some(first), Some(last)) = (varying.next(), varying.nth(span - 2)) else {
                    break;
                };
                let end = parts.get(last + 1).map_or(steps.len(), |part| part.0);
                let anew = self.best(&stretch(parts[first].0, end), Care::Thorough)?;
                let tried =
                    [&parts[..first], &[(parts[first].0, anew)], &parts[last + 1..]].concat();
                let fit = self.listed(&tried);
                if fit.bits < whole.bits - 0.01 && fit.shape != whole.shape {
                    (whole, parts) = (fit, tried);
                }
                from = first + 1;
            }
        }
        Ok(whole)
    }

    fn listed(&mut self, parts: &[(usize, Fit)]) -> Fit {
        let shape = self.shapes.list(&parts.iter().map(|(_, fit)| fit.shape).collect::<Vec<_>>());
        self.fit(shape, parts.iter().map(|(_, fit)| fit.run_bits).sum())
    }
}
