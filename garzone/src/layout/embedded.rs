//! The fonts inside the library. With `compressed-fonts` they take a third of the room, and are unpacked on first use.

#[cfg(feature = "compressed-fonts")]
pub use self::compressed::{inter, lucide};

#[cfg(not(feature = "compressed-fonts"))]
pub fn inter() -> &'static [u8] {
    damascene_fonts_inter::INTER_VARIABLE
}

/// Lucide 0, and the current one.
#[cfg(all(feature = "render", not(feature = "compressed-fonts")))]
pub fn lucide() -> (&'static [u8], &'static [u8]) {
    (lucide_icons_0::LUCIDE_FONT_BYTES, lucide_icons::LUCIDE_FONT_BYTES)
}

#[cfg(feature = "compressed-fonts")]
mod compressed {
    use std::sync::LazyLock;

    fn unpacked(mut packed: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        brotli_decompressor::BrotliDecompress(&mut packed, &mut bytes).expect("the build script packed it");
        bytes
    }

    pub fn inter() -> &'static [u8] {
        static INTER: LazyLock<Vec<u8>> =
            LazyLock::new(|| unpacked(include_bytes!(concat!(env!("OUT_DIR"), "/inter.br"))));
        &INTER
    }

    pub fn lucide() -> (&'static [u8], &'static [u8]) {
        static BOTH: LazyLock<Vec<u8>> =
            LazyLock::new(|| unpacked(include_bytes!(concat!(env!("OUT_DIR"), "/lucide.br"))));
        BOTH.split_at(const { lucide_icons_0::LUCIDE_FONT_BYTES.len() })
    }

    #[test]
    fn the_fonts_come_back_as_they_were() {
        assert!(inter() == damascene_fonts_inter::INTER_VARIABLE);
        assert!(lucide() == (lucide_icons_0::LUCIDE_FONT_BYTES, lucide_icons::LUCIDE_FONT_BYTES));
    }
}
