mod browser;
mod copies;
mod dead_ends;
mod keeping;
mod lists;
mod once;
mod replays;
mod tab;
mod words;

use crate::support::Server;

#[test]
fn a_refused_form_names_the_field_and_keeps_what_was_typed() {
    let server = Server::start();
    let form = "name=%22%3E%3Cb%3Emine&seed=1&classes=C&programs=many&strategies=biased&traces=17\
        &miners=ktail&miners.ktail.k=4%2C+6&measures=walk&limits.seconds=60&limits.megabytes=1024";
    let reply = server.post("/experiments", form);
    assert_eq!(reply.status, 422);
    for kept in [
        r#"name="programs" value="many" aria-describedby="programs-help" aria-invalid="true""#,
        "Must be a whole number, not “many”.",
        r#"value="C" checked"#,
        r#"name="miners.ktail.k" value="4, 6""#,
        r#"value="&#34;&#62;&#60;b&#62;mine""#,
    ] {
        assert!(reply.text.contains(kept), "{kept}");
    }
    assert!(
        server
            .post("/experiments/preview", &form.replace("many", "1000"))
            .text
            .contains("2,000 trials")
    );
}

#[test]
fn every_page_keeps_a_name_as_text() {
    let server = Server::start();
    let spec = r#"{"name": "</title><script>alert(1)</script>", "classes": ["G"], "programs": 2, "miners": ["pta"]}"#;
    server.results(&server.submit(spec));
    for path in [
        "/",
        "/experiments",
        "/experiments/new?from=1",
        "/experiments/1",
        "/experiments/1/delete",
        "/experiments/1/trials",
        "/experiments/1/trials/1",
    ] {
        let reply = server.get(path);
        assert_eq!(reply.status, 200, "{path}");
        assert!(reply.text.contains("alert(1)") && !reply.text.contains("<script>alert"), "{path}");
        assert!(reply.header("content-security-policy").starts_with("default-src 'self'"));
    }
}

#[test]
fn failed_trials_are_in_plain_sight() {
    let server = Server::start();
    let spec = "classes=['x:call=0.5,loop=0.5,max_depth=4']\nprograms=1\ntraces=[5000]\nminers=['pta']\nlimits.megabytes=1";
    assert!(server.results(&server.submit(spec)).contains(",out_of_memory,"));
    for (path, text) in [
        ("/experiments", "(1 failed)"),
        ("/experiments/1", "1 out of memory"),
        ("/experiments/1/trials", "Out of memory: the memory limit was reached"),
        ("/experiments/1/trials/0", "Out of memory: the memory limit was reached"),
    ] {
        assert!(server.get(path).text.contains(text), "{path}");
    }
    assert_eq!(server.get("/api/v1/experiments/1/trials/0/model.dot").status, 409);
}

#[test]
fn errors_are_pages_with_a_way_forward() {
    let server = Server::start();
    for (path, status) in [
        ("/nothing", 404),
        ("/experiments/7", 404),
        ("/experiments/seven", 404),
        ("/static/nothing", 404),
    ] {
        let reply = server.get(path);
        assert!(reply.status == status && reply.text.contains("See the experiments"), "{path}");
    }
}

#[test]
fn every_link_of_the_manual_leads_to_its_page_and_heading() {
    let server = Server::start();
    let (mut open, mut seen) = (vec!["/manual".to_owned()], std::collections::BTreeSet::new());
    while let Some(link) = open.pop() {
        let (path, heading) = link.split_once('#').unwrap_or((&link, ""));
        let page = server.get(path).expect(200, "<h1").text;
        assert!(heading.is_empty() || page.contains(&format!("id=\"{heading}\"")), "{link}");
        let text = page.split_once("class=\"manual\"").unwrap().1;
        for target in text.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
            let target =
                if target.starts_with('#') { format!("{path}{target}") } else { target.to_owned() };
            open.extend((target.starts_with('/') && seen.insert(target.clone())).then_some(target));
        }
    }
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let page = name.strip_suffix(".md").filter(|&page| page != "README");
        assert!(page.is_none_or(|page| seen.contains(&format!("/manual/{page}"))), "{name}");
    }
}

#[test]
fn the_menu_marks_the_section_of_a_page() {
    let server = Server::start();
    for (path, section) in
        [("/experiments/new", "Experiments"), ("/miners", "Miners"), ("/mine", "Tools")]
    {
        let page = server.get(path).text;
        let menu = page.split_once("</header>").unwrap().0;
        let marked = menu.split(r#"aria-current="true">"#).skip(1);
        assert_eq!(Vec::from_iter(marked.map(|it| it.split('<').next().unwrap())), [section]);
    }
}

#[test]
fn the_manual_shows_its_pictures() {
    let server = Server::start();
    let mut pictures = 0;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap() {
        let path = file.unwrap().path();
        let Ok(text) = std::fs::read_to_string(&path) else { continue };
        for picture in text.lines().filter(|line| line.starts_with("![")) {
            let name = picture.rsplit_once('(').unwrap().1.trim_end_matches(')');
            let page = format!("/manual/{}", path.file_stem().unwrap().display());
            server.get(&page).expect(200, &format!("<img src=\"/manual/{name}\""));
            let served = server.get(&format!("/manual/{name}"));
            assert!(served.header("content-type").starts_with("image/"), "{name}");
            assert!(served.bytes == std::fs::read(path.with_file_name(name)).unwrap());
            pictures += 1;
        }
    }
    assert!(pictures >= 2);
}
