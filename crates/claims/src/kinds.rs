//! The kinds of claim, a file each, and what they find in a sentence.

mod bounds;
mod checks;
mod commands;
mod commits;
mod counts;
mod equations;
mod extent;
mod failures;
pub mod figures;
mod files;
mod gone;
mod leftovers;
mod likely;
mod lines;
mod objects;
mod pushes;
mod quotes;
mod renames;
mod runs;
mod searches;
mod tagged;
mod tallies;
mod verdicts;

use std::ops::Range;

use crate::{
    Group, Named, Run, Says, outline::Voice, sentence::Sentence, tagger::Example, things, verbs,
    words::*,
};

/// What one sentence gave, by the places of its tokens.
#[derive(Default)]
pub struct Found {
    pub claims: Vec<(Says, Range<usize>)>,
    /// What it may say, with too little certainty to be held to it.
    pub hints: Vec<(Says, usize)>,
    pub asides: Vec<(&'static str, usize)>,
    pub mentions: Vec<(Named, usize)>,
    /// The numbers that have been read, or that are places and names.
    used: Vec<usize>,
    before: Before,
    /// How many tests the message has called new.
    new_tests: Option<u64>,
    /// While training, the words that the tagger would score.
    pub examples: Option<Vec<Example>>,
    pub cited: crate::survey::Cited,
}

/// What the paragraph has spoken of, for "it", "they" and "all" to stand for.
#[derive(Default)]
struct Before {
    runs: Vec<Run>,
    commits: Vec<String>,
    paths: Vec<String>,
    /// The file that the last sentence was about.
    topic: Option<Range<usize>>,
    /// What the last sentence said was changed, if it told of a change.
    changed: Option<Vec<String>>,
    /// Of the last sentence's words.
    stems: Vec<u64>,
    /// The one name from the code that was last spoken of.
    sought: Option<String>,
}

impl Found {
    fn say(&mut self, says: Says, from: usize, to: usize) {
        self.claims.push((says, from.min(to)..from.max(to) + 1));
    }

    pub fn forget(&mut self) {
        self.before = Before::default();
    }
}

pub fn read(sentence: &Sentence, found: &mut Found) {
    found.used.clear();
    let own = sentence.tokens.iter().position(|token| !token.borrowed).unwrap_or(0);
    // `PATH:12: TEXT` is a search's hit, in the file's words, unless it cites a receipt.
    let is_a_hit = sentence.is(own, PATH)
        && sentence.tokens[own].value.is_some()
        && sentence.among(own + 1, ":")
        && sentence.tokens[own].at
            == (sentence.tokens[own].start..sentence.tokens[own + 1].at.start)
        && !sentence.has(sentence.all(), ID);
    if sentence.voice == Voice::Own {
        lines::read(sentence, found);
    }
    if is_a_hit {
        return;
    }
    equations::read(sentence, found);
    quotes::read(sentence, found);
    failures::note(sentence, found);
    if sentence.voice != Voice::Quoted {
        let topic = found.before.topic.clone();
        if sentence.has(sentence.all(), NUMBER | NONE | NOT) {
            counts::read(sentence, found);
        }
        if sentence.has(sentence.all(), CHECK | COMMAND | PASS | FAIL | CLEAN | PATH)
            || !found.before.runs.is_empty()
        {
            checks::read(sentence, found);
        }
        let reworded = verbs::reworded(sentence);
        read_work(reworded.as_ref().unwrap_or(sentence), found);
        commands::read(sentence, found);
        searches::read(sentence, found);
        let totals = figures::read(sentence, found);
        let mut names = sentence.tokens.iter().filter_map(things::symbol);
        if let Some(name) = names.next() {
            found.before.sought = names.next().is_none().then(|| name.into());
        }
        tagged::read(sentence, &totals, topic, found);
        likely::read(sentence, found);
    }
    found.claims.sort_by_key(|(_, part)| part.start);
    list_other_numbers(sentence, found);
}

/// What was done to files, and with git.
fn read_work(sentence: &Sentence, found: &mut Found) {
    let earlier = found.before.topic.take();
    files::read(sentence, found);
    extent::read_counts(sentence, found);
    let (in_words, known) = (things::nouns(sentence, false, &earlier), found.claims.len());
    in_words.iter().for_each(|sentence| files::read(sentence, found));
    let is_of_results = sentence.has(sentence.all(), NUMBER | PASS | FAIL)
        && !sentence.says(sentence.all(), "untouched touch touched");
    let more = found.claims.split_off(known).into_iter().filter(|(says, _)| match says {
        Says::Unchanged(words) => {
            !is_of_results
                || !matches!(Group::of(words), Some(Group::Tests { are_files: false, .. }))
        }
        Says::Edited(words)
        | Says::Created(words)
        | Says::Wrote(words)
        | Says::Deleted(words)
        | Says::Undid(words)
        | Says::Kept(words)
        | Says::Renamed { from: words, .. } => Group::of(words).is_none(),
        _ => true,
    });
    found.claims.extend(more);
    let named = in_words.as_ref().unwrap_or(sentence);
    extent::read(named, found);
    in_words
        .iter()
        .filter(|it| it.voice == Voice::Own)
        .for_each(|it| lines::read_numbers(it, found));
    gone::read(named, found);
    // "It" may be a commit, or what a sentence tells of, unless the file opens or closes the sentence.
    let is_placed = |at: usize| {
        named.is(at, PATH)
            && (at < 3
                || named.is_edge(at + 1) && at + 2 >= named.tokens.len()
                || named.among(at + 1, "?"))
    };
    found.before.topic = things::topic(named, named.tokens.len(), None)
        .filter(|_| named.all().any(is_placed) && !named.has(named.all(), HASH));

    let in_words = things::nouns(sentence, true, &earlier);
    let sentence = in_words.as_ref().unwrap_or(sentence);
    let commits = commits::read(sentence, found);
    pushes::read(sentence, &commits, found);
    if !commits.is_empty() {
        found.before.commits =
            commits.iter().take(8).map(|at| sentence.tokens[*at].text.into()).collect();
    }
    let tells_of_a_part =
        sentence.has(sentence.all(), CHANGE) || sentence.says(sentence.all(), "fix");
    found.before.changed = tells_of_a_part.then(|| {
        let changed = sentence.phrases().flat_map(|phrase| objects::changed_in(sentence, phrase));
        changed.take(8).map(|at| sentence.tokens[at].text.into()).collect()
    });
}

fn list_other_numbers(sentence: &Sentence, found: &mut Found) {
    for (at, token) in sentence.tokens.iter().enumerate() {
        let is_a_count = token.is(NUMBER) && (token.word.len() < 2 || sentence.is(at + 1, UNIT));
        if is_a_count && !token.borrowed && !found.used.contains(&at) {
            let reason = match token.hedge {
                Some(Hedge::Plan) => "a plan or a requirement",
                Some(Hedge::Earlier) => "an earlier value",
                Some(Hedge::Disowned) => "denied, or somebody else's figure",
                None => "not a total that can be checked",
            };
            found.asides.push((reason, at));
        }
    }
}
