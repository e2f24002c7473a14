//! How soon the explorer answers under load, and how much memory the server takes. It needs Linux.
//!
//! `cargo bench --bench load`

mod serving;

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Write;
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use flate2::Compression;
use flate2::write::GzEncoder;
use minerbench::Seed;
use minerbench::internals::programs::PRESETS;
use minerbench::internals::stats::quantiles;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use serving::Server;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MEGABYTE: usize = 1 << 20;
const TARGET_MILLISECONDS: f64 = 200.0;
/// The limits of `docs/load.md`, for a server that mines uploads, and for one such request.
const STATED_MEGABYTES: usize = 3 * 1024;
const STATED_MEGABYTES_OF_ONE: usize = 1024;
const VIEWS: [&str; 4] = ["program", "strategies", "miner", "merges"];
const LEAST_PAGES: usize = 200;

fn main() -> Result<()> {
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most_files.min(4096), most_files)?;
    let are_met = [all_at_once()?, stalled_readers()?, small_gzips()?];
    if are_met.contains(&false) { Err("a target is missed".into()) } else { Ok(()) }
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

/// `field` is `VmRSS` for now, or `VmHWM` for the peak.
fn megabytes(server: &Server, field: &str) -> Result<usize> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id()))?;
    let line = status.lines().find(|line| line.starts_with(field)).ok_or("no such field")?;
    Ok(line.split_whitespace().nth(1).ok_or("no value")?.parse::<usize>()? / 1024)
}

/// Sends bytes that need not be a whole request, and reads nothing.
fn begin(server: &Server, request: &str) -> Result<TcpStream> {
    let mut stream = TcpStream::connect(&server.url["http://".len()..])?;
    stream.write_all(request.as_bytes())?;
    Ok(stream)
}

fn post_head(path: &str, length: usize) -> String {
    format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n")
}

fn random_log(bytes: usize) -> String {
    let (mut stream, mut log) = (Seed::new(1).stream(), String::new());
    while log.len() < bytes {
        log.extend((0..40).map(|_| ["open ", "read ", "write ", "close "][stream.below(4)]));
        log.push('\n');
    }
    log
}

/// Each page comes over a new connection, which must find a place. Gives the 95th percentile.
fn explore(server: &Server, name: &str, is_loaded: impl Fn() -> bool) -> Result<f64> {
    let mut times = Vec::new();
    while times.len() < LEAST_PAGES || is_loaded() {
        let step = times.len();
        let (view, class) = (VIEWS[step % VIEWS.len()], PRESETS[step % PRESETS.len()].name);
        let address =
            format!("{}/explore/{view}?class={class}&traces={}", server.url, 1 + step % 200);
        let start = Instant::now();
        let mut page = agent().get(address).call()?;
        page.body_mut().read_to_string()?;
        times.push(1000.0 * start.elapsed().as_secs_f64());
        if !page.status().is_success() {
            return Err(format!("the explorer answered {}", page.status()).into());
        }
        thread::sleep(Duration::from_millis(20));
    }
    let [median, high, longest] = quantiles(&mut times, [0.5, 0.95, 1.0]);
    println!(
        "{name}: {} pages; median {median:.0} ms, 95% {high:.0} ms, longest {longest:.0} ms",
        times.len()
    );
    Ok(high)
}

fn all_at_once() -> Result<bool> {
    let server = Server::start()?;
    let idle = explore(&server, "idle", || false)?;

    // Each of these would take all of its 30 seconds.
    let slow_log = random_log(MEGABYTE / 2);
    let slow =
        post_head("/api/v1/mine?miner=sk-strings:k=12,s=1,either=1", slow_log.len()) + &slow_log;
    let abandoned = (0..16).map(|_| begin(&server, &slow)).collect::<Result<Vec<_>>>()?;
    let starts = ["GET / HTTP/1.1\r\nHo".to_owned(), post_head("/api/v1/mine", MEGABYTE) + "a b"];
    let stalled = starts.iter().cycle().take(1000).map(|start| begin(&server, start));
    let _stalled = stalled.collect::<Result<Vec<_>>>()?;
    let large_log = random_log(50 * MEGABYTE);
    let upload = || {
        let answer =
            agent().post(format!("{}/api/v1/mine?miner=ktail", server.url)).send(&large_log);
        answer.map_or_else(|error| error.to_string(), |answer| answer.status().to_string())
    };
    let (loaded, answers) = thread::scope(|scope| {
        let uploads = Vec::from_iter((0..30).map(|_| scope.spawn(upload)));
        // Their clients give up once the uploads are waiting behind them.
        scope.spawn(move || {
            thread::sleep(Duration::from_secs(5));
            drop(abandoned);
        });
        let loaded = explore(&server, "loaded", || !uploads.iter().all(|it| it.is_finished()));
        let mut answers = BTreeMap::new();
        for upload in uploads {
            *answers.entry(upload.join().unwrap_or_default()).or_insert(0) += 1;
        }
        (loaded, answers)
    });
    let (loaded, peak) = (loaded?, megabytes(&server, "VmHWM")?);
    println!(
        "  {:.1} times the idle 95%; peak memory {peak} MB; uploads got {answers:?}",
        loaded / idle
    );
    let is_answered = answers.keys().all(|it| it.starts_with("200") || it.starts_with("503"));
    let is_any_mined = answers.keys().any(|it| it.starts_with("200"));
    Ok(loaded < TARGET_MILLISECONDS && peak < STATED_MEGABYTES && is_answered && is_any_mined)
}

fn stalled_readers() -> Result<bool> {
    const READERS: usize = 10;
    let server = Server::start()?;
    let log = String::from_iter((0..30_000).map(|number| format!("a {number:0>1000}\n")));
    agent().post(format!("{}/api/v1/library", server.url)).send(&log)?;
    let request = "GET /api/v1/library/1/as/lines HTTP/1.1\r\nHost: localhost\r\n\r\n";
    let (mut readers, mut sizes) = (Vec::new(), Vec::new());
    // The first ones also grow the heaps of the threads that make the answers.
    for _ in 0..2 {
        for _ in 0..READERS {
            let reader = begin(&server, request)?;
            reader.peek(&mut [0])?;
            readers.push(reader);
        }
        thread::sleep(Duration::from_secs(1));
        sizes.push(megabytes(&server, "VmRSS")?);
    }
    let (answer, added) = (log.len() / MEGABYTE, sizes[1].saturating_sub(sizes[0]));
    println!(
        "{READERS} more stalled readers of {answer} MB each add {added} MB, to {} MB",
        sizes[1]
    );
    Ok(added < READERS * answer / 4)
}

/// Each unpacks to just under the limit, or to as much as is still read.
fn small_gzips() -> Result<bool> {
    let mut is_met = true;
    for (head, line, unpacked, miner) in [
        ("", "open read read write close\n", 255, "ktail"),
        ("", "a b c d e f g h\n", 255, "ktail"),
        ("", "a b c d e f g h\r\n", 255, "ktail"),
        ("", "a b c d e f g h\n", 100, "auto"),
        ("", "a\n", 255, "ktail"),
        ("case,activity\n", "1,a\n", 255, "ktail"),
        ("case,activity\n", "1,a\n", 36, "pta"),
    ] {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        gzip.write_all(head.as_bytes())?;
        gzip.write_all(line.repeat(unpacked * MEGABYTE / line.len()).as_bytes())?;
        let server = Server::start()?;
        let address = format!("{}/api/v1/mine?miner={miner}", server.url);
        let status = agent().post(address).send(gzip.finish()?)?.status();
        let peak = megabytes(&server, "VmHWM")?;
        println!("{miner} on a gzip of {unpacked} MB of {line:?}: {status}, peak memory {peak} MB");
        is_met &= peak < STATED_MEGABYTES_OF_ONE;
    }
    Ok(is_met)
}
