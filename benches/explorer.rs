//! How soon a server answers a change of slider in the explorer.
//!
//! `cargo bench --bench explorer`

mod serving;

use std::error::Error;
use std::time::Instant;

use minerbench::internals::programs::PRESETS;
use minerbench::internals::stats::quantiles;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TARGET_MILLISECONDS: f64 = 100.0;
const VIEWS: [&str; 4] = ["program", "strategies", "miner", "merges"];
/// Each goes through its whole range, with the others at their defaults.
const SLIDERS: [(&str, u32, u32); 12] = [
    ("list", 0, 100),
    ("alt", 0, 100),
    ("opt", 0, 100),
    ("loop", 0, 100),
    ("call", 0, 100),
    ("existing", 0, 100),
    ("objects", 1, 10),
    ("depth", 2, 10),
    ("children", 2, 10),
    ("length", 10, 100),
    ("traces", 1, 200),
    ("k", 0, 12),
];
const STOPS: u32 = 10;

fn main() -> Result<()> {
    measure(&serving::Server::start()?.url)
}

fn measure(server: &str) -> Result<()> {
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let mut is_met = true;
    for view in VIEWS {
        let (mut times, mut refused) = (Vec::new(), 0);
        for (class, (slider, least, most)) in
            PRESETS.iter().flat_map(|it| SLIDERS.map(|slider| (it.name, slider)))
        {
            for value in (0..=STOPS).map(|stop| least + (most - least) * stop / STOPS) {
                let (address, start) = (
                    format!("{server}/explore/{view}?class={class}&{slider}={value}"),
                    Instant::now(),
                );
                let page = agent.get(address).call()?.body_mut().read_to_string()?;
                times.push(1000.0 * start.elapsed().as_secs_f64());
                refused += usize::from(page.contains(r#"id="refusal""#));
            }
        }
        let [median, high, longest] = quantiles(&mut times, [0.5, 0.95, 1.0]);
        println!(
            "{view}: {} changes, {refused} refused; median {median:.1} ms, 95% {high:.1} ms, longest {longest:.0} ms",
            times.len()
        );
        is_met &= high < TARGET_MILLISECONDS;
    }
    if is_met { Ok(()) } else { Err(format!("95% must be under {TARGET_MILLISECONDS} ms").into()) }
}
