//! Sets `cfg(corpus)`, by which the tests that need `GARZONE_CORPUS` show as ignored without it. Rust's test
//! harness cannot skip a test at run time.

fn main() {
    println!("cargo::rerun-if-env-changed=GARZONE_CORPUS");
    if std::env::var_os("GARZONE_CORPUS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=corpus");
    }
}
