//! The `garzone` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    let cancel = garzone::Cancel::new();
    let handle = cancel.clone();
    // Without the handler Ctrl-C still ends the process, and files are only ever replaced whole.
    let _ = ctrlc::set_handler(move || {
        if handle.is_cancelled() {
            std::process::exit(garzone::cli::INTERRUPTED.into());
        }
        handle.cancel();
    });
    garzone::cli::run(std::env::args_os(), &cancel).into()
}
