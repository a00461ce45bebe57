//! Claims as a parent types them, `[PATH:]METRIC=VALUE`, and the results that each is about.

use std::{collections::HashSet, str::FromStr};

use receipt_access::Root;
use receipt_base::{Code, Explain, RootPath, escape};
use receipt_observe::not_given;
use receipt_record::Request;
use receipt_runners::shell;

use crate::{
    claim::{About, Exhibit, Expects, Tied},
    tree,
};

#[derive(Clone, Debug, PartialEq)]
pub enum ParentClaim {
    Count { path: Option<String>, metric: String, value: u64 },
    Command(Vec<String>),
    Pattern(String),
}

#[derive(Debug, thiserror::Error)]
#[error("{} is not a claim: {}", escape::quoted(.0), .1)]
pub struct BadClaim(String, &'static str);

impl Explain for BadClaim {
    fn code(&self) -> Code {
        Code::BadClaim
    }

    fn hint(&self) -> String {
        "a claim looks like lines=979, docs/a.md:words=8120, command='pytest -q' or pattern=TODO"
            .into()
    }
}

impl FromStr for ParentClaim {
    type Err = BadClaim;

    fn from_str(text: &str) -> Result<Self, BadClaim> {
        let bad = |why| BadClaim(text.into(), why);
        let (head, rest) = text.split_once('=').ok_or_else(|| bad("it has no ="))?;
        match head.trim().to_ascii_lowercase().as_str() {
            "command" => {
                return shell::words(rest)
                    .map(Self::Command)
                    .ok_or_else(|| bad("the command is empty, or a quote is not closed"));
            }
            "pattern" => return Ok(Self::Pattern(rest.into())),
            _ => {}
        }
        // A path may hold = and :, so the rest is read from the right.
        let (head, value) = text.rsplit_once('=').unwrap_or((head, rest));
        let (path, metric) =
            head.rsplit_once(':').map_or((None, head), |(path, metric)| (Some(path), metric));
        let metric = metric.trim().to_ascii_lowercase().replace('-', "_");
        if metric.is_empty() || path == Some("") {
            return Err(bad("it names no metric, or an empty path"));
        }
        let value = number(value.trim()).ok_or_else(|| bad("its value is not a whole number"))?;
        Ok(Self::Count { path: path.map(String::from), metric, value })
    }
}

/// `1204` or `1,204`. `1,20` and `1.204` could mean something else.
fn number(text: &str) -> Option<u64> {
    let groups: Vec<&str> = text.split([',', '_']).collect();
    let is_grouped = groups.len() == 1
        || (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    let digits = groups.concat();
    digits.parse().ok().filter(|_| is_grouped && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Metrics that say something of each run or quote, and nothing when added up.
const EACH: [&str; 3] = ["passed", "exit_code", "found"];

/// Ties each claim to the results that it is about. A superseded result gets only a command or pattern.
pub fn tie(typed: &[ParentClaim], exhibits: &[Exhibit], root: &Root) -> Vec<Tied> {
    let pins = |claim: &ParentClaim, exhibit: &Exhibit| match (claim, exhibit.request) {
        (ParentClaim::Command(argv), Request::Run(request)) => Some(request.is_of(argv)),
        (ParentClaim::Pattern(pattern), Request::Search(request)) => {
            Some(*pattern == request.pattern)
        }
        _ => None,
    };
    let places = |test: &dyn Fn(&Exhibit) -> bool| -> Vec<usize> {
        (0..exhibits.len())
            .filter(|&place| !exhibits[place].superseded && test(&exhibits[place]))
            .collect()
    };
    // Where a command or pattern picks some runs or searches out, the numbers are about those.
    let is_picked = |exhibit: &Exhibit| {
        let mut verdicts = typed.iter().filter_map(|claim| pins(claim, exhibit)).peekable();
        verdicts.peek().is_none() || verdicts.any(|pinned| pinned)
    };
    let mut claims = Vec::new();
    for claim in typed {
        let (expects, choices) = match claim {
            ParentClaim::Count { path, metric, value } => {
                let within = path.as_deref().map(|typed| locate(typed, exhibits, root));
                let named = |exhibit: &Exhibit| {
                    within.as_ref().is_none_or(|within| is_about(exhibit, within))
                };
                let has = |exhibit: &Exhibit| named(exhibit) && figure(exhibit, metric).is_some();
                let choices = [
                    places(&|exhibit| has(exhibit) && is_picked(exhibit)),
                    places(&has),
                    places(&named),
                ];
                let expects = Expects::Count { metric: metric.clone(), value: *value };
                match (within, &choices) {
                    (Some(path), [.., named])
                        if named.is_empty() || !is_whole(&path, exhibits, root) =>
                    {
                        claims.push(Tied { about: About::Uncovered(path), expects, words: None });
                        continue;
                    }
                    (_, [_, has, named]) if has.is_empty() && named.len() > 1 => {
                        (expects, Vec::new())
                    }
                    (_, [_, _, named])
                        if named.len() > 1
                            && named
                                .iter()
                                .any(|place| failed_to_give(&exhibits[*place], metric)) =>
                    {
                        (expects, Vec::new())
                    }
                    _ => (expects, choices.to_vec()),
                }
            }
            ParentClaim::Command(_) | ParentClaim::Pattern(_) => {
                let expects = match claim {
                    ParentClaim::Command(argv) => Expects::ExactCommand(argv.clone()),
                    ParentClaim::Pattern(pattern) => Expects::ExactPattern(pattern.clone()),
                    ParentClaim::Count { .. } => continue,
                };
                let fitting = places(&|exhibit| pins(claim, exhibit) == Some(true));
                (expects, vec![fitting, places(&|exhibit| pins(claim, exhibit).is_some())])
            }
        };
        let about = choices.into_iter().find(|places| !places.is_empty()).unwrap_or_default();
        let is_summed =
            matches!(&expects, Expects::Count { metric, .. } if !EACH.contains(&metric.as_str()));
        match about.len() {
            0 => claims.push(Tied { about: About::Nothing, expects, words: None }),
            2.. if is_summed => {
                claims.push(Tied { about: About::Total(about), expects, words: None })
            }
            _ => claims.extend(about.into_iter().map(|place| Tied {
                about: About::Exhibit(place),
                expects: expects.clone(),
                words: None,
            })),
        }
    }
    claims
}

/// A path is typed from the current folder, but may also be copied from a receipt.
fn locate(typed: &str, exhibits: &[Exhibit], root: &Root) -> RootPath {
    let readings = [
        root.locate(typed.as_ref()).ok(),
        root.locate_from_root(typed.as_ref()),
        Some(RootPath::recorded(typed)),
    ];
    let readings: Vec<RootPath> = readings.into_iter().flatten().collect();
    let is_covered = |path: &&RootPath| exhibits.iter().any(|exhibit| is_about(exhibit, path));
    let first = &readings[0];
    if root.absolute(first).exists() {
        first
    } else {
        readings.iter().find(is_covered).unwrap_or(first)
    }
    .clone()
}

/// Whether the measurements that lie in `folder` are of all of it. A few of its files say nothing of the folder.
fn is_whole(folder: &RootPath, exhibits: &[Exhibit], root: &Root) -> bool {
    let (mut receipts, mut measured) = (HashSet::new(), HashSet::new());
    for exhibit in exhibits {
        let Request::Measure(request) = exhibit.request else { continue };
        // A file that was added to such a folder makes its receipt stale, which is the better verdict.
        if receipts.insert(exhibit.id)
            && request.globs.is_empty()
            && request.paths.iter().any(|asked| folder.is_within(asked))
        {
            return true;
        }
        measured.insert(exhibit.reading.path.as_str());
    }
    let all_measured =
        |files: Vec<RootPath>| files.iter().all(|file| measured.contains(file.as_str()));
    !root.is_folder(folder)
        || !measured.iter().any(|path| RootPath::recorded(*path).is_within(folder))
        || tree::unignored(root, folder).is_some_and(all_measured)
}

fn failed_to_give(exhibit: &Exhibit, metric: &str) -> bool {
    let Request::Measure(request) = exhibit.request else { return false };
    not_given(exhibit.reading, request.read_as.as_deref()).any(|name| name == metric)
}

fn is_about(exhibit: &Exhibit, path: &RootPath) -> bool {
    match exhibit.request {
        Request::Measure(_) => RootPath::recorded(&exhibit.reading.path).is_within(path),
        Request::Search(request) => {
            request.paths == std::slice::from_ref(path) && request.globs.is_empty()
        }
        Request::Quote(request) => request.source.as_str() == path.as_str(),
        Request::Citations(request) => request.document == *path,
        Request::Run(_) => false,
    }
}

/// A signed metric, or one that follows from them.
pub fn figure(exhibit: &Exhibit, metric: &str) -> Option<u64> {
    let metrics = &exhibit.reading.metrics;
    match (metric, exhibit.request) {
        ("files", Request::Measure(_)) => Some(1),
        ("tests_passed", _) => metrics.get("tests_run")?.checked_sub(metrics.get("tests_failed")?),
        _ => metrics.get(metric),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_is_read_from_the_right_so_that_a_path_may_hold_anything() {
        let count = |path: Option<&str>, value| ParentClaim::Count {
            path: path.map(String::from),
            metric: "lines".into(),
            value,
        };
        assert_eq!("lines=979".parse().ok(), Some(count(None, 979)));
        assert_eq!("a=b:c.md:Lines = 1,204".parse().ok(), Some(count(Some("a=b:c.md"), 1204)));
        assert_eq!("pattern=a:b=1".parse().ok(), Some(ParentClaim::Pattern("a:b=1".into())));
    }

    #[test]
    fn a_value_that_could_mean_two_things_is_refused() {
        for text in [
            "lines",
            "=3",
            ":lines=3",
            "lines=",
            "lines=1.204",
            "lines=1,20",
            "lines=1204,000",
            "lines=-1",
            "lines=+1",
            "command=",
        ] {
            assert!(text.parse::<ParentClaim>().is_err(), "{text}");
        }
    }
}
