//! No step from one form to another forgets what was entered.

use crate::support::{FILE_PROTOCOL, Server};

#[test]
fn switching_between_miners_and_learners_keeps_what_was_typed() {
    let server = Server::start();
    server.add_item("f.dot", FILE_PROTOCOL);
    for page in ["/experiments/new", "/challenges/new"] {
        let typed = server.form(page, "experiment").set("name", "Mine").set("programs", "7");
        let typed = typed.set("miners.ktail.k", "8, 9").set("noise", "0.2");
        let typed = typed.set("limits.seconds", "5").tick("systems", "library:1");
        let switched = typed.set("switch", "learners").send().expect(200, r#"id="oracles""#);
        let learners = server.form_in(&switched.text, "experiment");
        for name in ["name", "programs", "limits.seconds", "systems", "challenge"] {
            assert_eq!(learners.values(name), typed.values(name), "{name}");
        }
        assert_eq!(learners.values("classes"), ["random-mealy"]);
        assert_eq!(learners.values("noise").concat(), "");

        let back = learners.set("learners", "lstar").set("switch", "miners").send();
        let miners = server.form_in(&back.text, "experiment");
        for name in ["subject", "name", "miners.ktail.k", "noise", "classes", "systems"] {
            assert_eq!(miners.values(name), typed.values(name), "{name}");
        }
        let again = server.form_in(&miners.set("switch", "learners").send().text, "experiment");
        assert_eq!(again.values("learners"), ["lstar"]);
    }
    server.get("/api/v1/experiments/1").expect(404, "");
}

fn link_in(page: &str, start: &str) -> String {
    let rest = page.split_once(&format!("href=\"{start}")).unwrap().1;
    format!("{start}{}", rest.split('"').next().unwrap().replace("&#38;", "&"))
}

#[test]
fn advice_and_its_comparison_keep_each_others_choices() {
    let server = Server::start();
    let spec = "classes=['A','G']\nprograms=3\nstrategies=['uniform','biased']\ntraces=[5,20]\n\
        miners=['pta','ktail:k=0']";
    server.results(&server.submit(spec));
    for (metric, best) in [("precision", "pta"), ("recall", "ktail:k=0")] {
        let query = format!("experiments=1&metric={metric}&class=G&strategy=biased&traces=5");
        let comparison = server.get(&format!("/compare?{query}")).text;
        let advice = server.get(&link_in(&comparison, "/advice?"));
        let advice = advice.expect(200, &format!("{best} has the highest mean {metric}"));
        let advice = advice.expect(200, "of G, 5 traces, biased strategy");
        let back = server.get(&link_in(&advice.text, "/compare?")).text;
        assert_eq!(server.form_in(&back, "selection").values("metric"), [metric]);
        assert_eq!(link_in(&back, "/advice?"), link_in(&comparison, "/advice?"));
        assert_eq!(server.get(&format!("/api/v1/advice?{query}")).json()["best"], best);
    }
    server.get("/api/v1/advice?experiments=1&metric=recall&weight=0.3").expect(422, "not both");
}

#[test]
fn the_results_keep_the_metric_of_their_curves_in_another_view() {
    let server = Server::start();
    let spec = "classes=['A']\nprograms=1\ntraces=[2,3]\nminers=['pta']";
    server.results(&server.submit(spec));
    let page = server.get("/experiments/1?plot=states").text;
    assert!(link_in(&page, "/experiments/1?strategy=0&#38;traces=1").ends_with("&plot=states"));
}

#[test]
fn changing_the_scope_of_a_cover_keeps_its_other_settings() {
    let server = Server::start();
    let mut form = server.form("/covers/new?example=true&machine=M0&set=TC%3D1", "cover");
    for (name, value) in [
        ("bound", "2"),
        ("integers", "0..2"),
        ("choices", "7"),
        ("extra_states", "1"),
        ("seed", "5"),
        ("manual", "true"),
    ] {
        form = form.set(name, value);
    }
    form.send().expect(303, "");
    let first = server.ended("/api/v1/covers/1")["options"].take();
    assert_eq!(first["manual"], true);
    server.form("/covers/new?project=1", "cover").send().expect(303, "");
    assert_eq!(server.ended("/api/v1/covers/2")["options"], first);
}

#[test]
fn a_class_button_sets_a_written_program_aside() {
    let server = Server::start();
    let generated = server.get("/explore/program?code=my%3Eown.call&go=class%3DB%26code%3D").text;
    assert!(!generated.contains("This is a written program"));
    let kept = server.form_in(&generated, "explorer");
    assert_eq!(kept.values("draft"), ["my>own.call"]);
    let restored = link_in(generated.split_once(r#"id="restore""#).unwrap().1, "/explore/");
    let editor = restored.replace("/program", "/write");
    assert_eq!(server.form(&editor, "explorer").values("code"), ["my>own.call"]);
}

#[test]
fn a_refused_save_or_replay_shows_its_form_as_it_was_sent() {
    let server = Server::start_with(&["--uploaded-miners", "trusted"]);
    let held = server.upload("/library/preview", &[("files:f.dot", FILE_PROTOCOL.as_bytes())]);
    let long_name = "n".repeat(201);
    let form = server.form(held.header("location"), "preview").set("name", &long_name);
    let refused = form.send_to("/library").expect(422, "Name: must be one line");
    let again = server.form_in(&refused.text, "preview");
    assert_eq!(again.values("name"), [long_name]);
    server.follow(&again.set("name", "Short").send_to("/library")).expect(200, "<h1>Short");

    let parts = [("files:b.zip", &b"no bundle"[..]), ("run_programs", b"true")];
    server.upload("/replays", &parts).expect(422, r#"value="true" checked"#);
}

#[test]
fn a_refused_upload_is_sent_again_without_choosing_its_files_again() {
    let server = Server::start_with(&["--uploaded-miners", "trusted"]);
    let miner = server.form("/miners", "upload").set("files:mine", "\x7fELF");
    let refused = miner.set("manifest", "no manifest").send().expect(422, "<strong>mine</strong>");
    let mended = server.form_in(&refused.text, "upload").set("manifest", "");
    mended.set("upload", "long gone").send().expect(422, "no longer held");
    server.follow(&mended.send()).expect(200, "<h1>mine</h1>");

    server.results(&server.submit("classes=['A']\nprograms=1\nminers=['mine']"));
    let bundle = server.get("/api/v1/experiments/1/bundle.zip").bytes;
    let refused = server.upload("/replays", &[("files:b.zip", &bundle)]);
    let refused = refused.expect(422, "Run the programs in it: the bundle holds");
    server.form_in(&refused.text, "replay").set("run_programs", "true").send().expect(303, "");

    let page = server.get("/experiments/1/uploads").text;
    let file = page.split_once("Named like <code>").unwrap().1.split('<').next().unwrap();
    let models = server.form_in(&page, "upload").set(&format!("files:{file}"), FILE_PROTOCOL);
    let refused = models.set("name", "a\tb").send().expect(422, "");
    server.form_in(&refused.text, "upload").set("name", "theirs").send().expect(303, "");

    let state = r"\begin{schema}{S} x : 0 \upto 1 \end{schema}";
    let operation = r"\begin{schema}{Op} \Delta S \where x' = x \end{schema}";
    let form = server.form("/refactorings", "refactoring").set("scope", "many");
    let form = form.set("before:b.tex", &format!("\\input{{state}}\n{operation}"));
    let form = form.set("before_includes:state.tex", state);
    let refused = form.set("after", &format!("{state}\n{operation}")).send();
    let refused = refused.expect(422, "<strong>state.tex</strong>");
    server.form_in(&refused.text, "refactoring").set("scope", "").send().expect(303, "");
    assert_eq!(server.ended("/api/v1/refactorings/1")["result"]["preserved"], true);
}
