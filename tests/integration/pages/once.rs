//! A double click or a reload does nothing twice.

use super::tab::Tab;
use crate::support::{Client, FILE_PROTOCOL, PASSWORD, Reply, Server};

const FORM: &str = "name=x&seed=1&classes=A&programs=1&strategies=uniform&miners=pta\
    &measures=length&limits.seconds=60&limits.megabytes=1024";

fn count(client: &Client, list: &str) -> usize {
    client.get(&format!("/api/v1/{list}")).json()["items"].as_array().unwrap().len()
}

/// Posts twice at once and once afterwards, and gives the one place that all three lead to.
fn clicked_thrice(post: impl Fn() -> Reply + Sync) -> String {
    let place = || post().expect(303, "").header("location").to_owned();
    let [first, second] = std::thread::scope(|scope| {
        [scope.spawn(place), scope.spawn(place)].map(|click| click.join().unwrap())
    });
    assert_eq!([&first, &second], [&place(); 2]);
    first
}

#[test]
fn a_form_that_is_sent_again_from_the_same_page_is_carried_out_once() {
    let server = Server::start();
    let tab = Tab::at(&server, "/experiments/new");
    assert_eq!(clicked_thrice(|| tab.post("/experiments", FORM)), "/experiments/1");
    assert_eq!(clicked_thrice(|| tab.post("/experiments/1/run-again", "")), "/experiments/2");
    assert_eq!(count(&server, "experiments"), 2);

    // It is long enough to come in many pieces.
    let model = format!("{FILE_PROTOCOL}{}", "\n".repeat(300_000));
    let held = clicked_thrice(|| tab.post_parts("/library/preview", &[("files:f.dot", &model)]));
    let key = held.split_once('=').unwrap().1;
    assert_eq!(clicked_thrice(|| tab.post_parts("/library", &[("upload", key)])), "/library/1");
    assert_eq!(count(&server, "library"), 1);
}

#[test]
fn a_form_that_was_changed_or_shown_again_is_carried_out_again() {
    let server = Server::start();
    let mut tab = Tab::at(&server, "/experiments/new");
    let place = |reply: Reply| reply.expect(303, "").header("location").to_owned();
    assert_eq!(place(tab.post("/experiments", FORM)), "/experiments/1");
    assert_eq!(
        place(tab.post("/experiments", &FORM.replace("seed=1", "seed=2"))),
        "/experiments/2"
    );
    tab.open("/experiments/2");
    assert_eq!(place(tab.post("/experiments", FORM)), "/experiments/3");
    let of_another = Tab::at(&server, "/experiments/new");
    assert_eq!(place(of_another.post("/experiments", FORM)), "/experiments/4");
    for id in [5, 6] {
        assert_eq!(place(server.post("/experiments", FORM)), format!("/experiments/{id}"));
    }

    let with_item = format!("{FORM}&systems=library:1");
    tab.post("/experiments", &with_item).expect(422, "library item 1");
    server.add_item("f.dot", FILE_PROTOCOL);
    assert_eq!(place(tab.post("/experiments", &with_item)), "/experiments/7");
}

#[test]
fn reloading_shows_the_same_token_or_invitation_and_only_to_its_maker() {
    let server = Server::start_with(&["--accounts"]);
    let (administrator, other) = (server.user("admin"), server.user("bob"));
    for (page, form) in [("/account", "/account/tokens"), ("/admin", "/admin/invitations")] {
        let tab = Tab::at(&administrator, page);
        let place = clicked_thrice(|| tab.post(form, "name=mine"));
        let shown = administrator.get(&place);
        let reloaded = administrator.get(&place);
        assert_eq!(reloaded.secret(), shown.secret());
        assert_eq!(reloaded.text.matches("/account/revoke/").count(), 1);
        let key = place.split_once('?').unwrap().1;
        for stranger in [&other, &*server] {
            assert!(!stranger.get(&format!("/account?{key}")).text.contains(shown.secret()));
        }
    }
}

#[test]
fn reloading_after_a_change_of_password_does_not_try_the_old_one_again() {
    let server = Server::start_with(&["--accounts"]);
    let tab = Tab::at(&server.user("ada"), "/account");
    let changed =
        tab.post("/account/password", &format!("current={PASSWORD}&password=another-one"));
    server.with_session(&changed).follow(&changed).expect(200, "Your password is changed");
}
