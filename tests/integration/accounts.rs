use std::io::read_to_string;

use crate::support::{Browser, FILE_PROTOCOL, PASSWORD, Server};

const SMALL: &str = r#"{"classes": ["A"], "programs": 1, "miners": ["pta"]}"#;
/// It runs for far longer than any test.
const LONG: &str = r#"{"classes": ["G"], "programs": 20000, "traces": [5000], "miners": ["pta"]}"#;

fn server() -> Server {
    Server::start_with(&["--accounts"])
}

#[test]
fn without_accounts_a_request_through_a_proxy_is_refused_with_the_reason() {
    let (plain, with_accounts) = (Server::start(), server());
    for header in
        [("X-Forwarded-For", "192.0.2.1"), ("Forwarded", "for=192.0.2.1"), ("Via", "1.1 proxy")]
    {
        for path in ["/", "/api/v1/experiments"] {
            plain.send("GET", path, &[header], "").expect(403, "start the server with --accounts");
            with_accounts.send("GET", path, &[header], "").expect(200, "");
        }
    }
    plain.get("/login").expect(404, "--accounts turns them on");
}

/// These are the headers that arrive through nginx when it speaks HTTP/1.1 and adds none.
#[test]
fn without_accounts_a_browser_behind_a_silent_proxy_is_refused() {
    let plain = Server::start();
    let with_accounts = server();
    let longer_port = format!("{}0/", plain.url);
    let over_tls = plain.url.replace("http:", "https:");
    for header in [
        ("Origin", "https://bench.example"),
        ("Origin", "null"),
        ("Origin", &over_tls),
        ("Referer", "http://bench.example/experiments"),
        ("Referer", &longer_port),
        ("Upgrade-Insecure-Requests", "1"),
    ] {
        for path in ["/", "/api/v1/experiments"] {
            plain.send("GET", path, &[header], "").expect(403, "start the server with --accounts");
            with_accounts.send("GET", path, &[header], "").expect(200, "");
        }
    }
    let through_proxy = [("Origin", "https://bench.example"), ("Sec-Fetch-Site", "same-origin")];
    plain.send("POST", "/api/v1/experiments", &through_proxy, SMALL).expect(403, "--accounts");

    let own_page = format!("{}/library", plain.url);
    let direct = [
        ("Origin", plain.url.as_str()),
        ("Referer", &own_page),
        ("Upgrade-Insecure-Requests", "1"),
        ("Connection", "keep-alive"),
    ];
    let started = plain.send("POST", "/api/v1/experiments", &direct, SMALL).expect(202, "");
    assert_eq!(started.json()["id"], 1);
}

#[test]
fn the_first_user_closes_a_running_server_and_its_open_streams() {
    let server = Server::start_with(&["--threads", "1"]);
    let batch = server.post("/api/v1/batches", &format!(r#"{{"experiments": [{LONG}]}}"#));
    let streams = ["/api/v1/experiments/1", batch.header("location")]
        .map(|address| server.open_stream(&format!("{address}/events")));
    let administrator = server.user("admin");

    server.get("/api/v1/experiments/1").expect(404, "private");
    server.send("DELETE", "/api/v1/experiments/1", &[], "").expect(401, "");
    server.send("GET", "/static/site.css", &[("Via", "1.1 proxy")], "").expect(200, "");
    for stream in streams {
        let events = read_to_string(stream).unwrap();
        assert!(events.contains("event: progress") && !events.contains("event: end"));
    }
    let state = administrator.get("/api/v1/experiments/1").expect(200, "").json();
    assert!(state["finished_at"].is_null());
}

#[test]
fn a_server_that_is_told_to_have_no_accounts_stays_open() {
    let server = Server::start_with(&["--no-accounts"]);
    assert_eq!(server.workspace.run_with_input("user add ada", PASSWORD).status, 0);
    server.post("/api/v1/experiments", SMALL).expect(202, "");
}

#[test]
fn logging_out_leaves_no_stored_page_and_no_open_stream() {
    let server = Server::start_with(&["--accounts", "--threads", "1"]);
    let ada = server.user("ada");
    let experiment = ada.submit(LONG);
    for path in ["/experiments/1/delete", "/account", &experiment] {
        assert_eq!(ada.get(path).expect(200, "").header("cache-control"), "private, no-store");
    }
    let stream = ada.open_stream(&format!("{experiment}/events"));
    ada.post("/logout", "").expect(303, "");
    assert!(!read_to_string(stream).unwrap().contains("event: end"));
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn back_after_logging_out_shows_no_private_page() {
    let server = server();
    let browser = Browser::start();
    server.user("ada").add_item("hushhush", "a b\na c\n");
    browser.open(&format!("{}/login?next=/library", server.url));
    browser.fill("#name", "ada");
    browser.fill("#password", PASSWORD);
    browser.press("\n");
    browser.click("#items a");
    browser.wait_for_text("h1", "hushhush");
    browser.click("nav a[href='/account']");
    browser.click("form[action='/logout'] button");
    browser.wait_for("nav a[href='/login']");
    for heading in ["Log in", "Not Found", "Library"] {
        browser.back();
        browser.wait_for("nav a[href='/login']");
        browser.wait_for_text("h1", heading);
        assert_eq!(browser.evaluate("document.body.textContent.includes('hushhush')"), false);
    }
}

#[test]
fn a_folder_with_users_keeps_its_accounts_without_the_flag() {
    let mut server = Server::start();
    server.add_item("mine", crate::support::FILE_PROTOCOL);
    assert_eq!(server.workspace.run_with_input("user add ada", "long-enough").status, 0);
    server.kill_and_restart();
    server.get("/api/v1/library/1").expect(404, "private");
}

#[test]
fn a_token_works_in_the_api_until_it_is_revoked() {
    let server = server();
    let ada = server.user("ada");
    assert_eq!(
        server.post("/api/v1/experiments", SMALL).expect(401, "log in").header("www-authenticate"),
        "Bearer"
    );
    let page = ada.follow(&ada.post("/account/tokens", "name=laptop"));
    let script = server.with_token(page.secret());
    assert_eq!(ada.get(&script.submit(SMALL)).json()["owner"], "ada");
    assert!(
        script.post("/account/tokens", "name=another").header("location").starts_with("/login")
    );
    assert!(!ada.get("/account").text.contains(page.secret()));

    let revoke = page.text.split('"').find(|part| part.starts_with("/account/revoke/")).unwrap();
    server.user("bob").post(revoke, "").expect(404, "");
    script.get("/api/v1/account").expect(200, "ada");
    ada.post(revoke, "").expect(303, "");
    script.get("/api/v1/account").expect(401, "unknown or revoked");
    server
        .with_token(server.workspace.ok("user token ada").trim())
        .get("/api/v1/account")
        .expect(200, "ada");
}

#[test]
fn the_administrator_decides_who_may_register() {
    let server = server();
    let administrator = server.user("admin");
    let register = |name: &str, code: &str| {
        server.post("/register", &format!("name={name}&password={PASSWORD}&invitation={code}"))
    };
    register("ada", "guess").expect(422, "unknown, used or expired");
    let page = administrator.follow(&administrator.post("/admin/invitations", "name=a+colleague"));
    let code = page.secret().split_once("invitation=").unwrap().1;
    register("ADMIN", code).expect(422, "is taken");
    let ada = server.with_session(&register("ada", code));
    register("bob", code).expect(422, "unknown, used or expired");

    ada.get("/admin").expect(403, "nly an administrator");
    for (path, body) in [
        ("registration", "registration=open"),
        ("invitations", "name=x"),
        ("users/2", "quota=9999"),
    ] {
        ada.post(&format!("/admin/{path}"), body).expect(403, "nly an administrator");
    }
    administrator.post("/admin/registration", "registration=open").expect(303, "");
    register("bob", "").expect(303, "");
    server.workspace.ok("user registration closed");
    register("eve", "").expect(403, "egistration is closed");
}

#[test]
fn sessions_end_with_a_logout_a_new_password_or_a_disabled_account() {
    let server = server();
    let (administrator, first) = (server.user("admin"), server.user("ada"));
    let log_in = |password: &str| {
        server.post("/login", &format!("name=Ada&password={password}&next=//other.example"))
    };
    let reply = log_in(PASSWORD);
    assert_eq!(reply.header("location"), "/");
    assert!(reply.header("set-cookie").contains("HttpOnly; SameSite=Lax"));
    let second = server.with_session(&reply);
    second.post("/logout", "");
    second.get("/api/v1/account").expect(401, "");

    let third = server.with_session(&log_in(PASSWORD));
    third
        .post("/account/password", "current=a-wrong-one&password=a-better-one")
        .expect(422, "not your current");
    let third = server.with_session(
        &third.post("/account/password", &format!("current={PASSWORD}&password=a-better-one")),
    );
    first.get("/api/v1/account").expect(401, "");
    log_in(PASSWORD).expect(422, "is wrong");
    third.get("/api/v1/account").expect(200, "ada");

    administrator.post("/admin/users/2", "disabled=true&quota=10").expect(303, "");
    third.get("/api/v1/account").expect(401, "");
    log_in("a-better-one").expect(403, "disabled");
}

#[test]
fn logins_and_submissions_are_rate_limited() {
    let server = server();
    let (ada, bob) = (server.user("ada"), server.user("bob"));
    let challenge = ada.post("/api/v1/challenges", &format!(r#"{{"spec": {SMALL}}}"#));
    let challenge = challenge.header("location");
    ada.post(&format!("{challenge}/publish"), "");
    let entry = [("name", &b"x"[..]), ("files:instance-1.dot", FILE_PROTOCOL.as_bytes())];
    let submit = || ada.upload(&format!("{challenge}/submissions"), &entry);
    // All at once, so that a slow machine does not earn the allowance back.
    let guesses = std::thread::scope(|scope| {
        let guess = || server.post("/login", "name=ada&password=a-wrong-one");
        let guessers: Vec<_> = (0..30).map(|_| scope.spawn(guess)).collect();
        guessers.into_iter().map(|guesser| guesser.join().unwrap()).collect::<Vec<_>>()
    });
    for replies in [guesses, (0..40).map(|_| submit()).collect()] {
        let (refused, served): (Vec<_>, Vec<_>) =
            replies.into_iter().partition(|reply| reply.status == 429);
        assert!(served.len() >= 9 && refused[0].text.contains("too many"));
        assert!(refused[0].header("retry-after").parse::<u32>().is_ok());
    }
    bob.upload(&format!("{challenge}/submissions"), &entry).expect(201, "");
}

#[test]
fn storage_has_a_quota_and_deleting_frees_it() {
    let server = server();
    let (administrator, ada) = (server.user("admin"), server.user("ada"));
    administrator.post("/admin/users/2", "quota=1").expect(303, "");
    let large = r#"{"classes": ["A"], "programs": 7000, "miners": ["pta"]}"#;
    let first = ada.submit(large);
    ada.post("/api/v1/experiments", large).expect(413, "of your 1 MB");
    let log = "open read close\n".repeat(100_000);
    ada.upload("/api/v1/library", &[("files:log.txt", log.as_bytes())]).expect(413, "of your 1 MB");
    ada.send("DELETE", &first, &[], "").expect(204, "");
    ada.submit(large);
}

#[test]
fn users_do_not_share_idempotency_keys() {
    let server = server();
    let ids = ["ada", "bob"].map(|name| {
        server
            .user(name)
            .send("POST", "/api/v1/experiments", &[("Idempotency-Key", "k")], SMALL)
            .expect(202, name)
            .json()["id"]
            .take()
    });
    assert_eq!(ids, [1, 2]);
}

#[test]
fn a_mistyped_data_folder_is_not_taken_for_a_new_server() {
    let shell = crate::support::Workspace::new();
    let refused = shell.run("user registration closed --data typo");
    assert!(refused.status == 2 && refused.stderr.contains("there is no database in typo"));
    assert!(!shell.path("typo").exists());
}
