//! Lines to paragraphs, and the sentences that run on past whatever is set between their halves.

use super::{lines::Line, text::Paragraph};

/// How many paragraphs may stand between the halves of a sentence. A chart's labels are many.
const MAX_BETWEEN: usize = 100;

/// A paragraph, and how it is set.
struct Block {
    page: u64,
    text: String,
    size: f64,
    lines: usize,
}

/// `pages` holds the lines of each.
pub fn of(pages: &[Vec<Line>]) -> Vec<Paragraph> {
    let mut blocks = Vec::new();
    for (page, lines) in (1..).zip(pages) {
        let pitch = usual_pitch(lines);
        blocks.extend(lines.chunk_by(|last, next| runs_on(last, next, pitch)).map(|lines| Block {
            page,
            text: lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n"),
            size: lines[0].size,
            lines: lines.len(),
        }));
    }
    let paragraph = |(place, block): (usize, &Block)| Paragraph {
        page: block.page,
        text: block.text.clone(),
        sequels: sequels(block, &blocks[place + 1..]).map(|after| place + 1 + after).collect(),
    };
    blocks.iter().enumerate().map(paragraph).collect()
}

/// The distance from one line to the next, as a share of their size.
fn usual_pitch(lines: &[Line]) -> f64 {
    let pitches = lines.windows(2).map(|pair| (pair[1].y - pair[0].y) / pair[0].size);
    let mut pitches: Vec<f64> = pitches.filter(|pitch| (0.8..2.6).contains(pitch)).collect();
    pitches.sort_by(f64::total_cmp);
    pitches.get(pitches.len() / 2).copied().unwrap_or(0.0).max(1.2)
}

fn runs_on(last: &Line, next: &Line, pitch: f64) -> bool {
    let is_indented = (0.7..4.0).contains(&((next.x - last.x) / next.size));
    last.turn == next.turn
        && (-0.5..1.3 * pitch).contains(&((next.y - last.y) / last.size.max(next.size)))
        && (0.8..1.25).contains(&(next.size / last.size))
        && !(is_indented && is_finished(&last.text))
}

fn is_finished(text: &str) -> bool {
    let is_trailing = |c: char| "\"'”’)]".contains(c) || c.is_numeric() && !c.is_ascii();
    text.trim_end_matches(is_trailing).ends_with(['.', '!', '?', ':', '。'])
}

/// The places in `after` of what may go on with `first`: the next running text of its size, and past
/// that the first in lower case, since a caption may be set like running text.
fn sequels(first: &Block, after: &[Block]) -> impl Iterator<Item = usize> {
    const WORDS_OF_A_LINE: usize = 5;
    let is_prose = |one: &Block| one.text.split(' ').nth(WORDS_OF_A_LINE - 1).is_some();
    let goes_on = |one: &Block| one.text.starts_with(char::is_lowercase);
    let is_running = |one: &Block| match is_prose(one) {
        true => goes_on(one) || one.lines > 1,
        false => goes_on(one) && is_finished(&one.text),
    };
    let reach = if is_prose(first) && !is_finished(&first.text) { MAX_BETWEEN } else { 0 };
    let near = after.iter().take(reach).take_while(|next| next.page <= first.page + 2);
    let mut alike = near
        .enumerate()
        .filter(|(_, next)| (0.96..1.04).contains(&(next.size / first.size)) && is_running(next));
    let next = alike.next();
    let later = next
        .filter(|(_, next)| !goes_on(next))
        .and_then(|_| alike.take(3).find(|(_, next)| goes_on(next)));
    next.into_iter().chain(later).map(|(place, _)| place)
}
