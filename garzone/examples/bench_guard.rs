//! Checks a list of declarations over and over, for timing from outside.
//!
//! `bench_guard TOKENS_FILE DECLARATIONS_FILE REPEATS`, where the declarations are JSON `[key, value]` pairs.

use std::error::Error;
use std::hint::black_box;

use garzone::{Catalog, check_prop};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [tokens, declarations, repeats] = &arguments[..] else {
        return Err("usage: bench_guard TOKENS_FILE DECLARATIONS_FILE REPEATS".into());
    };
    let catalog = Catalog::load([tokens])?;
    let declarations: Vec<(String, String)> = serde_json::from_slice(&std::fs::read(declarations)?)?;
    let mut accepted = 0;
    for _ in 0..repeats.parse()? {
        let verdicts = declarations.iter().map(|(key, value)| black_box(check_prop(key, value, &catalog)));
        accepted = verdicts.filter(|verdict| verdict.is_ok()).count();
    }
    println!("{}", serde_json::json!({"accepted": accepted, "rejected": declarations.len() - accepted}));
    Ok(())
}
