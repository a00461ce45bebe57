//! The labels that task runners put before each line of a task's output.

/// A label is no longer than this.
const MAX_LABEL: usize = 120;

/// The labels that a task runner has introduced.
#[derive(Default)]
pub(super) struct Labels(Vec<String>);

impl Labels {
    const MAX: usize = 256;

    /// The task that the line is from, or nothing, and the line as that task wrote it.
    pub fn split<'a>(&mut self, line: &'a str) -> (&'a str, &'a str) {
        let Some((label, text)) = labelled(line) else {
            self.learn(introduced(line));
            return ("", line);
        };
        if text.starts_with("cache ") && label.contains(':') || text.starts_with("$ ") {
            self.learn(Some(label).filter(|_| line.starts_with('[') || !text.starts_with('$')));
        }
        if is_task(line, label, &["test"]) || self.0.iter().any(|known| known == label) {
            return (label, text);
        }
        self.learn(introduced(line));
        ("", line)
    }

    fn learn(&mut self, label: Option<&str>) {
        let is_new = |label: &&str| !self.0.iter().any(|known| known == label);
        let label = label.filter(|label| label.len() < MAX_LABEL && self.0.len() < Self::MAX);
        if let Some(label) = label.filter(is_new) {
            self.0.push(label.into());
        }
    }
}

/// The line without the label of a task runner or a CI log, where its shape alone shows one.
pub fn unprefixed(line: &str) -> &str {
    let line = unstamped(line);
    let tasks = ["test", "lint", "build", "check", "type", "fmt", "format"];
    labelled(line).filter(|(label, _)| is_task(line, label, &tasks)).map_or(line, |(_, text)| text)
}

/// Without the job, step and time that GitHub's logs put first.
pub(super) fn unstamped(line: &str) -> &str {
    let head = &line.as_bytes()[..line.len().min(2 * MAX_LABEL)];
    let start = memchr::memchr_iter(b'\t', head).nth(1).map_or(0, |tab| tab + 1);
    let stamped = line[start..].trim_start_matches('\u{feff}');
    match stamped.as_bytes() {
        [b'2', _, _, _, b'-', _, _, b'-', _, _, b'T', ..] if start > 0 => {
            stamped.split_once("Z ").map_or("", |(_, text)| text)
        }
        _ => line,
    }
}

/// `[label] text` or `label: text`.
fn labelled(line: &str) -> Option<(&str, &str)> {
    let bytes = line.as_bytes();
    let head = &bytes[..bytes.len().min(MAX_LABEL)];
    let (start, mark) = if line.starts_with('[') { (1, b']') } else { (0, b':') };
    let end = memchr::memchr_iter(mark, head)
        .find(|at| matches!(bytes.get(at + 1), None | Some(b' ')))?;
    Some((&line[start..end], line.get(end + 2..).unwrap_or("")))
}

/// `[test]` from mise, `web:test` from turbo, or `apps/web test` from pnpm.
fn is_task(line: &str, label: &str, tasks: &[&str]) -> bool {
    let is_name = |name: &str| {
        !name.is_empty()
            && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"@/._-:".contains(&it))
    };
    let (package, task) = match label.split_once([' ', ':']) {
        _ if line.starts_with('[') => (".", label),
        Some((package, task)) if !label.contains(' ') || package.contains(['/', '.']) => {
            (package, task)
        }
        _ => return false,
    };
    tasks.iter().any(|known| task.starts_with(known))
        && is_name(package)
        && is_name(task)
        && !label.contains("::")
}

/// The label that `apps/web test$ jest` from pnpm, or `> nx run web:test`, says will follow.
fn introduced(line: &str) -> Option<&str> {
    if let Some(target) = line.strip_prefix("> nx run ") {
        return target.split(':').next();
    }
    let end = memchr::memchr(b'$', &line.as_bytes()[..line.len().min(MAX_LABEL)])?;
    Some(&line[..end])
        .filter(|label| line[end..].starts_with("$ ") && label.split(' ').count() == 2)
}
