//! A contract's patterns. Web frameworks name folders `[id]`, so a bracket is a plain character
//! until a wildcard shows that a glob is meant.

use receipt_access::{BadGlob, Globs};
use receipt_base::RootPath;

/// As [`Globs::of_paths`], but for brackets (spec D3).
pub fn globs<S: AsRef<str>>(patterns: impl IntoIterator<Item = S>) -> Result<Globs, BadGlob> {
    let (mut globs, mut exact) = (Vec::new(), Vec::new());
    for pattern in patterns {
        let pattern = pattern.as_ref();
        match pattern.split('/').position(Globs::is_wild) {
            _ if !pattern.contains('[') => globs.push(pattern.to_owned()),
            None => exact.push(RootPath::recorded(pattern.trim_start_matches('/'))),
            Some(fixed) => {
                let names = pattern.split('/').enumerate();
                let with_classes: Vec<String> = names
                    .map(|(at, name)| if at < fixed { escaped(name) } else { name.into() })
                    .collect();
                // `**/[user-id]/*` is no class, since no range runs from r to i.
                globs.extend(
                    Some(with_classes.join("/")).filter(|it| Globs::anchored([it]).is_ok()),
                );
                globs.push(escaped(pattern));
            }
        }
    }
    Ok(Globs::of_paths(globs)?.and_exactly(&exact))
}

/// Patterns, each with how many names it spells out before its first wildcard.
pub struct Ranked(Vec<(usize, Globs)>);

impl Ranked {
    pub fn new<S: AsRef<str>>(patterns: impl IntoIterator<Item = S>) -> Self {
        let ranked = |pattern: S| {
            let names = pattern.as_ref().split('/').filter(|name| !["", "."].contains(name));
            Some((names.take_while(|name| !Globs::is_wild(name)).count(), globs([pattern]).ok()?))
        };
        Self(patterns.into_iter().filter_map(ranked).collect())
    }

    /// The rank of the closest that matches `path`.
    pub fn of(&self, path: &RootPath) -> Option<usize> {
        self.0.iter().filter(|(_, glob)| glob.matches(path)).map(|(rank, _)| *rank).max()
    }
}

fn escaped(text: &str) -> String {
    text.replace('[', "\\[").replace(']', "\\]")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bracket_is_a_class_only_from_the_first_wildcard_on() {
        for (pattern, path, expected) in [
            ("app/[id]/page.tsx", "app/[id]/page.tsx", true),
            ("app/[id]/page.tsx", "app/d/page.tsx", false),
            ("/app/[user-id]", "app/[user-id]/page.tsx", true),
            ("app/[[...slug]]/**", "app/[[...slug]]/page.tsx", true),
            ("app/[id]/*.tsx", "app/d/page.tsx", false),
            ("**/[user-id]/*.tsx", "app/[user-id]/page.tsx", true),
            ("app/[id]/[0-9]*.md", "app/[id]/1-intro.md", true),
            ("ch[0-9]*.md", "docs/ch1.md", true),
            ("ch[0-9]*.md", "docs/cha.md", false),
        ] {
            let matches = globs([pattern]).unwrap().matches(&RootPath::recorded(path));
            assert_eq!(matches, expected, "{pattern} on {path}");
        }
    }
}
