//! Procedure `text` written straight from its definitions, with no thought for speed.

pub type Metrics = Vec<(&'static str, u64)>;

/// Unicode's `White_Space`.
pub const WHITE_SPACE: [char; 25] = [
    '\t', '\n', '\u{B}', '\u{C}', '\r', ' ', '\u{85}', '\u{A0}', '\u{1680}', '\u{2000}',
    '\u{2001}', '\u{2002}', '\u{2003}', '\u{2004}', '\u{2005}', '\u{2006}', '\u{2007}', '\u{2008}',
    '\u{2009}', '\u{200A}', '\u{2028}', '\u{2029}', '\u{202F}', '\u{205F}', '\u{3000}',
];

/// Stands for each byte or unit that is not well formed.
const ILL_FORMED: char = char::REPLACEMENT_CHARACTER;

pub struct Expected {
    pub encoding: &'static str,
    pub metrics: Metrics,
    pub lone_cr: bool,
    pub unspaced: bool,
}

pub fn measure(bytes: &[u8], as_text: bool) -> Expected {
    let (encoding, text) = match bytes {
        [0xFF, 0xFE, rest @ ..] => ("utf-16le", utf16(rest, u16::from_le_bytes)),
        [0xFE, 0xFF, rest @ ..] => ("utf-16be", utf16(rest, u16::from_be_bytes)),
        [0xEF, 0xBB, 0xBF, rest @ ..] => ("utf-8-bom", utf8(rest)),
        _ => ("utf-8", utf8(bytes)),
    };
    let binary = !encoding.starts_with("utf-16") && bytes.iter().take(8000).any(|&byte| byte == 0);

    let mut metrics = if binary && !as_text { Vec::new() } else { text_metrics(&text) };
    metrics.push(("bytes", bytes.len() as u64));
    let ink = || text.chars().filter(|&c| !is_white(c));
    Expected {
        encoding: if binary { "binary" } else { encoding },
        metrics,
        lone_cr: !binary && text.replace("\r\n", "").contains('\r'),
        unspaced: !binary && 2 * ink().filter(|&c| is_unspaced(c)).count() > ink().count(),
    }
}

fn text_metrics(text: &str) -> Metrics {
    let contents: Vec<&str> = text
        .split_inclusive('\n')
        .map(|line| line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line))
        .collect();
    let lines = |test: fn(&str) -> bool| contents.iter().filter(|line| test(line)).count();
    let metrics = [
        ("lines", contents.len()),
        ("nonempty_lines", lines(|line| !line.is_empty())),
        ("nonblank_lines", lines(|line| !line.chars().all(is_white))),
        ("newlines", text.matches('\n').count()),
        ("words", text.split(is_white).filter(|run| !run.is_empty()).count()),
        ("chars", text.chars().count()),
        (
            "h2_lexical",
            lines(|line| line == "##" || line.starts_with("## ") || line.starts_with("##\t")),
        ),
    ];
    metrics.map(|(name, count)| (name, count as u64)).into()
}

fn is_white(c: char) -> bool {
    WHITE_SPACE.contains(&c)
}

fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{107F}' | '\u{1780}'..='\u{17FF}' | '\u{3000}'..='\u{9FFF}')
}

fn utf8(bytes: &[u8]) -> String {
    let mut text = String::new();
    for part in bytes.utf8_chunks() {
        text.push_str(part.valid());
        text.extend(part.invalid().iter().map(|_| ILL_FORMED));
    }
    text
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (units, odd_byte) = bytes.as_chunks();
    char::decode_utf16(units.iter().copied().map(unit))
        .map(|decoded| decoded.unwrap_or(ILL_FORMED))
        .chain(odd_byte.iter().map(|_| ILL_FORMED))
        .collect()
}
