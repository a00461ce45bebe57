//! Which quote's receipt a quotation, or its source, is about.

use receipt_claims::{Claim, Reach};
use receipt_record::{QuoteRequest, Request, Source};

use super::{Outcome, Tier, near::Topic};
use crate::{
    claim::{About, Expects},
    judge::{cites, names_page},
};

impl Tier<'_> {
    fn quote(&self, place: usize) -> Option<&QuoteRequest> {
        match self.exhibits[place].request {
            Request::Quote(quote) => Some(quote),
            _ => None,
        }
    }

    /// The quote, nearest first, that backs these words.
    pub(super) fn quote_of(&self, claim: &Claim, text: &str) -> Option<usize> {
        let backs = |quote: &QuoteRequest| {
            receipt_observe::quotation(&quote.text).is_ok_and(|quoted| quoted.backs(text))
        };
        self.index
            .near(self.survey, claim, Topic::Quote)
            .first()
            .find(|place| self.quote(*place).is_some_and(backs))
    }

    pub(super) fn quotation(&self, claim: &Claim, text: &str, attributed: bool) -> Outcome {
        let near = self.index.near(self.survey, claim, Topic::Quote);
        let is_beside = near.cited_reach() == Some(Reach::Phrase);
        let fitting = self.quote_of(claim, text);
        // A quote whose words the reply gives elsewhere is not being passed off as these.
        let is_passed_off = |place: &usize| {
            let is_free = !self.asked.contains(place)
                || is_beside && attributed && self.figure(*place, "found") == Some(1);
            self.quote(*place).is_some() && is_free && (attributed || is_beside)
        };
        let places = near.places().unwrap_or_default();
        let passed_off = places.iter().copied().find(is_passed_off);
        match fitting
            .filter(|place| places.contains(place) || !is_beside)
            .or(passed_off)
            .or(fitting)
        {
            Some(place) => Ok(vec![(About::Exhibit(place), Expects::Quotation(text.into()))]),
            None if attributed && self.may_have_a_source(claim) => {
                Err("a quotation with no quote's receipt")
            }
            None => Ok(Vec::new()),
        }
    }

    /// "The sign says" gives no source that a quote could be of.
    fn may_have_a_source(&self, claim: &Claim) -> bool {
        let file = self.index.near(self.survey, claim, Topic::File);
        file.reach <= Reach::Sentence
            || self.message[claim.sentence.clone()].contains("://")
            || self.index.near(self.survey, claim, Topic::Quote).reach <= Reach::Line
    }

    /// A source is false only in place of the quote's own, with the id in its sentence. Further off,
    /// as in a list of footnotes, it may be another quotation's.
    pub(super) fn quoted_from(&self, claim: &Claim, source: &str) -> Outcome {
        let near = self.index.near(self.survey, claim, Topic::Quote);
        let said = match source.contains("://") {
            true => Some(Expects::Page(source.into())),
            false => self.path_of(source).map(Expects::Covers),
        };
        let Some(said) = said else { return Ok(Vec::new()) };
        let fits = |place: &usize| match (self.quote(*place).map(|quote| &quote.source), &said) {
            (Some(Source::Url(fetched)), Expects::Page(url)) => Some(names_page(url, fetched)),
            (Some(Source::File(file)), Expects::Covers(path)) => Some(file == path),
            (None, Expects::Covers(path)) => Some(cites(&self.exhibits[*place], path)),
            // A file may be the copy of a page.
            _ => None,
        };
        let is_its_output = self.index.on(Topic::Quote).len() == 1
            && self.message[claim.sentence.clone()].contains("found=");
        let is_in_its_record =
            near.reach == Reach::Line && near.all().count() == 1 && source.contains("://");
        let beside = near
            .places()
            .unwrap_or_default()
            .into_iter()
            .filter(|_| near.reach <= Reach::Sentence || is_its_output || is_in_its_record);
        // The receipt of the words in its sentence is the one that it is the source of.
        let of_its_words = self.quoted.get(&claim.sentence.start).copied();
        let place = near
            .first()
            .find(|place| fits(place) == Some(true))
            .or(of_its_words.into_iter().chain(beside).find(|place| fits(place).is_some()));
        Ok(place.map(|place| (About::Exhibit(place), said)).into_iter().collect())
    }
}
