//! Brings receipts, the files as they are, and claims together into verdicts.

use std::collections::{BTreeMap, HashSet};

use receipt_access::parallel;
use receipt_base::{RootPath, escape};
use receipt_record::{Authentic, Receipt, Request};

use crate::{
    Judged, Status, Verdict,
    claim::{About, Exhibit, Expects, Tied},
    examine::{Examiner, Questions, recount},
    shortfall,
};

pub struct Case<'a> {
    pub examiner: Examiner<'a>,
    pub receipts: &'a [Authentic<Receipt>],
    pub exhibits: &'a [Exhibit<'a>],
    /// For each exhibit, the place of the latest answer to its question.
    pub latest: &'a [usize],
}

impl Case<'_> {
    /// `refused` holds the verdicts on receipts that never became exhibits.
    pub fn verdicts(&self, claims: &[Tied], mut refused: Vec<Verdict>) -> Vec<Verdict> {
        let mut of_exhibit = vec![Vec::new(); self.exhibits.len()];
        let (mut of_file, mut totals, mut loose) =
            (BTreeMap::<_, Vec<_>>::new(), Vec::new(), Vec::new());
        for claim in claims {
            match &claim.about {
                About::Exhibit(place) => of_exhibit[*place].push(claim),
                About::File(path) => of_file.entry(path).or_default().push(claim),
                About::Total(places) => totals.push((places, claim)),
                About::Uncovered(path) => loose.push((Some(path), claim)),
                About::Nothing => loose.push((None, claim)),
            }
        }

        let mut verdicts = self.on_exhibits(&of_exhibit);
        let additions = self.on_additions();
        let totals: Vec<_> = totals
            .into_iter()
            .map(|(places, claim)| self.on_total(places, claim, &verdicts, &additions))
            .collect();
        verdicts.extend(additions.into_iter().chain(totals));
        verdicts.extend(parallel::map(&Vec::from_iter(of_file), |(path, claims)| {
            self.on_the_spot(path, claims)
        }));
        for (path, claim) in loose {
            match refused.first_mut() {
                // What would have borne it out is most likely the receipt that was refused.
                Some(verdict) => verdict.claims.push(claim.unanswered()),
                None => {
                    let verdict = Verdict {
                        path: path.map(|path| path.as_str().into()),
                        ..Verdict::new(Status::Verified, "")
                    };
                    verdicts.push(with_claims(verdict, vec![claim.unanswered()]));
                }
            }
        }
        refused.append(&mut verdicts);
        refused
    }

    fn on_exhibits(&self, claims: &[Vec<&Tied>]) -> Vec<Verdict> {
        let questions: Vec<Questions> =
            self.receipts.iter().map(|receipt| Questions::of(receipt)).collect();
        let results = self.receipts.iter().zip(&questions).flat_map(|(receipt, questions)| {
            (0..receipt.results.len()).map(move |index| (receipt, questions, index))
        });
        let results: Vec<_> = results.enumerate().collect();
        let judge = |&(place, (receipt, questions, index)): &(
            usize,
            (&Authentic<Receipt>, &Questions, usize),
        )| {
            let reading = self.exhibits[place].reading;
            let verdict =
                self.on_exhibit(place, &claims[place], || self.examiner.examine(receipt, index));
            let is_first = index == 0;
            Verdict {
                request: Some(questions.for_result(reading)),
                notes: receipt
                    .notes
                    .iter()
                    .filter(|_| is_first)
                    .chain(&reading.notes)
                    .cloned()
                    .collect(),
                ..verdict.of_id(receipt.id()).of_path(&reading.path)
            }
        };
        // Commands that are run again share the tree, so they take turns.
        if self.examiner.ask.rerun {
            results.iter().map(judge).collect()
        } else {
            parallel::map(&results, judge)
        }
    }

    fn on_exhibit(
        &self,
        place: usize,
        claims: &[&Tied],
        examine: impl FnOnce() -> Verdict,
    ) -> Verdict {
        let (exhibit, latest) = (&self.exhibits[place], &self.exhibits[self.latest[place]]);
        // "The tests pass" is about now, so the latest run answers it.
        let against = |expects: &Expects| match expects
            .against(exhibit, &self.examiner.workspace.root)
        {
            judged if *expects == Expects::TestsPass && judged.ok && exhibit.superseded => {
                let now = expects.against(latest, &self.examiner.workspace.root);
                Judged {
                    explanation: (!now.ok).then(|| format!("the later run {} failed", latest.id)),
                    ..now
                }
            }
            judged => judged,
        };
        // That the run was whole is no figure; `shortfall` sees to it.
        let figures = claims.iter().filter(|claim| claim.expects != Expects::WholeSuite);
        let mut judged: Vec<Judged> =
            figures.map(|claim| claim.with_words(against(&claim.expects))).collect();
        let metrics = Some(exhibit.reading.metrics.clone());
        // Its files are expected to have changed, so only its claims can count against it.
        if exhibit.superseded {
            let again = format!("{} answers it again", latest.id);
            let verdict = Verdict { metrics, ..Verdict::new(Status::Superseded, &again) };
            let mut verdict = with_claims(verdict, judged);
            if !verdict.status.holds() {
                verdict.detail = format!("{}; {again}", verdict.detail);
            }
            return verdict;
        }

        let verdict = examine();
        if !verdict.status.holds() {
            return Verdict {
                claims: claims.iter().map(|claim| claim.unanswered()).collect(),
                ..verdict
            };
        }
        let claims: &[&Expects] = &claims.iter().map(|claim| &claim.expects).collect::<Vec<_>>();
        let implied = implied(exhibit, claims)
            .map(|expects| expects.against(exhibit, &self.examiner.workspace.root));
        judged.extend(implied.filter(|implied| !implied.ok).map(|implied| Judged {
            explanation: Some(format!(
                "citing this receipt claims {}={}, unless something else is claimed",
                implied.metric, implied.claimed
            )),
            ..implied
        }));
        let verdict = with_claims(Verdict { metrics, ..verdict }, judged);
        let shortfall = match exhibit.request {
            Request::Run(run) if verdict.status.holds() && self.examiner.named(run).is_none() => {
                let reply = self.examiner.ask.reply.unwrap_or_default();
                shortfall::why(&run.argv, exhibit.reading, claims, reply)
            }
            _ => None,
        };
        match shortfall {
            Some(detail) => Verdict { status: Status::UnsupportedClaim, detail, ..verdict },
            None => verdict,
        }
    }

    fn on_additions(&self) -> Vec<Verdict> {
        let is_file = |exhibit: &&Exhibit| matches!(exhibit.request, Request::Measure(_));
        let measured: HashSet<&str> = self
            .exhibits
            .iter()
            .filter(is_file)
            .map(|exhibit| exhibit.reading.path.as_str())
            .collect();
        let of = |receipt: &Authentic<Receipt>| {
            let Request::Measure(request) = &receipt.request else { return None };
            let verdict = self.examiner.additions(receipt, request, &measured)?;
            Some(Verdict {
                request: Some(receipt.request.clone().into()),
                ..verdict.of_id(receipt.id())
            })
        };
        self.receipts.iter().filter_map(of).collect()
    }

    /// A total is compared only if all of its parts hold.
    fn on_total(
        &self,
        places: &[usize],
        claim: &Tied,
        verdicts: &[Verdict],
        additions: &[Verdict],
    ) -> Verdict {
        let mut parts: Vec<&Exhibit> = places.iter().map(|place| &self.exhibits[*place]).collect();
        // A file that was measured under two procedures is still one file.
        let mut files = HashSet::new();
        parts.retain(|part| {
            !matches!(part.request, Request::Measure(_)) || files.insert(&part.reading.path)
        });
        let id = parts
            .first()
            .map(|first| first.id)
            .filter(|id| parts.iter().all(|part| part.id == *id));
        let grown = additions
            .iter()
            .filter(|added| places.iter().any(|place| verdicts[*place].id == added.id));
        let statuses = places
            .iter()
            .map(|place| &verdicts[*place])
            .filter(|part| part.metrics.is_none())
            .chain(grown)
            .map(|part| part.status);
        let total = format!("total over {}", escape::counted(parts.len(), "result"));
        let verdict = match statuses.filter(|status| !status.holds()).min() {
            Some(status) => Verdict {
                claims: vec![claim.unanswered()],
                ..Verdict::new(status, format!("{total}: a part does not hold"))
            },
            None => {
                let verdict = with_claims(
                    Verdict::new(Status::Verified, ""),
                    vec![claim.with_words(claim.expects.against_total(&parts))],
                );
                Verdict { detail: format!("{total}: {}", verdict.claims[0].describe()), ..verdict }
            }
        };
        Verdict { id: id.map(|id| id.to_string()), ..verdict }
    }

    fn on_the_spot(&self, path: &RootPath, claims: &[&Tied]) -> Verdict {
        match recount(&self.examiner.workspace.root, path) {
            Ok(file) => {
                let judged = claims
                    .iter()
                    .map(|claim| claim.with_words(claim.expects.against_file(&file)))
                    .collect();
                let verdict = Verdict::remeasured(Status::Verified, "no receipt; measured now")
                    .of_path(path.as_str());
                with_claims(Verdict { metrics: Some(file.metrics), ..verdict }, judged)
            }
            Err(error) => Verdict {
                claims: claims.iter().map(|claim| claim.unanswered()).collect(),
                ..Verdict::from(&error)
            },
        }
    }
}

/// Citing a run says that it passed, and citing a quote that it was found, unless something else is said.
fn implied(exhibit: &Exhibit, claims: &[&Expects]) -> Option<Expects> {
    let (metric, value) = match exhibit.request {
        Request::Run(_) => ("passed", 1),
        Request::Quote(_) => ("found", 1),
        Request::Citations(_) => ("verified", exhibit.reading.metrics.get("citations")?),
        Request::Measure(_) | Request::Search(_) => return None,
    };
    let speaks_of_it = |expects: &&Expects| match expects {
        Expects::Count { metric, value } => matches!(
            (metric.as_str(), value),
            ("passed" | "found" | "verified", _)
                | ("tests_failed" | "exit_code" | "partial" | "absent" | "unresolved", 1..)
        ),
        expects => **expects == Expects::TestsPass,
    };
    (!claims.iter().any(speaks_of_it)).then(|| Expects::Count { metric: metric.into(), value })
}

/// A verdict that holds, brought down by any claim that does not.
fn with_claims(verdict: Verdict, claims: Vec<Judged>) -> Verdict {
    let failed: Vec<String> =
        claims.iter().filter(|claim| !claim.ok).map(Judged::describe).collect();
    if failed.is_empty() {
        return Verdict { claims, ..verdict };
    }
    let status = if claims.iter().any(Judged::is_false) {
        Status::ClaimMismatch
    } else {
        Status::UnsupportedClaim
    };
    Verdict { status, detail: escape::list(failed), claims, ..verdict }
}
