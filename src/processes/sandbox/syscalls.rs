//! The system calls that a confined program may make. All others fail as not permitted.
//!
//! Landlock decides which files can be opened. This list leaves out what it does not cover:
//! sockets, new processes, acting on other processes, and changing a file's mode, owner or size
//! by its name. It also leaves out each way to hold a file that `/proc` does not show, such as
//! sending it to a socket.

use std::collections::BTreeMap;
use std::error::Error;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Open files
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_write, SYS_writev, SYS_pwrite64,
    SYS_pwritev, SYS_pwritev2, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_fstat, SYS_fstatfs, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_getdents64,
    SYS_copy_file_range, SYS_eventfd2, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl,
    SYS_epoll_pwait, SYS_flock, SYS_sendto, SYS_recvfrom,
    // Paths
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd,
    SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_umask, SYS_execve,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier, SYS_get_mempolicy,
    // Threads and signals
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_exit,
    SYS_exit_group, SYS_wait4, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn,
    SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_rt_sigpending, SYS_sigaltstack, SYS_restart_syscall,
    // Time
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_delete,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_times,
    // Facts
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getrusage, SYS_getpriority,
    SYS_getrandom, SYS_getcpu, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_sysinfo, SYS_uname,
];

/// Older forms of the above, which newer processors never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER: &[c_long] = &[
    SYS_access, SYS_alarm, SYS_arch_prctl, SYS_dup2, SYS_epoll_create, SYS_epoll_wait, SYS_fadvise64,
    SYS_getdents, SYS_getpgrp, SYS_getrlimit, SYS_lstat, SYS_mkdir, SYS_pause, SYS_pipe, SYS_poll,
    SYS_readlink, SYS_rename, SYS_renameat, SYS_rmdir, SYS_select, SYS_stat, SYS_time,
    SYS_unlink, SYS_creat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER: &[c_long] = &[];

/// A filter cannot see their arguments. Told that they do not exist, libraries use older calls.
const ABSENT: [c_long; 2] = [SYS_clone3, SYS_openat2];

/// A thread that waits in this keeps a file that is closed and deleted. Told that it does not suit
/// their files, libraries read and write instead.
const UNSUITED: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    SYS_sendfile,
];

/// All threads share one table of open files, so the supervisor needs to read only one.
const THREAD: u32 = (CLONE_THREAD | CLONE_FILES) as u32;

const SOCKET_TYPE_MASK: u32 = 0xf;

/// Copying a file sets its mode and times. Landlock cannot keep that to the scratch folder, so
/// these succeed and do nothing.
const IGNORED: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
    SYS_listxattr,
    SYS_llistxattr,
];

/// The argument at an index, a mask, and the value that it must have under the mask.
type Case = (u8, u32, u32);

/// Calls that are allowed only in one of some cases.
fn conditional() -> Vec<(c_long, Vec<Case>)> {
    let one_of = |index, values: &[c_int]| {
        values.iter().map(|&value| (index, u32::MAX, value as u32)).collect::<Vec<Case>>()
    };
    // Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
    let opening = |index| {
        vec![
            (index, O_TRUNC as u32, 0),
            (index, O_ACCMODE as u32, O_WRONLY as u32),
            (index, O_ACCMODE as u32, O_RDWR as u32),
        ]
    };
    let itself = one_of(0, &[std::process::id() as c_int]);
    vec![
        (SYS_clone, vec![(0, THREAD, THREAD)]),
        (SYS_close_range, vec![(2, CLOSE_RANGE_UNSHARE, 0)]),
        (SYS_openat, opening(2)),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, opening(1)),
        // Java makes a pair to read files. Such a pair cannot be connected to anything else.
        (SYS_socketpair, vec![(1, SOCKET_TYPE_MASK, SOCK_STREAM as u32)]),
        (SYS_kill, itself.clone()),
        (SYS_tgkill, itself),
        (SYS_prlimit64, one_of(0, &[0])),
        (SYS_prctl, one_of(0, &[PR_SET_NAME, PR_GET_NAME])),
        // Other commands make a file send signals to any process.
        (
            SYS_fcntl,
            one_of(
                1,
                &[
                    F_DUPFD,
                    F_DUPFD_CLOEXEC,
                    F_GETFD,
                    F_SETFD,
                    F_GETFL,
                    F_SETFL,
                    F_GETLK,
                    F_SETLK,
                    F_SETLKW,
                ],
            ),
        ),
        (
            SYS_ioctl,
            one_of(
                1,
                &[TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX]
                    .map(|request| request as c_int),
            ),
        ),
    ]
}

pub(super) fn restrict() -> Result<(), Box<dyn Error>> {
    let always = |call: &c_long| (*call, Vec::new());
    // When two filters differ, a refusal wins.
    install(ABSENT.iter().map(always), SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow)?;
    install(IGNORED.iter().map(always), SeccompAction::Errno(0), SeccompAction::Allow)?;
    install(
        UNSUITED.iter().map(always),
        SeccompAction::Errno(EINVAL as u32),
        SeccompAction::Allow,
    )?;
    let listed = [ALLOWED, OLDER, &ABSENT, IGNORED, UNSUITED];
    let allowed = listed.into_iter().flatten().map(always).chain(conditional());
    install(allowed, SeccompAction::Allow, SeccompAction::Errno(EPERM as u32))
}

fn install(
    calls: impl Iterator<Item = (c_long, Vec<Case>)>,
    listed: SeccompAction,
    otherwise: SeccompAction,
) -> Result<(), Box<dyn Error>> {
    let rule = |(index, mask, value): Case| {
        let comparison = SeccompCmpOp::MaskedEq(mask.into());
        SeccompRule::new(vec![SeccompCondition::new(
            index,
            SeccompCmpArgLen::Dword,
            comparison,
            value.into(),
        )?])
    };
    let mut rules = BTreeMap::new();
    for (call, cases) in calls {
        rules.insert(call, cases.into_iter().map(rule).collect::<Result<_, _>>()?);
    }
    let filter = SeccompFilter::new(rules, otherwise, listed, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}
