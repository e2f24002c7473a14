use std::io::Read;

use minerbench::internals::archive::{NamedFile, pack, unpack_all};
use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

use super::eventually;

const BOUNDARY: &str = "a-boundary-that-no-test-file-has";

/// Sends requests to one server, as a visitor or with a user's session or token.
#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub(super) credential: Option<(&'static str, String)>,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
    pub text: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {}", self.text))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn expect(self, status: u16, part: &str) -> Self {
        assert!(self.status == status && self.text.contains(part), "{} {}", self.status, self.text);
        self
    }

    /// As [`Reply::expect`], for a message of the API as a page words it.
    #[track_caller]
    pub fn expect_on_page(self, status: u16, message: &str) -> Self {
        let worded = regex::Regex::new("`(.*?)`").unwrap().replace_all(message, "“$1”");
        self.expect(status, &worded)
    }

    /// The text of the element with the id `secret`.
    pub fn secret(&self) -> &str {
        self.text.split_once(r#"id="secret">"#).unwrap().1.split('<').next().unwrap()
    }

    pub fn unzipped(&self) -> Vec<NamedFile> {
        unpack_all(&[NamedFile::new("download", self.bytes.clone())]).unwrap()
    }
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    pack(files.iter().map(|&(path, text)| NamedFile::new(path, text))).unwrap()
}

impl Client {
    pub fn at(url: &str) -> Self {
        Self { url: url.to_owned(), credential: None }
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self { credential: Some(("Authorization", format!("Bearer {token}"))), ..self.clone() }
    }

    /// Keeps the session that a reply started.
    pub fn with_session(&self, reply: &Reply) -> Self {
        let cookie = reply.header("set-cookie").split(';').next().unwrap();
        assert!(!cookie.is_empty(), "{}", reply.text);
        Self { credential: Some(("Cookie", cookie.to_owned())), ..self.clone() }
    }

    /// Starts to read a stream, and returns once the server has accepted the request.
    pub fn open_stream(&self, path: &str) -> impl Read + use<> {
        let mut request = ureq::get(format!("{}{path}", self.url));
        if let Some((name, value)) = &self.credential {
            request = request.header(*name, value);
        }
        request.config().proxy(None).build().call().unwrap().into_body().into_reader()
    }

    pub fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: impl AsRef<[u8]>,
    ) -> Reply {
        let agent: Agent = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .build()
            .into();
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let own = self.credential.iter().map(|(name, value)| (*name, value.as_str()));
        for (name, value) in own.chain(headers.iter().copied()) {
            request = request.header(name, value);
        }
        let response = match method {
            "GET" | "DELETE" => agent.run(request.body(()).unwrap()),
            _ => agent.run(request.body(body.as_ref()).unwrap()),
        };
        let (parts, mut body) = response.unwrap().into_parts();
        let bytes = body.with_config().limit(u64::MAX).read_to_vec().unwrap();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Reply { status: parts.status.as_u16(), headers: parts.headers, bytes, text }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], "")
    }

    /// The page that a reply sends the browser to.
    #[track_caller]
    pub fn follow(&self, reply: &Reply) -> Reply {
        assert_eq!(reply.status, 303, "{}", reply.text);
        self.get(reply.header("location").split('#').next().unwrap())
    }

    pub fn post(&self, path: &str, body: &str) -> Reply {
        self.send("POST", path, &[], body)
    }

    /// Posts a multipart form. A part named `field:name` is a file.
    pub fn upload(&self, path: &str, parts: &[(&str, &[u8])]) -> Reply {
        let mut body = Vec::new();
        for (name, content) in parts {
            let name = name.replacen(':', "\"; filename=\"", 1);
            body.extend(
                format!("--{BOUNDARY}\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n")
                    .bytes(),
            );
            body.extend(*content);
            body.extend(b"\r\n");
        }
        body.extend(format!("--{BOUNDARY}--\r\n").bytes());
        let kind = format!("multipart/form-data; boundary={BOUNDARY}");
        self.send("POST", path, &[("Content-Type", &kind)], body)
    }

    /// Adds a file to the library, and gives its item.
    pub fn add_item(&self, name: &str, text: &str) -> Value {
        let reply = self.upload("/api/v1/library", &[(&format!("files:{name}"), text.as_bytes())]);
        reply.expect(201, "").json()["files"][0]["item"].take()
    }

    /// Uploads a miner that is one file, and gives its version.
    pub fn add_miner(&self, file: &str, content: impl AsRef<[u8]>) -> Value {
        self.upload("/api/v1/miners", &[(&format!("files:{file}"), content.as_ref())])
            .expect(201, "")
            .json()
    }

    /// Starts an experiment, and gives its address in the API.
    pub fn submit(&self, spec: &str) -> String {
        self.post("/api/v1/experiments", spec).expect(202, "").header("location").to_owned()
    }

    pub fn wait_until(&self, experiment: &str, is_ready: impl Fn(&Value) -> bool) -> Value {
        eventually(experiment, || {
            let state = self.get(experiment).expect(200, "").json();
            assert_ne!(state["status"], "failed", "{state}");
            is_ready(&state).then_some(state)
        })
    }

    /// Waits until a job is done or has failed.
    pub fn ended(&self, address: &str) -> Value {
        let has_ended = |job: &Value| job["status"] == "done" || job["status"] == "failed";
        super::eventually(address, || Some(self.get(address).json()).filter(has_ended))
    }

    /// The `results.csv` of an experiment, once it is done.
    pub fn results(&self, experiment: &str) -> String {
        self.wait_until(experiment, |state| state["status"] == "done");
        self.get(&format!("{experiment}/results.csv")).text
    }
}
