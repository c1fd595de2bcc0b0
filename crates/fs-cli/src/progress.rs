//! Progress on stderr, which shows only on a terminal and only for long work.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use fs_select::{Toolbox, Watcher};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

struct Bar {
    bar: ProgressBar,
    /// The host program's own watcher, which may interrupt.
    host: Arc<dyn Watcher>,
}

impl Watcher for Bar {
    fn planned(&self, fits: usize) {
        self.bar.inc_length(fits as u64);
    }

    fn fitted(&self) {
        self.bar.inc(1);
    }

    fn interrupted(&self) -> bool {
        self.host.interrupted()
    }
}

/// Runs `work` with a toolbox whose fits move a bar.
pub(crate) fn with_bar<T>(toolbox: &Toolbox, work: impl FnOnce(&Toolbox) -> T) -> T {
    showing("{bar:32} {pos}/{len} fits", |bar| {
        let watcher = Arc::new(Bar { bar: bar.clone(), host: toolbox.watcher.clone() });
        work(&Toolbox { watcher, ..toolbox.clone() })
    })
}

/// Names a `phase` whose length is unknown, such as "reading the data", while its `work` lasts.
pub fn during<T>(phase: &'static str, work: impl FnOnce() -> T) -> T {
    showing("{spinner} {msg}", |bar| {
        bar.set_message(phase);
        work()
    })
}

/// Draws the bar that `work` moves, with the time taken, once the work has outlasted our patience.
pub(crate) fn showing<T>(template: &str, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let style =
        ProgressStyle::with_template(&format!("{template}, {{elapsed}} so far")).expect("a valid template");
    let bar = &ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden()).with_style(style);
    let (running, finished) = channel::<()>();
    let outcome = std::thread::scope(|scope| {
        scope.spawn(move || {
            if finished.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(PATIENCE);
            }
        });
        let _running = running;
        work(bar)
    });
    bar.finish_and_clear();
    outcome
}
