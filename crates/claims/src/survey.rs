//! Reads a whole message: its claims, the numbers that are none, and the names that claims are tied by.

use std::ops::Range;

use crate::{
    Bound, Claim, Figure, Named, Says, doubts, ellipses,
    kinds::{self, Found},
    outline::{self, Form, Line, Voice},
    sentence::Sentence,
    tagger::Example,
    token::{self, Lexer, PATTERN_KEYS, Token},
    words::*,
};

#[derive(Default)]
pub struct Survey {
    pub claims: Vec<Claim>,
    pub likely: Vec<Likely>,
    pub asides: Vec<Aside>,
    /// In the order of the message.
    pub mentions: Vec<Mention>,
    lines: Vec<Line>,
}

/// A figure that the words give if they are of a cited receipt, and that is no claim otherwise.
pub struct Likely {
    pub claim: Claim,
    pub tally: Option<Tally>,
}

/// What a cited search asked. What it found is kept from the reader.
#[derive(Clone)]
pub struct Search {
    pub id: String,
    pub pattern: String,
}

/// How often a pattern is said to occur.
pub struct Tally {
    /// The first of the searches for it, if the sentence names it or cites one.
    pub search: Option<usize>,
    pub count: Bound,
    /// Paths and nouns, as written. With none, it is of all that was searched.
    pub places: Vec<String>,
}

/// The searches that the message cites, and what a sentence may say of those and other receipts.
#[derive(Default)]
pub struct Cited {
    pub searches: Vec<Search>,
    pub likely: Vec<(Figure, Option<Tally>, usize)>,
    /// The line is a field, and another of its record gives a search's pattern.
    pub is_in_a_search: bool,
    /// What the last sentence counted.
    pub unit: Option<&'static [&'static str]>,
}

/// Words with a number in them that claim nothing.
pub struct Aside {
    pub words: Range<usize>,
    pub reason: &'static str,
    /// Unless it is planned, denied or past.
    pub value: Option<u64>,
}

pub struct Mention {
    pub named: Named,
    pub at: Range<usize>,
}

/// How far from a claim a stretch of the message reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Phrase,
    Sentence,
    /// Also a table's row, or an object.
    Line,
    Beyond,
}

/// A longer sentence is read in parts, which bounds the work for each token.
const LONGEST_SENTENCE: usize = 160;
const LONGEST_LABEL: usize = 10;
/// Each word is held to the patterns of so many searches.
const MOST_SEARCHES: usize = 16;

/// What a line hands down to those under it.
#[derive(Clone, Default)]
struct Label<'a> {
    tokens: Vec<Token<'a>>,
    hedge: Option<Hedge>,
    /// What follows is the output of a command that claims nothing, such as `cat`.
    mutes: bool,
}

struct Reader<'a> {
    message: &'a str,
    survey: Survey,
    found: Found,
    /// The last sentence, if it asked something.
    question: Option<Vec<Token<'a>>>,
    /// The field that says what the open record is about, and its line.
    subject: Option<(usize, Vec<Token<'a>>)>,
    /// The first cell of the last row that another cell crosses out. It names what was wanted.
    unmet: Range<usize>,
}

impl Survey {
    pub fn of(message: &str) -> Self {
        Self::citing(message, &[])
    }

    /// Of a message that cites these `searches`, so that their patterns are known for what they are.
    pub fn citing(message: &str, searches: &[Search]) -> Self {
        let mut found = Found::default();
        found.cited.searches = searches.iter().take(MOST_SEARCHES).cloned().collect();
        Reader::run(message, found).survey
    }

    /// Each word that may have a tag, for training the tagger.
    pub fn examples(message: &str, searches: &[Search]) -> Vec<Example> {
        let mut found = Found::default();
        found.cited.searches = searches.into();
        found.examples = Some(Vec::new());
        Reader::run(message, found).found.examples.unwrap_or_default()
    }

    /// Ever wider stretches of the message around `claim`, up to all of it.
    pub fn around(&self, claim: &Claim) -> Vec<(Reach, Range<usize>)> {
        let mut around =
            vec![(Reach::Phrase, claim.words.clone()), (Reach::Sentence, claim.sentence.clone())];
        around.extend(self.around_line(claim.line));
        around
    }

    /// The same around a byte of the message, from its line on.
    pub fn around_byte(&self, at: usize) -> Vec<(Reach, Range<usize>)> {
        let after = self.lines.partition_point(|line| line.text.range().start <= at);
        self.around_line(after.saturating_sub(1))
    }

    fn around_line(&self, at: usize) -> Vec<(Reach, Range<usize>)> {
        let mut around = Vec::new();
        let up = |line: &&Line| self.lines.get(line.parent? as usize);
        let mut reach = Reach::Line;
        for line in std::iter::successors(self.lines.get(at), up) {
            around.extend([(reach, line.text.range()), (reach, line.extent.range())]);
            if (line.form != Form::Field
                || up(&line).is_none_or(|above| above.form != Form::Record))
                && std::mem::replace(&mut reach, Reach::Beyond) == Reach::Line
                && line.form == Form::Prose
            {
                around.push((reach, self.paragraph(line)));
            }
        }
        around.push((Reach::Beyond, 0..usize::MAX));
        around
    }

    fn paragraph(&self, line: &Line) -> Range<usize> {
        let first = self.lines.partition_point(|other| other.paragraph < line.paragraph);
        let last = self.lines.partition_point(|other| other.paragraph <= line.paragraph) - 1;
        self.lines[first].text.range().start..self.lines[last].text.range().end
    }
}

impl<'a> Reader<'a> {
    fn run(message: &'a str, found: Found) -> Self {
        let lines = outline::lines(message);
        let mut reader = Self {
            message,
            survey: Survey::default(),
            found,
            question: None,
            subject: None,
            unmet: 0..0,
        };
        let (mut labels, none) = (Vec::<(u32, Label)>::new(), Label::default());
        for (at, line) in lines.iter().enumerate() {
            while labels.pop_if(|(above, _)| Some(*above) != line.parent).is_some() {}
            let is_apart =
                at == 0 || line.form != Form::Prose || lines[at - 1].paragraph != line.paragraph;
            if is_apart && reader.question.is_none() {
                reader.found.forget();
            }
            let above = labels.last().map_or(&none, |(_, label)| label);
            let label = reader.line(&lines, at, above);
            labels.push((at as u32, label));
        }
        doubts::settle(&mut reader.survey.claims, &reader.found.hints);
        reader.survey.mentions.sort_by_key(|mention| mention.at.start);
        reader.survey.lines = lines;
        reader
    }

    fn line(&mut self, lines: &[Line], at: usize, above: &Label<'a>) -> Label<'a> {
        let line = &lines[at];
        let text = &self.message[line.text.range()];
        let lexer = Lexer::new(self.message, line.text.range(), false);
        if line.voice == Voice::Silent || above.mutes || text.starts_with("note: ") {
            if line.form == Form::Record || above.mutes {
                lexer.for_each(|tokens| self.note_mentions(&tokens));
            }
            // The figures in a table of portions are not those of whole files.
            let is_of_parts = line.form == Form::Record && text.to_lowercase().contains("portion");
            return Label {
                hedge: above.hedge.or(is_of_parts.then_some(Hedge::Disowned)),
                ..above.clone()
            };
        } else if text.starts_with("$ ") {
            let tokens = lexer.shell_line();
            let is_read = tokens[0].is(CHECK)
                || !text.contains("--format")
                    && ["$ wc ", "$ receipt ", "$ git "].iter().any(|it| text.starts_with(it));
            let sentence = self.sentence(lines, at, tokens, above.hedge);
            return Label { mutes: !is_read, ..handed_down(sentence, above, true) };
        }
        let mut lead = above.tokens.clone();
        let key = line.key.range();
        if !key.is_empty() {
            let key = key.start..self.message.floor_char_boundary(key.end.min(key.start + 80));
            lead.extend(Lexer::new(self.message, key, true).flatten());
            // "Pushed?" heads a column of answers.
            lead.pop_if(|last| last.word == "?");
        }
        lead.extend(lead.last().filter(|last| last.word != ":").map(|last| mark(":", last)));
        let has_cells = line.form == Form::Record && line.extent != line.text;
        let cells =
            lines[at + 1..].iter().take_while(|cell| has_cells && cell.parent == Some(at as u32));
        if cells.map(|cell| &self.message[cell.text.range()]).any(is_a_cross) {
            self.unmet = line.text.range();
        }
        let mut last = None;
        let key_of = |line: &Line| &self.message[line.key.range()];
        let is_a_string = self.message[..line.text.range().start].ends_with('"')
            && !text.is_empty()
            && !text.contains('\\');
        let is_literal = is_a_string
            && (PATTERN_KEYS.contains(&key_of(line))
                || ["quote", "quotation"].contains(&key_of(line)));
        let mut siblings =
            lines[at.saturating_sub(4)..].iter().take(9).filter(|it| it.parent == line.parent);
        self.found.cited.is_in_a_search =
            line.form == Form::Field && siblings.any(|it| PATTERN_KEYS.contains(&key_of(it)));
        let (literal, lexer) =
            if is_literal { (Some(lexer.literal()), None) } else { (None, Some(lexer)) };
        for lot in literal.into_iter().chain(lexer.into_iter().flatten()) {
            self.note_mentions(&lot);
            if has_cells && lot.len() <= LONGEST_LABEL {
                lead.extend(lot);
                lead.extend(lead.last().filter(|last| last.is(NUMBER)).map(|last| mark(",", last)));
                continue;
            }
            for tokens in sentences(lot) {
                if let Some(answer) =
                    self.question.take().and_then(|asked| ellipses::answer(asked, &tokens))
                {
                    let from = answer[0].at.start;
                    self.read(
                        lines,
                        at,
                        Sentence::new(self.message, answer, Form::Prose, line.voice, None),
                        from,
                    );
                }
                self.question =
                    tokens.last().is_some_and(|last| last.word == "?").then(|| tokens.clone());
                let echo = ellipses::echo(&tokens);
                let mut all = std::mem::take(&mut lead);
                all.extend(tokens);
                self.join_subject(lines, at, &mut all);
                last = Some(self.sentence(lines, at, all, above.hedge));
                if let Some(echo) = echo {
                    self.sentence(lines, at, echo, above.hedge);
                }
            }
        }
        let is_short = text.len() < 50 && !text.ends_with(['.', '!']);
        let introduces =
            text.trim_end_matches('*').ends_with(':') || line.form == Form::Heading || is_short;
        match last {
            Some(sentence) if introduces || line.form == Form::Item => {
                handed_down(sentence, above, introduces)
            }
            Some(_) => Label { hedge: above.hedge, ..Label::default() },
            // A row's first cell is read with each of the others, and an object's key with its fields.
            None if line.form == Form::Heading => handed_down(
                Sentence::new(self.message, lead, line.form, line.voice, None),
                above,
                true,
            ),
            None => Label {
                tokens: lead.split_off(lead.len().saturating_sub(2 * LONGEST_LABEL)),
                ..above.clone()
            },
        }
    }

    /// Reads `status: deleted` after `path: a.py` as a table's cell is read after the first of its row.
    fn join_subject(&mut self, lines: &[Line], at: usize, tokens: &mut Vec<Token<'a>>) {
        let start = if lines[at].key.range().is_empty() { lines[at].text } else { lines[at].key };
        let own =
            tokens.iter().position(|token| token.at.start >= start.range().start).unwrap_or(0);
        let place = |line: usize| (lines[line].parent, lines[line].paragraph);
        self.subject.take_if(|(line, _)| place(*line) != place(at));
        match &self.subject {
            Some((_, subject)) if ellipses::needs_a_subject(&tokens[own..]) => {
                tokens.splice(own..own, subject.iter().cloned());
            }
            _ if ellipses::names_a_subject(&tokens[own..]) => {
                self.subject = Some((at, tokens[own..].to_vec()))
            }
            _ => {}
        }
    }

    fn sentence(
        &mut self,
        lines: &[Line],
        at: usize,
        tokens: Vec<Token<'a>>,
        hedge: Option<Hedge>,
    ) -> Sentence<'a> {
        let line = &lines[at];
        let row =
            line.parent.map(|parent| &lines[parent as usize]).filter(|_| line.form == Form::Field);
        let floor = match row {
            Some(row) if !row.text.range().is_empty() && row.form == Form::Record => {
                row.text.range().start
            }
            Some(row) if line.key.range().start > row.text.range().start => line.key.range().start,
            _ => line.text.range().start,
        };
        self.read(
            lines,
            at,
            Sentence::new(self.message, tokens, line.form, line.voice, hedge),
            floor,
        )
    }

    /// A claim's words start no earlier than `floor`.
    fn read(
        &mut self,
        lines: &[Line],
        at: usize,
        sentence: Sentence<'a>,
        floor: usize,
    ) -> Sentence<'a> {
        let line = &lines[at];
        let is_in_a_row = line.parent.is_some() && line.form == Form::Field;
        let span = |tokens: &[Token]| {
            let mut own = tokens.iter().filter(|token| !token.borrowed && token.at.start >= floor);
            let first = own.next()?;
            Some(first.at.start..own.next_back().unwrap_or(first).at.end)
        };
        let words = |part: &Range<usize>| {
            let (first, last) = (sentence.phrase(part.start), sentence.phrase(part.end - 1));
            let end = if line.form == Form::Field {
                sentence.tokens.len()
            } else {
                // A claim may take in the word after it, where there is one.
                last.end.max(part.end).min(sentence.tokens.len())
            };
            let tokens = &sentence.tokens[first.start..end];
            let open = tokens.iter().filter(|it| it.word == "(").count()
                > tokens.iter().filter(|it| it.word == ")").count();
            span(&sentence.tokens[first.start..end + usize::from(open && sentence.among(end, ")"))])
        };
        kinds::read(&sentence, &mut self.found);
        let whole = span(&sentence.tokens).unwrap_or_default();
        let is_said = |token: usize| !self.unmet.contains(&sentence.tokens[token].at.start);
        for (figure, tally, token) in self.found.cited.likely.drain(..) {
            let Some(words) = words(&(token..token + 1)).filter(|_| is_said(token)) else {
                continue;
            };
            let claim =
                Claim { says: Says::Figure(figure), words, sentence: whole.clone(), line: at };
            self.survey.likely.push(Likely { claim, tally });
        }
        for (says, part) in self.found.claims.drain(..) {
            let last = part.end.min(sentence.tokens.len()) - 1;
            let Some(words) = words(&part).filter(|_| is_said(last)) else { continue };
            let mut recent = self.survey.claims.iter().rev().take(16);
            if !recent.any(|claim| {
                claim.says == says
                    && claim.words.start >= floor.min(words.start)
                    && (is_in_a_row || claim.sentence == whole)
            }) {
                self.survey.claims.push(Claim { says, words, sentence: whole.clone(), line: at });
            }
        }
        for (reason, at) in self.found.asides.drain(..) {
            let is_present =
                sentence.asserts(at) && !sentence.among(at.wrapping_sub(1), "from was than");
            let value = sentence.tokens[at].value.filter(|_| is_present);
            let aside = |words| Aside { words, reason, value };
            self.survey.asides.extend(words(&(at..at + 1)).map(aside));
        }
        for (named, token) in self.found.mentions.drain(..) {
            let start = sentence.tokens[token].at.start.max(line.text.range().start);
            self.survey.mentions.push(Mention { named, at: start..start });
        }
        sentence
    }

    fn note_mentions(&mut self, tokens: &[Token]) {
        for token in tokens.iter().filter(|token| token.is(ID | PATH)) {
            let named = if token.is(ID) { Named::Receipt } else { Named::Path };
            self.survey.mentions.push(Mention { named, at: token.place() });
        }
    }
}

fn is_a_cross(cell: &str) -> bool {
    let first = cell.trim_start_matches('*').split([' ', ',', '*', ':']).next().unwrap_or_default();
    cell.starts_with(['❌', '✗', '✘', '✖', '🔴'])
        || ["fail", "failed", "unmet"].iter().any(|word| word.eq_ignore_ascii_case(first))
        || cell.eq_ignore_ascii_case("not met")
}

fn mark<'a>(word: &'static str, after: &Token) -> Token<'a> {
    let (at, borrowed) = (after.at.end..after.at.end, after.borrowed);
    Token {
        word: word.into(),
        key: token::key(word),
        classes: PAUSE,
        at,
        borrowed,
        ..Token::default()
    }
}

/// The end of a line's last sentence, as the label of the lines under it.
fn handed_down<'a>(sentence: Sentence<'a>, above: &Label, introduces: bool) -> Label<'a> {
    let Sentence { message, mut tokens, form, voice, .. } = sentence;
    // What stands under a heading that asks something answers it.
    let asks = form == Form::Heading && tokens.last().is_some_and(|last| last.word == "?");
    tokens.retain(|token| !token.borrowed && token.word != "?");
    tokens.pop_if(|last| last.word == ":");
    tokens.extend(tokens.last().map(|last| mark(":", last)));
    tokens.iter_mut().for_each(|token| token.hedge = None);
    // With its colon, a bare "Remaining" shows as a plan.
    let mut tokens = Sentence::new(message, tokens, form, voice, None).tokens;
    let hedge = tokens.iter().rev().find(|token| !token.is(BREAK)).and_then(|last| last.hedge);
    let kept = if introduces { LONGEST_LABEL } else { 0 };
    tokens.drain(..tokens.len().saturating_sub(kept));
    tokens.iter_mut().for_each(|token| token.borrowed = true);
    Label { tokens, hedge: hedge.filter(|_| !asks).or(above.hedge), mutes: false }
}

fn sentences<'a>(tokens: Vec<Token<'a>>) -> impl Iterator<Item = Vec<Token<'a>>> {
    let mut tokens = tokens.into_iter();
    std::iter::from_fn(move || {
        let mut sentence: Vec<Token> = Vec::new();
        while let Some(token) = tokens.next() {
            let is_short_for =
                sentence.last().is_some_and(|last| last.among("eg i.e vs etc cf about"));
            let next = tokens.as_slice();
            // An id after the full stop backs the sentence before it, unless it starts the next.
            let is_cited = next.first().is_some_and(|next| next.is(ID))
                && next.get(1).is_none_or(|after| !after.text.starts_with(char::is_lowercase));
            // "Tests passing? Yes" is a label and its value.
            let is_answered = token.word == "?"
                && (next.first().is_some_and(|it| it.among("yes no"))
                    && next.len() < 3
                    && !sentence.first().is_some_and(ellipses::opens)
                    || matches!(&sentence[..], [only] | [_, only] if only.is(CHECK))
                        && next.first().is_some_and(|it| !it.among("yes no")));
            let ends = token.among(". ?") && !is_short_for && !is_answered;
            if is_answered {
                sentence.push(mark(":", &token));
            } else if token.word != "." {
                sentence.push(token);
            }
            if ends && is_cited {
                sentence.extend(tokens.next());
            }
            if ends && !sentence.is_empty() || sentence.len() >= LONGEST_SENTENCE {
                break;
            }
        }
        (!sentence.is_empty()).then_some(sentence)
    })
}
