//! Gives the shared library its versioned name, without which programs record the path it was linked at.

fn main() {
    let major = env!("CARGO_PKG_VERSION_MAJOR");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => {}
        Ok("macos" | "ios") => {
            println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libgarzone.{major}.dylib");
        }
        _ => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libgarzone.so.{major}"),
    }
    println!("cargo::rerun-if-changed=build.rs");
}
