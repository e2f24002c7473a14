//! A stack that is deep enough to read Event-B on.

use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;

/// The parser and type checker recurse as deeply as a formula is long.
pub(super) fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(256 * MEGABYTE).spawn_scoped(scope, work);
        let thread =
            thread.map_err(|error| Diagnostic::new(format!("cannot start reading: {error}")))?;
        thread
            .join()
            .map_err(|_| Diagnostic::new("the reader of Event-B has failed on these files"))
    })
}
