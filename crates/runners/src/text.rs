//! Small readings of words and numbers that runners share.

/// Whether the word is one of a list that is separated by white space.
pub(crate) fn lists(list: &str, word: &str) -> bool {
    list.contains(word) && list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Whether the name fits a pattern with at most two `*`.
pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.split_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    inner.is_some_and(|inner| inner.contains(middle))
}

/// A count, small enough that the sum of one line's counts cannot overflow.
pub(crate) fn number(text: &str) -> Option<u64> {
    text.parse::<u32>().ok().map(u64::from)
}

/// The number of spaces that the line starts with, and the rest of it.
pub(crate) fn indented(line: &str) -> (usize, &str) {
    let text = line.trim_start_matches(' ');
    (line.len() - text.len(), text)
}

/// The text less a last `(12 ms)`, `[0.1s]` or `3ms`, and whether it had one.
pub(crate) fn untimed(text: &str) -> (&str, bool) {
    let is_time = |time: &str| {
        let unit = time.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        unit.len() < time.len() && matches!(unit.trim_start(), "ms" | "s")
    };
    let split = match text.as_bytes().last() {
        Some(b')') => text[..text.len() - 1].rsplit_once(" ("),
        Some(b']') => text[..text.len() - 1].rsplit_once(" ["),
        _ => text.rsplit_once(' '),
    };
    split.filter(|(_, time)| is_time(time)).map_or((text, false), |(name, _)| (name, true))
}

/// A pattern for just this text.
pub(crate) fn literal_pattern(text: &str) -> String {
    let escape = |c| "\\^$.|?*+()[]{}".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escape).collect()
}

/// The figures of a summary, each with its label.
pub(crate) struct Figures<'a>(Vec<(u64, &'a str)>);

impl<'a> Figures<'a> {
    /// From items such as `3 passed`. `None` unless every item is one.
    pub fn before_labels(items: impl Iterator<Item = &'a str>) -> Option<Self> {
        let item = |item: &'a str| {
            let (count, label) = item.trim_ascii().split_once(' ')?;
            Some((number(count)?, label))
        };
        items.map(item).collect::<Option<_>>().map(Self)
    }

    /// From a list such as `Tests: 3, Failures: 1`. Other items are passed over.
    pub fn after_labels(list: &'a str, separator: char) -> Self {
        let item = |item: &'a str| {
            let (label, count) = item.split_once(separator)?;
            Some((number(count.trim())?, label.trim()))
        };
        Self(list.split(',').filter_map(item).collect())
    }

    pub fn has(&self, labels: &[&str]) -> bool {
        self.0.iter().any(|(_, label)| labels.contains(label))
    }

    pub fn has_only(&self, labels: &[&str]) -> bool {
        self.0.iter().all(|(_, label)| labels.contains(label))
    }

    pub fn sum(&self, labels: &[&str]) -> u64 {
        self.0.iter().filter(|(_, label)| labels.contains(label)).map(|(count, _)| count).sum()
    }
}

/// The titles above a test, in a report that shows nesting by indentation.
#[derive(Default)]
pub(crate) struct Outline(Vec<(usize, String)>);

impl Outline {
    pub const MAX_DEPTH: usize = 24;
    const MAX_TITLE: usize = 200;

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn indent(&self) -> Option<usize> {
        self.0.last().map(|(indent, _)| *indent)
    }

    /// Leaves the titles that a line with this indentation is not under.
    fn leave(&mut self, indent: usize) {
        self.0.retain(|(own, _)| *own < indent);
    }

    pub fn enter(&mut self, indent: usize, title: &str) {
        self.leave(indent);
        if self.0.len() < Self::MAX_DEPTH {
            self.0.push((indent, title[..title.floor_char_boundary(Self::MAX_TITLE)].into()));
        }
    }

    /// The full name of a test with this indentation.
    pub fn name(&mut self, indent: usize, test: &str, joint: &str) -> String {
        self.leave(indent);
        let titles = self.0.iter().map(|(_, title)| title.as_str());
        titles.chain([test]).collect::<Vec<_>>().join(joint)
    }
}
