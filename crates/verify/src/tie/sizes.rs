//! Which file a size, or "I wrote it", is about.

use std::ops::Range;

use receipt_base::RootPath;
use receipt_claims::{Claim, Figure, Reach, Subject};

use super::{
    Outcome, Reading, Tier, UNTIED, choose, expects,
    near::{FEW, Near, Referent, Topic},
};
use crate::{
    claim::{About, Expects},
    tree,
};

/// What a path, as written, stands for.
#[derive(Clone)]
pub enum Target {
    Measured(Vec<usize>),
    /// A file with no receipt.
    Present(RootPath),
    Missing(RootPath),
    Folder(RootPath),
    /// Outside the root, or the name of several files.
    Unclear,
}

impl<'a> Tier<'a> {
    /// A measured file's name may hold spaces, and so start before the path that the reader saw.
    fn target_at(&mut self, at: &Range<usize>) -> Target {
        let (message, written) = (self.message, &self.message[at.clone()]);
        let spelled: Vec<_> = self
            .index
            .measured
            .spelled_by(&message[..at.end], written.len())
            .map(|(_, place)| *place)
            .collect();
        if !spelled.is_empty() {
            return Target::Measured(spelled);
        }
        let known = self.targets.get(written).cloned().unwrap_or_else(|| self.target(written));
        self.targets.insert(written, known.clone());
        let spelled = || self.tree.spelled_by(&message[..at.end], written.len());
        matches!(known, Target::Missing(_) | Target::Unclear)
            .then(spelled)
            .flatten()
            .map_or(known, Target::Present)
    }

    pub(super) fn target(&self, written: &str) -> Target {
        let Some(path) = self.tree.locate(written) else { return Target::Unclear };
        let mut measured = self.index.measured.ending_in(path.as_str());
        if measured.iter().any(|(file, _)| *file == path) || written.starts_with("./") {
            measured.retain(|(file, _)| *file == path);
        }
        if self.tree.root.is_folder(&path) {
            return Target::Folder(path);
        } else if !measured.is_empty() {
            return Target::Measured(measured.into_iter().map(|(_, place)| *place).collect());
        }
        match self.tree.meant_by(&path).as_slice() {
            [] if !path.file_name().contains('.') => Target::Unclear,
            [] => Target::Missing(path),
            [only] => Target::Present(only.clone()),
            _ => Target::Unclear,
        }
    }

    pub(super) fn path_of(&self, written: &str) -> Option<RootPath> {
        self.path(self.target(written))
    }

    pub(super) fn path_at(&mut self, at: &Range<usize>) -> Option<RootPath> {
        let target = self.target_at(at);
        self.path(target)
    }

    fn path(&self, target: Target) -> Option<RootPath> {
        match target {
            Target::Measured(places) => {
                Some(RootPath::recorded(&self.exhibits[places[0]].reading.path))
            }
            Target::Present(path) | Target::Missing(path) | Target::Folder(path) => Some(path),
            Target::Unclear => None,
        }
    }

    pub(super) fn written(&mut self, written: &str) -> Outcome {
        let about = match self.target(written) {
            _ if self.gone.contains(written) => return Ok(Vec::new()),
            Target::Measured(places) => About::Exhibit(self.latest(places)[0]),
            Target::Present(path) | Target::Missing(path) => About::File(path),
            Target::Folder(_) | Target::Unclear => return Ok(Vec::new()),
        };
        Ok(vec![(about, Expects::Written)])
    }

    pub(super) fn size(&mut self, claim: &Claim, figure: &Figure) -> Outcome {
        let (message, metrics) = (self.message, figure.metrics);
        let metrics = metrics.strip_prefix(&["matches"]).unwrap_or(metrics);
        let figure = &Figure { metrics, ..figure.clone() };
        match &figure.of {
            Subject::Path(at) => self.of_path(claim, figure, at),
            Subject::Noun(at) => {
                let word = message[at.clone()].to_lowercase();
                let is_called = |place: &usize| {
                    self.exhibits[*place]
                        .reading
                        .path
                        .rsplit(['/', '.'])
                        .take(2)
                        .any(|it| it.eq_ignore_ascii_case(&word))
                };
                let called: Vec<usize> = self
                    .index
                    .on(Topic::File)
                    .iter()
                    .copied()
                    .take(FEW)
                    .filter(is_called)
                    .collect();
                let folder = self
                    .tree
                    .locate(&message[at.clone()])
                    .filter(|it| figure.is_equation && self.tree.root.is_folder(it));
                match folder {
                    Some(folder) => self.of_folder(figure, &folder),
                    None if called.is_empty() || figure.is_equation => {
                        self.of_nearest(claim, figure)
                    }
                    None => {
                        let mut readings = self.singly(&self.as_cited(claim, called), metrics);
                        readings.extend(self.total_of_all(figure));
                        choose(readings, figure.count, true)
                    }
                }
            }
            Subject::Several | Subject::Unsaid => self.of_nearest(claim, figure),
        }
    }

    fn of_path(&mut self, claim: &Claim, figure: &Figure, at: &Range<usize>) -> Outcome {
        let written = &self.message[at.clone()];
        match self.target_at(at) {
            Target::Measured(places) => {
                // Prose may shorten a measured path, but before `metric=value` a root's file is itself.
                let is_measured = |path: &RootPath| {
                    places.iter().any(|place| self.exhibits[*place].reading.path == path.as_str())
                };
                let is_spelled = places.iter().any(|place| {
                    self.message[..at.end].ends_with(&self.exhibits[*place].reading.path)
                });
                let own = self
                    .tree
                    .locate(written)
                    .filter(|it| !is_spelled && !is_measured(it) && self.tree.root.is_file(it));
                let readings = self.singly(&self.as_cited(claim, places), figure.metrics);
                match own {
                    Some(path) if figure.is_equation => on_the_spot(path, figure),
                    Some(path) => {
                        choose(readings, figure.count, false).or_else(|_| on_the_spot(path, figure))
                    }
                    None => choose(readings, figure.count, true),
                }
            }
            Target::Missing(_) if self.gone.contains(written) => {
                Err("of a file that is said to be gone")
            }
            Target::Present(path) | Target::Missing(path) => on_the_spot(path, figure),
            Target::Folder(folder) => self.of_folder(figure, &folder),
            Target::Unclear => Err(UNTIED),
        }
    }

    /// The sum over a folder. Prose may mean just those of its files that were measured.
    fn of_folder(&mut self, figure: &Figure, folder: &RootPath) -> Outcome {
        self.spend(self.index.on(Topic::File).len().max(1 << 12))?;
        let path = |place: &usize| RootPath::recorded(&self.exhibits[*place].reading.path);
        let places = self
            .index
            .on(Topic::File)
            .iter()
            .copied()
            .filter(|place| path(place).is_within(folder));
        let places = self.latest(places.collect());
        let measured: std::collections::HashSet<_> = places.iter().map(path).collect();
        let is_whole = || {
            tree::unignored(self.tree.root, folder)
                .is_some_and(|all| all.iter().all(|it| measured.contains(it)))
        };
        if figure.is_equation && !is_whole() {
            return Err("a folder of which not every file was measured");
        }
        let sums = if places.len() > 1 { self.totals(&places, figure.metrics) } else { Vec::new() };
        choose(
            if sums.is_empty() { self.singly(&places, figure.metrics) } else { sums },
            figure.count,
            figure.is_equation,
        )
    }

    /// A size whose sentence names no one file.
    fn of_nearest(&mut self, claim: &Claim, figure: &Figure) -> Outcome {
        let is_sum = figure.of == Subject::Several || figure.metrics[0] == "files";
        let is_several = |near: &Near| {
            let mut ids = near.all().filter(|it| !matches!(it, Referent::Path(_)));
            ids.next()
                .is_some_and(|first| matches!(first, Referent::Receipt(places) if places.len() > 1))
                || ids.next().is_some()
                || near.all().filter(|it| matches!(it, Referent::Path(_))).nth(1).is_some()
        };
        let near =
            self.index.nearest(self.survey, claim, Topic::File, |near| !is_sum || is_several(near));
        let (reach, referents): (_, Vec<Referent>) = (near.reach, near.all().cloned().collect());
        let (mut places, mut is_sure) = (Vec::new(), true);
        for referent in &referents {
            match referent {
                Referent::Receipt(cited) => {
                    self.spend(cited.len())?;
                    places.extend(cited.clone());
                }
                Referent::Path(at) => match self.target_at(at) {
                    Target::Measured(measured) => {
                        // In a table of files, each row is of its own.
                        let heads_a_row =
                            self.message[..at.start].trim_end_matches([' ', '`']).ends_with("\n|");
                        is_sure &= !heads_a_row || at.start < claim.words.start || is_sum;
                        places.extend(self.latest(measured));
                    }
                    Target::Present(_)
                        if referents.len() == 1
                            && self.index.on(Topic::File).is_empty()
                                | figure.is_equation
                                | (reach > Reach::Sentence)
                                | claim.text(self.message).starts_with("the file ")
                            && at.end <= claim.words.start
                            && (reach <= Reach::Line
                                || figure.is_equation
                                || !figure.is_doubtful && self.exhibits.is_empty()) =>
                    {
                        return self.of_path(claim, figure, at);
                    }
                    // The figure may be this file's, or take it in.
                    _ => is_sure &= !is_sum && at.start > claim.words.start && referents.len() > 1,
                },
                Referent::Unknown => is_sure = false,
            }
        }
        if places.is_empty() {
            self.spend(self.index.on(Topic::File).len())?;
            places.extend(self.index.on(Topic::File));
        }
        let singly =
            if places.len() <= FEW { self.singly(&places, figure.metrics) } else { Vec::new() };
        let totals = self.totals(&places, figure.metrics);
        // "5 files" is mostly of files that were changed or read, not of those measured.
        let is_sure = is_sure
            && (figure.is_equation
                || figure.metrics[0] != "files"
                    && (places.len() <= FEW || claim.text(self.message).contains("total")));
        let is_sure = is_sure && (!is_sum || !totals.is_empty() || figure.is_equation);
        let mut readings: Vec<_> = if is_sum && !totals.is_empty() {
            totals
        } else {
            singly.into_iter().chain(totals).collect()
        };
        readings.extend(self.total_of_all(figure));
        choose(readings, figure.count, is_sure)
    }

    pub(super) fn total_of_all(&self, figure: &Figure) -> Vec<Reading> {
        let all = self.index.on(Topic::File);
        self.totals(if all.len() <= FEW && !figure.is_equation { all } else { &[] }, figure.metrics)
    }

    /// Of one file's measurements, those whose id is on the claim's line, or else the latest.
    fn as_cited(&self, claim: &Claim, places: Vec<usize>) -> Vec<usize> {
        let cites = |near: &Near, place: &usize| {
            near.all().any(|it| matches!(it, Referent::Receipt(cited) if cited.contains(place)))
        };
        let near = self.index.nearest(self.survey, claim, Topic::File, |near| {
            places.iter().any(|place| cites(near, place))
        });
        match near.reach <= Reach::Line {
            true => places.into_iter().filter(|place| cites(&near, place)).collect(),
            false => self.latest(places),
        }
    }
}

/// A claim on a file with no receipt, if that kind of file has the metric.
fn on_the_spot(path: RootPath, figure: &Figure) -> Outcome {
    let extension = path.file_name().rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let has = |metric: &&&str| match **metric {
        "rows" | "columns" | "records" => ["csv", "tsv"].contains(&&*extension),
        "items" => extension == "json",
        "bytes" => true,
        _ if ["docx", "pdf", "xlsx", "zip"].contains(&&*extension) => false,
        "files" | "files_searched" | "files_matched" => false,
        heading if heading.starts_with('h') => ["md", "markdown"].contains(&&*extension),
        _ => true,
    };
    let metric = figure.metrics.iter().find(has).ok_or(UNTIED)?;
    Ok(vec![(About::File(path), expects(metric, figure.count))])
}
