//! A finished chart, and saving it as SVG or PNG.

use std::sync::Arc;

use rebattle_recorder::{Destination, FileFormat};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

use super::error::{ChartError, PngError};
use crate::Result;

/// A picture is a finished sheet of one or more charts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// This is the text of its SVG file.
    pub svg: String,
}

impl Picture {
    /// Writes the picture as PNG if the file's name says so, and otherwise as SVG.
    pub fn save(&self, destination: &Destination) -> Result<()> {
        let path = destination.path();
        if FileFormat::extension_of(path) == "png" {
            let png = self.to_png().map_err(|cause| ChartError::Png {
                path: path.to_owned(),
                cause,
            })?;
            destination.write_bytes(&png)?;
        } else {
            destination.write_bytes(self.svg.as_bytes())?;
        }
        Ok(())
    }

    fn to_png(&self) -> Result<Vec<u8>, PngError> {
        let image = self.render()?;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.write_header()?.write_image_data(image.data())?;
        Ok(bytes)
    }

    fn render(&self) -> Result<Pixmap, PngError> {
        let fonts = self.load_fonts();
        let resolvers = Resolvers {
            font: &FontdbResolver::new(|| fonts),
            ..Resolvers::default()
        };
        let tree = Tree::from_str(&self.svg, &Options::default(), &resolvers)?;
        let size = tree.size().to_int_size();
        let mut image = Pixmap::new(size.width(), size.height()).ok_or(PngError::NoSize)?;
        resvg::render(&tree, Transform::identity(), &mut image.as_mut());
        Ok(image)
    }

    /// Loads the bundled font. Looking for the system's fonts takes time, so that is done only if they are needed.
    fn load_fonts(&self) -> fontdb::Database {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(dejavu::sans::regular())));
        if self.svg.contains(needs_system_font) {
            fonts.load_system_fonts();
        }
        fonts
    }
}

/// Whether a character is outside the bundled font, which has Latin, Greek, Cyrillic, Hebrew, Arabic and symbols.
fn needs_system_font(character: char) -> bool {
    matches!(character, '\u{700}'..'\u{2000}' | '\u{2800}'..)
}
