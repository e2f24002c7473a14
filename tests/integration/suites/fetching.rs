//! Fetching a small suite of the test's own, since the public ones cannot be shipped.

use std::fs;
use std::io::Write;
use std::path::Path;

use flate2::write::GzEncoder;
use minerbench::internals::experiment::content_hash;
use minerbench::internals::suite::{
    Fetched, Listing, PublicFile, Source, Suite, SuiteFolder, fetch, read_manifest,
};

use super::mirror::{Answer, Mirror};
use crate::support::Workspace;

/// The traces of the problems `a`, `b` and `c`, which all have one size.
const CONTENTS: [&str; 3] = ["open close\nopen\n", "shut close\nshut\n", "read close\nread\n"];

struct Scene {
    suite: Suite,
    shell: Workspace,
    folder: SuiteFolder,
    mirror: Mirror,
}

impl Scene {
    /// The mirror has every file, and the folder has none.
    fn new() -> Self {
        let mut manifest = "name = 'toy'\nsummary = ''\nterms = ''\ncite = []
            origins.train = { repository = 'a/b', commit = 'c', path = 'the data/{problem}.txt' }"
            .to_owned();
        for (name, content) in ["a", "b", "c"].into_iter().zip(CONTENTS) {
            let file =
                format!("{{ bytes = {}, sha256 = '{}' }}", content.len(), content_hash(content));
            manifest += &format!("\n[[problems]]\nname = '{name}'\nfiles.train = {file}");
        }
        let shell = Workspace::new();
        let folder = SuiteFolder::at(shell.path("suites"));
        let suite = read_manifest(&manifest).unwrap();
        let scene = Self { suite, shell, folder, mirror: Mirror::start() };
        (0..3).for_each(|index| scene.serve_whole(index));
        scene
    }

    fn file(&self, index: usize) -> &PublicFile {
        self.suite.files().nth(index).unwrap()
    }

    fn serve_whole(&self, index: usize) {
        self.mirror.answer(self.file(index), Answer::Whole(CONTENTS[index].into()));
    }

    fn source(&self) -> Source {
        Source::download(&self.mirror.url.parse().unwrap()).unwrap()
    }

    fn download(&self) -> Fetched {
        fetch(&self.suite, &self.source(), &self.folder, drop).unwrap()
    }

    fn take_from(&self, copy: &str) -> Fetched {
        let source = Source::local_copy(&self.shell.path(copy)).unwrap();
        fetch(&self.suite, &source, &self.folder, drop).unwrap()
    }

    fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.shell.path(path).parent().unwrap()).unwrap();
        self.shell.write(path, content);
    }

    /// The problems that are here. Their files must be the only ones beside the lock.
    fn problems(&self) -> String {
        let available = Listing::new(&self.suite, &self.folder).available;
        let files = fs::read_dir(self.shell.path("suites/toy")).unwrap();
        assert_eq!(files.count(), available.len() + 1);
        available.concat()
    }
}

fn gzipped(content: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(content.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_download_takes_each_file_once() {
    let scene = Scene::new();
    assert_eq!(scene.download().trouble(), None);
    assert_eq!(scene.mirror.take_requests()[0], "/mirror/a/b/c/the%20data/a.txt");
    assert_eq!(scene.problems(), "abc");
    assert_eq!(scene.shell.read("suites/toy/b.train"), CONTENTS[1]);

    let again = scene.download();
    assert_eq!((again.added, again.kept), (0, 3));
    assert!(scene.mirror.take_requests().is_empty());
}

#[test]
fn a_file_that_is_not_the_published_one_is_never_kept() {
    for (answer, cause) in [
        (Answer::Whole(CONTENTS[0].into()), "b.txt: its SHA-256 hash is not"),
        (Answer::Whole("<html>".into()), "b.txt: its size is not"),
        (Answer::Endless, "b.txt: its size is not"),
        (Answer::Status(404), "b.txt: the server does not have it"),
    ] {
        let scene = Scene::new();
        scene.mirror.answer(scene.file(1), answer);
        let trouble = scene.download().trouble().unwrap();
        assert!(trouble.contains(cause), "{trouble}");
        assert_eq!(scene.problems(), "ac");
    }
}

#[test]
fn a_download_that_breaks_off_goes_on_where_it_stopped() {
    for answer in [Answer::CutOff(CONTENTS[1].into()), Answer::Status(429), Answer::Status(503)] {
        let scene = Scene::new();
        scene.mirror.answer(scene.file(1), answer);
        assert!(scene.download().trouble().unwrap().ends_with("fetch again to go on from there"));
        assert_eq!(scene.problems(), "a");
        assert_eq!(scene.mirror.take_requests().len(), 2);

        // A process that is killed while it writes leaves this.
        scene.put("suites/toy/.draft", "shut cl");
        scene.serve_whole(1);
        assert_eq!(scene.download().trouble(), None);
        assert_eq!(scene.problems(), "abc");
        assert_eq!(scene.mirror.take_requests().len(), 2);
    }
}

#[test]
fn a_file_that_was_damaged_later_is_replaced_or_else_removed() {
    let scene = Scene::new();
    scene.download();
    scene.put("suites/toy/a.train", CONTENTS[1]);
    scene.put("suites/toy/c.train", CONTENTS[1]);
    scene.mirror.answer(scene.file(2), Answer::Status(503));
    scene.download();
    assert_eq!(scene.problems(), "ab");
    assert_eq!(scene.shell.read("suites/toy/a.train"), CONTENTS[0]);
}

#[test]
fn a_second_fetch_is_refused_while_one_runs() {
    let scene = Scene::new();
    let mut refusals = Vec::new();
    let meanwhile = |_| refusals.push(fetch(&scene.suite, &scene.source(), &scene.folder, drop));
    fetch(&scene.suite, &scene.source(), &scene.folder, meanwhile).unwrap();
    assert!(refusals.remove(0).unwrap_err().message.contains("another fetch"));
    assert_eq!(scene.problems(), "abc");
}

#[test]
fn a_local_copy_may_be_partial_renamed_and_gzipped() {
    let scene = Scene::new();
    scene.put("copy/deep/er/first.gz", gzipped(CONTENTS[0]));
    scene.put("copy/third", CONTENTS[2]);
    scene.put("copy/other", "x".repeat(CONTENTS[1].len()));
    scene.put("copy/empty.gz", "");
    #[cfg(unix)]
    std::os::unix::fs::symlink(".", scene.shell.path("copy/loop")).unwrap();
    let fetched = scene.take_from("copy");
    assert_eq!((fetched.added, fetched.absent, fetched.trouble()), (2, 1, None));
    assert_eq!(Listing::new(&scene.suite, &scene.folder).state(), "2 of 3 problems");

    scene.put("elsewhere/second", CONTENTS[1]);
    let index = format!("sha256\tfile\n{}\t../elsewhere/second\n0\t\n", content_hash(CONTENTS[1]));
    scene.put("copy/SUITES.tsv", index);
    assert_eq!(scene.take_from("copy").added, 1);
    assert_eq!(scene.problems(), "abc");
    assert!(scene.mirror.take_requests().is_empty());
}

#[test]
fn a_folder_without_any_file_of_the_suite_is_told_from_one_that_adds_nothing() {
    let scene = Scene::new();
    scene.put("copy/first", CONTENTS[0]);
    scene.put("other/first", "x".repeat(CONTENTS[0].len()));
    scene.take_from("copy");
    for (folder, is_unrelated) in [("copy", false), ("other", true)] {
        assert_eq!(scene.take_from(folder).added, 0);
        let source = Source::local_copy(&scene.shell.path(folder)).unwrap();
        assert_eq!(source.is_unrelated_to(&scene.suite), is_unrelated);
    }
}

#[test]
fn an_altered_file_in_a_local_copy_is_named() {
    let scene = Scene::new();
    scene.put("clone/the data/a.txt", CONTENTS[0].replace('\n', "\r\n"));
    scene.put("clone/toy/b.train.gz", &gzipped(CONTENTS[1])[..20]);
    scene.put("clone/the data/c.txt", CONTENTS[2]);
    let faults = scene.take_from("clone").faults;
    assert!(faults[0].ends_with("a.txt: its size is not the published one"), "{faults:?}");
    assert!(faults[1].contains("b.train.gz: cannot read it"), "{faults:?}");
    assert_eq!(scene.problems(), "c");
    assert!(Source::local_copy(Path::new("no-such-folder")).is_err());
}
