//! An upload is its uploader's own work, and shows a system's labels only to those who may see it.

use super::{FLAGS, SECRET, publish, telling, tells_secret};
use crate::support::{Client, FILE_PROTOCOL, Server};

#[test]
fn traces_and_uploaded_models_are_as_private_as_their_system_and_an_upload_as_its_owner_wants() {
    let server = Server::start_with(FLAGS);
    let owner = server.user("ada");
    let other = server.user("bob");
    let model = FILE_PROTOCOL.replace("open", SECRET);
    owner.add_item("mine", &model);
    owner.results(&owner.submit("systems = ['library:1']\nprograms = 2\nminers = ['pta']"));
    publish(&owner, "experiments/1").expect(204, "");
    let broken = format!("digraph {{ a -> b {SECRET} ] ");
    let upload = |client: &Client, name: &str| {
        let files = [
            ("files:instance-1.dot", model.as_bytes()),
            ("files:instance-2.dot", broken.as_bytes()),
        ];
        client.upload(
            "/api/v1/experiments/1/uploads",
            &[("name", name.as_bytes()), files[0], files[1]],
        )
    };
    assert!(tells_secret(&owner.get("/api/v1/experiments/1/traces.zip")));
    other.get("/api/v1/experiments/1/traces.zip").expect(409, "`mine` is private");
    upload(&other, "bobs").expect(409, "`mine` is private");

    owner.results(upload(&owner, "adas").header("location"));
    publish(&owner, "experiments/2").expect(204, "");
    assert!(tells_secret(&owner.get("/api/v1/experiments/2/bundle.zip")));
    assert_eq!(telling(&other, &["experiments"], "2"), [""; 0]);
    other.post("/api/v1/experiments/2/run-again", "").expect(409, "is private");

    publish(&owner, "library/1").expect(204, "");
    assert!(tells_secret(&server.get("/api/v1/experiments/2/trials/0/model.dot")));
    upload(&server, "nobodys").expect(401, "");
    other.results(upload(&other, "bobs").header("location"));
    for list in ["/experiments/1", "/api/v1/experiments/1/uploads"] {
        other.get(list).expect(200, "bobs");
        assert!(!owner.get(list).expect(200, "adas").text.contains("bobs"));
    }
    owner.post("/api/v1/experiments/1/unpublish", "").expect(204, "");
    assert!(!other.get("/experiments/3").expect(200, "bobs").text.contains("/experiments/1"));
}
