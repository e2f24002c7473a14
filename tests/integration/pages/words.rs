//! Pages speak the user's language, while the API keeps its names.

use regex::Regex;

use crate::support::{FILE_PROTOCOL, Reply, Server};

/// The text of a page, without its code and the values of its fields.
fn prose(page: &Reply) -> String {
    let markup = r"(?s)<pre.*?</pre>|<textarea.*?</textarea>|<code.*?</code>|<[^>]*>";
    Regex::new(markup).unwrap().replace_all(&page.text, "").into_owned()
}

#[track_caller]
fn assert_plain(page: &Reply, expected: &str) {
    let text = prose(page);
    assert!(text.contains(expected), "{text}");
    let jargon = Regex::new(r"(?m).*`.*|^\s*[a-z_]+(\.seconds|\[\d+\])?: .*").unwrap();
    assert_eq!(jargon.find(&text).map(|found| found.as_str()), None);
}

#[test]
fn no_page_shows_backticks() {
    let server = Server::start();
    server.add_item("f.dot", FILE_PROTOCOL);
    for spec in [
        "classes=['A']\nsystems=['library:1']\nprograms=2\nminers=['rpni','ktail:k=1..2']",
        "classes=['code-lock']\nprograms=2\nlearners=['ttt','kv']\noracles=['perfect']",
    ] {
        server.results(&server.submit(spec));
    }
    let pages = "/ /experiments /experiments/new /experiments/new?learners=true \
        /experiments/new?from=1 /experiments/1 /experiments/1/trials/0 /experiments/1/uploads \
        /experiments/2 /experiments/2/trials/0 /experiments/2/uploads /compare?experiments=1 \
        /compare?experiments=2 /advice?experiments=1 /advice?experiments=2 /library /library/1 \
        /library/data-set /suites /miners /score /mine?upload=example-log /replays /queue \
        /check?upload=example-check /equivalence?upload=example-machines /crosscheck /covers \
        /refactorings /explore/strategies /explore/miner?miner=rpni /explore/learner";
    let lines = |path: &str| {
        let text = prose(&server.get(path).expect(200, ""));
        let with_backticks = text.lines().filter(|line| line.contains('`'));
        Vec::from_iter(with_backticks.map(|line| format!("{path}: {}", line.trim())))
    };
    assert_eq!(Vec::from_iter(pages.split(' ').flat_map(lines)), [""; 0]);
}

#[test]
fn an_error_calls_its_field_what_the_form_calls_it() {
    let server = Server::start();
    let form = server.form("/experiments/new", "experiment");
    assert_plain(&form.set("limits.seconds", "0").send(), "CPU seconds for a trial: must be from");
    assert_plain(&form.set("miners.more", "ktails").send(), "Miners: there is no miner “ktails”");
    assert_plain(&form.set("noise", "0,1").send(), "Noise: “0,1” could be one number or two");

    let cut_off = [("files:b.zip", &b"PK\x03\x04 and no more"[..])];
    assert_plain(&server.upload("/replays", &cut_off), "b.zip: the archive cannot be read");
    assert_eq!(server.upload("/api/v1/replays", &cut_off).json()["field"], "files");

    let machine =
        |more: &str| format!("digraph {{ __start0 -> s; s -> s [label=\"x/y\"] {more} }}");
    let [a, b] = [machine(""), machine("s -> s [label=\"z/y\"]")];
    let files = [("a:a.dot", a.as_bytes()), ("b:b.dot", b.as_bytes())];
    let refused = server.follow(&server.upload("/crosscheck", &files));
    assert_plain(&refused, "Leave out the inputs that only one of them has: B has 1 input");
    let unknown_format = [files[0], files[1], ("b-format", b"nonsense")];
    let refused = server.follow(&server.upload("/equivalence", &unknown_format));
    assert_plain(&refused, "nonsense”");
}

#[test]
fn numbers_are_read_as_they_are_printed() {
    let server = Server::start();
    let form = server.form("/experiments/new", "experiment").set("classes", "A");
    let form = form.set("programs", "1,000").set("traces", "100, 1,000").set("seed", "12,345");
    form.set("limits.megabytes", "1,024")
        .send_to("/experiments/preview")
        .expect(200, "6,000 trials");
}

#[test]
fn equal_means_are_called_a_tie() {
    let server = Server::start();
    server.results(
        &server.submit("classes=['A']\nprograms=3\nminers=['pta','ktail:k=0','ktail:k=1']"),
    );
    for page in ["compare", "advice"] {
        let shown = server.get(&format!("/{page}?experiments=1&metric=recall"));
        let text = prose(&shown.expect(200, "It ties with ktail:k=0 and ktail:k=1."));
        assert!(!text.contains("ts lead") && !text.contains("significant lead"), "{text}");
    }
    server
        .get("/compare?experiments=1&metric=precision")
        .expect(200, "Its lead is not significant");
}

#[test]
#[ignore = "needs Python"]
fn a_traceback_keeps_its_lines() {
    let server = Server::start_with(&["--uploaded-miners", "trusted"]);
    server.add_miner("mine.py", "def mine():\n    raise ValueError('no `model`')\nmine()\n");
    server.results(&server.submit("classes=['A']\nprograms=1\nminers=['mine']"));
    let mined = server.upload("/mine", &[("files:log", b"a b\n"), ("miner", b"mine")]);
    let of_trials = ["/experiments/1/trials", "/experiments/1/trials/0"];
    for path in ["/miners/1?parameters=", mined.header("location")].into_iter().chain(of_trials) {
        let page = server.get(path);
        assert!(!prose(&page).contains("Traceback"), "{path}: {}", prose(&page));
        assert!(page.text.contains("\nValueError: no `model`"), "{path}");
    }
}
