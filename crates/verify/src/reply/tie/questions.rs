//! Which receipt a command, a pattern, a quotation or a place is that of.

use receipt_base::RootPath;
use receipt_record::{Request, Source};
use receipt_runners::command;

use super::{Tied, Tier, choose, files::Target};
use crate::{
    claim::{About, Claim, Says},
    judge::names_page,
    reply::{
        evidence::Topic,
        scope::{Distance, Near, Referent},
        statement::{Force, UNTIED, What},
        survey::Said,
    },
    typed::figure,
};

/// How many exhibits that the reply does not name a statement is held against.
pub(super) const UNNAMED: usize = 16;

/// The exhibits that a statement may be about, the nearest first.
pub(super) struct Candidates {
    pub places: Vec<usize>,
    pub distance: Distance,
}

impl Tier<'_> {
    /// `Err` if the nearest id is no authentic receipt's, which is a finding of its own.
    pub(super) fn candidates(
        &self,
        topic: Topic,
        said: &Said,
        ids_only: bool,
    ) -> Result<Candidates, &'static str> {
        let counts =
            |referent: &&Referent| !(ids_only && matches!(referent, Referent::Question(_)));
        let Some(near) = self
            .map
            .near(topic, &said.place, |near: &Near| near.all().any(|referent| counts(&referent)))
        else {
            let places = self.evidence.on(topic).iter().rev().take(UNNAMED).copied().collect();
            return Ok(Candidates { places, distance: Distance::Beyond });
        };
        // Of several searches, the words are about the one whose pattern they name.
        let is_question = |referent: &&Referent| matches!(referent, Referent::Question(_));
        let is_named = !ids_only
            && near.all().any(|it| is_question(&it))
            && near.all().filter(|it| !is_question(it)).count() > 1;
        let counts =
            |referent: &&Referent| counts(referent) && (!is_named || is_question(referent));
        let mut places = Vec::new();
        // An id follows the words that it backs more often than it leads them.
        for referent in near.after.iter().chain(&near.before).copied().filter(counts) {
            match referent {
                Referent::Receipt(cited) => places.push(cited.start),
                Referent::Question(asked) => places.extend(self.latest(asked.clone())),
                Referent::Unknown | Referent::Path(_) => return Err("cites no authentic receipt"),
            }
        }
        Ok(Candidates { places, distance: near.distance })
    }

    /// Whether its sentence has an id of this topic.
    pub(super) fn is_beside(&self, topic: Topic, said: &Said) -> bool {
        self.candidates(topic, said, true).is_ok_and(|near| near.distance <= Distance::Sentence)
    }

    pub(super) fn figure(&self, place: usize, metric: &str) -> Option<u64> {
        figure(&self.evidence.exhibits[place], metric)
    }

    pub(super) fn path_of(&mut self, typed: &str) -> Option<RootPath> {
        match self.target(typed) {
            Target::Measured(places) => {
                Some(RootPath::recorded(&self.evidence.exhibits[places[0]].reading.path))
            }
            Target::Present(path) | Target::Missing(path) | Target::Folder(path) => Some(path),
            Target::Unclear => None,
        }
    }

    pub(super) fn found(&self, said: &Said, value: u64) -> Tied {
        let quotes = self.candidates(Topic::Quote, said, true)?;
        // "No hits" or "2 failed" beside the id of a search or a run admits nothing of a quote.
        if quotes.distance > Distance::Sentence
            && (self.is_beside(Topic::Search, said) || self.is_beside(Topic::Run, said))
        {
            return Err(UNTIED);
        }
        let force = if said.force == Force::Loose { Force::Firm } else { said.force };
        choose(self.singly(&quotes.places, &["found"]), value, force)
    }

    /// The exhibit near a command, pattern or quotation whose own question that is.
    pub(super) fn fitting_question(&self, said: &Said) -> Option<usize> {
        let (topic, text) = question(said)?;
        let near = self.candidates(topic, said, true).ok()?;
        let fits = |place: &usize| match self.evidence.exhibits[*place].request {
            Request::Run(run) => command::is_shortening(text, &run.argv),
            Request::Search(search) => {
                search.pattern == text
                    || search.ignore_case && search.pattern.eq_ignore_ascii_case(text)
            }
            Request::Quote(quote) => {
                receipt_observe::quotation(&quote.text).is_ok_and(|quoted| quoted.backs(text))
            }
            Request::Measure(_) | Request::Citations(_) => false,
        };
        let others = self
            .evidence
            .on(topic)
            .iter()
            .rev()
            .take(UNNAMED)
            .filter(|_| near.distance == Distance::Beyond);
        near.places.iter().chain(others).copied().find(fits)
    }

    pub(super) fn question(&self, said: &Said) -> Tied {
        let (topic, text) = question(said).ok_or(UNTIED)?;
        let says = match topic {
            Topic::Run => Says::Command(text.into()),
            Topic::Search => Says::Pattern(text.into()),
            Topic::Quote | Topic::File => Says::Quotation(text.into()),
        };
        if let Some(place) = self.fitting_question(said) {
            return Ok(Claim { about: About::Exhibit(place), says });
        }
        let Candidates { places, distance } = self.candidates(topic, said, true)?;
        if places.iter().any(|place| is_for_calls(self.evidence.exhibits[*place].request, text)) {
            return Err("wider than the search, which was for calls");
        }
        // A receipt whose question the reply gives elsewhere is not being passed off as this one's.
        let unasked = places.iter().find(|place| !self.asked.contains(place));
        let is_admitted = |place: &&usize| self.figure(**place, "found") == Some(0);
        let place = match (topic, said.force) {
            (Topic::Run, Force::Firm) if distance == Distance::Clause => unasked,
            (Topic::Run, Force::Firm) => unasked
                .filter(|_| command::words(text).is_some_and(|argv| command::may_be_tests(&argv))),
            (Topic::Search, Force::Firm) if distance == Distance::Clause => {
                unasked.or(places.first())
            }
            (Topic::Quote, Force::Firm) if distance <= Distance::Sentence => {
                unasked.or(places.iter().find(|place| !is_admitted(place)))
            }
            (Topic::Search, Force::Loose) => unasked.filter(|_| distance <= Distance::Line),
            (_, Force::Firm | Force::Loose) => unasked,
            _ => None,
        };
        place.map(|place| Claim { about: About::Exhibit(*place), says }).ok_or(UNTIED)
    }

    fn url(&self, place: usize) -> Option<&str> {
        match self.evidence.exhibits[place].request {
            Request::Quote(quote) if matches!(quote.source, Source::Url(_)) => {
                Some(quote.source.as_str())
            }
            _ => None,
        }
    }

    /// The quotes near a URL that are of that page.
    pub(super) fn fitting_pages(&self, said: &Said) -> Vec<usize> {
        let What::Page(url) = &said.what else { return Vec::new() };
        let near = self.candidates(Topic::Quote, said, true).map(|near| near.places);
        let mut places = near.unwrap_or_default();
        places.extend(self.evidence.on(Topic::Quote).iter().rev().take(UNNAMED));
        places.retain(|place| self.url(*place).is_some_and(|fetched| names_page(url, fetched)));
        places
    }

    /// A URL is false only in place of a quote's own: it may be a further link, or a file's origin.
    pub(super) fn page(&self, said: &Said, url: &str) -> Tied {
        let unlinked = || {
            let near = self.candidates(Topic::Quote, said, true).ok()?;
            let is_unlinked =
                |place: &usize| self.url(*place).is_some() && !self.linked.contains(place);
            let is_given = said.force == Force::Firm
                || said.force == Force::Loose && near.distance <= Distance::Line;
            near.places.into_iter().find(is_unlinked).filter(|_| is_given)
        };
        let place = self.fitting_pages(said).first().copied().or_else(unlinked).ok_or(UNTIED)?;
        Ok(Claim { about: About::Exhibit(place), says: Says::Page(url.into()) })
    }

    pub(super) fn covers(&mut self, said: &Said, typed: &str) -> Tied {
        let topic =
            if matches!(said.what, What::Searched(_)) { Topic::Search } else { Topic::Quote };
        let near = self.candidates(topic, said, false)?;
        let exhibits = self.evidence.exhibits;
        // A bare name is a place only if a folder has it.
        let is_bare = said.force == Force::Likely;
        if is_bare && !self.files.locate(typed).is_some_and(|path| self.files.is_folder(&path)) {
            return Err(UNTIED);
        }
        let path = self.path_of(typed).ok_or(UNTIED)?;
        let fits = |place: &&usize| match exhibits[**place].request {
            Request::Search(search) => search.paths.iter().any(|scope| path.is_within(scope)),
            Request::Quote(quote) => {
                matches!(&quote.source, Source::File(source) if *source == path)
            }
            _ => false,
        };
        // "In docs" is also said of the one document that was searched there.
        let is_outside = |place: &usize| {
            matches!(exhibits[*place].request, Request::Search(search)
                if !search.paths.iter().any(|scope| scope.is_within(&path)))
        };
        let nearest = near.places.first().filter(|_| {
            (said.force == Force::Firm || is_bare && near.places.iter().all(is_outside))
                && (near.distance <= Distance::Line || self.evidence.on(topic).len() == 1)
        });
        let why = if near.places.is_empty() { UNTIED } else { "wider than the search" };
        let place = near.places.iter().find(fits).or(nearest).ok_or(why)?;
        Ok(Claim { about: About::Exhibit(*place), says: Says::Covers(path) })
    }
}

fn question(said: &Said) -> Option<(Topic, &str)> {
    match &said.what {
        What::Command(text) => Some((Topic::Run, text)),
        What::Pattern(text) => Some((Topic::Search, text)),
        What::Quotation(text) => Some((Topic::Quote, text)),
        _ => None,
    }
}

/// Whether it is a search for `name(`, which "no `name` calls" stands for.
fn is_for_calls(request: &Request, name: &str) -> bool {
    let Request::Search(search) = request else { return false };
    let plain = search.pattern.replace(r"\b", "").replace(r"\s*", "").replace('\\', "");
    plain.strip_suffix('(') == Some(name)
}
