//! Another Rust static library of a host's, with its own copy of the runtime.

/// Unwinds and catches, so that it needs that runtime.
#[unsafe(no_mangle)]
pub extern "C" fn other_library_works() -> bool {
    std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err()
}
