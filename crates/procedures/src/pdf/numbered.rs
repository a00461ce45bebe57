//! Type 3 fonts that name each glyph by the code that it had in TeX, as `/97` or `/a97`, and then give
//! it another code.

use hayro_interpret::hayro_syntax::{
    object::{Array, Dict, Object},
    page::Page,
};

/// A glyph does not tell which font it is of, so it is known by its code and its width.
#[derive(Default)]
pub(super) struct Numbered(Vec<Vec<(f64, u32)>>);

impl Numbered {
    pub(super) fn of(page: &Page) -> Self {
        let (fonts, mut by_code) = (&page.resources().fonts, vec![Vec::new(); 256]);
        for font in fonts.keys().filter_map(|name| fonts.get::<Dict>(&*name)) {
            for (code, width, number) in glyphs(&font).unwrap_or_default() {
                by_code.get_mut(code).into_iter().for_each(|all| all.push((width, number)));
            }
        }
        Self(by_code)
    }

    /// The number in a glyph's name. `width` is in thousandths of the font's size.
    pub(super) fn number(&self, code: u32, width: f64) -> Option<u32> {
        let is_as_wide = |(own, _): &&(f64, u32)| (own - width).abs() <= 1e-5 * width.abs();
        self.0.get(code as usize)?.iter().find(is_as_wide).map(|&(_, number)| number)
    }
}

/// The code, width and number of each glyph that has one. `None` for a font of another type.
fn glyphs(font: &Dict) -> Option<Vec<(usize, f64, u32)>> {
    let scale = 1000.0 * font.get::<Vec<f64>>(b"FontMatrix")?.first()?;
    let (first, widths) = (font.get::<usize>(b"FirstChar")?, font.get::<Vec<f64>>(b"Widths")?);
    let differences = font.get::<Dict>(b"Encoding")?.get::<Array>(b"Differences")?;
    let (mut glyphs, mut code) = (Vec::new(), 0_usize);
    for entry in differences.filter_iter::<Object>() {
        match entry {
            Object::Number(next) => code = next.as_f64() as usize,
            Object::Name(name) => {
                let name = String::from_utf8_lossy(&name);
                let number = name.strip_prefix(char::is_alphabetic).unwrap_or(&name).parse().ok();
                let width = code.checked_sub(first).and_then(|place| widths.get(place));
                glyphs
                    .extend(width.zip(number).map(|(width, number)| (code, width * scale, number)));
                code = code.saturating_add(1);
            }
            _ => {}
        }
    }
    Some(glyphs)
}
