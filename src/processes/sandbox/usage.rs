//! The time and memory that a job uses. Without `/proc`, they are known only once it has ended.

use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use nix::unistd::{Pid, SysconfVar};

use super::procfs::{Status, Thread, number_after, page_size, setting};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub cpu_time: Duration,
    pub memory: usize,
    pub threads: usize,
}

impl Usage {
    pub fn of_running(processes: &[Pid]) -> Self {
        let mut usage = Self::default();
        let mut ticks = 0;
        for &process in processes {
            let status = Status::of(process);
            ticks += (14..=17).map(|number| status.field(number)).sum::<usize>();
            usage.threads += status.field(20);
            let resident = status.field(24) * page_size();
            // Forked processes share pages. A process whose first thread has ended shows none.
            let is_misleading = processes.len() > 1 || resident == 0;
            usage.memory +=
                if is_misleading { share_of_pages(process).unwrap_or(resident) } else { resident };
        }
        Self { cpu_time: time_of(ticks), ..usage }
    }

    /// The usage of the children that have been waited for. The memory is that of the largest.
    pub fn of_ended() -> nix::Result<Self> {
        let used = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        Ok(Self {
            cpu_time: Duration::from_micros(
                (used.user_time() + used.system_time()).num_microseconds() as u64,
            ),
            memory: used.max_rss() as usize * unit,
            threads: 0,
        })
    }
}

fn time_of(ticks: usize) -> Duration {
    Duration::from_secs_f64(ticks as f64 / setting(SysconfVar::CLK_TCK, 100) as f64)
}

/// The CPU time of the children that a running process has waited for.
#[cfg(target_os = "linux")]
pub(super) fn time_of_ended_children(process: Pid) -> Duration {
    let status = Status::of(process);
    time_of(status.field(16) + status.field(17))
}

fn share_of_pages(process: Pid) -> Option<usize> {
    let kilobytes = number_after("Pss:", &Thread::of(process)?.text("smaps_rollup")?)?;
    Some(1024 * kilobytes as usize)
}
