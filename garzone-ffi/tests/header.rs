//! The committed header is what cbindgen makes of this crate. `make header` rewrites it.

use std::path::Path;

fn generate() -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate();
    let mut header = Vec::new();
    bindings.unwrap().write(&mut header);
    join_guards(&String::from_utf8(header).unwrap())
}

/// cbindgen puts an `#if` around each item. Neighbours with the same condition share one.
fn join_guards(header: &str) -> String {
    let (mut joined, mut open) = (String::new(), "");
    for (index, part) in header.split("#endif\n\n").enumerate() {
        match part.split_once('\n') {
            Some((first, rest)) if first == open => joined.extend(["\n", rest]),
            _ => joined.extend([if index == 0 { "" } else { "#endif\n\n" }, part]),
        }
        open = part.lines().rfind(|line| line.starts_with("#if")).unwrap_or_default();
    }
    joined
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
    let functions = header
        .split_once("extern \"C\" {")
        .unwrap()
        .1
        .split("\n\n")
        .filter(|part| part.trim_end_matches("\n#endif").ends_with(");"));
    let mut count = 0;
    for function in functions {
        assert!(function.contains("Ownership:") && function.contains("Threads:"), "{function}");
        count += 1;
    }
    assert!(count > 50, "only {count} functions were found");
}
