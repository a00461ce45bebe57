//! Glyphs to lines of words. A PDF need not hold a space or a line break: places alone tell them.
//!
//! Every distance here is a share of the font's size.

use unicode_normalization::UnicodeNormalization;

use super::glyphs::Glyph;
use crate::script::superscript;

/// More than any kerning, and less than the tightest space.
const SPACE: f64 = 0.125;
const CELL: f64 = 2.5;
/// How far a glyph of the same line may stand from the one before: up or down, and backwards.
const OFF_LINE: f64 = 0.7;
const BACKWARDS: f64 = 1.5;

pub struct Line {
    pub text: String,
    pub x: f64,
    pub y: f64,
    pub size: f64,
    pub turn: i32,
}

pub fn of(glyphs: Vec<Glyph>) -> Vec<Line> {
    let glyphs = with_accents(without_overprint(glyphs));
    let runs_on = |last: &Glyph, next: &Glyph| {
        let size = last.size.max(next.size);
        last.turn == next.turn
            && (next.y - last.y).abs() < OFF_LINE * size
            && next.x > last.x - BACKWARDS * size
    };
    glyphs.chunk_by(runs_on).map(line).filter(|line| !line.text.is_empty()).collect()
}

/// Bold type and outlines are often made by drawing the same glyphs again.
fn without_overprint(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    const REACH: usize = 200;
    let mut kept: Vec<Glyph> = Vec::with_capacity(glyphs.len());
    for glyph in glyphs {
        let is_close = |a: f64, b: f64| (a - b).abs() < 0.08 * glyph.size;
        let is_same = |other: &Glyph| {
            is_close(other.x, glyph.x) && is_close(other.y, glyph.y) && other.text == glyph.text
        };
        let steps_back = kept.last().is_some_and(|last| glyph.x < last.middle());
        if !(steps_back && kept.iter().rev().take(REACH).any(is_same)) {
            kept.push(glyph);
        }
    }
    kept
}

/// TeX draws `é` as an accent and a letter, one over the other and in either order.
fn with_accents(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let mut kept: Vec<Glyph> = Vec::with_capacity(glyphs.len());
    for glyph in glyphs {
        let both = |last: &Glyph| accented(last, &glyph).or_else(|| accented(&glyph, last));
        match kept.last_mut().and_then(|last| Some((both(last)?, last))) {
            Some((letter, last)) => *last = letter,
            None => kept.push(glyph),
        }
    }
    kept
}

fn accented(letter: &Glyph, accent: &Glyph) -> Option<Glyph> {
    let mark = match accent.text.as_str() {
        "`" | "ˋ" => '\u{300}',
        "´" | "ˊ" => '\u{301}',
        "ˆ" | "^" => '\u{302}',
        "˜" | "~" => '\u{303}',
        "¯" | "ˉ" => '\u{304}',
        "˘" => '\u{306}',
        "˙" => '\u{307}',
        "¨" => '\u{308}',
        "˚" => '\u{30a}',
        "˝" => '\u{30b}',
        "ˇ" => '\u{30c}',
        "¸" => '\u{327}',
        "˛" => '\u{328}',
        _ => return None,
    };
    let is_over = (letter.x..letter.end()).contains(&accent.middle())
        && (letter.y - accent.y).abs() < OFF_LINE * letter.size;
    (is_over && letter.text.chars().all(char::is_alphabetic)).then(|| Glyph {
        text: format!("{}{mark}", letter.text.replace('ı', "i")),
        ..letter.clone()
    })
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// `glyphs` is never empty.
fn line(glyphs: &[Glyph]) -> Line {
    let size = median(glyphs.iter().map(|glyph| glyph.size));
    let y = median(glyphs.iter().map(|glyph| glyph.y));
    let gaps = glyphs.windows(2).map(|pair| pair[1].x - pair[0].end());
    // In a letter-spaced heading, only a wider gap than most parts words.
    let tracking = Some(median(gaps) / size).filter(|&usual| glyphs.len() > 5 && usual < 0.4);
    let space = SPACE + tracking.unwrap_or(0.0).max(0.0);

    let (mut text, mut last, mut has_space) = (String::new(), None::<&Glyph>, false);
    for glyph in glyphs {
        if glyph.text == " " {
            has_space = true;
            continue;
        }
        let was_struck = last.is_some_and(|last| last.is_struck);
        text.extend((was_struck && !glyph.is_struck).then_some("~~"));
        match last.map(|last| (glyph.x - last.end()) / glyph.size.max(last.size)) {
            Some(gap) if gap > CELL => text.push('\t'),
            Some(gap) if gap > space || has_space => text.push(' '),
            _ => {}
        }
        text.extend((glyph.is_struck && !was_struck).then_some("~~"));
        let is_raised = glyph.size < 0.9 * size && y - glyph.y > 0.2 * size;
        text.extend(glyph.text.chars().map(|c| superscript(c).filter(|_| is_raised).unwrap_or(c)));
        (last, has_space) = (Some(glyph), false);
    }
    text.extend(last.is_some_and(|last| last.is_struck).then_some("~~"));
    Line { text: text.nfc().collect(), x: glyphs[0].x, y, size, turn: glyphs[0].turn }
}
