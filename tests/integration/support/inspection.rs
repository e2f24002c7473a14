//! Checks a page for barriers, on a desktop in light and on a phone in dark.

use std::path::Path;

use serde_json::json;

use super::Browser;
use super::browser::{HEIGHT, WIDTH};

const AXE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/node_modules/axe-core/axe.min.js");
const PHONE_WIDTH: u32 = 375;

/// Colours in transition would be judged half way.
const AUDIT: &str = "(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    document.getAnimations().filter((it) => it instanceof CSSTransition).forEach((it) => it.finish());
    const { violations } = await axe.run({ resultTypes: ['violations'], preload: false });
    const faults = violations.filter((it) => ['serious', 'critical'].includes(it.impact)).map(
        (it) => `${it.id} in ${it.nodes.length}, such as ${it.nodes[0].target}: ${it.nodes[0].failureSummary}`);
    const { scrollWidth, clientWidth } = document.documentElement;
    return scrollWidth > clientWidth ? [...faults, `the page is ${scrollWidth} wide`] : faults;
})()";

impl Browser {
    /// Fails the test if axe-core finds something serious, or the page scrolls sideways.
    /// If `MINERBENCH_SCREENSHOTS` names a folder, pictures are saved there.
    pub fn inspect(&self, name: &str) {
        let axe = std::fs::read_to_string(AXE).expect("`npm ci --prefix .ci` has been run");
        self.command("Runtime.evaluate", json!({"expression": axe}));
        for (name, width, scheme) in
            [(format!("{name}-phone"), PHONE_WIDTH, "dark"), (name.to_owned(), WIDTH, "light")]
        {
            self.use_screen(width, HEIGHT, scheme);
            let faults = self.evaluate(AUDIT);
            let faults = faults.as_array().unwrap().iter().map(|fault| format!("{name}: {fault}"));
            self.faults.borrow_mut().extend(faults);
            if let Some(folder) = std::env::var_os("MINERBENCH_SCREENSHOTS") {
                self.resize(
                    width,
                    self.evaluate("document.documentElement.scrollHeight").as_u64().unwrap(),
                );
                std::fs::create_dir_all(&folder).unwrap();
                std::fs::write(Path::new(&folder).join(format!("{name}.png")), self.picture())
                    .unwrap();
            }
        }
        self.command("Emulation.clearDeviceMetricsOverride", json!({}));
    }

    /// `scheme` is `light` or `dark`.
    pub fn use_screen(&self, width: u32, height: u32, scheme: &str) {
        let feature = json!({"name": "prefers-color-scheme", "value": scheme});
        self.command("Emulation.setEmulatedMedia", json!({"features": [feature]}));
        self.resize(width, height.into());
    }

    /// As when the session's cookie has expired.
    pub fn forget_session(&self) {
        let cookie = json!({"name": "minerbench_session", "url": self.address()});
        self.command("Network.deleteCookies", cookie);
    }

    fn resize(&self, width: u32, height: u64) {
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.command("Emulation.setDeviceMetricsOverride", metrics);
    }
}
