//! A test runner's command line, taken apart: its options, and which tests it picks.

use crate::text::{fits, lists};

/// Options with which any runner runs no test.
const IDLE: &str = "-h -help --help --version --dry-run";

/// Part of a suite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subset {
    /// Tests picked by name, tag or last result. It holds the words that pick them.
    Tests(String),
    /// Some files, folders or packages, which may still be all that there are.
    Files(String),
}

impl Subset {
    pub fn words(&self) -> &str {
        let (Self::Tests(words) | Self::Files(words)) = self;
        words
    }
}

/// A runner's options, as lists that are separated by spaces.
pub(crate) struct Options {
    /// With these it runs no test.
    pub idle: &'static str,
    /// These pick tests by name, tag or last result.
    pub pick_tests: &'static str,
    /// Settings that pick tests, as given in `-o key=value`.
    pub picking_keys: &'static str,
    /// These pick or leave out files or packages.
    pub pick_files: &'static str,
    /// With these it stops at a failure.
    pub bail: &'static str,
    /// These take a value. So does a long option that is in no list, unless a test's file follows.
    pub valued: &'static str,
    /// These take none. `*` stands for all that are not `valued`.
    pub plain: &'static str,
    /// Whether `-xk name` is `-x -k name`.
    pub clusters: bool,
    /// Its operands are goals, which pick nothing.
    pub has_goals: bool,
    /// Whether an operand is the name of a test, as opposed to a file or a package.
    pub is_test_name: fn(&str) -> bool,
}

impl Options {
    pub const NONE: Self = Self {
        idle: "",
        pick_tests: "",
        picking_keys: "",
        pick_files: "",
        bail: "",
        valued: "",
        plain: "",
        clusters: false,
        has_goals: false,
        is_test_name: |_| false,
    };
}

#[derive(Clone)]
pub(crate) struct Argument<'a> {
    /// `None` for an operand.
    pub option: Option<String>,
    pub value: Option<&'a str>,
    /// As typed. Of a cluster, only the last option has them.
    pub words: &'a [String],
}

pub(crate) struct Call<'a> {
    /// The program and its verb.
    pub head: &'a [String],
    pub arguments: Vec<Argument<'a>>,
    options: &'a Options,
}

impl<'a> Call<'a> {
    /// `test_files` has the patterns of the runner's test files.
    pub fn new(words: &'a [String], start: usize, options: &'a Options, test_files: &str) -> Self {
        let (head, mut rest) = words.split_at(start.min(words.len()));
        let mut arguments = Vec::new();
        let is_test = |word: &str| {
            let name = word.trim_end_matches('/').rsplit('/').next().unwrap_or(word);
            word.contains("::") || test_files.split(' ').any(|pattern| fits(pattern, name))
        };
        while let Some(word) = rest.first() {
            let (mut option, mut value) = match word.split_once('=') {
                _ if !word.starts_with('-') => (None, Some(word.as_str())),
                Some((option, value)) => (Some(option.to_owned()), Some(value)),
                None => (Some(word.clone()), None),
            };
            if options.clusters && !word.starts_with("--") && option.is_some() {
                (option, value) = (None, None);
                for (at, letter) in word.char_indices().skip(1) {
                    let before = option.replace(format!("-{letter}"));
                    arguments.extend(before.map(|it| Argument {
                        option: Some(it),
                        value,
                        words: &[],
                    }));
                    if lists(options.valued, &format!("-{letter}")) {
                        value = Some(&word[at + letter.len_utf8()..]).filter(|it| !it.is_empty());
                        break;
                    }
                }
            }
            let next = rest.get(1).map(String::as_str).filter(|_| value.is_none());
            let takes_next = option.as_deref().zip(next).is_some_and(|(option, next)| {
                let Options { idle, pick_tests, pick_files, bail, plain, .. } = options;
                let is_known = *plain == "*"
                    || [idle, pick_tests, pick_files, bail, plain]
                        .iter()
                        .any(|it| lists(it, option));
                let is_long =
                    option.starts_with("--") && option != "--" && !option.starts_with("--no-");
                lists(options.valued, option)
                    || is_long && !is_known && !next.starts_with('-') && !is_test(next)
            });
            let words;
            (words, rest) = rest.split_at(1 + usize::from(takes_next));
            arguments.push(Argument {
                option,
                value: if takes_next { next } else { value },
                words,
            });
        }
        Self { head, arguments, options }
    }

    pub fn given(&self, list: &'a str) -> impl Iterator<Item = &Argument<'a>> {
        self.arguments.iter().filter(move |it| it.option.as_ref().is_some_and(|it| lists(list, it)))
    }

    pub fn has(&self, list: &'a str) -> bool {
        self.given(list).next().is_some()
    }

    pub fn operands(&self) -> impl Iterator<Item = &'a str> {
        self.arguments.iter().filter(|it| it.option.is_none()).filter_map(|it| it.value)
    }

    pub fn is_idle(&self) -> bool {
        self.has(IDLE) || self.has(self.options.idle)
    }

    pub fn bails(&self) -> bool {
        self.given(self.options.bail).any(|it| !matches!(it.value, Some("0" | "false")))
    }

    pub fn subset(&self) -> Option<Subset> {
        let matches_all = |it: &&Argument| matches!(it.value, Some("" | "." | ".*"));
        let sets_pick = |it: &&Argument| {
            let key = it.value.and_then(|value| value.split_once('=')).map(|(key, _)| key);
            key.is_some_and(|key| lists(self.options.picking_keys, key))
        };
        let by_option = self.given(self.options.pick_tests).find(|it| !matches_all(it));
        let by_option = by_option.or_else(|| self.arguments.iter().find(sets_pick));
        let by_name = self.operands().find(|operand| (self.options.is_test_name)(operand));
        if let Some(words) = by_option.map(|it| it.words.join(" ")).or(by_name.map(String::from)) {
            return Some(Subset::Tests(words));
        }
        let is_all = |path: &str| {
            let folder = path.trim_start_matches("./").trim_end_matches('/');
            folder.is_empty() || lists("... test tests spec src __tests__", folder)
        };
        let mut words: Vec<_> = self.operands().map(String::from).collect();
        if self.options.has_goals || words.iter().any(|path| is_all(path)) {
            words.clear();
        }
        words.extend(self.given(self.options.pick_files).map(|it| it.words.join(" ")));
        (!words.is_empty()).then(|| Subset::Files(words.join(" ")))
    }

    /// The options by which it picks or leaves out files.
    pub fn file_options(&self) -> impl Iterator<Item = &Argument<'a>> {
        self.given(self.options.pick_files)
    }

    /// The command with these words in place of its operands.
    pub fn with_operands<T: Into<String>>(
        &self,
        words: impl IntoIterator<Item = T>,
    ) -> Vec<String> {
        let options = self.arguments.iter().filter(|it| it.option.is_some());
        let kept = self.head.iter().chain(options.flat_map(|it| it.words));
        kept.cloned().chain(words.into_iter().map(Into::into)).collect()
    }

    /// The command with these words after it.
    pub fn followed_by<T: Into<String>>(&self, words: impl IntoIterator<Item = T>) -> Vec<String> {
        let all = self.head.iter().chain(self.arguments.iter().flat_map(|it| it.words));
        all.cloned().chain(words.into_iter().map(Into::into)).collect()
    }
}
