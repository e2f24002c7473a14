//! `minerbench suite`

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde_json::json;

use super::output::{print, print_json, progress_bar, warn};
use super::service::SuiteAddress;
use super::{Result, Stop};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::benchmark::suite::{self, Fetched, Listing, SUITES, Source, Suite, SuiteFolder};
use crate::models::formats::size_text;

/// So many faulty files are named one by one.
const FAULTS_SHOWN: usize = 10;

#[derive(Args)]
#[command(after_help = "Suites are kept in the folder that MINERBENCH_SUITES names, or else in \
                        ~/.local/share/minerbench/suites.")]
pub(super) struct SuiteCommand {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// List the suites with their terms, and the problems that are here
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Download a public suite and check its files; a fetch that was cut short goes on
    Fetch {
        /// A name from `minerbench suite list`
        name: String,
        /// Take the files from this folder, and download nothing
        #[arg(long, value_name = "DIR")]
        from: Option<PathBuf>,
        #[command(flatten)]
        address: SuiteAddress,
    },
}

impl SuiteCommand {
    pub fn execute(self) -> Result {
        let folder = SuiteFolder::usual();
        match self.action {
            Action::List { json } => list(&folder, json),
            Action::Fetch { name, from, address } => {
                fetch(suite::find(&name)?, from.as_deref(), &address, &folder)
            }
        }
    }
}

fn list(folder: &SuiteFolder, as_json: bool) -> Result {
    let listings = Vec::from_iter(SUITES.iter().map(|suite| Listing::new(suite, folder)));
    let place = folder.path().display().to_string();
    if as_json {
        return Ok(print_json(&json!({ "folder": place, "suites": listings }))?);
    }
    for listing in &listings {
        print(format_args!("{}: {}", listing.name, listing.state()))?;
        print_description(listing)?;
        if !listing.available.is_empty() {
            print(format_args!("  Here: {}", listing.available.join(" ")))?;
        }
        print("")?;
    }
    print("A spec's `systems` take suite:NAME and suite:NAME/PROBLEM.")?;
    Ok(print(format_args!("`minerbench suite fetch NAME` puts a suite into {place}."))?)
}

fn print_description(listing: &Listing) -> Result {
    print(format_args!("  {}", listing.summary))?;
    if !listing.bundled {
        let size = size_text(listing.bytes as usize);
        print(format_args!("  Source: {} on GitHub, {size}", listing.repositories.join(" and ")))?;
    }
    print(format_args!("  Terms: {}", listing.terms))?;
    listing.cite.iter().try_for_each(|paper| print(format_args!("  Cite: {paper}")))?;
    Ok(listing.caveat.iter().try_for_each(|caveat| print(format_args!("  Note: {caveat}")))?)
}

fn fetch(
    suite: &Suite,
    from: Option<&Path>,
    address: &SuiteAddress,
    folder: &SuiteFolder,
) -> Result {
    let name = &suite.name;
    if suite.is_bundled() {
        return Ok(print(format_args!("`suite:{name}` is bundled, and needs no fetching."))?);
    }
    let source = from.map_or_else(|| Source::download(&address.suites_url), Source::local_copy)?;
    print(name)?;
    print_description(&Listing::new(suite, folder))?;
    let bar = progress_bar(suite.files().count() as u64, "files");
    let fetched = suite::fetch(suite, &source, folder, |done| bar.set_position(done as u64))?;
    drop(bar);
    let listing = Listing::new(suite, folder);
    print_outcome(&fetched, &listing, folder)?;
    let found_nothing =
        fetched.added == 0 && (listing.available.is_empty() || source.is_unrelated_to(suite));
    match (fetched.trouble(), from) {
        (Some(trouble), None) => Err(Stop::Unfinished(trouble)),
        (Some(trouble), Some(_)) => Err(Diagnostic::new(trouble).in_field("--from").into()),
        (None, Some(copy)) if found_nothing => {
            let message = format!("it has no problem of `{name}`");
            Err(Diagnostic::new(message).in_file(copy.display()).into())
        }
        (None, _) => Ok(()),
    }
}

fn print_outcome(fetched: &Fetched, listing: &Listing, folder: &SuiteFolder) -> Result {
    if fetched.faults.len() > 1 || fetched.interruption.is_some() {
        fetched.faults.iter().take(FAULTS_SHOWN).for_each(warn);
    }
    let mut files = format!("Checked and added {}", counted(fetched.added, "file"));
    if fetched.kept > 0 {
        files += &format!(", beside {} from before", fetched.kept);
    }
    if fetched.absent > 0 {
        files += &format!("; the copy lacks {}", fetched.absent);
    }
    print(format_args!("{files}."))?;
    Ok(print(format_args!(
        "`suite:{}` has {} of its {}, in {}",
        listing.name,
        listing.available.len(),
        counted(listing.problems, "problem"),
        folder.path().join(&listing.name).display()
    ))?)
}
