//! Calamine may panic on a damaged file. That is caught, and its message is kept off the user's screen.

use std::cell::Cell;
use std::panic::{self, UnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

/// The result of `work`, unless it panics.
pub(super) fn unless_it_panics<T>(work: impl FnOnce() -> T + UnwindSafe) -> Option<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |about| {
            if !IS_QUIET.get() {
                usual(about);
            }
        }));
    });
    IS_QUIET.set(true);
    let outcome = panic::catch_unwind(work).ok();
    IS_QUIET.set(false);
    outcome
}
