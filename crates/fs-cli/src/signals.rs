//! Stopping without leaving temporary files.

/// From now on, Ctrl-C and a request to terminate first let the files that are being written take their places.
/// It changes how the whole process handles those signals, so it is for a program's `main`.
pub fn finish_files_on_signals() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGINT, SIGTERM};
        // Without the handler, the signals still stop the program.
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
        // Dying of the signal, unlike exiting, also stops a shell loop that runs us.
        std::thread::spawn(move || {
            let signal = signals.forever().next()?;
            fs_files::finish_writing(|| signal_hook::low_level::emulate_default_handler(signal)).ok()
        });
    }
}
