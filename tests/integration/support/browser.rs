use std::cell::RefCell;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use fantoccini::elements::Element;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::Workspace;

pub(super) const WIDTH: u32 = 1360;
pub(super) const HEIGHT: u32 = 1000;

/// Headless Chromium, through the `chromedriver` on the PATH.
pub struct Browser {
    runtime: Runtime,
    client: Client,
    driver: Child,
    driver_url: String,
    downloads: Workspace,
    /// What inspections found. The test fails at its end, so that it lists them all.
    pub(super) faults: RefCell<Vec<String>>,
}

impl Browser {
    pub fn start() -> Self {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("chromedriver is on the PATH");
        let port = BufReader::new(driver.stdout.as_mut().unwrap()).lines().find_map(|line| {
            Some(
                line.ok()?
                    .split_once("started successfully on port ")?
                    .1
                    .trim_end_matches('.')
                    .to_owned(),
            )
        });
        let driver_url = format!("http://127.0.0.1:{}", port.unwrap());
        let mut arguments = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-dev-shm-usage",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ];
        // Chromium's sandbox does not start as root.
        #[cfg(unix)]
        if nix::unistd::geteuid().is_root() {
            arguments.push("--no-sandbox");
        }
        let downloads = Workspace::new();
        let options =
            json!({"args": arguments, "prefs": {"download.default_directory": downloads.path("")}});
        let capabilities = json!({"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE", "performance": "INFO"}});
        let runtime = Runtime::new().unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(capabilities.as_object().unwrap().clone());
        let client = runtime.block_on(builder.connect(&driver_url)).unwrap();
        runtime.block_on(client.set_window_size(WIDTH, HEIGHT)).unwrap();
        Self { runtime, client, driver, driver_url, downloads, faults: RefCell::default() }
    }

    pub fn open(&self, url: &str) {
        self.runtime.block_on(self.client.goto(url)).unwrap();
    }

    /// `zone` is a name such as `Europe/Berlin`.
    pub fn set_time_zone(&self, zone: &str) {
        self.command("Emulation.setTimezoneOverride", json!({"timezoneId": zone}));
    }

    pub fn back(&self) {
        self.runtime.block_on(self.client.back()).unwrap();
    }

    /// Waits for an element that matches a CSS selector.
    pub fn wait_for(&self, selector: &str) -> Element {
        // A search also fails when the page reloads itself meanwhile, so every failure is retried.
        let search = || self.runtime.block_on(self.client.find(Locator::Css(selector))).ok();
        super::eventually(selector, search)
    }

    /// Waits until an element that matches has this in its text.
    pub fn wait_for_text(&self, selector: &str, text: &str) {
        let script = "return [...document.querySelectorAll(arguments[0])].some(e => e.textContent.includes(arguments[1]))";
        super::eventually(text, || {
            let found = self
                .runtime
                .block_on(self.client.execute(script, vec![selector.into(), text.into()]));
            found.is_ok_and(|found| found == true).then_some(())
        });
    }

    pub fn click(&self, selector: &str) {
        let element = self.wait_for(selector);
        let centre = "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})";
        self.runtime.block_on(self.client.execute(centre, vec![json!(element)])).unwrap();
        self.runtime.block_on(element.click()).unwrap();
    }

    pub fn fill(&self, selector: &str, text: &str) {
        let element = self.wait_for(selector);
        self.runtime.block_on(element.clear()).unwrap();
        self.runtime.block_on(element.send_keys(text)).unwrap();
    }

    pub fn choose_file(&self, selector: &str, path: &Path) {
        let element = self.wait_for(selector);
        self.runtime.block_on(element.send_keys(path.to_str().unwrap())).unwrap();
    }

    /// Waits for a download to finish.
    pub fn downloaded(&self, name: &str) -> PathBuf {
        super::eventually(name, || Some(self.downloads.path(name)).filter(|path| path.exists()))
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        self.runtime
            .block_on(self.client.execute(&format!("return {expression}"), Vec::new()))
            .unwrap()
    }

    /// Types into whatever has the focus. [`Key`](fantoccini::key::Key)s may be among the text.
    pub fn press(&self, keys: &str) {
        let element = self.runtime.block_on(self.client.active_element()).unwrap();
        self.runtime.block_on(element.send_keys(keys)).unwrap();
    }

    /// Waits until a script's expression is true.
    pub fn wait_until(&self, expression: &str) {
        super::eventually(expression, || (self.evaluate(expression) == true).then_some(()));
    }

    pub fn address(&self) -> String {
        self.runtime.block_on(self.client.current_url()).unwrap().into()
    }

    /// What the pages have logged as errors since the last call.
    pub fn console_errors(&self) -> Vec<String> {
        self.log("browser")
    }

    /// The address of each request that the pages have made since the last call.
    pub fn requests(&self) -> Vec<String> {
        let events =
            self.log("performance").into_iter().map(|text| serde_json::from_str(&text).unwrap());
        let address =
            |event: Value| Some(event["message"]["params"]["request"]["url"].as_str()?.to_owned());
        events.filter_map(address).collect()
    }

    fn log(&self, kind: &str) -> Vec<String> {
        let log = self.ask_driver("se/log", json!({"type": kind}));
        log.as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["message"].as_str().unwrap().into())
            .collect()
    }

    /// Sends a command of Chromium's DevTools protocol.
    pub(super) fn command(&self, name: &str, parameters: Value) -> Value {
        self.ask_driver("goog/cdp/execute", json!({"cmd": name, "params": parameters}))
    }

    fn ask_driver(&self, path: &str, body: Value) -> Value {
        let session = self.runtime.block_on(self.client.session_id()).unwrap().unwrap();
        let request = ureq::post(format!("{}/session/{session}/{path}", self.driver_url));
        let mut reply = request.config().proxy(None).build().send(body.to_string()).unwrap();
        let text = reply.body_mut().with_config().limit(u64::MAX).read_to_string().unwrap();
        serde_json::from_str::<Value>(&text).unwrap()["value"].take()
    }

    pub(super) fn picture(&self) -> Vec<u8> {
        self.runtime.block_on(self.client.screenshot()).unwrap()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.runtime.block_on(self.client.clone().close()).ok();
        self.driver.kill().ok();
        self.driver.wait().ok();
        let faults = self.faults.take().join("\n");
        assert!(faults.is_empty() || std::thread::panicking(), "{faults}");
    }
}
