//! Loads one token file again and again, for timing beside other loaders.
//!
//! `bench_catalog TOKENS_FILE REPEATS` prints how many tokens are colours, and the sum of all lengths in px.

use garzone::tokens::{Catalog, TokenKind};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, repeats] = &arguments[..] else {
        return Err("usage: bench_catalog TOKENS_FILE REPEATS".into());
    };
    let (mut colors, mut total_px) = (0, 0.0);
    for _ in 0..repeats.parse::<usize>()? {
        let catalog = Catalog::load([file])?;
        colors = catalog.tokens().iter().filter(|token| token.kind == TokenKind::Color).count();
        total_px = catalog.tokens().iter().filter_map(|token| token.px).sum();
    }
    println!(r#"{{"colors": {colors}, "total_px": {total_px}}}"#);
    Ok(())
}
