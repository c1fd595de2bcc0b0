//! A progress bar on stderr, which shows only on a terminal and only for long work.

use std::sync::Arc;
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
pub fn with_bar<T>(toolbox: &Toolbox, work: impl FnOnce(&Toolbox) -> T) -> T {
    let style = ProgressStyle::with_template("{bar:32} {pos}/{len} fits, {elapsed} so far")
        .expect("a valid template");
    let bar = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden()).with_style(style);
    let watcher = Arc::new(Bar { bar: bar.clone(), host: toolbox.watcher.clone() });
    let (running, finished) = std::sync::mpsc::channel::<()>();
    let outcome = std::thread::scope(|scope| {
        let bar = &bar;
        scope.spawn(move || {
            if finished.recv_timeout(PATIENCE) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(PATIENCE);
            }
        });
        let _running = running;
        work(&Toolbox { watcher, ..toolbox.clone() })
    });
    bar.finish_and_clear();
    outcome
}
