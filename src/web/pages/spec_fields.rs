//! Between the form's fields and a spec. The fields come from the catalogues.
//!
//! A group such as `miners` has a box for each kind, a field `miners.ktail.k` that lists values
//! for each parameter, and a field `miners.more` for entries written out, one to a line.

use super::pairing::systems_in;
use super::wording::sentence;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::parameters::{Description, Notation, Parameter, descriptions};
use crate::benchmark::experiment::{Limits, Machines, Spec};
use crate::learning::{CONDITIONS, LEARNERS, ORACLES};
use crate::mining::miners::MINERS;
use crate::mining::programs::{
    CLASS_PARAMETERS, PRESETS, SAMPLING_PARAMETERS, STAMINA, STRATEGIES,
};
use crate::mining::scoring;
use crate::processes::external::{Role, Setting};
use crate::server::app::UploadedMiner;
use crate::web::fields::{Fields, number};

const WHOLE: &str = "a whole number";
/// More than any list of a spec may have.
const MAX_COMBINATIONS: usize = 100;

pub(super) struct Group {
    pub field: &'static str,
    pub kinds: Vec<Offer>,
}

/// What one box stands for.
pub(super) struct Offer {
    pub name: String,
    /// What the spec calls it: without its version, where that means the same.
    entry: String,
    pub summary: String,
    pub parameters: Vec<Input>,
    /// An older version of an uploaded miner is shown only if it is ticked.
    pub is_outdated: bool,
}

pub(super) struct Input {
    pub name: String,
    pub help: String,
    default: String,
}

impl From<Description> for Offer {
    fn from(Description { name, summary, parameters, .. }: Description) -> Self {
        let input = |p: &Parameter| Input {
            name: p.name.to_owned(),
            help: p.help.to_owned(),
            default: p.spelled_default(),
        };
        Self {
            name: name.to_owned(),
            entry: name.to_owned(),
            summary: summary.to_owned(),
            parameters: parameters.iter().map(input).collect(),
            is_outdated: false,
        }
    }
}

/// The versions under each name must be the last uploaded first, which is how a name is resolved.
fn uploaded_offers(
    miners: &[UploadedMiner],
    is_own: fn(&UploadedMiner) -> bool,
    role: Role,
) -> impl Iterator<Item = Offer> {
    let suits = move |miner: &UploadedMiner| miner.version.manifest.kind == role;
    miners.iter().enumerate().filter_map(move |(index, miner)| {
        let (manifest, newer) = (&miner.version.manifest, &miners[..index]);
        let input = |(name, setting): (&String, &Setting)| Input {
            name: name.clone(),
            help: if setting.help.is_empty() {
                sentence(&setting.allowed())
            } else {
                format!("{} ({})", setting.help, setting.allowed())
            }
            .trim_end_matches('.')
            .to_owned(),
            default: setting.default.to_string(),
        };
        let by =
            miner.ownership.owner.as_ref().map_or(String::new(), |owner| format!(" by {owner}"));
        let is_repeated =
            newer.iter().any(|other| other.version.full_name() == miner.version.full_name());
        let is_meant = is_own(miner)
            && !newer
                .iter()
                .any(|other| is_own(other) && other.version.manifest.name == manifest.name);
        (suits(miner) && !is_repeated).then(|| Offer {
            name: miner.version.full_name(),
            entry: if is_meant { manifest.name.clone() } else { miner.version.full_name() },
            summary: format!("Uploaded{by}. {}", manifest.summary),
            parameters: manifest.parameters.iter().flatten().map(input).collect(),
            is_outdated: newer.iter().any(|other| {
                other.version.manifest.name == manifest.name
                    && other.ownership.owner == miner.ownership.owner
                    && suits(other)
            }),
        })
    })
}

/// Classes, strategies, miners and measures; or classes, oracles, learners and measures.
pub(super) fn groups(
    uploaded: &[UploadedMiner],
    is_own: fn(&UploadedMiner) -> bool,
    has_learners: bool,
) -> [Group; 4] {
    let programs = PRESETS.iter().map(|preset| Description::new(preset.name, preset.summary));
    let programs = Vec::from_iter(programs.chain([STAMINA]));
    let machines = Vec::from_iter(Machines::descriptions());
    let classes = if has_learners { [machines, programs] } else { [programs, machines] };
    let [means, entrants] = match has_learners {
        true => [("oracles", descriptions(ORACLES)), ("learners", descriptions(LEARNERS))],
        false => [("strategies", descriptions(STRATEGIES)), ("miners", descriptions(MINERS))],
    };
    let mut groups = [
        ("classes", classes.concat()),
        means,
        entrants,
        ("measures", descriptions(scoring::measures_of_specs())),
    ]
    .map(|(field, kinds): (_, Vec<Description>)| Group {
        field,
        kinds: kinds.into_iter().map(Offer::from).collect(),
    });
    if has_learners {
        groups[1].kinds.extend(uploaded_offers(uploaded, is_own, Role::Oracle));
    }
    let role = if has_learners { Role::Learner } else { Role::Miner };
    groups[2].kinds.extend(uploaded_offers(uploaded, is_own, role));
    groups
}

impl Group {
    pub fn key(&self, kind: &str, parameter: &str) -> String {
        format!("{}.{kind}.{parameter}", self.field)
    }

    pub fn more_key(&self) -> String {
        format!("{}.more", self.field)
    }

    fn read(&self, fields: &Fields) -> Result<Vec<String>, Diagnostic> {
        let mut entries = Vec::new();
        for kind in self.kinds.iter().filter(|kind| fields.has(self.field, &kind.name)) {
            let mut combinations = vec![kind.entry.clone()];
            for parameter in &kind.parameters {
                let values = list(self.field, fields.get(&self.key(&kind.name, &parameter.name)))?;
                if combinations.len() * values.len() > MAX_COMBINATIONS {
                    return Err(Diagnostic::new(format!("{} has too many values", kind.name))
                        .in_field(self.field));
                }
                let with = |start: &String, value| {
                    format!(
                        "{start}{}{}={value}",
                        if start.contains(':') { ',' } else { ':' },
                        parameter.name
                    )
                };
                // Names stay short in tables and charts, but a reader expects to see KTail's k.
                let is_implied = ["miners", "learners"].contains(&self.field)
                    && values == [&parameter.default]
                    && parameter.name != "k";
                if !values.is_empty() && !is_implied {
                    combinations = combinations
                        .iter()
                        .flat_map(|start| values.iter().map(|value| with(start, value)))
                        .collect();
                }
            }
            entries.extend(combinations);
        }
        // A box whose miner has been deleted meanwhile must give an error, and not just vanish.
        entries.extend(
            fields
                .all(self.field)
                .filter(|name| !self.kinds.iter().any(|kind| kind.name == *name))
                .map(String::from),
        );
        let written = fields.get(&self.more_key()).lines().map(str::trim);
        entries.extend(written.filter(|line| !line.is_empty()).map(String::from));
        Ok(entries)
    }

    /// Ticks boxes for as many leading entries as boxes can say in that order, and writes out the rest.
    fn write(&self, entries: &[String], fields: &mut Fields) {
        let shortened = |entry: &String| {
            let name = entry.split(':').next().unwrap_or_default();
            let kind = self.kinds.iter().find(|kind| kind.name == name);
            kind.map_or(entry.clone(), |kind| entry.replacen(name, &kind.entry, 1))
        };
        let short = Vec::from_iter(entries.iter().map(shortened));
        let says = |count: &usize| {
            let mut trial = Fields::default();
            self.tick(&short[..*count], &mut trial);
            self.read(&trial).is_ok_and(|read| read == short[..*count])
        };
        let ticked = (1..=short.len()).rev().find(says).unwrap_or(0);
        self.tick(&short[..ticked], fields);
        // These keep their versions, since an upload may change what a bare name means.
        fields.add(self.more_key(), entries[ticked..].join("\n"));
    }

    fn tick(&self, entries: &[String], fields: &mut Fields) {
        for kind in &self.kinds {
            let notations = entries.iter().filter_map(|entry| Notation::parse(entry).ok());
            let own: Vec<_> = notations.filter(|notation| notation.name == kind.entry).collect();
            if !own.is_empty() {
                fields.add(self.field, &kind.name);
            }
            for parameter in &kind.parameters {
                let mut values = Vec::new();
                for &(key, value) in own.iter().flat_map(|notation| &notation.settings) {
                    if key == parameter.name && !values.contains(&value) {
                        values.push(value);
                    }
                }
                let text =
                    if values.is_empty() { parameter.default.clone() } else { values.join(", ") };
                fields.add(self.key(&kind.name, &parameter.name), text);
            }
        }
    }
}

/// The values in a field, which commas or spaces separate.
fn list<'a>(field: &str, text: &'a str) -> Result<Vec<&'a str>, Diagnostic> {
    let words = text.split_whitespace().map(|word| word.trim_matches(','));
    // `1,000` and `0,5` may be one number or two.
    let is_ambiguous = |word: &&str| {
        word.split_once(',').is_some_and(|(before, after)| {
            !word.contains('.')
                && (after.starts_with('0')
                    || (!after.contains(',') && (after.len() == 3 || before == "0")))
        })
    };
    if let Some(word) = words.clone().find(is_ambiguous) {
        let message = format!(
            "{} could be one number or two; write 1000 or 0.5 for one, and put a space after the comma for two",
            quoted(word)
        );
        return Err(Diagnostic::new(message).in_field(field));
    }
    Ok(words.flat_map(|word| word.split(',')).filter(|value| !value.is_empty()).collect())
}

/// Whether it is the form for learners.
pub(super) fn has_learners(fields: &Fields) -> bool {
    fields.has("subject", "learners")
}

pub(super) fn to_spec(groups: &[Group; 4], fields: &Fields) -> Result<Spec, Diagnostic> {
    let [classes, means, entrants, measures] = groups.each_ref().map(|group| group.read(fields));
    let spec = Spec {
        name: fields.get("name").trim().to_owned(),
        seed: fields.number("seed", WHOLE)?,
        classes: classes?.into_iter().chain(own_class(fields)?).collect(),
        programs: fields.optional_number("programs", WHOLE)?,
        systems: systems_in(fields)?,
        max_length: fields.optional_number("max_length", WHOLE)?,
        folds: fields.number_or("folds", WHOLE, Spec::default().folds)?,
        measures: measures?,
        limits: Limits {
            seconds: fields.number("limits.seconds", "a number")?,
            megabytes: fields.number("limits.megabytes", WHOLE)?,
        },
        ..Spec::default()
    };
    if has_learners(fields) {
        let learners = entrants?;
        let oracles = with_shared("oracles", means?, CONDITIONS, fields)?;
        // A spec without them would mean miners, or the default oracle.
        return match [("learners", &learners), ("oracles", &oracles)]
            .iter()
            .find(|it| it.1.is_empty())
        {
            Some((field, _)) => Err(Diagnostic::new("give at least one").in_field(*field)),
            None => Ok(Spec { learners, oracles, ..spec }),
        };
    }
    let traces = list("traces", fields.get("traces"))?.into_iter();
    let traces = traces.map(|count| number("traces", count, WHOLE));
    let traces: Vec<u32> = traces.collect::<Result<_, _>>()?;
    Ok(Spec {
        strategies: with_shared("strategies", means?, SAMPLING_PARAMETERS, fields)?,
        traces: (!traces.is_empty()).then_some(traces),
        miners: entrants?,
        ..spec
    })
}

/// Gives all entries of a group the values that the form has for parameters that they share.
fn with_shared(
    field: &str,
    mut entries: Vec<String>,
    shared: &[Parameter],
    fields: &Fields,
) -> Result<Vec<String>, Diagnostic> {
    for Parameter { name, .. } in shared {
        let values = list(field, fields.get(name))?.join("|");
        for entry in entries.iter_mut().filter(|_| !["", "0"].contains(&values.as_str())) {
            *entry += &format!("{}{name}={values}", if entry.contains(':') { ',' } else { ':' });
        }
    }
    Ok(entries)
}

fn own_class(fields: &Fields) -> Result<Option<String>, Diagnostic> {
    if !fields.has("own", "yes") {
        return Ok(None);
    }
    let mut settings = Vec::new();
    for parameter in CLASS_PARAMETERS {
        let expected = format!("a number for `{}`", parameter.name);
        let value: f64 =
            number("classes", fields.get(&format!("own.{}", parameter.name)), &expected)?;
        settings.push(format!("{}={value}", parameter.name));
    }
    Ok(Some(format!("{}:{}", fields.get("own.name").trim(), settings.join(","))))
}

pub(super) fn from_spec(groups: &[Group; 4], spec: &Spec) -> Fields {
    let mut fields = Fields::default();
    fields.add("name", &spec.name);
    fields.add("seed", spec.seed);
    spec.programs.iter().for_each(|count| fields.add("programs", count));
    spec.max_length.iter().for_each(|length| fields.add("max_length", length));
    fields.add("folds", spec.folds);
    spec.systems.iter().for_each(|system| fields.add("systems", system));
    let traces = Vec::from_iter(spec.traces.iter().flatten().map(u32::to_string));
    fields.add("traces", traces.join(", "));
    fields.add("limits.seconds", spec.limits.seconds);
    fields.add("limits.megabytes", spec.limits.megabytes);
    fields.add("subject", spec.entrants().0);
    let means = if spec.has_learners() { &spec.oracles } else { &spec.strategies };
    for (group, entries) in
        groups.iter().zip([&spec.classes, means, spec.entrants().1, &spec.measures])
    {
        group.write(entries, &mut fields);
    }
    // A class of one's own starts out like the last preset, which has every kind of block.
    let probabilities =
        PRESETS.last().into_iter().flat_map(|preset| preset.probabilities).map(Some);
    for (parameter, probability) in
        CLASS_PARAMETERS.iter().zip(probabilities.chain(std::iter::repeat(None)))
    {
        fields.add(format!("own.{}", parameter.name), probability.unwrap_or(parameter.default));
    }
    fields.add("own.name", "mine");
    fields
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::benchmark::experiment::EXAMPLES;

    #[test]
    fn a_spec_comes_back_from_the_form_as_it_was() {
        let odd =
            "classes=['G','A','x:like=B,objects=2']\nminers=['pta','ktail:k=1']\ntraces=[5,500]";
        let specs = EXAMPLES.iter().map(|example| example.spec()).chain([Spec::parse(odd)]);
        for spec in specs.map(Result::unwrap) {
            let groups = groups(&[], |_| true, spec.has_learners());
            assert_eq!(to_spec(&groups, &from_spec(&groups, &spec)), Ok(spec));
        }
    }

    #[test]
    fn a_miners_unchanged_parameters_stay_out_of_its_name() {
        let groups = groups(&[], |_| true, false);
        let mut fields =
            from_spec(&groups, &Spec::parse("classes=['A']\nminers=['ktail:k=3']").unwrap());
        fields.add("miners", "blocks");
        assert_eq!(to_spec(&groups, &fields).unwrap().miners, ["blocks", "ktail:k=3"]);
    }

    #[test]
    fn a_comma_that_may_be_part_of_a_number_is_not_guessed_at() {
        assert_eq!(list("f", "1,2,3 10, 100,"), Ok(vec!["1", "2", "3", "10", "100"]));
        assert_eq!(list("f", "0,1,2 0,0.5"), Ok(vec!["0", "1", "2", "0", "0.5"]));
        for text in ["1,000", "2,500", "0,1"] {
            assert!(list("f", text).unwrap_err().message.contains("one number or two"), "{text}");
        }
    }
}
