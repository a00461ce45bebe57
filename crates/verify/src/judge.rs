//! Holds one claim against the figures that it is about.

use receipt_access::{Root, Walk};
use receipt_base::{RootPath, escape};
use receipt_record::{Metrics, Reading, Request, SearchRequest};
use receipt_runners::command;
use serde_json::{Value, json};

use crate::{
    Judged, caveat,
    claim::{Exhibit, Expects, Tied},
    convention,
    parent::figure,
    tree::may_be_empty,
};

/// Whether `said` is the URL that was `fetched`, or its site or folder, however it is spelled.
pub(crate) fn names_page(said: &str, fetched: &str) -> bool {
    let gist = |url: &str| {
        let address = url.split_once("://").map_or(url, |(_, address)| address);
        let address = address.split('#').next().unwrap_or(address);
        address.trim_start_matches("www.").trim_end_matches('/').to_lowercase()
    };
    gist(fetched)
        .strip_prefix(&gist(said))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?', ')']))
}

/// Whether `path` is the document whose citations were checked, or one of its sources.
pub(crate) fn cites(exhibit: &Exhibit, path: &RootPath) -> bool {
    let sources =
        exhibit.reading.citations.iter().filter_map(|it| it.source.split([':', '#']).next());
    sources.chain([&*exhibit.reading.path]).any(|source| source == path.as_str())
}

impl Tied {
    pub(crate) fn with_words(&self, judged: Judged) -> Judged {
        Judged { words: self.words.clone(), ..judged }
    }

    pub(crate) fn unanswered(&self) -> Judged {
        self.with_words(self.expects.unanswered())
    }
}

impl Expects {
    /// The claim, with nothing found that bears on it.
    pub(crate) fn unanswered(&self) -> Judged {
        let (metric, claimed) = match self {
            Self::Count { metric, value } => (metric.as_str(), json!(value)),
            Self::Within { metric, range } => (metric.as_str(), json!(range.to_string())),
            Self::TestsPass | Self::WholeSuite => ("passed", json!(1)),
            Self::Command(command) => ("command", json!(command)),
            Self::ExactCommand(argv) => ("command", json!(escape::command(argv))),
            Self::Pattern(pattern) | Self::ExactPattern(pattern) => ("pattern", json!(pattern)),
            Self::CountIn { metric, value, .. } => (*metric, json!(value)),
            Self::Covers(path) => ("path", json!(path)),
            Self::Page(url) => ("url", json!(url)),
            Self::Quotation(text) => ("quotation", json!(text)),
            Self::Written => ("written", json!(1)),
        };
        Judged {
            metric: metric.into(),
            claimed,
            measured: Value::Null,
            ok: false,
            explanation: None,
            words: None,
        }
    }

    fn answered(&self, measured: impl Into<Value>, ok: bool) -> Judged {
        Judged { measured: measured.into(), ok, ..self.unanswered() }
    }

    pub(crate) fn against(&self, exhibit: &Exhibit, root: &Root) -> Judged {
        match (self, exhibit.request) {
            (Self::Count { metric, .. } | Self::Within { metric, .. }, Request::Measure(_)) => self
                .against_figure(figure(exhibit, metric), &exhibit.reading.metrics, "this file's"),
            (Self::Count { metric, .. } | Self::Within { metric, .. }, _) => {
                self.against_figure(figure(exhibit, metric), &exhibit.reading.metrics, "its")
            }
            (Self::TestsPass, Request::Run(_)) => figure(exhibit, "passed")
                .map_or_else(|| self.unanswered(), |passed| self.answered(passed, passed == 1)),
            (Self::Command(said), Request::Run(run)) => self.answered(
                run.command(),
                command::is_shortening(&receipt_base::secrets::mask(said), &run.argv),
            ),
            (Self::ExactCommand(argv), Request::Run(run)) => {
                self.answered(run.command(), run.is_of(argv))
            }
            (Self::Pattern(said), Request::Search(search)) => {
                let fits = was_searched_for(said, search, figure(exhibit, "matches"));
                match caveat::belying_note(search, exhibit.reading).filter(|_| fits) {
                    Some(note) => Judged {
                        explanation: Some(format!("its zero does not show absence: {note}")),
                        ..self.unanswered()
                    },
                    None => self.answered(search.pattern.as_str(), fits),
                }
            }
            (Self::ExactPattern(said), Request::Search(search)) => {
                self.answered(search.pattern.as_str(), *said == search.pattern)
            }
            (Self::CountIn { path, metric, value }, Request::Search(search)) => {
                let judged = search_part(search, path, root)
                    .and_then(|metrics| metrics.get(metric))
                    .map_or_else(
                        || self.unanswered(),
                        |found| self.answered(found, found == *value),
                    );
                Judged { explanation: (!judged.ok).then(|| format!("in {path} alone")), ..judged }
            }
            (Self::Covers(path), Request::Search(search)) => {
                self.answered(search.scope().to_string(), covers(search, path, root))
            }
            (Self::Covers(path), Request::Quote(quote)) => {
                self.answered(quote.source.as_str(), quote.source.as_str() == path.as_str())
            }
            (Self::Covers(path), Request::Citations(request)) => {
                self.answered(request.document.as_str(), cites(exhibit, path))
            }
            (Self::Page(url), Request::Quote(quote)) => {
                self.answered(quote.source.as_str(), names_page(url, quote.source.as_str()))
            }
            (Self::Quotation(said), Request::Quote(quote)) => self.answered(
                quote.text.as_str(),
                receipt_observe::quotation(&quote.text).is_ok_and(|quoted| quoted.backs(said)),
            ),
            (Self::Written, Request::Measure(_)) => self.against_file(exhibit.reading),
            _ => self.unanswered(),
        }
    }

    pub(crate) fn against_file(&self, file: &Reading) -> Judged {
        match self {
            Self::Count { metric, .. } | Self::Within { metric, .. } => {
                self.against_figure(file.metrics.get(metric), &file.metrics, "this file's")
            }
            Self::Written => {
                let written = file.metrics.get("bytes") != Some(0)
                    || may_be_empty(&RootPath::recorded(&file.path));
                Judged {
                    explanation: (!written).then(|| "the file is empty".into()),
                    ..self.answered(u64::from(written), written)
                }
            }
            _ => self.unanswered(),
        }
    }

    pub(crate) fn against_total(&self, exhibits: &[&Exhibit]) -> Judged {
        let (Self::Count { metric, .. } | Self::Within { metric, .. }) = self else {
            return self.unanswered();
        };
        if exhibits.iter().enumerate().any(|(at, one)| {
            matches!(one.request, Request::Search(_))
                && exhibits[..at].iter().any(|other| overlap(one.request, other.request))
        }) {
            return Judged {
                explanation: Some(
                    "the searches overlap, so their sum would count lines twice".into(),
                ),
                ..self.unanswered()
            };
        }
        let mut sums = Metrics::default();
        exhibits.iter().for_each(|exhibit| sums.add(&exhibit.reading.metrics));
        let total = exhibits
            .iter()
            .filter_map(|exhibit| figure(exhibit, metric))
            .reduce(u64::saturating_add);
        self.against_figure(total, &sums, "their total of")
    }

    fn against_figure(&self, measured: Option<u64>, all: &Metrics, whose: &str) -> Judged {
        match (self, measured) {
            (Self::Count { value, .. }, Some(measured)) if *value == measured => {
                self.answered(measured, true)
            }
            (Self::Count { metric, value }, Some(measured)) => Judged {
                explanation: convention::explain(metric, *value, all, whose),
                ..self.answered(measured, false)
            },
            (Self::Within { range, .. }, Some(measured)) => {
                self.answered(measured, range.holds(measured))
            }
            (Self::Count { metric, .. }, None) => {
                let near = all
                    .iter()
                    .map(|(name, _)| (strsim::osa_distance(name, metric), name))
                    .filter(|(typos, _)| *typos <= 2);
                Judged {
                    explanation: near.min().map(|(_, name)| format!("did you mean {name}?")),
                    ..self.unanswered()
                }
            }
            _ => self.unanswered(),
        }
    }
}

fn overlap(one: &Request, other: &Request) -> bool {
    let (Request::Search(one), Request::Search(other)) = (one, other) else { return false };
    one.pattern == other.pattern
        && one.paths.iter().any(|a| other.paths.iter().any(|b| a.is_within(b) || b.is_within(a)))
}

/// Whether a search for `request.pattern` speaks for the words `said`.
fn was_searched_for(said: &str, request: &SearchRequest, matches: Option<u64>) -> bool {
    if said == request.pattern {
        return true;
    }
    // Within a line, so that `^TODO$` does not pass for `TODO`.
    let finds = |search: receipt_procedures::Search| {
        let hits = |words: &str| {
            let scan = search.scanner().scan(&mut format!("x {words} x").as_bytes(), 0);
            scan.is_ok_and(|scan| scan.matches > 0)
        };
        // `TODO|FIXME` names two things, and `a || b` one.
        if said.contains(' ') { hits(said) } else { said.split('|').all(hits) }
    };
    // No hit for a wider pattern is no hit for the words. Three hits for it are not three for them.
    let is_spelled =
        || request.pattern.replace('\\', "").to_lowercase().contains(&said.to_lowercase());
    (matches == Some(0) || is_spelled()) && receipt_observe::pattern(request).is_ok_and(finds)
}

/// The figures for those of the search's files that lie in `path`. A receipt holds only the sum.
fn search_part(request: &SearchRequest, path: &RootPath, root: &Root) -> Option<Metrics> {
    let tree = Walk::new(root, &request.scope()).and_then(|walk| walk.run()).ok()?;
    let paths: Vec<_> = tree.files().filter(|file| file.is_within(path)).cloned().collect();
    let part = SearchRequest { paths, ..request.clone() };
    Some(receipt_observe::search_again(root, &part, &[]).ok()?.metrics)
}

/// Whether the search read the file `path`, or was of all of the folder `path` and read something there.
fn covers(request: &SearchRequest, path: &RootPath, root: &Root) -> bool {
    if request.paths.contains(path) {
        return true;
    }
    let read = |scope: &_| {
        Walk::new(root, scope)
            .and_then(|walk| walk.run())
            .map(|tree| tree.files().filter(|file| file.is_within(path)).count())
    };
    let searched = read(&request.scope()).unwrap_or(0);
    // A folder whose every file was named was searched too.
    let whole = || {
        read(&receipt_record::Scope { paths: vec![path.clone()], ..Default::default() })
            .is_ok_and(|all| all == searched)
    };
    searched > 0 && (request.paths.iter().any(|folder| path.is_within(folder)) || whole())
}

impl Judged {
    /// The claim in words, beside what was found.
    pub fn describe(&self) -> String {
        let shown = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), |text| escape::quoted(&escape::clip(text, 200)))
        };
        let claim = format!("{}={}", escape::name(&self.metric), shown(&self.claimed));
        let found = match &self.measured {
            _ if self.ok => return claim,
            Value::Null if claim == "passed=1" => "no receipt here shows a pass (passed=1)".into(),
            Value::Null => format!("nothing here bears out {claim}"),
            Value::String(_) => {
                format!("claimed {claim}, but the receipt is for {}", shown(&self.measured))
            }
            measured => format!("claimed {claim}, measured {measured}"),
        };
        match &self.words {
            Some(words) if self.claimed == *words => format!(
                "the reply says {}: {}",
                escape::quoted(words),
                self.measured.as_str().unwrap_or("no run of the tests is cited")
            ),
            Some(words) => format!("the reply says {}: {found}", escape::quoted(words)),
            None => found,
        }
    }
}
