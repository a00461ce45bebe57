//! The glyphs that a page draws, each with its characters and its place.

use std::collections::HashMap;

use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask, TransformExt,
    font::{self, GlyphRun},
    hayro_cmap::{BfString, WritingMode},
    hayro_syntax::{
        object::{Array, Dict, Name},
        page::Page,
    },
    interpret_page,
    kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2},
};
use unicode_normalization::UnicodeNormalization;

use super::numbered::Numbered;

/// Glyphs are measured in thousandths of the font's size.
const EM: f64 = 1000.0;

/// Its lengths are in points, on axes that turn with its line: `x` along it, and `y` down.
#[derive(Clone, Debug, Default)]
pub struct Glyph {
    pub text: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub size: f64,
    /// The angle of its line, in tens of degrees.
    pub turn: i32,
    pub is_unsure: bool,
    pub is_struck: bool,
}

impl Glyph {
    pub fn end(&self) -> f64 {
        self.x + self.width
    }

    pub fn middle(&self) -> f64 {
        self.x + self.width / 2.0
    }
}

#[derive(Default)]
pub struct Drawn {
    /// In the order of drawing, which is how nearly every program writes the order of reading.
    pub glyphs: Vec<Glyph>,
    pub has_picture: bool,
    area: Rect,
    /// The places in `glyphs` of those of Type 3 fonts, by the size that each font says it has.
    type3: HashMap<u64, Vec<usize>>,
    numbered: Numbered,
    rules: Vec<Rect>,
}

pub fn drawn_on<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Drawn {
    let (width, height) = page.render_dimensions();
    let area = Rect::new(0.0, 0.0, width.into(), height.into());
    let upright = page.initial_transform(true).to_kurbo();
    let mut context =
        Context::new(upright, area, cache, page.xref(), InterpreterSettings::default());
    let mut drawn =
        Drawn { area: area.inflate(1.0, 1.0), numbered: Numbered::of(page), ..Drawn::default() };
    interpret_page(page, &mut context, &mut drawn);
    drawn.size_type3_fonts();
    drawn.rules.extend(strike_annotations(page, upright));
    drawn.strike();
    drawn
}

/// A rule through the middle of each stretch that a reader of the file has struck out.
fn strike_annotations(page: &Page, upright: Affine) -> Vec<Rect> {
    let annotations = page.raw().get::<Array>(b"Annots");
    let mut rules = Vec::new();
    for annotation in annotations.iter().flat_map(|all| all.filter_iter::<Dict>()) {
        if annotation.get::<Name>(b"Subtype").is_some_and(|kind| &*kind == b"StrikeOut") {
            let corners = annotation.get::<Vec<f64>>(b"QuadPoints").unwrap_or_default();
            rules.extend(corners.as_chunks::<8>().0.iter().map(|quad| {
                let corner = |at: usize| upright * Point::new(quad[at], quad[at + 1]);
                let area = Rect::from_points(corner(0), corner(2))
                    .union(Rect::from_points(corner(4), corner(6)));
                Rect::new(area.x0, area.center().y, area.x1, area.center().y)
            }));
        }
    }
    rules
}

impl Drawn {
    /// A Type 3 font may have any unit, so where its size is absurd its glyphs' widths tell it.
    fn size_type3_fonts(&mut self) {
        for (size, places) in &self.type3 {
            let widths = places.iter().map(|&place| self.glyphs[place].width);
            let mean = widths.sum::<f64>() / places.len() as f64;
            if mean > 0.0 && !(0.2..1.5).contains(&(mean / f64::from_bits(*size))) {
                places.iter().for_each(|&place| self.glyphs[place].size = 2.0 * mean);
            }
        }
    }

    /// A rule strikes glyphs out if it runs through their middle, and starts and ends with them.
    /// The grid of a chart or a table runs on.
    fn strike(&mut self) {
        const TALLEST: f64 = 30.0;
        if self.rules.is_empty() {
            return;
        }
        let mut by_height: Vec<usize> = (0..self.glyphs.len()).collect();
        by_height.sort_by(|&a, &b| self.glyphs[a].y.total_cmp(&self.glyphs[b].y));
        for rule in &self.rules {
            let y = rule.center().y;
            let first_below = |y| by_height.partition_point(|&place| self.glyphs[place].y < y);
            let near = by_height[first_below(y)..first_below(y + TALLEST / 2.0)].iter().copied();
            let crossed: Vec<usize> = near
                .filter(|&place| {
                    let glyph = &self.glyphs[place];
                    glyph.turn == 0
                        && (0.15..0.45).contains(&((glyph.y - y) / glyph.size))
                        && (rule.x0..rule.x1).contains(&glyph.middle())
                })
                .collect();
            let glyphs = || crossed.iter().map(|&place| &self.glyphs[place]);
            let is_near = |edge: f64, at: f64, glyph: &Glyph| (edge - at).abs() < glyph.size / 2.0;
            if glyphs().any(|glyph| is_near(rule.x0, glyph.x, glyph))
                && glyphs().any(|glyph| is_near(rule.x1, glyph.end(), glyph))
                && glyphs().map(|glyph| glyph.width).sum::<f64>() > 0.6 * rule.width()
            {
                crossed.iter().for_each(|&place| self.glyphs[place].is_struck = true);
            }
        }
    }
}

/// A glyph's characters, and whether they are in doubt.
fn characters(glyph: &font::Glyph, numbered: &Numbered) -> (String, bool) {
    let named = glyph.as_unicode().map(|text| match text {
        BfString::Char(c) => c.to_string(),
        BfString::String(text) => text,
    });
    let is_void = |c: char| c.is_control() && !c.is_whitespace() || c == '\u{fffd}';
    let Some(text) = named.filter(|text| !text.is_empty() && !text.contains(is_void)) else {
        let code = glyph.char_code();
        let width =
            if let font::Glyph::Type3(drawing) = glyph { drawing.advance_width() } else { None };
        return (
            guess(width.and_then(|width| numbered.number(code, width.into())).unwrap_or(code)),
            true,
        );
    };
    // These are drawn from the left and read from the right, or belong to one font alone.
    let is_unsure = text.contains(|c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{e000}'..='\u{f8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'));
    let text = match text.as_str() {
        "\u{ad}" => "-".into(),
        _ if text.trim().is_empty() => " ".into(),
        _ if text.contains(|c| matches!(c, '\u{fb00}'..='\u{fb06}')) => text.nfkc().collect(),
        _ => text,
    };
    (text, is_unsure)
}

/// The fonts that name no characters are mostly TeX's, whose codes are ASCII with ligatures below it.
fn guess(code: u32) -> String {
    match code {
        11 | 27 => "ﬀ".into(),
        12 | 28 => "ﬁ".into(),
        13 | 29 => "ﬂ".into(),
        14 | 30 => "ﬃ".into(),
        15 | 31 => "ﬄ".into(),
        92 => "\"".into(),
        123 | 124 => "–".into(),
        32..127 => char::from(code as u8).into(),
        _ => char::REPLACEMENT_CHARACTER.into(),
    }
}

impl Device<'_> for Drawn {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let transform = props.transform * glyph.transform();
            let [a, b, c, d, x, y] = transform.as_coeffs();
            let (mut along, size) = (Vec2::new(a, b), Vec2::new(c, d).hypot() * EM);
            if !(transform.is_finite() && size > 0.0 && self.area.contains(Point::new(x, y))) {
                continue;
            }
            let mut advance = match &**glyph {
                font::Glyph::Outline(outline) => outline.advance_width(),
                font::Glyph::Type3(drawing) => {
                    self.type3.entry(size.to_bits()).or_default().push(self.glyphs.len());
                    drawing.advance_width()
                }
            };
            if matches!(run.writing_mode(), WritingMode::Vertical) {
                (along, advance) = (-Vec2::new(c, d), Some(EM as f32));
            }
            let turn = (along.atan2().to_degrees() / 10.0).round() as i32;
            let (axis, at) = (Vec2::from_angle(f64::from(turn * 10).to_radians()), Vec2::new(x, y));
            let (text, is_unsure) = characters(glyph, &self.numbered);
            self.glyphs.push(Glyph {
                text,
                x: axis.dot(at),
                y: axis.cross(at),
                width: advance.map_or(EM / 2.0, f64::from).abs() * along.hypot(),
                size,
                turn,
                is_unsure,
                is_struck: false,
            });
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'_>, _: &DrawMode) {
        const THICKEST: f64 = 1.5;
        let area = props.transform.transform_rect_bbox(path.bounding_box());
        if area.is_finite() && area.height() <= THICKEST && area.width() > 2.0 * THICKEST {
            self.rules.push(area);
        }
    }

    fn draw_image(&mut self, _: Image<'_, '_>, _: ImageDrawProps<'_>) {
        self.has_picture = true;
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn pop_clip(&mut self) {}

    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'_>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }

    fn pop_transparency_group(&mut self) {}
}
