//! The images of a design as pixels: files of its project, and `data:` URLs.

use std::fmt;
use std::io::Cursor;
use std::sync::Arc;

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use foldhash::{HashMap, HashSet};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage, imageops};
use kurbo::{BezPath, Circle, Shape as _, Size};
use vello_cpu::peniko::ImageAlphaType;
use vello_cpu::{PixelMetadata, Pixmap};

use crate::project_files::{FileRefusal, ProjectFiles};

const MAX_BYTES: u64 = 32 << 20;
const MAX_SIDE: u32 = 16_384;
const MAX_PIXELS: u64 = 50_000_000;
/// Of all images in one drawing, each at about the size that it is drawn.
const MAX_KEPT_PIXELS: u64 = 100_000_000;
/// Of all images in one drawing, at their own sizes. This bounds the time.
const MAX_DECODED_PIXELS: u64 = 1_000_000_000;

/// Why an image is not shown. It completes a sentence such as "photo.png is not shown: ...".
#[derive(Debug)]
pub enum MissingImage {
    NoSource,
    NotAllowed,
    File(FileRefusal),
    NotBase64,
    Format,
    TooManyPixels(u32, u32),
    OverBudget,
    Damaged(ImageError),
}

impl fmt::Display for MissingImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSource => f.write_str("it names no file"),
            Self::NotAllowed => {
                f.write_str("the design did not use it before, and the caller did not give it")
            }
            Self::File(refusal) => refusal.fmt(f),
            Self::NotBase64 => f.write_str("its data is not base64"),
            Self::Format => f.write_str("it is not a PNG, JPEG, WebP or GIF"),
            Self::TooManyPixels(width, height) => write!(
                f,
                "it is {width} by {height} pixels, and the most is {MAX_SIDE} a side and {MAX_PIXELS} in all"
            ),
            Self::OverBudget => f.write_str("the other images use up the limit on pixels"),
            Self::Damaged(cause) => write!(f, "it is damaged ({cause})"),
        }
    }
}

impl From<FileRefusal> for MissingImage {
    fn from(refusal: FileRefusal) -> Self {
        Self::File(refusal)
    }
}

impl From<ImageError> for MissingImage {
    fn from(cause: ImageError) -> Self {
        if matches!(cause, ImageError::Unsupported(_)) { Self::Format } else { Self::Damaged(cause) }
    }
}

/// An image, upright and ready to draw.
#[derive(Clone)]
pub struct DecodedImage {
    /// Premultiplied. It may be smaller than `size`.
    pub pixmap: Arc<Pixmap>,
    /// The size of the image itself, in pixels.
    pub size: Size,
}

/// The images of one drawing. Each is decoded when it is first asked for.
#[derive(Default)]
pub struct Images {
    files: ProjectFiles,
    allowed: Option<HashSet<String>>,
    /// The sizes made so far, the largest first.
    by_source: HashMap<String, Result<Vec<DecodedImage>, Arc<MissingImage>>>,
    kept_pixels: u64,
    decoded_pixels: u64,
}

impl Images {
    pub fn new(files: ProjectFiles) -> Self {
        Self { files, ..Self::default() }
    }

    /// Reads no file but these. A `data:` URL still shows, since it reveals nothing but itself.
    #[must_use]
    pub fn only(self, sources: impl IntoIterator<Item = String>) -> Self {
        Self { allowed: Some(sources.into_iter().collect()), by_source: HashMap::default(), ..self }
    }

    /// The image of `source`, halved as often as leaves it enough pixels to cover `drawn`, in device pixels.
    ///
    /// Sampling a much larger one would skip pixels. Pass `Size::INFINITY` for the full size.
    pub fn get(&mut self, source: &str, drawn: Size) -> Result<DecodedImage, Arc<MissingImage>> {
        let (key, mut made) =
            self.by_source.remove_entry(source).unwrap_or_else(|| (source.into(), Ok(Vec::new())));
        let image = match &mut made {
            Ok(sizes) => self.at_size(source, drawn, sizes).map_err(Arc::new),
            Err(missing) => Err(missing.clone()),
        };
        self.by_source.insert(key, image.as_ref().map_err(Arc::clone).and(made));
        image
    }

    fn at_size(
        &mut self,
        source: &str,
        drawn: Size,
        sizes: &mut Vec<DecodedImage>,
    ) -> Result<DecodedImage, MissingImage> {
        let sides = |image: &DecodedImage| [image.pixmap.width(), image.pixmap.height()].map(u32::from);
        let larger = sizes.iter().rfind(|image| sides(image) >= reduced(image.size, drawn));
        let (pixels, size) = match larger {
            Some(image) if sides(image) == reduced(image.size, drawn) => return Ok(image.clone()),
            Some(image) => {
                let [width, height] = sides(image);
                let pixels = RgbaImage::from_raw(width, height, image.pixmap.data_as_u8_slice().into());
                (pixels.unwrap_or_default(), image.size)
            }
            None => {
                let pixels = self.decode(source)?;
                let size = Size::new(pixels.width().into(), pixels.height().into());
                (pixels, size)
            }
        };
        let [width, height] = reduced(size, drawn);
        spend(&mut self.kept_pixels, width, height, MAX_KEPT_PIXELS)?;
        let is_whole = pixels.dimensions() == (width, height);
        let pixels = if is_whole { pixels } else { imageops::thumbnail(&pixels, width, height) };
        // A pixmap needs a buffer with no odd bytes to spare.
        let bytes = pixels.into_raw().into_boxed_slice().into_vec();
        let metadata = PixelMetadata::new(ImageAlphaType::AlphaPremultiplied, true);
        let mut pixmap = Pixmap::from_parts(bytes, width as u16, height as u16, metadata);
        pixmap.recompute_may_have_transparency();
        let image = DecodedImage { pixmap: Arc::new(pixmap), size };
        sizes.insert(sizes.partition_point(|other| sides(other) > [width, height]), image.clone());
        Ok(image)
    }

    /// Upright and premultiplied, so that a reduction takes no colour from transparent pixels.
    fn decode(&mut self, source: &str) -> Result<RgbaImage, MissingImage> {
        let reader = ImageReader::new(Cursor::new(self.bytes(source)?)).with_guessed_format();
        let mut decoder = reader.map_err(ImageError::from)?.into_decoder()?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > MAX_SIDE || !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height)))
        {
            return Err(MissingImage::TooManyPixels(width, height));
        }
        spend(&mut self.decoded_pixels, width, height, MAX_DECODED_PIXELS)?;
        let orientation = decoder.orientation();
        let mut image = DynamicImage::from_decoder(decoder)?;
        if let Ok(orientation) = orientation {
            image.apply_orientation(orientation);
        }
        let has_alpha = image.color().has_alpha();
        let mut pixels = image.into_rgba8();
        for [red, green, blue, alpha] in pixels.as_chunks_mut().0.iter_mut().take_while(|_| has_alpha) {
            for channel in [red, green, blue] {
                *channel = ((u16::from(*channel) * u16::from(*alpha) + 127) / 255) as u8;
            }
        }
        Ok(pixels)
    }

    fn bytes(&self, source: &str) -> Result<Vec<u8>, MissingImage> {
        if source.is_empty() {
            return Err(MissingImage::NoSource);
        }
        if source.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            return data_url_bytes(source);
        }
        if self.allowed.as_ref().is_some_and(|allowed| !allowed.contains(source)) {
            return Err(MissingImage::NotAllowed);
        }
        Ok(self.files.read(source, MAX_BYTES)?)
    }
}

fn data_url_bytes(url: &str) -> Result<Vec<u8>, MissingImage> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let (header, data) = url.split_once(',').ok_or(MissingImage::Format)?;
    if data.len() as u64 / 4 * 3 > MAX_BYTES {
        return Err(FileRefusal::TooLarge(MAX_BYTES).into());
    }
    let mut data: Vec<u8> = percent_encoding::percent_decode_str(data).collect();
    if !header.to_ascii_lowercase().ends_with(";base64") {
        return Ok(data);
    }
    data.retain(|byte| !byte.is_ascii_whitespace());
    BASE64.decode(data).map_err(|_| MissingImage::NotBase64)
}

fn spend(spent: &mut u64, width: u32, height: u32, budget: u64) -> Result<(), MissingImage> {
    let total = *spent + u64::from(width) * u64::from(height);
    if total > budget {
        return Err(MissingImage::OverBudget);
    }
    *spent = total;
    Ok(())
}

fn reduced(mut size: Size, drawn: Size) -> [u32; 2] {
    while size.width >= 2.0 * drawn.width.max(1.0) && size.height >= 2.0 * drawn.height.max(1.0) {
        size = (size / 2.0).ceil();
    }
    [size.width as u32, size.height as u32]
}

/// A source as a message shows it: a `data:` URL or a long path is cut short.
pub fn short_source(source: &str) -> String {
    let most = if source.starts_with("data:") || source.contains("://") { 40 } else { 120 };
    source.char_indices().nth(most).map_or(source.into(), |(end, _)| format!("{}...", &source[..end]))
}

/// The sign to draw on a missing image, as a path to fill in a box from 0 to 1: hills and a sun.
pub fn stand_in() -> BezPath {
    let mut path = Circle::new((0.72, 0.28), 0.1).to_path(0.001);
    path.move_to((0.05, 0.85));
    for corner in [(0.35, 0.35), (0.58, 0.7), (0.72, 0.55), (0.95, 0.85)] {
        path.line_to(corner);
    }
    path.close_path();
    path
}

#[cfg(test)]
mod tests {
    use image::codecs::png::PngEncoder;
    use image::{ImageEncoder, ImageFormat, Rgba};

    use super::*;

    fn encoded(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
        let image = DynamicImage::from(RgbaImage::from_pixel(width, height, Rgba([200, 0, 0, 128])));
        let mut bytes = Cursor::new(Vec::new());
        image.write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    fn url(bytes: &[u8]) -> String {
        format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
    }

    fn reason(images: &mut Images, source: &str) -> String {
        images.get(source, Size::INFINITY).err().unwrap().to_string()
    }

    #[test]
    fn the_content_tells_the_format() {
        for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif] {
            let image = Images::default().get(&url(&encoded(3, 2, format)), Size::INFINITY).unwrap();
            assert_eq!(image.size, Size::new(3.0, 2.0), "{format:?}");
        }
    }

    #[test]
    fn an_image_is_premultiplied_and_reduced_to_about_the_drawn_size() {
        let (mut images, source) = (Images::default(), url(&encoded(64, 32, ImageFormat::Png)));
        for (drawn, width) in [(10.0, 32), (3.0, 8), (100.0, 64), (10.0, 32)] {
            let image = images.get(&source, Size::new(drawn, drawn)).unwrap();
            assert_eq!((image.pixmap.width(), image.size.width), (width, 64.0));
            assert_eq!(image.pixmap.data_as_u8_slice()[..4], [100, 0, 0, 128]);
        }
        assert_eq!(images.decoded_pixels, 2 * 64 * 32, "only a larger size is decoded again");
    }

    #[test]
    fn a_photo_is_turned_upright() {
        const TURNED_RIGHT: &[u8] = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
        let mut bytes = Vec::new();
        let mut encoder = PngEncoder::new(&mut bytes);
        encoder.set_exif_metadata(TURNED_RIGHT.into()).unwrap();
        encoder.write_image(&[0, 255], 2, 1, image::ExtendedColorType::L8).unwrap();
        let image = Images::default().get(&url(&bytes), Size::INFINITY).unwrap();
        assert_eq!(image.size, Size::new(1.0, 2.0));
        assert_eq!([0, 1].map(|y| image.pixmap.sample(0, y).r), [0, 255]);
    }

    #[test]
    fn each_refusal_has_its_reason() {
        let mut huge = encoded(1, 1, ImageFormat::Gif);
        huge[6..10].fill(0x30);
        let images = &mut Images::default();
        assert!(reason(images, &url(&huge)).contains("12336 by 12336 pixels"));
        assert!(reason(images, &url(&encoded(9, 9, ImageFormat::Png)[..50])).contains("damaged"));
        assert!(reason(images, "data:image/svg+xml,<svg/>").contains("not a PNG"));
        assert!(reason(images, "data:image/png;base64,*").contains("not base64"));
        assert!(reason(images, "photo.png").contains("not opened from a file"));
        assert_eq!(images.decoded_pixels, 9 * 9);
    }

    #[test]
    fn a_caller_can_restrict_the_files() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["used.png", "other.png"] {
            std::fs::write(folder.path().join(name), encoded(1, 1, ImageFormat::Png)).unwrap();
        }
        let files = ProjectFiles::beside(&folder.path().join("used.png"));
        let images = &mut Images::new(files).only(["used.png".into()]);
        assert!(images.get("used.png", Size::INFINITY).is_ok());
        assert_eq!(reason(images, "other.png"), reason(images, "gone.png"));
    }
}
