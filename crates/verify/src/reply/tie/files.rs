//! Which file a size, or "I wrote it", is about.

use receipt_base::RootPath;

use super::{Reading, Tied, Tier, choose, count};
use crate::{
    claim::{About, Claim, Says},
    reply::{
        evidence::Topic,
        scope::{Distance, Near, Referent},
        statement::{Force, Metrics, Size, Subject, UNTIED},
        survey::Said,
    },
    typed::figure,
};

const UNDONE: &str = "said to be undone, or not yet done";

/// Of a receipt of more files than this, a figure that names none is the total.
const FEW: usize = 16;

/// What a path, as typed, stands for.
#[derive(Clone)]
pub(super) enum Target {
    Measured(Vec<usize>),
    /// A file with no receipt.
    Present(RootPath),
    Missing(RootPath),
    Folder(RootPath),
    /// Outside the root, or the name of several files.
    Unclear,
}

impl<'a> Tier<'a> {
    pub(super) fn target(&mut self, typed: &str) -> Target {
        if let Some(target) = self.paths.get(typed) {
            return target.clone();
        }
        let target = self.look_for(typed);
        self.paths.insert(typed.into(), target.clone());
        target
    }

    fn look_for(&self, typed: &str) -> Target {
        let Some(path) = self.files.locate(typed) else { return Target::Unclear };
        let measured = |path: &RootPath| {
            Some(self.evidence.at_path(path.as_str()).to_vec()).filter(|places| !places.is_empty())
        };
        let shortened =
            || Some(self.evidence.ending_in(path.as_str())).filter(|places| !places.is_empty());
        if let Some(places) = measured(&path).or_else(shortened) {
            return Target::Measured(places);
        }
        if self.files.is_file(&path) {
            return Target::Present(path);
        }
        if self.files.is_folder(&path) {
            return Target::Folder(path);
        }
        match self.files.find_by_name(path.as_str()).as_slice() {
            [] if typed.ends_with('/') => Target::Folder(path),
            [] => Target::Missing(path),
            [only] => Target::Present(only.clone()),
            _ => Target::Unclear,
        }
    }

    pub(super) fn written(&mut self, said: &Said, typed: &str) -> Tied {
        if self.undone.contains(typed) || said.force != Force::Firm {
            return Err(UNDONE);
        }
        let about = match self.target(typed) {
            Target::Measured(places) => About::Exhibit(self.latest(places)[0]),

            Target::Present(path) | Target::Missing(path) => About::File(path),
            Target::Folder(_) | Target::Unclear => return Err(UNTIED),
        };
        Ok(Claim { about, says: Says::Written })
    }

    pub(super) fn size(&mut self, said: &Said, size: &Size) -> Tied {
        let Size { metrics, value, ref of, is_labelled } = *size;
        let near = self.map.near(Topic::File, &said.place, |_| true);
        let distance = near.as_ref().map_or(Distance::Beyond, |near| near.distance);
        let is_unowned = said.force >= Force::Loose
            || *of == Subject::Unsaid && !said.is_plain && !said.is_equation;
        if is_unowned && distance == Distance::Beyond {
            return Err(UNTIED);
        }
        // A record with one path and no id is of that file, and so is "the file" on the path's line.
        let is_uncited = near.as_ref().is_some_and(|near| near.all().all(Referent::is_path))
            && (is_labelled || *of == Subject::Noun("file".into()) && distance <= Distance::Line);
        let is_its_own = is_uncited || self.evidence.on(Topic::File).is_empty();

        match self.subject(said, of, near.as_ref(), is_its_own)? {
            None => self.unnamed(said, metrics, value, of),
            Some(Target::Measured(places)) => match self.namesake(said, size) {
                Some(path) => on_the_spot(path, metrics, value),
                None => {
                    choose(self.singly(&self.as_cited(said, places), metrics), value, said.force)
                }
            },
            Some(Target::Present(path) | Target::Missing(path))
                if said.force == Force::Firm && (matches!(of, Subject::Path(_)) || is_its_own) =>
            {
                on_the_spot(path, metrics, value)
            }
            // With no receipt to say that the whole is meant, a doubtful count is never false.
            Some(Target::Present(path))
                if said.force <= Force::AtMost
                    && matches!(of, Subject::Path(_))
                    && self.files.figure(&path, metrics[0]) == Some(value) =>
            {
                on_the_spot(path, metrics, value)
            }
            Some(Target::Folder(folder)) => self.of_folder(said, &folder, size),
            Some(_) => Err(UNTIED),
        }
    }

    /// The root's `README.md`, where that is meant though only `docs/README.md` was measured. Prose may
    /// shorten a path, so it means the root's only if the figure is that file's.
    fn namesake(&self, said: &Said, size: &Size) -> Option<RootPath> {
        let Subject::Path(typed) = &size.of else { return None };
        let is_unmeasured = |path: &str| self.evidence.at_path(path).is_empty();
        let path = is_unmeasured(typed).then(|| self.files.locate(typed))??;
        let is_exact = said.force == Force::Firm && (said.is_equation || typed.starts_with("./"));
        let is_meant = is_unmeasured(path.as_str())
            && self.files.is_file(&path)
            && (is_exact || self.files.figure(&path, size.metrics[0]) == Some(size.value));
        is_meant.then_some(path)
    }

    /// The sum over a folder. Prose may mean just those of its files that were measured.
    fn of_folder(&mut self, said: &Said, folder: &RootPath, size: &Size) -> Tied {
        let places = self.within(folder)?;
        if !said.is_equation {
            return choose(self.totals(&places, size.metrics), size.value, Force::IfSo);
        }
        let is_measured = |file: &RootPath| !self.evidence.at_path(file.as_str()).is_empty();
        if self.files.holds_other(folder, &is_measured) {
            return Err("a folder of which not every file was measured");
        }
        choose(self.sum(&places, size.metrics), size.value, said.force)
    }

    /// As `totals`, but also where just one file has the metric.
    fn sum(&self, places: &[usize], metrics: Metrics) -> Vec<Reading> {
        let totals = self.totals(places, metrics);
        if totals.is_empty() { self.singly(places, metrics) } else { totals }
    }

    /// The one file that a size is of, if its sentence or the paths `near` it say which.
    fn subject(
        &mut self,
        said: &Said,
        of: &Subject,
        near: Option<&Near<'a>>,
        is_its_own: bool,
    ) -> Result<Option<Target>, &'static str> {
        let nearest = near.and_then(|near| Some((sole_path(near)?, near)));
        let has_path_at_hand = nearest.is_some_and(|(_, near)| near.distance <= Distance::Sentence);
        Ok(match of {
            Subject::Several | Subject::All => None,
            Subject::Path(typed) => match self.target(typed) {
                Target::Missing(_) if self.undone.contains(typed.as_str()) => return Err(UNDONE),
                target => Some(target),
            },
            Subject::Noun(word) if ["former", "latter"].contains(&word.as_str()) => {
                let typed = self.one_of_a_pair(said, word == "latter").ok_or(UNTIED)?;
                Some(self.target(typed))
            }
            Subject::Noun(word) if !has_path_at_hand && !self.evidence.named(word).is_empty() => {
                Some(Target::Measured(self.evidence.named(word).to_vec()))
            }
            Subject::Noun(_) | Subject::Unsaid => nearest.and_then(|(typed, near)| {
                let target = self.target(typed);
                let follows_it =
                    *of == Subject::Unsaid && near.before.len() == 1 && near.after.is_empty();
                (matches!(target, Target::Measured(_)) || is_its_own || follows_it)
                    .then_some(target)
            }),
        })
    }

    /// The latest measurements of the files in `folder`.
    fn within(&mut self, folder: &RootPath) -> Result<Vec<usize>, &'static str> {
        let (all, exhibits) = (self.evidence.on(Topic::File), self.evidence.exhibits);
        self.spend(all.len())?;
        let is_within =
            |place: &usize| RootPath::recorded(&exhibits[*place].reading.path).is_within(folder);
        Ok(self.latest(all.iter().copied().filter(is_within).collect()))
    }

    /// "The former" or "the latter" of exactly two paths that came before.
    fn one_of_a_pair(&self, said: &Said, is_latter: bool) -> Option<&'a str> {
        let has_pair = |near: &Near| near.before.iter().filter(|it| it.is_path()).count() > 1;
        let near = self.map.near(Topic::File, &said.place, has_pair)?;
        match near.before.iter().filter_map(|referent| referent.path()).collect::<Vec<_>>()[..] {
            [latter, former] => Some(if is_latter { latter } else { former }),
            _ => None,
        }
    }

    /// A size whose sentence names no one file.
    fn unnamed(&mut self, said: &Said, metrics: Metrics, value: u64, of: &Subject) -> Tied {
        let (map, evidence) = (self.map, self.evidence);
        let has_id = |near: &Near| near.all().any(|referent| !referent.is_path());
        let is_several = |near: &Near| {
            near.all().filter(|referent| matches!(referent, Referent::Receipt(_))).nth(1).is_some()
                || near.all().any(
                    |referent| matches!(referent, Referent::Receipt(places) if places.len() > 1),
                )
        };
        let near = match of {
            Subject::Several => map.near(Topic::File, &said.place, is_several),
            _ => map.near(Topic::File, &said.place, |near| has_id(near) || near.all().count() > 1),
        };
        let mut places = Vec::new();
        let mut force = said.force;
        for referent in near.iter().flat_map(Near::all) {
            match referent {
                Referent::Receipt(cited) => {
                    self.spend(cited.len())?;
                    places.extend(cited.clone());
                }
                Referent::Path(typed) => match self.target(typed) {
                    Target::Measured(measured) => places.extend(self.latest(measured)),
                    // The figure may be this file's, or take it in.
                    _ if matches!(of, Subject::Several | Subject::All)
                        || near
                            .as_ref()
                            .is_some_and(|near| near.before.first() == Some(&referent)) =>
                    {
                        force = force.weakest(Force::IfSo)
                    }
                    _ => {}
                },
                Referent::Unknown => force = force.weakest(Force::IfSo),
                Referent::Question(_) => {}
            }
        }
        if near.is_none() {
            self.spend(evidence.on(Topic::File).len())?;
            places.extend(evidence.on(Topic::File));
        }
        let mut seen = std::collections::HashSet::new();
        places.retain(|place| seen.insert(*place));
        let is_a_few = places.len() <= FEW;
        let singly = if is_a_few { self.singly(&places, metrics) } else { Vec::new() };
        let places = self.latest(places);
        let totals = || self.totals(&places, metrics);
        let readings = match of {
            Subject::Several | Subject::All if said.is_equation => self.sum(&places, metrics),
            Subject::Several => totals(),
            Subject::All => totals().into_iter().chain(singly).collect(),
            _ => singly.into_iter().chain(totals()).collect(),
        };
        choose(
            readings,
            value,
            if is_a_few || *of != Subject::Unsaid || metrics == ["files"] {
                force
            } else {
                force.weakest(Force::AtMost)
            },
        )
    }

    pub(super) fn spend(&mut self, exhibits: usize) -> Result<(), &'static str> {
        self.allowance = self
            .allowance
            .checked_sub(exhibits.saturating_sub(1))
            .ok_or("too many totals of too many files")?;
        Ok(())
    }

    /// Of one file's measurements, those whose id is in the sentence, or else the latest.
    fn as_cited(&self, said: &Said, places: Vec<usize>) -> Vec<usize> {
        let cites = |near: &Near, place: &usize| {
            near.all().any(
                |referent| matches!(referent, Referent::Receipt(cited) if cited.contains(place)),
            )
        };
        let near = (places.len() > 1).then(|| {
            self.map.near(Topic::File, &said.place, |near| {
                places.iter().any(|place| cites(near, place))
            })
        });
        match near.flatten().filter(|near| near.distance <= Distance::Line) {
            Some(near) => places.into_iter().filter(|place| cites(&near, place)).collect(),
            None => self.latest(places),
        }
    }

    /// Leaves out what is superseded, unless all is.
    pub(super) fn latest(&self, mut places: Vec<usize>) -> Vec<usize> {
        let is_current = |place: &usize| !self.evidence.exhibits[*place].superseded;
        if places.iter().any(is_current) {
            places.retain(is_current);
        }
        places
    }

    pub(super) fn singly(&self, places: &[usize], metrics: &[&'static str]) -> Vec<Reading> {
        let read = |&place: &usize| {
            metrics.iter().filter_map(move |&metric| {
                Some(Reading {
                    about: About::Exhibit(place),
                    metric,
                    signed: figure(&self.evidence.exhibits[place], metric)?,
                })
            })
        };
        places.iter().flat_map(read).collect()
    }

    pub(super) fn totals(&self, places: &[usize], metrics: &[&'static str]) -> Vec<Reading> {
        let total = |&metric: &&'static str| {
            let figure = |place: &usize| figure(&self.evidence.exhibits[*place], metric);
            let mut parts: Vec<usize> =
                places.iter().copied().filter(|place| figure(place).is_some()).collect();
            parts.sort_unstable();
            let signed = parts.iter().filter_map(figure).fold(0, u64::saturating_add);
            (parts.len() > 1).then_some(Reading { about: About::Total(parts), metric, signed })
        };
        metrics.iter().filter_map(total).collect()
    }
}

/// The path, if those named nearest are all one.
fn sole_path<'a>(near: &Near<'a>) -> Option<&'a str> {
    let mut paths = near.all().filter_map(Referent::path);
    let first = paths.next()?;
    let ids = near.all().filter(|referent| !referent.is_path()).count();
    (paths.all(|other| other == first) && ids <= 1).then_some(first)
}

/// A claim on a file with no receipt, if that kind of file has the metric and it is not in doubt.
fn on_the_spot(path: RootPath, metrics: &[&'static str], value: u64) -> Tied {
    let extension = path.file_name().rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let kinds: &[&str] = match metrics {
        ["rows" | "columns"] => &["csv", "tsv"],
        ["headings" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6"] => &["md", "markdown"],
        ["items", "rows"] => &["json", "jsonl"],
        ["bytes"] | ["nonblank_lines", _] => &[&extension],
        ["files"] | [] | [_, _, ..] => &[],
        _ if ["pdf", "docx", "xlsx", "png", "jpg", "zip"].contains(&&*extension) => &[],
        _ => &[&extension],
    };
    kinds.contains(&&*extension).then(|| count(About::File(path), metrics[0], value)).ok_or(UNTIED)
}
