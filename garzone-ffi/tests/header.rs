//! The committed header is what cbindgen makes of this crate. `make header` rewrites it.

use std::path::Path;

fn generate() -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate();
    let mut header = Vec::new();
    bindings.unwrap().write(&mut header);
    String::from_utf8(header).unwrap()
}

#[test]
fn the_header_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../include/garzone.h");
    if std::env::var_os("GARZONE_WRITE_HEADER").is_some() {
        std::fs::write(&path, generate()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == generate(),
        "include/garzone.h is stale: run `make header`"
    );
}

#[test]
fn every_function_states_ownership_and_threads() {
    let header = generate();
    let functions =
        header.split_once("extern \"C\" {").unwrap().1.split("\n\n").filter(|part| part.ends_with(");"));
    let mut count = 0;
    for function in functions {
        assert!(function.contains("Ownership:") && function.contains("Threads:"), "{function}");
        count += 1;
    }
    assert!(count > 50, "only {count} functions were found");
}
