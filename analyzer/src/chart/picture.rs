//! A finished chart, and saving it.

use std::sync::Arc;

use rebattle_recorder::{Destination, FileFormat};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

use crate::{Error, Result};

/// A chart.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The chart as SVG.
    pub svg: String,
}

impl Picture {
    /// Writes it as PNG if the file's name says so, and otherwise as SVG.
    pub fn save(&self, destination: &Destination) -> Result<()> {
        let path = destination.path();
        if FileFormat::extension_of(path) == "png" {
            let png = self
                .png()
                .map_err(|problem| request(format!("{}: {problem}", path.display())))?;
            Ok(destination.write_bytes(&png)?)
        } else {
            Ok(destination.write_bytes(self.svg.as_bytes())?)
        }
    }

    fn png(&self) -> Result<Vec<u8>, String> {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(dejavu::sans::regular())));
        // The bundled font has Latin, Greek, Cyrillic, Hebrew and Arabic. Looking for others takes time.
        if self
            .svg
            .contains(|character| matches!(character, '\u{700}'..'\u{2000}' | '\u{2800}'..))
        {
            fonts.load_system_fonts();
        }
        let resolvers = Resolvers {
            font: &FontdbResolver::new(|| fonts),
            ..Resolvers::default()
        };
        let tree = Tree::from_str(&self.svg, &Options::default(), &resolvers).map_err(|error| error.to_string())?;
        let size = tree.size().to_int_size();
        let mut pixels = Pixmap::new(size.width(), size.height()).ok_or("the chart has no size")?;
        resvg::render(&tree, Transform::identity(), &mut pixels.as_mut());

        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, size.width(), size.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder
            .write_header()
            .and_then(|mut image| image.write_image_data(pixels.data()))
            .map_err(|error| error.to_string())?;
        Ok(bytes)
    }
}

fn request(problem: impl Into<String>) -> Error {
    crate::chart::ChartError::Other(problem.into()).into()
}
