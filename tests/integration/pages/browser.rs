//! What only a browser can show: repeated clicks, ended sessions, a stopped server, and what is in view.

#[cfg(unix)]
use crate::support::gate::start_slow_cover;
use crate::support::{Browser, FILE_PROTOCOL, PASSWORD, Server};

/// It keeps the one thread of a server busy for longer than any test.
const ENDLESS: &str = "classes=['G']\nprograms=1000000\nminers=['pta']";

fn count(server: &Server, list: &str) -> usize {
    server.get(&format!("/api/v1/{list}")).json()["items"].as_array().unwrap().len()
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_form_survives_a_double_click_and_the_end_of_its_session() {
    let (server, browser) = (Server::start(), Browser::start());
    let open = |path: &str| browser.open(&format!("{}{path}", server.url));
    open("/experiments/new");
    browser.fill("#programs", "1");
    browser.wait_for_text("#size", "21 trials");
    // `submit()` goes past the page's own guard, so this is what the server does by itself.
    browser.evaluate(
        "void [0, 5, 30].map((delay) => setTimeout(() => document.forms.experiment.submit(), delay))",
    );
    browser.wait_for("#results");
    assert_eq!(count(&server, "experiments"), 1);
    browser.back();
    browser.click(".launch button");
    browser.wait_for_text("#results header", "Experiment #2");

    open("/library");
    server.workspace.write("files.dot", FILE_PROTOCOL);
    browser.choose_file("#files", &server.workspace.path("files.dot"));
    // The first user turns accounts on, so this page now has no session.
    server.user("ada");
    browser.click("main form button");
    let log_in = |password: &str| {
        browser.fill("#login-again #name", "ada");
        browser.fill("#login-again #password", password);
        browser.click("#login-again button");
    };
    log_in("a-wrong-one");
    browser.wait_for("#refusal:not([hidden])");
    browser.inspect("login-again");
    log_in(PASSWORD);
    browser.wait_for_text("#read", "files.dot");

    open("/experiments/new");
    browser.forget_session();
    browser.fill("#name", "Typed with care");
    browser.wait_for_text("#out-of-date", "no longer logged in");
    browser.click(".launch button");
    log_in(PASSWORD);
    browser.wait_for_text("#results h1", "Typed with care");
}

#[cfg(unix)]
#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_page_keeps_up_without_reloading_and_says_when_it_no_longer_can() {
    let (mut server, browser) = (Server::start_with(&["--threads", "1"]), Browser::start());
    server.submit(ENDLESS);
    start_slow_cover(&server);
    let polled_twice = || {
        browser.evaluate("void document.addEventListener('htmx:after:swap', () => window.swaps = (window.swaps ?? 0) + 1)");
        browser.wait_until("window.swaps >= 2");
    };
    for page in ["/", "/covers", "/covers/1"] {
        browser.open(&format!("{}{page}", server.url));
        polled_twice();
    }
    browser.click("#tools summary");
    server.post("/api/v1/covers/1/cancel", "");
    browser.wait_for_text("main", "It was cancelled");
    assert_eq!(browser.evaluate("document.querySelector('#tools').open"), true);

    browser.open(&format!("{}/experiments/1", server.url));
    browser.wait_for_text("h1", "running");
    server.kill();
    browser.wait_for_text("#out-of-date", "does not answer");
    assert_eq!(browser.evaluate("document.querySelector('h1 .status').textContent"), "unknown");
    browser.inspect("server-stopped");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_red_steps_of_the_lessons_are_in_view_on_a_laptop() {
    let (server, browser) = (Server::start(), Browser::start());
    browser.use_screen(1280, 800, "light");
    for lesson in ["recall", "precision?k=2", "reuse?merge=1"] {
        browser.open(&format!("{}/explore/lessons/{lesson}", server.url));
        browser.wait_for(".edge.marked");
        let hidden = "[...document.querySelectorAll('.edge.marked text')].filter((label) => {
            const place = label.getBoundingClientRect();
            const found = document.elementFromPoint(place.x + place.width / 2, place.bottom);
            return !label.closest('.canvas').contains(found);
        }).map((label) => label.textContent)";
        assert_eq!(browser.evaluate(hidden), serde_json::json!([]), "{lesson}");
    }
}

/// The buttons that another box comes closer to than four pixels, above or below.
const CRAMPED_BUTTONS: &str = "[...document.querySelectorAll('main .actions :is(button, [role=button])')]
    .filter((button) => button.checkVisibility() && !button.closest('table, figure'))
    .filter((button) => {
        const own = button.getBoundingClientRect();
        const others = document.querySelectorAll('main :is(p, h1, h2, summary, table, label, nav)');
        return [...others].filter((it) => it.checkVisibility() && !it.contains(button)).some((other) => {
            const box = other.getBoundingClientRect();
            return box.left < own.right && box.right > own.left && box.top < own.bottom + 4 && box.bottom > own.top - 4;
        });
    }).map((button) => button.textContent)";

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn tables_charts_editors_and_buttons_can_be_seen() {
    let (server, browser) = (Server::start(), Browser::start());
    let open = |path: &str| browser.open(&format!("{}{path}", server.url));
    server.add_item("files.dot", FILE_PROTOCOL);
    let learners = "classes=['random-mealy:states=3,inputs=2,outputs=2','code-lock','vending-machine']\n\
        programs=1\nlearners=['lsharp','ttt','kv','lstar']\n\
        oracles=['random-walk:tests=10|20,length=20','hybrid-ads:tests=10|20,length=4']";
    for spec in [learners, "classes=['A']\nprograms=2\nminers=['pta','ktail']"] {
        server.results(&server.submit(spec));
    }

    browser.use_screen(1280, 800, "light");
    open("/experiments/1");
    browser.click("#scores summary");
    let table = "document.querySelector('[aria-label=\"All figures\"]')";
    assert_eq!(browser.evaluate(&format!("{table}.querySelectorAll('tbody tr').length")), 48);
    for side in ["Height", "Width"] {
        assert_eq!(browser.evaluate(&format!("{table}.scroll{side} - {table}.client{side}")), 0);
    }
    let chart_filter = "getComputedStyle(document.querySelector('.chart svg')).filter";
    assert_eq!(browser.evaluate(chart_filter), "none");

    open("/refactorings");
    browser.fill("#before", &"\n".repeat(120));
    let numbers =
        "decodeURIComponent(getComputedStyle(document.querySelector('#before')).backgroundImage)";
    assert!(browser.evaluate(numbers).as_str().unwrap().contains(">121</text>"));

    browser.use_screen(375, 800, "dark");
    open("/experiments/2");
    assert!(browser.evaluate(chart_filter).as_str().unwrap().starts_with("invert"));
    let pages = "/ /experiments /experiments/1 /experiments/2 /experiments/2/uploads /compare \
        /compare?experiments=2 /library /library/1 /miners /suites /replays /score /mine /check \
        /equivalence /crosscheck /covers /refactorings /explore/program /explore/write";
    let mut cramped = Vec::new();
    for page in pages.split(' ') {
        open(page);
        let found = browser.evaluate(CRAMPED_BUTTONS);
        cramped.extend(found.as_array().unwrap().iter().map(|it| format!("{page}: {it}")));
    }
    assert_eq!(cramped, [""; 0]);
}
