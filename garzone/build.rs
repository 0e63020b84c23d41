//! Packs the embedded fonts, if that is asked for, and tells the tests whether there is a corpus.

fn main() {
    // Rust's test harness cannot skip a test at run time, so `cfg(corpus)` shows those that need it as ignored.
    println!("cargo::rerun-if-env-changed=GARZONE_CORPUS");
    if std::env::var_os("GARZONE_CORPUS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=corpus");
    }

    #[cfg(feature = "compressed-fonts")]
    {
        pack("inter.br", damascene_fonts_inter::INTER_VARIABLE);
        // Together, since the two versions share most of their outlines.
        pack("lucide.br", &[lucide_icons_0::LUCIDE_FONT_BYTES, lucide_icons::LUCIDE_FONT_BYTES].concat());
    }
}

#[cfg(feature = "compressed-fonts")]
fn pack(name: &str, mut bytes: &[u8]) {
    let path = std::path::Path::new(&std::env::var_os("OUT_DIR").expect("Cargo sets it")).join(name);
    // Build scripts are not optimised, so a higher quality would take minutes.
    let settings = brotli::enc::BrotliEncoderParams { quality: 6, ..Default::default() };
    std::fs::File::create(path)
        .and_then(|mut file| brotli::BrotliCompress(&mut bytes, &mut file, &settings))
        .expect("the build folder can be written");
}
