//! The Rust runner of the benchmarks. `bench/README.md` has what each command does and prints.

mod host;
mod operations;
mod suites;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let (repeats, command) = arguments.split_last().ok_or("usage: bench_runner COMMAND... REPEATS")?;
    let repeats = repeats.parse()?;
    match *command {
        ["loop", base_url, workload] => suites::responses(base_url, workload, repeats),
        ["guard", tokens, declarations] => suites::guard(tokens, declarations, repeats),
        ["catalog", tokens] => suites::catalog(tokens, repeats),
        _ => operations::run(command, repeats),
    }
}
