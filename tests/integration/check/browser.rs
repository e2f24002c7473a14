use fantoccini::key::Key;
use minerbench::Seed;

use crate::support::{Browser, Server};

/// Orders that are checked in any order and any number of times, and now and then take a rare step.
fn orders(count: usize) -> String {
    let (mut stream, mut csv) = (Seed::new(1).stream(), "case,activity\n".to_owned());
    for order in 0..count {
        let mut steps = vec!["Receive order".to_owned()];
        while stream.chance(0.75) {
            steps.push(["Check stock", "Check credit", "Ask customer"][stream.below(3)].to_owned());
            if stream.chance(0.08) {
                steps.push(format!("Escalate to desk {}", stream.below(20)));
            }
        }
        let ending: &[&str] =
            if stream.chance(0.8) { &["Confirm", "Ship", "Send invoice"] } else { &["Decline"] };
        steps.extend(ending.iter().map(|&step| step.to_owned()));
        csv.extend(steps.iter().map(|step| format!("order-{order},{step}\n")));
    }
    csv
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn from_a_csv_log_to_a_miner_a_readable_diagram_and_a_check() {
    let (server, browser) = (Server::start(), Browser::start());
    let file = |name: &str, text: &str| {
        server.workspace.write(name, text);
        server.workspace.path(name)
    };
    let log = file("orders.csv", &orders(400));
    browser.open(&format!("{}/library", server.url));
    browser.choose_file("#files", &log);
    browser.click("form.panel button");
    browser.click("#save button");
    browser.click("a[href='/experiments/new?item=1']");
    browser.fill("#programs", "5");
    browser.wait_for_text("#size", "20 trials");
    browser.click(".launch button");
    browser.wait_for(".status.done");
    browser.click("a[href^='/advice']");
    browser.wait_for("#mine-it");
    let advised = browser.evaluate("document.querySelector('#advice h2').firstChild.textContent");
    browser.inspect("advice-log");

    browser.click("#mine-it");
    browser.wait_for_text("#automata h2", advised.as_str().unwrap().trim());
    browser.wait_for_text("#automata h2", "of 400 traces");
    browser.wait_for_text("#automata svg", "Receive order (");
    let arrows = "document.querySelectorAll('#automata svg .edge').length";
    let before = browser.evaluate(arrows).as_u64().unwrap();
    assert!((5..=45).contains(&before), "{before} arrows");
    browser.inspect("mine-readable");
    browser.evaluate("document.querySelector('#keep').focus()");
    browser.press(&Key::Home);
    browser.wait_until(&format!("{arrows} < {before} && location.search.includes('keep=0')"));

    browser.click("#check-it");
    let new = "case,activity\nfine,Receive order\nfine,Decline\nhasty,Receive order\nhasty,Ship\n\
               open,Receive order\nopen,Confirm\n";
    browser.choose_file("#traces", &file("new.csv", new));
    browser.click("#inputs .actions button");
    browser.wait_for_text("#verdict", "accepts 1 of 3 traces");
    browser.wait_for_text("#rejected", "Case “hasty”");
    browser.inspect("check");

    browser.choose_file("#model", &log);
    browser.click("#inputs .actions button");
    browser.wait_for_text("#second-log", "Direct successions");
    browser.inspect("check-logs");
    assert_eq!(browser.console_errors(), [""; 0]);
}
