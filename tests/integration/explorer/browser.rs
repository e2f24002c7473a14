use fantoccini::key::Key;

use super::encoded;
use crate::support::{Browser, Server};

fn assert_quiet_and_local(browser: &Browser, server: &Server) {
    assert_eq!(browser.console_errors(), [""; 0]);
    let (own, requests) = (
        [&format!("{}/", server.url), &format!("blob:{}/", server.url), "data:"],
        browser.requests(),
    );
    assert!(requests.iter().any(|url| url.ends_with("/static/diagram.js")), "{requests:?}");
    let others: Vec<_> =
        requests.iter().filter(|url| !own.iter().any(|own| url.starts_with(own))).collect();
    assert!(others.is_empty(), "{others:?}");
}

fn wait_for_diagrams(browser: &Browser) {
    browser.wait_until("[...document.querySelectorAll('.canvas')].every((it) => it.querySelector('svg:not(.stale)'))");
}

/// Presses Tab until the element with this id has the focus, and then some keys.
fn use_by_keyboard(browser: &Browser, id: &str, keys: &str) {
    browser.wait_for(&format!("#{id}"));
    let has_focus = || browser.evaluate("document.activeElement.id") == id;
    assert!(
        (0..200).any(|_| has_focus() || (browser.press(&Key::Tab), false).1),
        "#{id} is not reached"
    );
    browser.press(keys);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_visitor_completes_each_lesson_by_keyboard() {
    let (server, browser) = (Server::start_with(&["--accounts"]), Browser::start());
    browser.open(&server.url);
    browser.click("nav a[href='/explore']");
    browser.wait_for("#class-G");
    browser.inspect("explore");
    browser.click("ol.lessons a");
    let (enter, home, end): (&str, &str, &str) = (&Key::Enter, &Key::Home, &Key::End);
    for (title, control, keys, seen_in, seen, right) in [
        ("Programs and traces", "next", enter, "#position", "user>shop.buy", 2),
        ("Recall", "traces", end, "#recall", "1.000", 3),
        ("Precision", "k", home, "#precision", "<0.001", 1),
        ("class B", "next", enter, "#position", "first merge that admits a wrong trace", 3),
        ("Learning by asking", "round", end, "#position", "It is right", 2),
    ] {
        browser.wait_for_text("h1", title);
        browser.wait_until("document.readyState == 'complete'");
        use_by_keyboard(&browser, control, keys);
        browser.wait_for_text(seen_in, seen);
        assert_eq!(browser.evaluate("document.activeElement.id"), control);
        for (answer, feedback) in [(right % 3 + 1, "Not quite."), (right, "Right.")] {
            use_by_keyboard(&browser, &format!("answer-{answer}"), enter);
            browser.wait_for_text("#feedback", feedback);
        }
        wait_for_diagrams(&browser);
        browser.inspect(&format!(
            "lesson-{}",
            browser.address().rsplit('/').next().unwrap().split('?').next().unwrap()
        ));
        use_by_keyboard(&browser, "go-on", enter);
    }
    browser.wait_for("#class-G");
    browser.click("a.term");
    browser.wait_for_text("h2:target", "Miner");
    browser.inspect("glossary");
    assert_quiet_and_local(&browser, &server);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_step_lights_up_in_all_four_views_and_the_address_brings_it_back() {
    let (server, teacher) = (Server::start(), Browser::start());
    teacher.open(&format!("{}/explore/program", server.url));
    for (control, changed) in
        [("#class-F", "class=F"), ("#another", "program=2"), ("#trace-2", "trace=2")]
    {
        teacher.click(control);
        teacher.wait_until(&format!("location.search.includes('{changed}')"));
    }
    use_by_keyboard(&teacher, "objects", &Key::Left);
    teacher.wait_for_text("#control-objects .value", "3");
    use_by_keyboard(&teacher, "step", &Key::Right);
    teacher.evaluate("[1, 2, 3].forEach(() => document.querySelector('#next').click())");
    teacher.wait_for_text(".stepper label", "Step 4 of");
    let lit = |browser: &Browser| {
        wait_for_diagrams(browser);
        browser.evaluate(
            "['#drawn mark', '[data-side=reference] .edge.lit', '#sequence .lit', '#pseudocode [aria-current]', '#stage']
                .map((place) => document.querySelector(place).textContent.trim())",
        )
    };
    let shown = lit(&teacher);
    let (label, method) = (shown[0].as_str().unwrap(), shown[2].as_str().unwrap());
    assert!(shown[1].as_str().unwrap().contains(label) && label.ends_with(method), "{shown}");
    teacher.inspect("explore-program");
    teacher.click("#sequence [data-save=svg]");
    assert!(
        std::fs::read_to_string(teacher.downloaded("sequence-diagram.svg"))
            .unwrap()
            .contains(method)
    );
    teacher.click("[data-side=reference] [data-save=dot]");
    assert!(
        std::fs::read_to_string(teacher.downloaded("reference-diagram.dot"))
            .unwrap()
            .contains(label)
    );

    let student = Browser::start();
    student.open(&teacher.address());
    assert_eq!(lit(&student), shown);
    student.click("nav a[href^='/explore/strategies']");
    student.wait_for("#coverage rect");
    assert!(student.address().ends_with("?class=F&objects=3&program=2"));
    student.inspect("explore-strategies");
    assert_quiet_and_local(&teacher, &server);
    assert_quiet_and_local(&student, &server);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_playground_shows_what_is_wrong_and_tries_a_typed_trace() {
    let (server, browser) = (Server::start(), Browser::start());
    let code = encoded("#1: a>b.f x reuse #1 y");
    browser.open(&format!("{}/explore/miner?code={code}", server.url));
    browser.wait_for("[data-side=model] .edge.marked");
    browser.fill("#typed", "a>b.f a<b.f");
    browser.wait_for_text("#add-2", "+ y");
    browser.click("#add-2");
    browser
        .wait_for_text("#verdict", "The reference rejects it at label 3, y. The model accepts it.");
    use_by_keyboard(&browser, "k", &Key::Right);
    browser.wait_for_text("#precision", "1.000");
    browser.wait_until("!document.querySelector('.canvas .marked')");

    browser
        .evaluate("['#class-D', '#another'].forEach((it) => document.querySelector(it).click())");
    browser.wait_until("location.search.includes('program=2')");
    browser.wait_for("#class-D[aria-pressed=true]");
    wait_for_diagrams(&browser);
    browser.inspect("explore-miner");
    browser.open(&format!("{}/explore/merges?class=B", server.url));
    browser.click("#first-wrong");
    browser.wait_for_text("#position", "first merge that admits");
    wait_for_diagrams(&browser);
    browser.inspect("explore-merges");
    browser.open(&format!("{}/explore/learner?machine=power-control-old", server.url));
    wait_for_diagrams(&browser);
    browser.inspect("explore-learner");

    let large = "class=E&depth=10&children=10&length=100&miner=pta&traces=200";
    browser.open(&format!("{}/explore/miner?{large}", server.url));
    browser.click("[data-side=model] a .partial");
    browser.wait_for_text("[data-side=model] .footnote", "around state");
    wait_for_diagrams(&browser);
    assert_quiet_and_local(&browser, &server);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_program_is_written_mended_saved_and_used_in_an_experiment() {
    let (mut server, browser) = (Server::start(), Browser::start());
    browser.open(&format!("{}/explore/write", server.url));
    browser.fill("#code", "me>door.open\nloop {\n  me>door.knock\n");
    browser.wait_for_text("#refusal", "Line 2, column 6: this “{” is never closed");
    browser.inspect("explore-write-error");
    use_by_keyboard(&browser, "code", "}");
    browser.wait_for_text("[data-side=reference] svg", "me<door.knock");
    browser.fill("#name", "door");
    browser.inspect("explore-write");
    browser.click("#save");
    browser.wait_for_text("#program", "me>door.knock");
    browser.inspect("item-program");
    browser.click("a[href='/experiments/new?item=1']");
    browser.click(".launch button");
    browser.wait_for(".status.done");
    assert_quiet_and_local(&browser, &server);

    browser.open(&format!("{}/library/1", server.url));
    browser.click("a[href^='/explore/program']");
    browser.wait_for_text("#pseudocode", "me>door.knock");
    wait_for_diagrams(&browser);
    server.kill();
    browser.click("#next");
    browser.wait_for("#unanswered:not([hidden])");
}
