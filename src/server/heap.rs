//! Giving freed memory back to the system.
//!
//! glibc has a heap for each of many threads, and each keeps what it once needed. Requests take
//! turns on those threads, so a server would in time hold the memory of its largest request many
//! times over. Other systems' allocators are left as they are.

/// Call it once, when a server starts.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the standard library has no safe form of these two calls")]
pub fn keep_small() {
    use std::time::Duration;

    const MEGABYTE: libc::c_int = 1 << 20;
    const BETWEEN_TRIMS: Duration = Duration::from_millis(500);

    for (setting, bytes) in [
        // Larger blocks are returned as soon as they are freed. Left alone, this rises to 32 MB.
        (libc::M_MMAP_THRESHOLD, 4 * MEGABYTE),
        (libc::M_TRIM_THRESHOLD, 8 * MEGABYTE),
        // Small blocks that are set aside for quick reuse would keep a heap from shrinking.
        (libc::M_MXFAST, 0),
    ] {
        // SAFETY: It takes only numbers, and changes the settings under the allocator's lock.
        unsafe { libc::mallopt(setting, bytes) };
    }
    std::thread::spawn(|| {
        loop {
            std::thread::sleep(BETWEEN_TRIMS);
            // SAFETY: It takes each heap's lock, and gives up only pages that are free.
            unsafe { libc::malloc_trim(0) };
        }
    });
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn keep_small() {}
