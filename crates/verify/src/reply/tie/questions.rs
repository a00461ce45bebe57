//! Which run, search or quote a statement is about.

use receipt_record::{Request, RootPath, Source};

use super::{Tied, Tier, choose, count, files::Target};
use crate::{
    claim::{About, Claim, Says},
    command,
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
const UNNAMED: usize = 16;

/// What searching a part again takes from a reply's allowance, which so covers 256 of them.
const A_SEARCH: usize = 1 << 14;

/// The exhibits that a statement may be about, the nearest first.
struct Candidates {
    places: Vec<usize>,
    distance: Distance,
}

impl Tier<'_> {
    /// `Err` if the nearest id is no authentic receipt's, which is a finding of its own.
    fn candidates(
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
    fn is_beside(&self, topic: Topic, said: &Said) -> bool {
        self.candidates(topic, said, true).is_ok_and(|near| near.distance <= Distance::Sentence)
    }

    fn figure(&self, place: usize, metric: &str) -> Option<u64> {
        figure(&self.evidence.exhibits[place], metric)
    }

    /// The runs at hand. Unless its own clause has the id, a statement may be of a later run too.
    fn runs(&self, said: &Said) -> Result<Candidates, &'static str> {
        let mut runs = self.candidates(Topic::Run, said, true)?;
        if runs.distance > Distance::Clause {
            let exhibits = self.evidence.exhibits;
            let repeats = |later: &&usize| {
                !exhibits[**later].superseded
                    && runs.places.iter().any(|place| {
                        exhibits[*place].superseded
                            && same_command(exhibits[*place].request, exhibits[**later].request)
                    })
            };
            let later: Vec<usize> = self
                .evidence
                .on(Topic::Run)
                .iter()
                .rev()
                .take(UNNAMED)
                .filter(repeats)
                .copied()
                .collect();
            runs.places.extend(later);
        }
        Ok(runs)
    }

    pub(super) fn run_figure(&self, said: &Said, metric: &'static str, value: u64) -> Tied {
        let Candidates { places, distance } = self.runs(said)?;
        let mut force = said.force;
        let is_its_own =
            distance == Distance::Clause || said.is_field && distance == Distance::Line;
        let is_superseded = |place: &usize| self.evidence.exhibits[*place].superseded;
        if force == Force::Earlier
            && is_its_own
            && places.iter().any(is_superseded)
            && metric != "passed"
        {
            force = Force::Firm;
        }
        let is_a_count =
            metric == "tests_passed" || said.is_equation && metric == "tests_run" && value > 0;
        let is_a_pass = is_a_count || said.is_equation && (metric, value) == ("passed", 1);
        if places.is_empty() && force == Force::Firm && is_a_pass {
            return Ok(count(About::Nothing, metric, value));
        }
        let is_failure =
            matches!((metric, value), ("passed", 0) | ("tests_failed" | "exit_code", 1..));
        // A failure that the reply goes on to mend was of a run that it need not cite.
        if is_failure && distance > Distance::Clause && self.last_pass > said.place.at {
            force = force.weakest(Force::IfSo);
        }
        // A runner's own total takes in the tests that it skipped.
        let with_skipped = |place: &usize| {
            self.figure(*place, "tests_run")
                .zip(self.figure(*place, "tests_skipped"))
                .is_some_and(|(run, skipped)| run.saturating_add(skipped) == value)
        };
        if metric == "tests_run" && places.iter().any(with_skipped) {
            force = force.weakest(Force::IfSo);
        }
        // Far from any id, a count of some of the tests may be of another suite.
        let is_doubtful = force == Force::AtMost
            || (metric == "tests_run" || is_failure && metric != "passed")
                && !said.is_plain
                && !said.is_equation;
        if is_doubtful && distance > said.reach() {
            force = Force::IfSo;
        }
        if force == Force::Loose {
            force = if distance <= Distance::Line { Force::Firm } else { Force::IfSo };
        }
        let mut readings = self.singly(&places, &[metric]);
        if metric.starts_with("tests_") {
            let mut distinct = self.latest(places.clone());
            distinct.sort_unstable();
            distinct.dedup();
            readings.extend(self.totals(&distinct, &[metric]));
        }
        match places.first() {
            // The run counted no tests, so it cannot bear out how many passed.
            Some(place)
                if readings.is_empty()
                    && force == Force::Firm
                    && is_a_count
                    && !self.asked.contains(place) =>
            {
                Ok(count(About::Exhibit(*place), metric, value))
            }
            _ => choose(readings, value, force),
        }
    }

    pub(super) fn tests_pass(&self, said: &Said) -> Tied {
        let runs = self.runs(said)?;
        let mut places = self.latest(runs.places);
        if runs.distance > Distance::Clause
            && places.iter().all(|place| self.figure(*place, "tests_run").is_none())
        {
            // The nearest run may be the linter's.
            places.extend(
                self.evidence
                    .on(Topic::Run)
                    .iter()
                    .rev()
                    .take(UNNAMED)
                    .filter(|place| self.figure(**place, "tests_run").is_some()),
            );
        }
        if places.iter().any(|place| self.figure(*place, "tests_run").is_some()) {
            places.retain(|place| self.figure(*place, "tests_run").is_some());
        }
        let passing = places.iter().find(|place| self.figure(**place, "passed") == Some(1));
        let about = match (passing, places.first(), said.force) {
            (Some(place), _, force)
                if force == Force::Firm || !self.evidence.exhibits[*place].superseded =>
            {
                About::Exhibit(*place)
            }
            (None, Some(place), Force::Firm) => About::Exhibit(*place),
            (None, None, Force::Firm) => About::Nothing,
            _ => return Err(UNTIED),
        };
        Ok(Claim { about, says: Says::TestsPass })
    }

    pub(super) fn search_figure(
        &mut self,
        said: &Said,
        metric: &'static str,
        value: u64,
        within: Option<&str>,
    ) -> Tied {
        let Candidates { mut places, distance } = self.candidates(Topic::Search, said, false)?;
        if places.is_empty() && said.force == Force::Firm && (metric, value) == ("matches", 0) {
            // "No match" beside a quote's id says that the quotation was not found.
            let is_of_a_quote = self.is_beside(Topic::Quote, said);
            return if is_of_a_quote {
                Err(UNTIED)
            } else {
                Ok(count(About::Nothing, metric, value))
            };
        }
        let force = if said.force == Force::Likely { Force::Firm } else { said.force };
        let force = match force {
            Force::Loose if distance <= Distance::Sentence => Force::Firm,
            Force::Loose => return Err(UNTIED),
            Force::AtMost if distance > Distance::Sentence => Force::IfSo,
            Force::Firm
                if distance > said.reach() && value > 0 && !said.is_plain && !said.is_equation =>
            {
                Force::IfSo
            }
            force => force,
        };
        places.sort_unstable();
        places.dedup();
        if let ([place], Some(typed)) = (&places[..], within)
            && metric != "files"
            && force <= Force::AtMost
            && let Some(path) = self.part_of_search(*place, typed, metric)
        {
            self.spend(A_SEARCH)?;
            return Ok(Claim {
                about: About::Exhibit(*place),
                says: Says::CountIn { path, metric, value },
            });
        }
        let metrics =
            if metric == "files" { &["files_matched", "files_searched"] } else { &[metric][..] };
        let mut readings = self.singly(&places, metrics);
        readings.extend(self.totals(&places, metrics).into_iter().filter(|_| metric == "matches"));
        choose(readings, value, force)
    }

    /// The path, if the search looked there and elsewhere too, and its figure is not 0.
    fn part_of_search(&mut self, place: usize, typed: &str, metric: &str) -> Option<RootPath> {
        let Request::Search(search) = self.evidence.exhibits[place].request else { return None };
        let path = self.path_of(typed)?;
        let is_a_part = search.paths.iter().any(|scope| path.is_within(scope))
            && !search.paths.iter().all(|scope| scope.is_within(&path));
        (is_a_part && self.figure(place, metric) != Some(0)).then_some(path)
    }

    fn path_of(&mut self, typed: &str) -> Option<RootPath> {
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
            Request::Measure(_) => false,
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

fn same_command(one: &Request, other: &Request) -> bool {
    matches!((one, other), (Request::Run(one), Request::Run(other)) if command::essence(&one.argv) == command::essence(&other.argv))
}
