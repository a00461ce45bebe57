//! Files as they are and as they were at the base, and what their lines define.

use std::{collections::HashMap, rc::Rc};

use receipt_base::{RootPath, input};
use receipt_claims::Group;
use receipt_runners::files::{Role, role};

use super::commits::Git;

/// What stands before a name where it is defined, in the common languages.
pub const DEFINES: &str = "class|def|enum|fn|fun|func|function|interface|struct|trait";
/// How a line starts that defines a test, less any `async`.
const TESTS: &str = "def test|func Test|#[test]|#[tokio::test|#[rstest|@Test|@test |it(|it '|it \"|\
    test(|test '|test \"|[Fact]|[Test]";
/// With one of these in a file, one definition may be many tests.
const TABLES: &str = "parametrize|Parameterized|.each|forEach|.Run(|subTest|rstest|test_case|macro_rules|for |params=";
/// A change to more files is not read through, and no more bytes of them are kept.
pub const MOST_FILES: usize = 200;
const MOST_KEPT: usize = 64 << 20;

#[derive(Default)]
pub struct Texts {
    read: HashMap<RootPath, Rc<Versions>>,
    kept: usize,
}

/// Each is `None` where there is no such file, or it cannot be read.
pub struct Versions {
    pub now: Option<String>,
    pub before: Option<String>,
}

impl Texts {
    pub fn of(&mut self, path: &RootPath, git: &mut Git) -> Rc<Versions> {
        if let Some(known) = self.read.get(path) {
            return known.clone();
        }
        let text = |bytes: Vec<u8>| input::text(&bytes).into_owned();
        let now = git.root.read_whole(path, 16).ok().map(|it| text(it.made));
        let versions = Rc::new(Versions { now, before: git.at_base(path).map(text) });
        self.kept += versions.both().map(str::len).sum::<usize>();
        if self.kept < MOST_KEPT {
            self.read.insert(path.clone(), versions.clone());
        }
        versions
    }
}

impl Versions {
    pub fn both(&self) -> impl Iterator<Item = &str> {
        self.now.iter().chain(&self.before).map(String::as_str)
    }

    /// A figure of the file now, and at the base.
    pub fn count(&self, count: impl Fn(&str) -> usize) -> [usize; 2] {
        [&self.now, &self.before].map(|text| text.as_deref().map_or(0, &count))
    }
}

/// How often `name` stands in `text`, and not as part of a longer one.
pub fn mentions(text: &str, name: &str) -> usize {
    let is_inside = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole = |(at, _): &(usize, &str)| {
        !text[..*at].ends_with(is_inside) && !text[at + name.len()..].starts_with(is_inside)
    };
    text.match_indices(name).filter(is_whole).count()
}

pub fn defines_a_test(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches("async ");
    TESTS.split('|').any(|start| line.starts_with(start))
}

pub fn has_tables(text: &str) -> bool {
    TABLES.split('|').any(|sign| text.contains(sign))
}

/// Whether its path tells that a file is of the tests, or may be.
pub fn may_be_a_test(path: &RootPath) -> bool {
    let name = path.as_str().to_lowercase();
    ["test", "spec", "fixture", ".feature", "e2e"].iter().any(|sign| name.contains(sign))
        || matches!(role(path.as_str()), Role::Test | Role::Support)
}

/// Whether the file is surely one of the group.
pub fn is_in(group: Group, path: &RootPath) -> bool {
    let lower = path.as_str().to_lowercase();
    match (group, role(path.as_str())) {
        (Group::Tests { name, .. }, Role::Test) => {
            name.is_none_or(|name| is_called(path.file_name(), name))
        }
        // A changelog or a plan is not what "the docs" means.
        (Group::Documents, Role::Document) => {
            ["doc", "readme"].iter().any(|it| lower.starts_with(it))
        }
        (Group::Source, Role::Code) => {
            receipt_runners::files::is_source(&lower) && !may_be_a_test(path)
        }
        _ => false,
    }
}

/// Whether `word` is one of the words of a name, as "cart" is of `test_cart.py`.
pub fn is_called(name: &str, word: &str) -> bool {
    name.split(['_', '-', '.', '/', ':']).any(|part| part.eq_ignore_ascii_case(word))
}
