use crate::support::services::Postgres;
use crate::support::{PASSWORD, Server, Workspace, psql};

/// These are the statements of `docs/scale.md`.
#[test]
#[ignore = "needs PostgreSQL"]
fn a_role_needs_only_to_connect_and_to_create_in_its_schema() {
    let postgres = Postgres::start();
    psql(
        &postgres.url(),
        "REVOKE ALL ON DATABASE postgres FROM PUBLIC; REVOKE ALL ON SCHEMA public FROM PUBLIC",
    );
    psql(
        &postgres.url(),
        "CREATE ROLE bench LOGIN; GRANT CONNECT ON DATABASE postgres TO bench;
         CREATE SCHEMA minerbench; GRANT USAGE, CREATE ON SCHEMA minerbench TO bench",
    );
    let url = postgres.url().replace("test@", "bench@") + "?options[search_path]=minerbench";
    let mut server = Server::start_on(Some(url), &["--accounts"]);
    let ada = server.user("ada");
    let experiment = ada.submit("classes = ['A']\nprograms = 1\nminers = ['pta']");
    assert!(ada.results(&experiment).contains("pta"));
    server.workspace.ok("backup copy.sqlite");
    server.kill_and_restart();
    server.get("/healthz").expect(200, "ok");
}

#[test]
fn commands_that_start_together_on_a_new_folder_all_succeed() {
    let workspace = &Workspace::new();
    std::thread::scope(|scope| {
        for name in ["ada", "bob", "cleo"] {
            scope.spawn(move || {
                let made = workspace.run_with_input(&format!("user add {name}"), PASSWORD);
                assert_eq!(made.status, 0, "{}", made.stderr);
            });
        }
    });
}
