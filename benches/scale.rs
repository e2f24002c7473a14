//! A server under a large batch, and what threads and workers gain. All run Table II's trials.
//!
//! `cargo bench --bench scale [-- PART]`, with the parts `threads`, `million` and `workers`. The
//! last needs `nats-server` on the PATH. With `MINERBENCH_DATABASE`, the server is on PostgreSQL.

#[cfg(target_os = "linux")]
mod measure {
    use std::io::{BufRead, BufReader};
    use std::net::{TcpListener, TcpStream};
    use std::process::{Child, Command, Stdio};
    use std::thread::sleep;
    use std::time::{Duration, Instant};

    use minerbench::internals::stats::quantiles;
    use serde_json::Value;
    use tempfile::TempDir;

    pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

    const PROGRAM: &str = env!("CARGO_BIN_EXE_minerbench");
    const TABLE_2: &str = include_str!("../examples/care-table-2.toml");
    const TRIALS_PER_PROGRAM: u64 = 56;
    /// The machine is noisy, so the shortest of so many runs counts.
    const TRIES: usize = 3;

    /// It runs in a folder of its own, and is killed when it is dropped.
    struct Process(Child, TempDir);

    impl Process {
        fn start(program: &str, arguments: &str) -> Result<Self> {
            let (folder, mut command) = (TempDir::new()?, Command::new(program));
            std::fs::write(folder.path().join("spec.toml"), TABLE_2)?;
            command.args(arguments.split(' ')).current_dir(&folder).stderr(Stdio::null());
            Ok(Self(command.stdout(Stdio::piped()).spawn()?, folder))
        }

        fn first_line(&mut self) -> Result<String> {
            let output = self.0.stdout.as_mut().ok_or("no output")?;
            Ok(BufReader::new(output).lines().next().ok_or("it did not start")??)
        }

        fn proc_file(&self, name: &str) -> Result<String> {
            Ok(std::fs::read_to_string(format!("/proc/{}/{name}", self.0.id()))?)
        }

        fn cpu_seconds(&self) -> Result<f64> {
            let ticks = self
                .proc_file("stat")?
                .split(' ')
                .skip(13)
                .take(2)
                .flat_map(str::parse::<f64>)
                .sum::<f64>();
            Ok(ticks / 100.0)
        }

        fn peak_megabytes(&self) -> Result<f64> {
            let status = self.proc_file("status")?;
            let peak =
                status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
            Ok(peak.ok_or("no peak")?.parse::<f64>()? / 1024.0)
        }
    }

    impl Drop for Process {
        fn drop(&mut self) {
            _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    struct Server {
        process: Process,
        url: String,
        agent: ureq::Agent,
    }

    impl Server {
        fn start(flags: &str) -> Result<Self> {
            let mut process =
                Process::start(PROGRAM, &format!("serve --listen 127.0.0.1:0 {flags}"))?;
            let url = process.first_line()?.replace("minerbench is at ", "");
            Ok(Self {
                process,
                url,
                agent: ureq::Agent::config_builder().proxy(None).build().into(),
            })
        }

        fn open(&self, path: &str) -> Result<impl BufRead + use<>> {
            Ok(BufReader::new(
                self.agent.get(format!("{}{path}", self.url)).call()?.into_body().into_reader(),
            ))
        }

        fn text(&self, path: &str) -> Result<String> {
            Ok(std::io::read_to_string(self.open(path)?)?)
        }

        /// Gives the experiment's id and its seconds. `meanwhile` is called until it is done.
        fn run(
            &self,
            programs: u64,
            mut meanwhile: impl FnMut(u64) -> Result<()>,
        ) -> Result<(u64, f64)> {
            let (spec, start) = (
                TABLE_2.replace("programs = 1000", &format!("programs = {programs}")),
                Instant::now(),
            );
            let reply = self.agent.post(format!("{}/api/v1/experiments", self.url)).send(spec)?;
            let id = serde_json::from_reader::<_, Value>(reply.into_body().into_reader())?["id"]
                .as_u64()
                .ok_or("no id")?;
            while !self.text(&format!("/api/v1/experiments/{id}"))?.contains(r#""status":"done""#) {
                meanwhile(id)?;
            }
            Ok((id, start.elapsed().as_secs_f64()))
        }

        fn table_2(&self) -> Result<f64> {
            Ok(self.run(1000, |_| pause(50))?.1)
        }
    }

    fn pause(milliseconds: u64) -> Result<()> {
        sleep(Duration::from_millis(milliseconds));
        Ok(())
    }

    /// The tries take turns, so that a slow minute hits all alike.
    fn shortest<const N: usize>(runs: [&dyn Fn() -> Result<f64>; N]) -> Result<[f64; N]> {
        let mut best = [f64::INFINITY; N];
        for (index, run) in runs.iter().enumerate().cycle().take(TRIES * N) {
            best[index] = best[index].min(run()?);
        }
        Ok(best)
    }

    pub fn threads() -> Result<bool> {
        let run = |threads: u32| {
            let start = Instant::now();
            let mut process =
                Process::start(PROGRAM, &format!("run spec.toml --out out --threads {threads}"))?;
            let is_done =
                process.0.wait()?.success() && process.1.path().join("out/results.csv").exists();
            if is_done { Ok(start.elapsed().as_secs_f64()) } else { Err("`run` failed".into()) }
        };
        let [one, two, served] =
            shortest([&|| run(1), &|| run(2), &|| Server::start("--threads 2")?.table_2()])?;
        println!(
            "Table II: {one:.2} s on one thread, {two:.2} s on two ({:.2} times as fast)",
            one / two
        );
        println!("Through the server: {served:.2} s ({:+.0}%)", 100.0 * (served / two - 1.0));
        Ok(one / two >= 1.8 && served / two <= 1.25)
    }

    pub fn million() -> Result<bool> {
        let (server, mut per_trial, mut answers) =
            (Server::start("--threads 2")?, Vec::new(), Vec::new());
        for trials in [100_000u64, 1_000_000] {
            let programs = trials.div_ceil(TRIALS_PER_PROGRAM);
            answers.clear();
            let (id, seconds) = server.run(programs, |id| {
                for page in [
                    "/",
                    "/experiments",
                    "/queue",
                    &format!("/experiments/{id}"),
                    &format!("/experiments/{id}/trials"),
                ] {
                    let start = Instant::now();
                    server.text(page)?;
                    answers.push(1000.0 * start.elapsed().as_secs_f64());
                    pause(100)?;
                }
                Ok(())
            })?;
            let mut rows = csv::Reader::from_reader(
                server.open(&format!("/api/v1/experiments/{id}/results.csv"))?,
            );
            let column =
                rows.headers()?.iter().position(|name| name == "trial").ok_or("no trials")?;
            let numbers = rows.records().map(|row| row.ok()?[column].parse::<u64>().ok());
            if !numbers.eq((0..programs * TRIALS_PER_PROGRAM).map(Some)) {
                return Err("not every row is there once".into());
            }
            per_trial.push(seconds / (programs * TRIALS_PER_PROGRAM) as f64);
            println!("{} trials: {seconds:.1} s, every row once", programs * TRIALS_PER_PROGRAM);
        }
        let ([median, high], megabytes) =
            (quantiles(&mut answers, [0.5, 0.95]), server.process.peak_megabytes()?);
        let growth = per_trial[1] / per_trial[0];
        println!(
            "Time per trial grew {growth:.2} times; {megabytes:.0} MB at peak; {} pages: median {median:.0} ms, 95% {high:.0} ms",
            answers.len()
        );
        Ok(growth <= 1.3 && megabytes < 500.0 && high < 200.0)
    }

    pub fn workers() -> Result<bool> {
        let with = |count: usize| {
            let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
            let nats =
                Process::start("nats-server", &format!("-js -sd data -a 127.0.0.1 -p {port}"))?;
            while TcpStream::connect(("127.0.0.1", port)).is_err() {
                pause(20)?;
            }
            let flag = format!("--nats nats://127.0.0.1:{port}");
            let (server, mut workers) = (Server::start(&flag)?, Vec::new());
            for _ in 0..count {
                workers.push(Process::start(PROGRAM, &format!("worker --threads 1 {flag}"))?);
            }
            while !server.text("/metrics")?.contains(&format!("minerbench_workers {count}\n")) {
                pause(20)?;
            }
            let (seconds, metrics) = (server.table_2()?, server.text("/metrics")?);
            let total = |name: &str| -> Result<f64> {
                let line = metrics
                    .lines()
                    .find_map(|line| line.strip_prefix(&format!("minerbench_{name}_total ")));
                Ok(line.ok_or("no such metric")?.parse()?)
            };
            let (chunks, trials) = (total("chunks")?, total("trials")?);
            let [running, storing, serving, broking] = [
                total("running_seconds")?,
                total("storing_seconds")?,
                server.process.cpu_seconds()?,
                nats.cpu_seconds()?,
            ]
            .map(|all| 1000.0 * all / chunks);
            println!(
                "{count} workers: {seconds:.2} s; a chunk has {:.0} trials, runs {running:.0} ms, is stored in {storing:.1} ms, and takes {serving:.1} ms of the server's CPU and {broking:.1} of the broker's",
                trials / chunks
            );
            Ok(seconds)
        };
        let [one, two] = shortest([&|| with(1), &|| with(2)])?;
        println!("Two workers are {:.2} times as fast as one", one / two);
        Ok(one / two >= 1.7)
    }
}

#[cfg(target_os = "linux")]
fn main() -> measure::Result<()> {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts = [
        ("threads", measure::threads as fn() -> _),
        ("million", measure::million),
        ("workers", measure::workers),
    ];
    let mut is_met = true;
    for (_, part) in
        parts.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name))
    {
        is_met &= part()?;
    }
    if is_met { Ok(()) } else { Err("a target was missed".into()) }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("This benchmark reads Linux's /proc.");
}
