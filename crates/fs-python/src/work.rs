//! Running Rust work without the GIL, while still hearing Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use fs_core::Explain;
use fs_report::{File, FolderError};
use fs_select::{Toolbox, Watcher};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::wording::{keyword, value_error};

const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Interrupt(AtomicBool);

impl Watcher for Interrupt {
    fn interrupted(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Runs `work` on `threads` threads, or on all cores if that is 0. Python hears signals only on its main
/// thread, so that one waits and listens. Each call has a pool of its own: a shared one would not survive
/// the fork of a worker process.
pub fn run<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce(&Toolbox) -> PyResult<T> + Send,
) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(value_error)?;
    let interrupt = Arc::new(Interrupt::default());
    let toolbox = Toolbox { watcher: interrupt.clone(), ..Toolbox::default() };
    py.detach(|| {
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work(&toolbox))));
            loop {
                match receiver.recv_timeout(SIGNAL_CHECKS) {
                    Ok(outcome) => return outcome,
                    Err(mpsc::RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                        .inspect_err(|_| interrupt.0.store(true, Ordering::Relaxed))?,
                    // The work panicked; leaving the scope passes that on.
                    Err(disconnected) => return Err(value_error(disconnected)),
                }
            }
        })
    })
}

/// Options arrive as JSON, so that serde checks them as it does those in files.
pub fn options<T: serde::de::DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).and_then(serde_json::from_value).map_err(value_error)
}

/// Saves a result without the GIL.
pub fn saved(py: Python<'_>, save: impl FnOnce() -> Result<(), FolderError> + Send) -> PyResult<()> {
    py.detach(save).map_err(|error| PyOSError::new_err(error.worded(&keyword)))
}

/// The page among the `files` of a report.
pub fn page(files: Vec<File>) -> String {
    files.into_iter().find(|file| file.name == "report.html").map(|file| file.contents).unwrap_or_default()
}
