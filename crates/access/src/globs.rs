//! Patterns over recorded paths. `*` stays within a folder, `**` crosses folders, and a pattern that
//! matches a folder matches all that is in it.

use globset::{Glob, GlobBuilder, GlobSet};
use receipt_base::{Code, Explain, RootPath, escape};

#[derive(Debug, thiserror::Error)]
#[error("{} is not a glob: {}", escape::name(.0), .1.kind())]
pub struct BadGlob(String, globset::Error);

impl Explain for BadGlob {
    fn code(&self) -> Code {
        Code::BadGlob
    }

    fn hint(&self) -> String {
        "a glob looks like '*.md' or 'src/**/*.rs'".into()
    }
}

#[derive(Default)]
pub struct Globs {
    set: GlobSet,
    /// Patterns that are also plain paths: `app/[id]/page.tsx` names that very file.
    literals: Vec<RootPath>,
    /// For each pattern, the folder or file below which all of its matches lie.
    bases: Vec<RootPath>,
    /// Last names that match in any folder.
    file_names: &'static [&'static str],
}

impl Globs {
    /// Whether `pattern` can stand for files of more than one name.
    pub fn is_wild(pattern: &str) -> bool {
        pattern.contains(['*', '?', '{'])
    }

    /// Every pattern is read from the root.
    pub fn anchored<S: AsRef<str>>(patterns: impl IntoIterator<Item = S>) -> Result<Self, BadGlob> {
        Self::build(patterns, |_| false)
    }

    /// As [`Globs::anchored`], but a wildcard with no `/`, such as `*.py`, matches at any depth.
    pub fn of_paths<S: AsRef<str>>(patterns: impl IntoIterator<Item = S>) -> Result<Self, BadGlob> {
        Self::build(patterns, Self::is_wild)
    }

    /// As in `.gitignore`: any pattern with no `/` matches at any depth.
    pub fn of_names<S: AsRef<str>>(patterns: impl IntoIterator<Item = S>) -> Result<Self, BadGlob> {
        Self::build(patterns, |_| true)
    }

    fn build<S: AsRef<str>>(
        patterns: impl IntoIterator<Item = S>,
        floats: fn(&str) -> bool,
    ) -> Result<Self, BadGlob> {
        let (mut globs, mut literals, mut bases) = (Vec::new(), Vec::new(), Vec::new());
        for typed in patterns {
            let typed = typed.as_ref().trim_end_matches('/');
            let pattern = match typed.trim_start_matches("./").trim_start_matches('/') {
                "" | "." => "**".into(),
                name if !typed.contains('/') && floats(name) => format!("**/{name}"),
                path => path.into(),
            };
            if Self::is_wild(&pattern) {
                let fixed: Vec<&str> = pattern
                    .split('/')
                    .take_while(|part| !part.contains(['*', '?', '{', '[']))
                    .collect();
                bases.push(if fixed.is_empty() {
                    RootPath::root()
                } else {
                    RootPath::recorded(fixed.join("/"))
                });
            } else {
                literals.push(RootPath::recorded(&pattern));
                bases.push(RootPath::recorded(&pattern));
            }
            if Self::is_wild(&pattern) || pattern.contains('[') && pattern.contains(']') {
                let compile = |text: &str| GlobBuilder::new(text).literal_separator(true).build();
                let pair: Result<Vec<Glob>, _> = [pattern.clone(), format!("{pattern}/**")]
                    .iter()
                    .map(|text| compile(text))
                    .collect();
                globs.extend(pair.map_err(|error| BadGlob(typed.into(), error))?);
            }
        }
        let set = if globs.is_empty() { Ok(GlobSet::empty()) } else { GlobSet::new(globs) };
        Ok(Self {
            set: set.map_err(|error| BadGlob("the list".into(), error))?,
            literals,
            bases,
            file_names: &[],
        })
    }

    /// These patterns, and `paths` letter for letter.
    pub fn and_exactly(mut self, paths: &[RootPath]) -> Self {
        self.literals.extend_from_slice(paths);
        self.bases.extend_from_slice(paths);
        self
    }

    /// These patterns, and any file with one of these names.
    pub fn and_named(self, file_names: &'static [&'static str]) -> Self {
        Self { file_names, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.bases.is_empty() && self.file_names.is_empty()
    }

    pub fn matches(&self, path: &RootPath) -> bool {
        self.literals.iter().any(|literal| path.is_within(literal))
            || self.file_names.contains(&path.file_name())
            || !self.set.is_empty() && self.set.is_match(path.to_path())
    }

    /// Whether some pattern spells out a way to `path` or through it.
    pub(crate) fn names(&self, path: &RootPath) -> bool {
        self.bases.iter().any(|base| base.is_within(path))
    }

    /// Whether `folder` lies in a folder, other than the root, that some pattern spells out.
    pub fn reaches(&self, folder: &RootPath) -> bool {
        self.bases.iter().any(|base| !base.is_root() && folder.is_within(base))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stays_in_its_folder_and_a_folder_covers_its_contents() {
        for (pattern, path, expected) in [
            ("docs/*.md", "docs/a.md", true),
            ("docs/*.md", "docs/old/a.md", false),
            ("tests", "tests/unit/a.py", true),
            ("./tests/", "tests/a.py", true),
            ("tests", "src/tests/a.py", false),
            ("tests/**", "tests2/a.py", false),
            ("*.py", "src/a.py", true),
            ("/*.py", "src/a.py", false),
            ("app/[id]/page.tsx", "app/[id]/page.tsx", true),
            (".", "a", true),
        ] {
            let globs = Globs::of_paths([pattern]).unwrap();
            assert_eq!(globs.matches(&RootPath::recorded(path)), expected, "{pattern} on {path}");
        }
    }
}
