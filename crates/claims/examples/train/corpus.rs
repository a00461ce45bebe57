//! The words of the tagged messages, each with its features and its tags.

use std::{
    collections::{BTreeMap, HashMap},
    fs, io,
    path::Path,
};

use receipt_claims::{
    Survey,
    tagger::{Example, Tag},
};

use crate::judged;

/// A word may have a tag only if it had it so often here.
const FEWEST_TAGGED: usize = 8;
/// A feature that is met less often is left out.
const FEWEST_MET: usize = 5;

/// A set of tags.
pub type Tags = u64;

pub const fn bit(tag: Tag) -> Tags {
    1 << tag as u32
}

/// A tag, its family, and the one that all share.
pub fn with_its_kin(tag: Tag) -> Tags {
    bit(tag) | tag.family().map_or(0, bit) | bit(Tag::Any)
}

pub fn those(is_one: impl Fn(Tag) -> bool) -> Tags {
    Tag::ALL.iter().filter(|(tag, _)| is_one(*tag)).fold(0, |all, (tag, _)| all | bit(*tag))
}

#[derive(Clone, Copy, Default)]
pub struct Label {
    pub has: Tags,
    /// Those of them that were written at this very word, and not elsewhere in its sentence.
    pub written: Tags,
    /// The tags of which it is known whether the word has them.
    pub known: Tags,
    /// The weights must get it right. It is used for that alone, so that adding one changes little else.
    pub is_pinned: bool,
}

pub struct Word {
    /// Places in [`Corpus::features`].
    pub features: Vec<u32>,
    pub label: Label,
    /// Its message, and the byte at which it starts. A label is read with each line under it.
    pub place: (usize, usize),
    pub sentence: (usize, usize),
}

pub struct Corpus {
    pub words: Vec<Word>,
    /// The commonest first.
    pub features: Vec<u64>,
    /// The tags that each spelling may have.
    pub gates: BTreeMap<u64, Tags>,
}

/// The message without its tags, and each tag with the byte at which it stood.
fn untag(line: &str) -> (String, Vec<(usize, Option<Tag>)>) {
    let line = line.replace("\\n", "\n").replace("{H}", "3f2a9c1").replace("{R}", judged::ID);
    let mut parts = line.split('«');
    let (mut message, mut tags) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
    for (names, rest) in parts.filter_map(|part| part.split_once('»')) {
        for name in names.split_whitespace() {
            let tag = Tag::ALL.iter().find(|(_, known)| known.split(' ').any(|it| it == name));
            let tag = tag.map(|(tag, _)| Some(*tag)).or((name == "no").then_some(None));
            tags.push((
                message.len(),
                tag.unwrap_or_else(|| panic!("no tag is called {name}: {line}")),
            ));
        }
        message += rest;
    }
    (message, tags)
}

fn labelled(line: &str, is_pinned: bool) -> Vec<(Example, Label)> {
    let (message, tags) = untag(line);
    let words = Survey::examples(&message, &[]);
    let mut own = HashMap::<usize, Tags>::new();
    for (end, tag) in tags {
        let start = words.iter().map(|word| word.start).filter(|start| *start < end).max();
        *own.entry(start.unwrap_or(0)).or_default() |= tag.map_or(0, with_its_kin);
    }
    let has = |word: &Example| own.get(&word.start).copied().unwrap_or(0);
    let (loose, verdicts) = (those(Tag::is_loose), with_its_kin(Tag::Passes) | bit(Tag::Fails));
    let label = |word: &Example| {
        let others =
            || words.iter().filter(|it| it.sentence == word.sentence && it.start != word.start);
        let around = others().fold(0, |all, it| all | has(it));
        // Where a check is named twice, or beside "all checks", a writer tags just one of the words.
        let is_named_twice =
            others().any(|it| it.spelling == word.spelling && has(it) & bit(Tag::Verdict) != 0);
        let mut open = if is_named_twice || around & bit(Tag::AllPass) != 0 { verdicts } else { 0 };
        open |= if around & loose != 0 { bit(Tag::Any) } else { 0 };
        let known =
            (!open | has(word)) & if word.is_a_check { !0 } else { !verdicts | bit(Tag::Any) };
        // Of a pinned message, only the words that are marked count.
        let known = if !is_pinned {
            known
        } else if own.contains_key(&word.start) {
            !0
        } else {
            0
        };
        Label { has: has(word) | around & loose, written: has(word), known, is_pinned }
    };
    let labels: Vec<Label> = words.iter().map(label).collect();
    words.into_iter().zip(labels).collect()
}

fn gates(messages: &[Vec<(Example, Label)>]) -> BTreeMap<u64, Tags> {
    let mut seen = BTreeMap::<(u64, usize), usize>::new();
    for (word, label) in messages.iter().flatten().filter(|(_, label)| !label.is_pinned) {
        let has = label.written & label.known;
        let heads =
            Tag::ALL.iter().filter(|(tag, _)| tag.family().is_none() && has & bit(*tag) != 0);
        heads.for_each(|(tag, _)| *seen.entry((word.spelling, *tag as usize)).or_default() += 1);
    }
    let mut gates = BTreeMap::new();
    for ((spelling, head), times) in seen {
        let head = Tag::ALL[head].0;
        if times >= FEWEST_TAGGED && head != Tag::Any {
            *gates.entry(spelling).or_default() |=
                with_its_kin(head) | those(|tag| tag.family() == Some(head));
        }
    }
    gates
}

impl Corpus {
    pub fn read(tagged: &Path, replies: &Path) -> io::Result<Self> {
        let mut files =
            fs::read_dir(tagged)?.map(|it| Ok(it?.path())).collect::<io::Result<Vec<_>>>()?;
        files.retain(|file| file.extension().is_some_and(|it| it == "txt"));
        files.sort_by_key(|file| (file.ends_with("pinned.txt"), file.clone()));
        let mut messages = judged::read(replies)?;
        for file in files {
            let is_pinned = file.ends_with("pinned.txt");
            messages
                .extend(fs::read_to_string(file)?.lines().map(|line| labelled(line, is_pinned)));
        }
        let gates = gates(&messages);
        messages
            .iter_mut()
            .for_each(|words| words.retain(|(word, _)| gates.contains_key(&word.spelling)));

        let taught = messages.iter().flatten().filter(|(_, label)| !label.is_pinned);
        let mut met: Vec<u64> =
            taught.flat_map(|(word, _)| word.features.iter().copied()).collect();
        met.sort_unstable();
        let mut met: Vec<&[u64]> =
            met.chunk_by(|a, b| a == b).filter(|it| it.len() >= FEWEST_MET).collect();
        met.sort_by_key(|same| std::cmp::Reverse(same.len()));
        let features: Vec<u64> = met.into_iter().map(|same| same[0]).collect();
        let places: HashMap<u64, u32> = features.iter().copied().zip(0..).collect();

        let mut words = Vec::new();
        for (message, examples) in messages.into_iter().enumerate() {
            words.extend(examples.into_iter().map(|(word, label)| Word {
                features: word.features.iter().filter_map(|it| places.get(it).copied()).collect(),
                label: Label { known: label.known & gates[&word.spelling], ..label },
                place: (message, word.start),
                sentence: (message, word.sentence),
            }));
        }
        Ok(Self { words, features, gates })
    }
}
