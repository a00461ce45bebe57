//! One pass over a reply, which notes what is said, which evidence is named, and where.

mod statements;

use std::ops::Range;

use self::statements::statements;
use super::{
    columns,
    echo::{self, Echoes},
    evidence::{Evidence, Topic},
    label::Label,
    outline::{self, Line, Voice},
    scope::{Distance, Map, Place, Referent},
    sentence::{Sentence, sentences},
    sizes::{self, Named, Setting},
    statement::{Force, Statement, What},
    token::Kind,
    words::*,
    writing,
};

/// A statement, and where in the reply it stands.
pub(super) struct Said {
    pub what: What,
    pub force: Force,
    pub place: Place,
    pub excerpt: Box<str>,
    /// It is written `metric=value`.
    pub is_equation: bool,
    /// Its sentence, or its record, has no word that the reader does not know, and so no other subject.
    pub is_plain: bool,
    /// It is a cell of a table, or a field of a record.
    pub is_field: bool,
    /// Its sentence, or its record, has an id.
    pub is_cited: bool,
}

impl Said {
    /// How far off an id may stand and still be its own. A record's fields share their line's.
    pub fn reach(&self) -> Distance {
        if self.is_field { Distance::Line } else { Distance::Sentence }
    }
}

pub(super) struct Survey<'a> {
    evidence: &'a Evidence<'a>,
    pub map: Map,
    pub said: Vec<Said>,
    /// The paths that the reply says were deleted or moved.
    pub undone: Vec<String>,
    echoes: Echoes,
    /// The depth of a pasted command whose output says nothing, such as `cat`.
    muted: Option<usize>,
    /// What that output counts, if the command was `wc`.
    wc: Option<&'static str>,
}

impl<'a> Survey<'a> {
    pub fn of(text: &str, evidence: &'a Evidence<'a>) -> Self {
        let mut survey = Self {
            evidence,
            map: Map::new(),
            said: Vec::new(),
            undone: Vec::new(),
            echoes: Echoes::default(),
            muted: None,
            wc: None,
        };
        outline::walk(text, &mut |line| survey.line(&line));
        survey.map.close();
        survey
    }

    fn line(&mut self, line: &Line) {
        let above = self.map.open_line(line.depth);
        self.muted =
            self.muted.filter(|depth| line.depth >= *depth && !line.text.starts_with("receipt r-"));
        let prompt = line.text.strip_prefix("$ ").filter(|_| line.voice != Voice::Source);
        if let Some(command) = prompt {
            self.prompt(command, line.depth);
        }
        let counted = self
            .wc
            .filter(|_| self.muted.is_some())
            .and_then(|metric| columns::wc_line(metric, &line.text));
        let is_an_echo = self.echoes.has(&line.text, self.evidence);
        let is_silent = line.voice == Voice::Source
            || is_an_echo
            || prompt.is_some()
            || self.muted.is_some() && counted.is_none()
            || line.voice == Voice::Pasted && is_echo(&line.text);
        let is_a_source =
            line.voice == Voice::Quoted && !is_an_echo && !echo::is_output(&line.text);
        if is_a_source && !line.text.contains(['"', '“']) {
            self.whole_line(
                What::Quotation(unattributed(&line.text).into()),
                Force::Loose,
                &line.text,
            );
        }
        let text = counted.as_deref().unwrap_or(&line.text);
        let first = self.said.len();
        let label = self.sentences(text, line.voice, above, is_silent);
        // A "fail" among a source's own words owns up to nothing.
        if is_a_source && super::cited(text).is_empty() {
            self.said
                .extract_if(first.., |said| matches!(said.what, What::Found(_)))
                .for_each(drop);
        }
        self.map.close_line(label);
    }

    /// Reads the sentences of a line, and gives the label for the lines below.
    fn sentences(&mut self, text: &str, voice: Voice, above: Label, is_silent: bool) -> Label {
        let mut setting = Setting { inherited: above.force, earlier: Named::default(), unit: None };
        let (first_said, mut is_strange_record, mut label) = (self.said.len(), false, above);
        for sentence in sentences(text, self.evidence) {
            let start = self.map.advance(sentence.len());
            self.note_referents(&sentence, start, is_silent);
            if !is_silent {
                let is_listed = above.lists_writing
                    && !text[..sentence.get(0).start]
                        .trim_start_matches("[x]")
                        .contains(char::is_alphanumeric);
                self.sentence(&sentence, start, &setting, is_listed);
            }
            let is_cell = sentence.last().marks("|");
            setting.earlier =
                Named::default().and(&sentence, if is_cell { 0 } else { sentence.len() });
            setting.unit = sizes::sole_unit(&sentence).filter(|_| !is_cell);
            is_strange_record |= is_strange_field(&sentence);
            label = above.and(&sentence, voice, start == 0);
        }
        if is_strange_record {
            let is_cited = !super::cited(text).is_empty();
            for said in &mut self.said[first_said..] {
                said.is_plain = false;
                if !is_cited && matches!(said.what, What::Size(_)) {
                    said.force = said.force.weakest(Force::Likely);
                }
            }
        }
        label
    }

    fn prompt(&mut self, command: &str, depth: usize) {
        let program = command.split(' ').next().unwrap_or_default();
        let runs = look_up(program).classes & PROGRAM != 0 || command.starts_with("receipt run ");
        self.wc = columns::wc_metric(command);
        self.muted = (!runs && program != "receipt").then_some(depth);
        let force = if command.starts_with("receipt run ") { Force::Firm } else { Force::IfSo };
        self.whole_line(What::Command(command.into()), force, command);
        for (what, force) in echo::asked(command) {
            if self.evidence.could_bear_on(&what) {
                self.whole_line(what, force, command);
            }
        }
    }

    fn whole_line(&mut self, what: What, force: Force, text: &str) {
        let at = self.map.advance(1);
        let place = self.map.place(at, at..at + 1, at..at + 1);
        self.said.push(Said {
            what,
            force,
            place,
            excerpt: text[..text.floor_char_boundary(200)].into(),
            is_equation: false,
            is_plain: false,
            is_field: false,
            is_cited: false,
        });
    }

    fn note_referents(&mut self, sentence: &Sentence, start: usize, ids_only: bool) {
        for (at, token) in sentence.tokens.iter().enumerate() {
            match token.kind {
                Kind::Id => match self.evidence.receipt(token.text) {
                    Some((topic, places)) => {
                        self.map.note(topic, start + at, Referent::Receipt(places))
                    }
                    None => Topic::ALL
                        .iter()
                        .for_each(|topic| self.map.note(*topic, start + at, Referent::Unknown)),
                },
                Kind::Path { .. } if !ids_only && !token.text.ends_with('/') => {
                    self.map.note(Topic::File, start + at, Referent::Path(token.text.into()));
                    if (at..sentence.len()).any(|word| writing::undoes(sentence, word, at))
                        || sentence.lead(at).iter().rev().take(4).any(|token| token.is(UNDO))
                    {
                        self.undone.push(token.text.into());
                    }
                }
                _ if token.is(SOUGHT) && !ids_only => {
                    let searches = self.evidence.searches_for(token.text).to_vec();
                    self.map.note(Topic::Search, start + at, Referent::Question(searches));
                }
                _ => {}
            }
        }
    }

    fn sentence(&mut self, sentence: &Sentence, start: usize, setting: &Setting, is_listed: bool) {
        let is_plain = !sentence.tokens.iter().any(|token| {
            token.is_unknown() || token.is_literal() && token.classes == 0 && sentence.has(WHOLE)
        });
        let is_field = sentence.last().marks("|");
        let is_cited =
            sentence.has_id() || is_field && !super::cited(sentence.line_start()).is_empty();
        let shift = |range: Range<usize>| start + range.start..start + range.end;
        for Statement { at, what, force } in statements(sentence, setting, self.evidence, is_listed)
        {
            let place =
                self.map.place(start + at, shift(sentence.clause(at)), shift(0..sentence.len()));
            let (excerpt, is_equation) = (sentence.excerpt(at).into(), sentence.is_equation(at));
            self.said.push(Said {
                what,
                force,
                place,
                excerpt,
                is_equation,
                is_plain,
                is_field,
                is_cited,
            });
        }
    }
}

/// A cell or a field with a word that the reader does not know: `| vendor feed |`.
fn is_strange_field(sentence: &Sentence) -> bool {
    sentence.last().marks("|")
        && sentence.tokens.iter().any(|token| token.is_unknown() && !token.spells("field key"))
}

/// Whether a pasted line repeats a file, as a search's hit or a diff does, or is a call in code.
fn is_echo(line: &str) -> bool {
    let mut fields = line.splitn(3, ':');
    let is_hit = fields.next().is_some_and(|path| !path.contains(' '))
        && fields.next().is_some_and(|number| number.parse::<u32>().is_ok())
        && fields.next().is_some();
    let is_call =
        line.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphanumeric() && pair[1] == b'(');
    is_hit
        || is_call
        || line.starts_with(['+', '@'])
        || line.starts_with("note:") && !line.ends_with("| ")
}

/// A block quotation without the attribution or the id that ends it.
fn unattributed(text: &str) -> &str {
    let id = text
        .match_indices("r-")
        .map(|(at, _)| at)
        .find(|&at| super::ids::leading(&text[at..]).is_some());
    let text = id.map_or(text, |at| &text[..text[..at].rfind(['(', '[']).unwrap_or(at)]);
    let text = text
        .rsplit_once('—')
        .filter(|(_, source)| id.is_some() || source.contains(['/', ':']))
        .map_or(text, |(words, _)| words);
    text.trim_end_matches([' ', '`']).trim()
}
