use std::net::TcpStream;
use std::process::Command;

use super::{begin, rest_of};
use crate::support::services::{Process, free_port};
use crate::support::{PASSWORD, Server, Workspace, eventually};

const PUBLIC_HOST: &str = "bench.example.org";

/// Each has a name of its own, so that only the limit of the address counts.
fn wrong_login(number: usize) -> String {
    format!("name=nobody{number}&password=wrong-password")
}

#[test]
fn forwarded_headers_count_only_from_a_named_proxy() {
    for (proxy, is_named) in [("127.0.0.0/8", true), ("192.0.2.1", false)] {
        let server = Server::start_with(&["--proxy", proxy, "--allow-host", PUBLIC_HOST]);
        let admin = server.user("admin");
        let invite = |host| {
            admin.send("POST", "/admin/invitations", &[("X-Forwarded-Host", host)], "name=Ada")
        };
        let link = format!("http://{PUBLIC_HOST}/register");
        assert_eq!(admin.follow(&invite(PUBLIC_HOST)).text.contains(&link), is_named);
        assert_eq!(invite("other.example").status == 403, is_named);

        let log_in = |address, number| {
            server
                .send("POST", "/login", &[("X-Forwarded-For", address)], wrong_login(number))
                .status
        };
        // A refusal takes no time, so the allowance cannot grow back during the next few.
        let mut attempts = 0..;
        attempts.find(|&number| log_in("2001:db8::1", number) == 429);
        let mut is_limited =
            |address| attempts.by_ref().take(5).any(|number| log_in(address, number) == 429);
        assert!(is_limited("2001:db8::2"), "it is the same network");
        assert_eq!(is_limited("192.0.2.7"), !is_named);
    }
}

#[test]
fn naming_a_proxy_turns_accounts_on() {
    let server = Server::start_with(&["--proxy", "127.0.0.1"]);
    server.post("/api/v1/experiments", "").expect(401, "log in");
    assert_eq!(server.workspace.run("serve --proxy 127.0.0.1 --no-accounts").status, 2);
}

#[test]
fn a_cookie_of_another_site_in_any_encoding_leaves_the_user_logged_in() {
    let server = Server::start_with(&["--accounts"]);
    server.user("ada");
    let login = server.post("/login", &format!("name=ada&password={PASSWORD}"));
    let session = login.header("set-cookie").split(';').next().unwrap();
    for other in ["city=Orléans".as_bytes(), b"city=Orl\xe9ans", b"flag", b"quote=\"a"] {
        let head = b"GET /account HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nCookie: ";
        let request = [head, other, b"; ", session.as_bytes(), b"\r\n\r\n"].concat();
        assert!(rest_of(begin(&server, request)).starts_with("HTTP/1.1 200"), "{other:?}");
    }
}

/// nginx with the configuration that the manual gives, and a certificate of its own.
struct Nginx {
    _process: Process,
    folder: Workspace,
    port: u16,
}

impl Nginx {
    fn start(server: &Server) -> Self {
        let (folder, port) = (Workspace::new(), free_port());
        let certify = format!(
            "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem \
             -subj /CN={PUBLIC_HOST} -addext subjectAltName=DNS:{PUBLIC_HOST}"
        );
        let mut openssl = Command::new("openssl");
        openssl.args(certify.split(' ')).current_dir(folder.path(""));
        assert!(openssl.output().unwrap().status.success());
        let site = include_str!("../../../examples/nginx.conf")
            .replace("listen 443", &format!("listen 127.0.0.1:{port}"))
            .replace("/etc/ssl/minerbench/", "")
            .replace("http://127.0.0.1:8080", &server.url);
        let kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let paths = kinds.map(|kind| format!("{kind}_temp_path {kind};")).concat();
        let main = "daemon off; master_process off; pid nginx.pid; events {}";
        folder.write("nginx.conf", format!("{main} http {{ access_log off; {paths}\n{site} }}"));
        let mut nginx = Command::new("nginx");
        nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path(""));
        let process = Process(nginx.spawn().expect("nginx is on the PATH"));
        eventually("nginx", || TcpStream::connect(("127.0.0.1", port)).ok());
        Self { _process: process, folder, port }
    }

    fn address(&self) -> String {
        format!("https://{PUBLIC_HOST}:{}", self.port)
    }

    /// It keeps cookies, and finds the public name on this machine.
    fn curl(&self, path: &str, flags: &[&str]) -> Command {
        let mut curl = Command::new("curl");
        curl.current_dir(self.folder.path(""))
            .args([
                "-sS",
                "--noproxy",
                "*",
                "--cacert",
                "certificate.pem",
                "-b",
                "jar",
                "-c",
                "jar",
            ])
            .args(["--resolve", &format!("{PUBLIC_HOST}:{}:127.0.0.1", self.port)])
            .args(flags)
            .arg(self.address() + path);
        curl
    }

    fn ask(&self, path: &str, flags: &[&str]) -> String {
        let output = self.curl(path, flags).output().expect("curl is on the PATH");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

#[test]
#[ignore = "needs nginx, openssl and curl"]
fn behind_nginx_logins_links_uploads_and_events_work() {
    use std::io::{BufRead, BufReader};

    let server = Server::start_with(&[
        "--proxy",
        "127.0.0.1",
        "--allow-host",
        PUBLIC_HOST,
        "--threads",
        "1",
    ]);
    let admin = server.user("admin");
    let nginx = Nginx::start(&server);
    let program = format!("/explore/write?code={}", "%20".repeat(5000));
    assert!(nginx.ask(&program, &["-i"]).starts_with("HTTP/1.1 200"));
    let origin = format!("Origin: {}", nginx.address());

    let login = nginx
        .ask("/login", &["-i", "-H", &origin, "-d", &format!("name=admin&password={PASSWORD}")]);
    assert!(login.contains("303") && login.contains("Secure"), "{login}");
    let invitation = nginx.ask("/admin/invitations", &["-L", "-H", &origin, "-d", "name=Ada"]);
    assert!(
        invitation.contains(&format!("{}/register?invitation=", nginx.address())),
        "{invitation}"
    );

    nginx.folder.write("log.txt", format!("open {}\n", "x".repeat(994)).repeat(5000));
    assert!(nginx.ask("/api/v1/inspect", &["-F", "files=@log.txt"]).contains(r#""traces":5000"#));
    nginx.folder.write("log.txt", vec![b'a'; 64 * 1024 * 1024 + 1]);
    assert!(nginx.ask("/api/v1/inspect", &["-F", "files=@log.txt"]).contains("limit of 64 MB"));

    // The first event must come while the experiment still runs, which it does until it is cancelled.
    let experiment = admin.submit("classes = ['G']\nprograms = 100000\nminers = ['pta']");
    let mut curl = nginx.curl(&format!("{experiment}/events"), &["-N"]);
    let mut stream = Process(curl.stdout(std::process::Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(stream.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "event: progress");
    admin.post(&format!("{experiment}/cancel"), "").expect(200, "cancelled");
    assert!(lines.any(|line| line == "event: end"));

    // Linux has a whole network on loopback, so two clients can have two addresses.
    let log_in = |from, claimed: usize| {
        let claim = format!("X-Forwarded-For: 192.0.2.{}", claimed % 256);
        nginx.ask("/login", &["-i", "--interface", from, "-H", &claim, "-d", &wrong_login(claimed)])
    };
    assert!((0..1000).any(|number| log_in("127.0.0.2", number).starts_with("HTTP/1.1 429")));
    assert!((1000..1005).all(|number| log_in("127.0.0.3", number).starts_with("HTTP/1.1 422")));
}
