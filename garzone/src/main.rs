//! The `garzone` command.

fn main() -> std::process::ExitCode {
    garzone::cli::main(std::env::args_os()).into()
}
