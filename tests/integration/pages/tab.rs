//! Requests as a browser without JavaScript sends them.

use crate::support::{Client, Reply};

const URL_ENCODED: &str = "application/x-www-form-urlencoded";

/// It has the cookie and the address of the page that it shows.
pub struct Tab {
    client: Client,
    cookie: String,
    address: String,
}

impl Tab {
    pub fn at(client: &Client, path: &str) -> Self {
        let mut tab =
            Self { client: client.clone(), cookie: String::new(), address: String::new() };
        tab.open(path);
        tab
    }

    fn send(&self, method: &str, path: &str, kind: &str, body: &str) -> Reply {
        let headers = [
            ("Accept", "text/html,*/*;q=0.8"),
            ("Upgrade-Insecure-Requests", "1"),
            ("Connection", "keep-alive"),
            ("Content-Type", kind),
            ("Cookie", &self.cookie),
            ("Referer", &self.address),
        ];
        let filled = Vec::from_iter(headers.into_iter().filter(|(_, value)| !value.is_empty()));
        self.client.send(method, path, &filled, body)
    }

    pub fn open(&mut self, path: &str) -> Reply {
        let page = self.send("GET", path, "", "");
        if let Some((cookie, _)) = page.header("set-cookie").split_once(';') {
            self.cookie = cookie.to_owned();
            self.address = format!("{}{path}", self.client.url);
        }
        page
    }

    /// The tab stays at its page, as while a browser waits for the answer.
    pub fn post(&self, path: &str, body: &str) -> Reply {
        self.send("POST", path, URL_ENCODED, body)
    }

    /// As [`Tab::post`], for a form with files. Each post has another boundary.
    pub fn post_parts(&self, path: &str, parts: &[(&str, &str)]) -> Reply {
        let boundary = format!("----Boundary{:016x}", rand::random::<u64>());
        let part = |(name, content): &(&str, &str)| {
            let name = name.replacen(':', "\"; filename=\"", 1);
            let head = format!("Content-Disposition: form-data; name=\"{name}\"");
            format!("--{boundary}\r\n{head}\r\n\r\n{content}\r\n")
        };
        let body = String::from_iter(parts.iter().map(part)) + &format!("--{boundary}--\r\n");
        self.send("POST", path, &format!("multipart/form-data; boundary={boundary}"), &body)
    }
}
