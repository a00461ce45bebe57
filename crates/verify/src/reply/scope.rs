//! Which evidence is named nearest to a statement: in its clause, its sentence, its line, and then
//! ever further out in the outline.

use std::{iter, ops::Range};

use super::{evidence::Topic, label::Label};

/// How many lines above a statement can own it, and how many referents it is held against.
const REACH: usize = 16;

/// Something in the reply that points at evidence.
#[derive(PartialEq)]
pub(super) enum Referent {
    /// An id, and the places of its exhibits.
    Receipt(Range<usize>),
    /// An id with no exhibit.
    Unknown,
    Path(Box<str>),
    /// The pattern of these searches.
    Question(Vec<usize>),
}

impl Referent {
    pub fn path(&self) -> Option<&str> {
        if let Self::Path(typed) = self { Some(typed) } else { None }
    }

    pub fn is_path(&self) -> bool {
        self.path().is_some()
    }
}

/// Positions count tokens from the start of the reply.
#[derive(Clone)]
pub(super) struct Place {
    pub at: usize,
    clause: Range<usize>,
    sentence: Range<usize>,
    pub line: usize,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Distance {
    Clause,
    Sentence,
    Line,
    Beyond,
}

/// The referents in the smallest scope that has any, nearest first on each side.
pub(super) struct Near<'a> {
    pub distance: Distance,
    pub before: Vec<&'a Referent>,
    pub after: Vec<&'a Referent>,
}

impl<'a> Near<'a> {
    pub fn all(&self) -> impl Iterator<Item = &'a Referent> {
        self.before.iter().chain(&self.after).copied()
    }
}

struct Node {
    owner: Option<usize>,
    depth: usize,
    /// The line itself.
    own: Range<usize>,
    /// Where the lines that it owns end.
    end: usize,
    /// What it makes of those lines.
    label: Label,
}

pub(super) struct Map {
    lines: Vec<Node>,
    /// The last line and its owners.
    open: Vec<usize>,
    position: usize,
    /// For each topic, its referents in order.
    referents: [Vec<(usize, Referent)>; Topic::ALL.len()],
}

impl Map {
    pub fn new() -> Self {
        Self { lines: Vec::new(), open: Vec::new(), position: 0, referents: Default::default() }
    }

    /// Starts a line, and gives the label that it stands under.
    pub fn open_line(&mut self, depth: usize) -> Label {
        while let Some(line) = self.open.pop_if(|line| self.lines[*line].depth >= depth) {
            self.lines[line].end = self.position;
        }
        let owner = self.open.last().copied();
        let label = owner.map_or(Label::NONE, |owner| self.lines[owner].label);
        self.open.push(self.lines.len());
        self.lines.push(Node { owner, depth, own: self.position..self.position, end: 0, label });
        label
    }

    pub fn close_line(&mut self, label: Label) {
        if let Some(line) = self.lines.last_mut() {
            line.own.end = self.position;
            line.label = label;
        }
    }

    pub fn close(&mut self) {
        self.open_line(0);
    }

    /// Makes room for a sentence, and gives its start.
    pub fn advance(&mut self, tokens: usize) -> usize {
        self.position += tokens;
        self.position - tokens
    }

    pub fn note(&mut self, topic: Topic, at: usize, referent: Referent) {
        self.referents[topic as usize].push((at, referent));
    }

    pub fn place(&self, at: usize, clause: Range<usize>, sentence: Range<usize>) -> Place {
        Place { at, clause, sentence, line: self.lines.len() - 1 }
    }

    /// The nearest scope in which the referents of `topic` are `enough`.
    pub fn near(
        &self,
        topic: Topic,
        place: &Place,
        enough: impl Fn(&Near) -> bool,
    ) -> Option<Near<'_>> {
        let referents = &self.referents[topic as usize];
        let (before, after) =
            referents.split_at(referents.partition_point(|(at, _)| *at <= place.at));
        let line = &self.lines[place.line];
        let owners =
            iter::successors(Some(line), |line| Some(&self.lines[line.owner?])).take(REACH);
        let inner = [
            (Distance::Clause, place.clause.clone()),
            (Distance::Sentence, place.sentence.clone()),
            (Distance::Line, line.own.clone()),
        ];
        let outer = owners
            .flat_map(|line| [line.own.clone(), line.own.start..line.end])
            .chain(iter::once(0..self.position));
        let within = |(distance, scope): (Distance, Range<usize>)| {
            let before = &before[..before.partition_point(|(at, _)| *at < scope.end)];
            let before = before.iter().rev().take(REACH).take_while(|(at, _)| *at >= scope.start);
            let after = after.iter().take(REACH).take_while(|(at, _)| *at < scope.end);
            Near {
                distance,
                before: before.map(|(_, it)| it).collect(),
                after: after.map(|(_, it)| it).collect(),
            }
        };
        let scopes = inner.into_iter().chain(outer.map(|scope| (Distance::Beyond, scope)));
        scopes
            .take_while(|_| !referents.is_empty())
            .map(within)
            .find(|near| near.all().next().is_some() && enough(near))
    }
}
