//! Which search, or which part of one, a figure is about.

use receipt_base::RootPath;
use receipt_record::Request;

use super::{Tied, Tier, choose, count, questions::Candidates};
use crate::{
    claim::{About, Claim, Says},
    reply::{
        evidence::Topic,
        scope::Distance,
        statement::{EARLIER, Force, UNTIED},
        survey::Said,
    },
};

/// What searching a part again takes from a reply's allowance, which so covers 256 of them.
const A_SEARCH: usize = 1 << 14;

impl Tier<'_> {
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
            // The part can be counted only as it is now.
            if self.evidence.exhibits[*place].superseded {
                return Err(EARLIER);
            }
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
}
