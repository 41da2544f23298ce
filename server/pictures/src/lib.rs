//! Painting over parts of a JPEG. It is a crate of its own so that the codecs, which are generic, can be optimised in every build.

use std::io::Cursor;

use jpeg_encoder::{ColorType, Encoder};
use zune_jpeg::JpegDecoder;

/// Letters and their blur reach a little beyond their box.
const MARGIN: f64 = 2.0;
const GREY: u8 = 70;

/// Left, top, right and bottom, as fractions of the picture's width.
pub type Area = [f64; 4];

/// `None` if it is no JPEG.
pub fn paint(jpeg: &[u8], areas: &[Area], quality: u8) -> Option<Vec<u8>> {
    let mut decoder = JpegDecoder::new(Cursor::new(jpeg));
    let (mut pixels, (width, height)) = (decoder.decode().ok()?, decoder.dimensions()?);
    for area in areas {
        let [left, top, right, bottom] = area.map(|side| side * width as f64);
        let span =
            |from: f64, to: f64, most: usize| ((from - MARGIN) as usize).min(most)..((to + MARGIN) as usize).min(most);
        let columns = span(left, right, width);
        for row in span(top, bottom, height) {
            pixels.get_mut(3 * (row * width + columns.start)..3 * (row * width + columns.end))?.fill(GREY);
        }
    }
    let (mut painted, width, height) = (Vec::new(), width.try_into().ok()?, height.try_into().ok()?);
    Encoder::new(&mut painted, quality).encode(&pixels, width, height, ColorType::Rgb).ok()?;
    Some(painted)
}
