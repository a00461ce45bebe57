//! Where a reply says more than the search that it cites shows, although every figure agrees.

use std::collections::{BTreeMap, HashSet};

use receipt_access::{PassedOver, Root, Walk};
use receipt_base::{RootPath, escape};
use receipt_procedures::NearMiss;
use receipt_record::{Reading, Request, SearchRequest};

use crate::claim::{About, Exhibit, Expects, Tied, Unchecked};

const NARROWED: &str = "wider than the search, which --glob narrowed";
const NEARLY_FOUND: &str = "the search's own note says that the pattern occurs in another form";

/// What the files with an extension are called, where that is not the extension itself.
const LANGUAGES: [(&str, &str); 11] = [
    ("python", "py pyi"),
    ("markdown", "md mdx"),
    ("rust", "rs"),
    ("javascript", "js jsx mjs cjs"),
    ("typescript", "ts tsx"),
    ("ruby", "rb"),
    ("kotlin", "kt"),
    ("shell", "sh bash"),
    ("yaml", "yml"),
    ("text", "txt"),
    ("c++", "cc cpp h hpp"),
];

/// The reply's claims about searches that hold only with a caveat, which the reply does not give.
pub fn unchecked(text: &str, claims: &[Tied], exhibits: &[Exhibit], root: &Root) -> Vec<Unchecked> {
    // For each exhibit whose hits or scope the reply gives, the places said to have been searched.
    let mut spoken_of = BTreeMap::<usize, Vec<&RootPath>>::new();
    for Tied { about, expects, .. } in claims {
        let places = match about {
            About::Exhibit(place) => std::slice::from_ref(place),
            About::Total(places) => places,
            _ => continue,
        };
        for place in places {
            match expects {
                Expects::Covers(path) => spoken_of.entry(*place).or_default().push(path),
                Expects::Count { metric, .. } if metric == "matches" => {
                    spoken_of.entry(*place).or_default();
                }
                _ => {}
            }
        }
    }
    let caveat = |(place, paths): (usize, Vec<&RootPath>)| {
        let exhibit = &exhibits[place];
        let Request::Search(search) = exhibit.request else { return None };
        let is_near = notes_any(exhibit.reading, &NEAR).is_some();
        if !is_near && search.globs.is_empty() {
            return None;
        }
        let id = exhibit.id.to_string();
        let sentences = sentences_on(text, &id, search, &paths);
        let reason = if is_near {
            NEARLY_FOUND
        } else if !tells_of_globs(text, &sentences, search) && left_out(search, &paths, root) {
            NARROWED
        } else {
            return None;
        };
        let said = sentences.first().copied().unwrap_or(&id);
        Some(Unchecked { text: escape::clip(said, 200).into(), reason: reason.into() })
    };
    let mut caveats: Vec<_> = spoken_of.into_iter().filter_map(caveat).collect();
    caveats.dedup_by(|one, other| one.text == other.text);
    caveats
}

const NEAR: [NearMiss; 8] = [
    NearMiss::LetterCase,
    NearMiss::LineWrap,
    NearMiss::PlainText,
    NearMiss::GrepAlternation,
    NearMiss::Utf16WithoutBom,
    NearMiss::NormalForm,
    NearMiss::Latin1,
    NearMiss::Utf8InUtf16,
];

/// The signed note by which "no hits" for the pattern is false to anyone who opens the file.
pub fn belying_note<'a>(search: &SearchRequest, reading: &'a Reading) -> Option<&'a str> {
    // A script may well hold the text of `\bfoo\b`, but `eval(x)` was meant as it stands.
    let is_meant_as_regex = search.pattern.starts_with('^')
        || ["\\", "]+", "]*", "]{"].iter().any(|sign| search.pattern.contains(sign));
    let belies = |miss: &NearMiss| match miss {
        NearMiss::LetterCase | NearMiss::LineWrap => false,
        NearMiss::PlainText => !is_meant_as_regex,
        NearMiss::GrepAlternation
        | NearMiss::Utf16WithoutBom
        | NearMiss::NormalForm
        | NearMiss::Utf8InUtf16
        | NearMiss::Latin1 => true,
    };
    notes_any(reading, &NEAR.into_iter().filter(belies).collect::<Vec<_>>())
}

fn notes_any<'a>(reading: &'a Reading, misses: &[NearMiss]) -> Option<&'a str> {
    let mut notes = reading.notes.iter().map(String::as_str);
    notes.find(|note| misses.iter().any(|miss| note.starts_with(miss.note())))
}

/// The sentences that cite the search, and then those that cite nothing and name its pattern or place.
fn sentences_on<'a>(
    text: &'a str,
    id: &str,
    search: &SearchRequest,
    paths: &[&RootPath],
) -> Vec<&'a str> {
    let (mut citing, mut naming) = (Vec::new(), Vec::new());
    for sentence in text.lines().flat_map(|line| line.split(". ")).map(str::trim) {
        let cited = receipt_claims::cited(sentence);
        let names = |path: &&RootPath| !path.is_root() && sentence.contains(path.as_str());
        if cited.iter().any(|cited| cited == id) {
            citing.push(sentence);
        } else if cited.is_empty()
            && (sentence.contains(&search.pattern) || paths.iter().any(names))
        {
            naming.push(sentence);
        }
    }
    citing.append(&mut naming);
    citing
}

/// Whether the reply gives the globs, or says in words which files it means: "the Python files".
fn tells_of_globs(text: &str, sentences: &[&str], search: &SearchRequest) -> bool {
    let words: HashSet<String> = sentences
        .iter()
        .flat_map(|sentence| sentence.split_whitespace())
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '+').to_lowercase())
        .collect();
    let is_said = |stem: &str| {
        let is_language = |(language, extensions): &(&str, &str)| {
            extensions.split(' ').any(|it| it == stem) && words.contains(*language)
        };
        words.contains(stem) || LANGUAGES.iter().any(is_language)
    };
    let is_told = |glob: &&String| {
        let glob = glob.trim_start_matches('!');
        let lower = glob.to_lowercase();
        let mut stems = lower.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        glob.contains('*') && text.contains(glob) || words.contains(&lower) || stems.all(is_said)
    };
    let (without, only): (Vec<_>, Vec<_>) =
        search.globs.iter().partition(|glob| glob.starts_with('!'));
    without.iter().all(is_told) && (only.is_empty() || only.iter().any(is_told))
}

/// Whether the globs kept the search from anything in `paths`, or from anything at all if there are none.
fn left_out(search: &SearchRequest, paths: &[&RootPath], root: &Root) -> bool {
    let is_claimed =
        |passed: &RootPath| paths.is_empty() || paths.iter().any(|path| passed.is_within(path));
    Walk::new(root, &search.scope()).and_then(|walk| walk.run()).is_ok_and(|tree| {
        let mut passed_over = tree.passed_over.iter();
        passed_over.any(|(path, why)| *why == PassedOver::NotGlobbed && is_claimed(path))
    })
}
