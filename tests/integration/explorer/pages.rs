use minerbench::internals::miners::MINERS;

use super::{LESSONS, VIEWS, encoded};
use crate::support::Server;

/// What stands between two texts, each time that they occur.
fn between<'a>(page: &'a str, before: &'a str, after: char) -> impl Iterator<Item = &'a str> {
    page.split(before).skip(1).map(move |rest| rest.split(after).next().unwrap())
}

#[test]
fn a_visitor_sees_every_view_and_each_term_is_in_the_glossary() {
    let server = Server::start_with(&["--accounts"]);
    let glossary = server.get("/explore/glossary").expect(200, "").text;
    let lessons =
        LESSONS.iter().flat_map(|slug| (1..=3).map(move |n| format!("/lessons/{slug}?answer={n}")));
    let (mut terms, paths) = (0, VIEWS.map(|view| format!("/{view}")));
    for path in paths.into_iter().chain(lessons).chain([String::new(), "/glossary".to_owned()]) {
        let reply = server.get(&format!("/explore{path}")).expect(200, "");
        assert!(
            reply.header("set-cookie").is_empty() && !reply.text.contains(r#"id="refusal""#),
            "{path}"
        );
        for term in between(&reply.text, "/explore/glossary#", '"').chain(between(
            &reply.text,
            "href=\"#",
            '"',
        )) {
            assert!(glossary.contains(&format!(r#"id="{term}""#)), "{path}: {term}");
            terms += 1;
        }
    }
    assert!(terms > 100, "{terms}");
    server.get("/explore/write").expect(200, "Log in to save");
    assert!(server.post("/explore/save", "name=x&code=x").header("location").starts_with("/login"));
}

#[test]
fn every_miner_and_the_ends_of_every_slider_give_a_page() {
    let server = Server::start();
    for miner in MINERS.iter().map(|kind| kind.description.name) {
        server
            .get(&format!("/explore/miner?miner={miner}&negatives=1&k=0"))
            .expect(200, r#"id="precision""#);
    }
    let far = "trace=4000000000&step=4000000000&merge=4000000000&round=4000000000&model=4000000000";
    for view in VIEWS {
        for sizes in [
            "objects=1&depth=2&children=2&length=10&traces=1&k=0",
            "objects=10&depth=10&children=10&length=100&traces=200&k=12",
            "list=0&alt=0&opt=0&loop=100&call=0&existing=0",
            "list=0&alt=0&opt=0&loop=0&call=0&existing=0",
            "code=opt{x}&traces=1&strategy=biased",
        ] {
            server.get(&format!("/explore/{view}?{sizes}&{far}")).expect(200, "</form>");
        }
    }
    server
        .get("/explore/program?list=100&call=0&alt=0&opt=0&loop=0&depth=10")
        .expect(200, "run too long");
    server.get("/explore/miner?k=99").expect(422, "must be a whole number from 0 to 12");
    server.get("/explore/nothing").expect(404, "no view");
    server.get("/explore/lessons/nothing").expect(404, "no lesson");
}

#[test]
fn the_gallery_shows_what_its_experiment_gives() {
    let server = Server::start();
    let experiment = server.submit(include_str!("../../../examples/gallery.toml"));
    server.results(&experiment);
    let summary = crate::support::records(&server.get(&format!("{experiment}/summary.csv")).text);
    let page = server.get("/explore").text;
    let shown: Vec<f64> = between(&page, "<td>", '<')
        .map(|cell| cell.replace("&#62;", "").parse().unwrap())
        .collect();
    let measured =
        summary.iter().flat_map(|row| ["precision", "recall", "f1"].map(|name| &row[name]));
    assert_eq!(shown.len(), 7 * 3 * 3);
    for (shown, measured) in shown.iter().zip(measured) {
        assert!((shown - measured.parse::<f64>().unwrap()).abs() <= 0.001, "{shown} {measured}");
    }
}

#[test]
fn labels_and_typed_traces_stay_text() {
    let (server, markup) = (Server::start(), "</textarea><script>alert(1)</script>");
    let [code, typed] =
        [format!("loop {{ \"{markup}\" }}"), format!("{markup} {markup}")].map(|it| encoded(&it));
    for view in VIEWS {
        for code in [&code, &typed] {
            let page =
                server.get(&format!("/explore/{view}?code={code}&typed={typed}&step=1&merge=1"));
            assert!(!page.expect(200, "alert(1)").text.contains("<script>alert"), "{view}");
        }
    }
}
