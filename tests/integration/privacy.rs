//! Every route, tried against someone else's private work.

mod clients;
mod competitions;
mod inputs;
mod programs;
mod references;
mod submissions;
mod uploads;
mod withdrawals;

use crate::support::{Client, FILE_PROTOCOL, Reply, Server};

/// It is in every name and label of the private work.
const SECRET: &str = "hushhush";
/// The owner's piece of each kind of work has this id. Lower ones are decoys or baselines.
const ID: &str = "9";
/// Trusted, so that a miner can be uploaded where there is no confinement. None is run.
const FLAGS: &[&str] = &["--accounts", "--uploaded-miners", "trusted"];
const KINDS: [&str; 7] =
    ["experiments", "library", "challenges", "submissions", "miners", "covers", "refactorings"];

fn publish(owner: &Client, work: &str) -> Reply {
    owner.post(&format!("/api/v1/{work}/publish"), "")
}

fn delete(owner: &Client, work: &str) {
    owner.send("DELETE", &format!("/api/v1/{work}"), &[], "").expect(204, "");
}

/// Whether a reply has the secret, in its text or in a file of its archive.
fn tells_secret(reply: &Reply) -> bool {
    let in_file = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(SECRET);
    reply.unzipped().iter().any(|file| in_file(&file.bytes))
}

/// The addresses that tell a client the secret, among all that can be fetched of these kinds of
/// work. It tries each with the id `id`.
fn telling(client: &Client, kinds: &[&str], id: &str) -> Vec<String> {
    let patterns = routes(client).into_iter().filter(|(method, _)| method == "GET");
    let mut paths =
        Vec::from_iter(patterns.flat_map(|(_, pattern)| filled(&pattern.replace("{id}", id))));
    for path in
        paths.iter_mut().filter(|path| path.contains("/compar") || path.ends_with("/advice"))
    {
        *path += &format!("?experiments={id}");
    }
    paths.retain(|path| kinds.iter().any(|kind| path.contains(kind)));
    paths.retain(|path| tells_secret(&client.get(path)));
    paths
}

/// Each method and path: the API's from its document, and the pages' from their router.
fn routes(server: &Client) -> Vec<(String, String)> {
    let document = server.get("/api/v1/openapi.json").json();
    let mut routes = Vec::new();
    for (path, operations) in document["paths"].as_object().unwrap() {
        routes.extend(
            operations
                .as_object()
                .unwrap()
                .keys()
                .map(|method| (method.to_uppercase(), path.clone())),
        );
    }
    let source = include_str!("../../src/web/pages/mod.rs");
    for route in source.split(".route(").skip(1) {
        let path = route.split('"').nth(1).unwrap();
        let methods =
            ["get", "post"].into_iter().filter(|method| route.contains(&format!("{method}(")));
        let found: Vec<_> =
            methods.map(|method| (method.to_uppercase(), path.to_owned())).collect();
        assert!(!found.is_empty(), "{route}");
        routes.extend(found);
    }
    routes
}

fn filled(path: &str) -> Vec<String> {
    let values: [(&str, &[&str]); 17] = [
        ("{work}", &KINDS),
        ("{id}", &[ID]),
        ("{trial}", &["0"]),
        ("{chart}", &["f1"]),
        ("{comparison_chart}", &["heat-map"]),
        ("{table}", &["classes"]),
        ("{file}", &["traces.txt", "traces.json", "reference.dot", "model.dot", "model.json"]),
        ("{format}", &["json"]),
        ("{starter}", &["python.zip"]),
        ("{miner}", &["blocks"]),
        ("{page}", &["server"]),
        ("{slug}", &["quick-tour"]),
        ("{view}", &["program"]),
        ("{lesson}", &["traces"]),
        ("{coverage}", &["event"]),
        ("{suite}", &["event"]),
        ("{name}", &["stamina"]),
    ];
    let mut paths = vec![path.to_owned()];
    for (name, values) in values.into_iter().filter(|(name, _)| path.contains(name)) {
        paths = paths
            .iter()
            .flat_map(|path| values.iter().map(|value| path.replace(name, value)))
            .collect();
    }
    assert!(!paths[0].contains('{'), "give this test a value for {path}");
    paths
}

/// Makes work until the newest has the id [`ID`], and deletes the rest.
fn make_until_id(owner: &Client, kind: &str, make: impl Fn() -> u64) {
    for id in std::iter::repeat_with(make).take_while(|id| id.to_string() != ID) {
        assert!(id < ID.parse().unwrap());
        owner.send("DELETE", &format!("/api/v1/{kind}/{id}"), &[], "").expect(204, "");
    }
}

fn make_private_work(owner: &Client) {
    let model = FILE_PROTOCOL.replace("open", SECRET);
    let id = |reply: Reply| reply.json()["id"].as_u64().expect(&reply.text);
    let spec = format!(
        r#"{{"name": "{SECRET}", "systems": ["library:{ID}"], "programs": 2, "miners": ["pta"]}}"#
    );
    let entry = [("name", SECRET.as_bytes()), ("files:instance-001.dot", model.as_bytes())];
    make_until_id(owner, "library", || owner.add_item(SECRET, &model)["id"].as_u64().unwrap());
    make_until_id(owner, "miners", || owner.add_miner(SECRET, b"\x7fELF")["id"].as_u64().unwrap());
    // Only a sweep has curves.
    let swept = spec.replace("pta", "ktail:k=1..2");
    make_until_id(owner, "experiments", || id(owner.post("/api/v1/experiments", &swept)));
    make_until_id(owner, "submissions", || {
        id(owner.upload("/api/v1/challenges/1/submissions", &entry))
    });
    make_until_id(owner, "challenges", || {
        id(owner.post("/api/v1/challenges", &format!(r#"{{"spec": {spec}, "hidden": false}}"#)))
    });
    make_until_id(owner, "batches", || {
        id(owner.post("/api/v1/batches", &format!(r#"{{"experiments": [{spec}]}}"#)))
    });
    let machine =
        format!("machine {SECRET} events event INITIALISATION end event {SECRET} end end");
    make_until_id(owner, "covers", || {
        id(owner.upload("/api/v1/covers", &[("files:m.eventb", machine.as_bytes())]))
    });
    owner.wait_until(&format!("/api/v1/covers/{ID}"), |cover| cover["status"] == "done");
    let z = format!(
        r"\begin{{zed}} {SECRET} \defs [n: 0 \upto 1] \\ Op \defs \Xi {SECRET} \end{{zed}}"
    );
    make_until_id(owner, "refactorings", || {
        id(owner
            .upload("/api/v1/refactorings", &[("before", z.as_bytes()), ("after", z.as_bytes())]))
    });
    owner.ended(&format!("/api/v1/refactorings/{ID}"));
    for kind in ["experiments", "batches"] {
        owner.get(&format!("/api/v1/{kind}/{ID}/events")).expect(200, "done");
    }
}

/// All that the owner can read of the work.
fn state(owner: &Client) -> Vec<String> {
    let own = KINDS.map(|kind| format!("/api/v1/{kind}/{ID}"));
    let more = [format!("/api/v1/challenges/{ID}/leaderboard"), format!("/api/v1/batches/{ID}")];
    let account = ["/account".to_owned()];
    let read = |path: &String| owner.get(path).expect(200, "").text;
    // Baselines join the standard challenge meanwhile.
    let board = owner.get("/api/v1/challenges/1/leaderboard").expect(200, "").json();
    let entries = board["items"].as_array().unwrap().iter().filter(|it| it["baseline"] == false);
    own.iter()
        .chain(&more)
        .chain(&account)
        .map(read)
        .chain(entries.map(|it| it.to_string()))
        .collect()
}

#[test]
fn no_route_lets_another_user_or_a_visitor_read_or_change_private_work() {
    let server = Server::start_with(FLAGS);
    let (owner, other, administrator) =
        (server.user("ada"), server.user("bob"), server.user("admin"));
    make_private_work(&owner);
    let held = owner.upload("/library/preview", &[(&format!("files:{SECRET}"), SECRET.as_bytes())]);
    let held = held.header("location").split_once('?').unwrap().1;
    owner.get(&format!("/library/preview?{held}")).expect(200, SECRET);
    let before = state(&owner);

    let mut routes = routes(&server);
    assert!(routes.len() > 70, "{routes:?}");
    routes.sort_by_key(|(_, path)| path == "/logout");
    let mut shown_to_owner = 0;
    for (method, pattern) in &routes {
        let names_work = pattern.contains("{id}")
            && !pattern.contains("/admin/")
            && !pattern.contains("/account/");
        for path in filled(pattern) {
            // `clients.rs` has the entry of a client.
            if method == "GET" && names_work && !pattern.ends_with("/client") {
                shown_to_owner +=
                    usize::from(owner.get(&path).expect(200, "").text.contains(SECRET));
            }
            for stranger in [&other, &administrator, &server] {
                let reply = match method.as_str() {
                    "POST" if path.contains("/challenges/") => stranger.upload(
                        &path,
                        &[("name", b"x"), ("files:instance-1.dot", FILE_PROTOCOL.as_bytes())],
                    ),
                    _ => stranger.send(method, &path, &[], ""),
                };
                assert!(
                    !reply.text.contains(SECRET) && reply.status < 500,
                    "{method} {path}: {}",
                    reply.text
                );
                let is_refused = [401, 404].contains(&reply.status)
                    || reply.header("location").starts_with("/login")
                    || (reply.text.is_empty() && reply.header("hx-refresh") == "true");
                assert!(is_refused || !names_work, "{method} {path}: {}", reply.status);
            }
        }
    }
    assert!(shown_to_owner >= 25, "{shown_to_owner}");

    for (client, has_batches) in [(&owner, true), (&other, false), (&server, false)] {
        assert_eq!(client.get("/api/v1/batches").json()["items"][0].is_object(), has_batches);
    }

    // Private work can also be named in a query or a body.
    let other = server.with_session(&server.post("/login", "name=bob&password=long-enough"));
    for path in [
        format!("/experiments/new?from={ID}"),
        format!("/experiments/new?item={ID}"),
        format!("/experiments/new?miner={ID}"),
        format!("/library/preview?{held}"),
        format!("/library/data-set?{held}"),
        format!("/equivalence?item={ID}"),
        format!("/equivalence?{held}"),
        format!("/crosscheck?item={ID}"),
        format!("/crosscheck?{held}"),
        format!("/covers/new?{held}"),
        format!("/covers/new?project={ID}"),
        format!("/refactorings?from={ID}"),
        format!("/mine?{held}"),
        format!("/mine?item={ID}"),
        format!("/check?{held}"),
        format!("/check?item={ID}"),
        format!("/score?{held}"),
        format!("/score/chart?{held}"),
    ] {
        assert!(!other.get(&path).expect(404, "").text.contains(SECRET));
    }
    let own = other.post("/api/v1/experiments", "classes=['A']\nprograms=1\nminers=['pta']").json()
        ["id"]
        .take();
    let comparing =
        routes.iter().filter(|(_, path)| path.contains("/compar") || path.ends_with("/advice"));
    let comparing: Vec<_> = comparing.flat_map(|(_, pattern)| filled(pattern)).collect();
    assert_eq!(comparing.len(), 8);
    for path in comparing {
        owner.get(&format!("{path}?experiments={ID}")).expect(200, SECRET);
        for (stranger, ids) in [
            (&other, ID.to_owned()),
            (&other, format!("{own},{ID}")),
            (&other, format!("{own}&experiments={ID}")),
            (&server, ID.to_owned()),
        ] {
            let reply = stranger.get(&format!("{path}?experiments={ids}"));
            assert!(!reply.expect(404, &format!("is no experiment {ID}")).text.contains(SECRET));
        }
    }
    other
        .upload("/library", &[("upload", held.trim_start_matches("upload=").as_bytes())])
        .expect(404, "");
    for field in ["from", "project"] {
        for route in ["/covers", "/api/v1/covers"] {
            assert!(
                !other
                    .upload(route, &[(field, ID.as_bytes())])
                    .expect(404, "")
                    .text
                    .contains(SECRET)
            );
        }
    }
    let item = format!("library:{ID}");
    let pair = [("a:a.dot", FILE_PROTOCOL.as_bytes()), ("b_system", item.as_bytes())];
    owner.upload("/api/v1/equivalence", &pair).expect(200, SECRET);
    other.upload("/api/v1/equivalence", &pair).expect(422, "there is no library item");
    let page = other.get(other.upload("/equivalence", &pair).header("location"));
    assert!(!page.expect(422, "there is no library item").text.contains(SECRET));
    let pair = [("traces:t", &b"close\n"[..]), ("model_system", item.as_bytes())];
    owner.upload("/api/v1/check", &pair).expect(200, SECRET);
    for field in ["model_system", "traces_system"] {
        let named = [(field, item.as_bytes())];
        other.upload("/api/v1/check", &named).expect(422, "there is no library item");
        let page = other.get(other.upload("/check", &named).header("location"));
        assert!(!page.expect(422, "is no library item").text.contains(SECRET));
    }
    let page = other.get(other.upload("/mine", &[("system", item.as_bytes())]).header("location"));
    assert!(!page.expect(422, "is no library item").text.contains(SECRET));
    let key = held.trim_start_matches("upload=").as_bytes();
    other.get(other.upload("/mine", &[("log-upload", key)]).header("location")).expect(404, "");
    other.post(&format!("/mine/check?{held}"), "").expect(404, "");
    let pair = format!("/crosscheck?a_system=example:code-lock&b_system=library:{ID}");
    owner.post(&format!("/api/v1{pair}"), "").expect(422, SECRET);
    other.post(&format!("/api/v1{pair}"), "").expect(422, "there is no library item");
    let page = other.get(other.post(&pair, "").header("location"));
    assert!(!page.expect(422, "there is no library item").text.contains(SECRET));
    let spec = format!(r#"{{"systems": ["library:{ID}"], "miners": ["pta"]}}"#);
    other.post("/api/v1/experiments", &spec).expect(422, "there is no library item");
    other
        .post("/api/v1/challenges", &format!(r#"{{"spec": {spec}}}"#))
        .expect(422, "there is no library item");
    let version = owner.get(&format!("/api/v1/miners/{ID}")).json()["miner"].take();
    for miner in [version, SECRET.into()] {
        let spec = format!(r#"{{"classes": ["A"], "miners": [{miner}]}}"#);
        other.post("/api/v1/experiments", &spec).expect(422, "there is no miner");
        other
            .post("/api/v1/challenges/1/runs", &format!(r#"{{"miner": {miner}}}"#))
            .expect(422, "there is no miner");
    }
    for path in ["/experiments", "/experiments/preview"] {
        assert!(
            !other.post(path, &format!("systems=library:{ID}&miners=pta")).text.contains(SECRET)
        );
    }
    for path in ["/challenges/1", "/api/v1/challenges/1/leaderboard"] {
        owner.get(path).expect(200, SECRET);
        assert!(!other.get(path).expect(200, "ktail").text.contains(SECRET));
    }
    assert_eq!(state(&owner), before);
}

#[test]
fn published_work_can_be_read_by_all_and_changed_by_its_owner_alone() {
    let server = Server::start_with(FLAGS);
    let (owner, other, administrator) =
        (server.user("ada"), server.user("bob"), server.user("admin"));
    make_private_work(&owner);
    for path in KINDS.map(|kind| format!("/api/v1/{kind}/{ID}")) {
        owner.post(&format!("{path}/publish"), "").expect(204, "");
        server.get(&path).expect(200, SECRET);
        other.send("DELETE", &path, &[], "").expect(403, "only its owner");
        other.post(&format!("{path}/unpublish"), "").expect(403, "only its owner");
        server.send("DELETE", &path, &[], "").expect(401, "");
        administrator.post(&format!("{path}/unpublish"), "").expect(204, "");
        administrator.get(&path).expect(404, "");
    }
}

#[test]
fn only_an_owner_alters_results_and_others_run_again_what_is_published() {
    let server = Server::start_with(&["--accounts"]);
    let (owner, administrator) = (server.user("ada"), server.user("admin"));
    owner.add_item("files.dot", FILE_PROTOCOL);
    let experiment = owner.submit("systems = ['library:1']\nprograms = 2\nminers = ['pta']");
    owner.results(&experiment);
    owner.post(&format!("{experiment}/publish"), "").expect(204, "");
    for action in ["cancel", "retry"] {
        administrator.post(&format!("{experiment}/{action}"), "").expect(403, "only its owner");
    }
    let key = [("Idempotency-Key", "once")];
    let again = || administrator.send("POST", &format!("{experiment}/run-again"), &key, "");
    again().expect(409, "is private or deleted");
    owner.post("/api/v1/library/1/publish", "").expect(204, "");
    assert_eq!(again().expect(202, "").json()["id"], again().json()["id"]);
    owner.send("DELETE", "/api/v1/library/1", &[], "").expect(204, "");
    owner.post(&format!("{experiment}/run-again"), "").expect(202, "");
}
