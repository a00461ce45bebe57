//! Makes one run of a check, confined, in the root or in a copy, and notes what is signed of it.

use std::{
    cell::OnceCell,
    time::{Duration, Instant},
};

use receipt_access::{
    Ending, Root,
    confine::{self, CannotConfine, Confinement},
};
use receipt_base::{Code, Digest, Failure, RootPath};
use receipt_observe::{Launch, Ran};
use receipt_record::{Check, Means, Run, RunRequest, TrialRun};

use crate::{
    change::Change,
    copy::{self, Copy, Site},
    edits::Edits,
    kept::{Kept, Slot},
    request::{Step, Trial},
    results::Results,
    signs::Signs,
};

/// How much of a run's output is searched for complaints.
const MOST_OUTPUT: usize = 4 << 20;

/// Why a run came to nothing.
pub(crate) enum Stop {
    /// The trial is over, and nothing may be signed.
    Cancelled(Failure),
    OutOfTime,
    NotStarted(Failure),
    NoCopy(String),
}

/// A tree that checks can run on.
pub(crate) struct Stage {
    pub run: Run,
    tree: Digest,
    /// `None` for the root itself.
    copy: Option<Copy>,
}

impl Stage {
    pub fn is_copy(&self) -> bool {
        self.copy.is_some()
    }
}

pub(crate) struct Made {
    pub ran: Ran,
    pub results: Results,
    pub signed: TrialRun,
}

pub(crate) struct Runs<'a> {
    trial: &'a Trial<'a>,
    change: &'a Change<'a>,
    pub site: Site<'a>,
    /// What the site was laid out for.
    means: Means,
    /// One for all checks, since a later one may use what an earlier one built.
    handed_in: OnceCell<Stage>,
}

impl<'a> Runs<'a> {
    pub fn new(trial: &'a Trial<'a>, change: &'a Change<'a>, means: Means) -> Self {
        copy::clear_abandoned(trial.workspace);
        let site = Site::new(trial.workspace, change, means);
        Self { trial, change, site, means, handed_in: OnceCell::new() }
    }

    /// The git-ignored files that may be the worker's: those made since the dispatch or, where there
    /// was none, those that the change has begun to speak of, or need not.
    pub fn new_ignored_files(&self, signs: &Signs) -> Vec<RootPath> {
        let root = self.change.root;
        match self.trial.dispatched_at {
            Some(since) => copy::ignored_files(&self.site, self.change, |path| {
                copy::written_after(&root.absolute(path), since) == Some(true)
            }),
            None => copy::ignored_files(&self.site, self.change, |path| {
                signs.speaks_of(path) || copy::is_loaded_unnamed(self.change, path)
            }),
        }
    }

    /// Where run A is made.
    pub fn handed_in(&self) -> Result<&Stage, Stop> {
        if let Some(stage) = self.handed_in.get() {
            return Ok(stage);
        }
        let stage = match self.site.misleads_in_place(self.change) {
            true => self.stage(Run::A, &Edits::default())?,
            false => Stage { run: Run::A, tree: self.change.now.digest(), copy: None },
        };
        Ok(self.handed_in.get_or_init(|| stage))
    }

    pub fn stage(&self, run: Run, edits: &Edits) -> Result<Stage, Stop> {
        // What was built or planted since the dispatch is no part of the base.
        let since = self.trial.dispatched_at.filter(|_| matches!(run, Run::C | Run::D));
        let before = since.unwrap_or(self.site.started);
        self.time_left()?;
        let tree = edits.tree(self.change).map_err(Stop::NoCopy)?;
        let copy = Copy::make(&self.site, self.change, edits, before);
        Ok(Stage { run, tree, copy: Some(copy.map_err(|error| Stop::NoCopy(error.to_string()))?) })
    }

    /// Runs `argv`, which is the check's own or a narrower form of it.
    pub fn run(
        &self,
        stage: &Stage,
        check: &Check,
        argv: &[String],
        again: bool,
    ) -> Result<Made, Stop> {
        let (own, left) = (Duration::from_millis(check.timeout_ms.into()), self.time_left()?);
        let limit = left.map_or(own, |left| left.min(own));
        (self.trial.progress)(&Step { run: stage.run, argv: &check.argv, again });
        let workspace = self.trial.workspace;
        let mut confinement = self.confinement()?;
        let paths = stage.copy.as_ref().map(|copy| &copy.paths);
        let env = self.site.variables(paths, argv, &confinement);
        let mut copy_root = None;
        if let Some(paths) = paths {
            confinement = confinement.in_copy(&paths.copy, &paths.root_seen);
            let opened = Root::open(&paths.copy, &paths.copy, &workspace.home);
            copy_root = Some(opened.map_err(|error| Stop::NoCopy(error.to_string()))?);
        }
        let request = RunRequest {
            argv: paths.map_or_else(|| argv.to_vec(), |paths| self.site.command(paths, argv)),
            folder: RootPath::root(),
            inputs: Vec::new(),
            except: Vec::new(),
            junit: check.junit.clone(),
            timeout_ms: Some(limit.as_millis().try_into().unwrap_or(u64::MAX)),
        };
        let launch = Launch {
            env: &env,
            confinement: Some(&confinement),
            temporary: confinement.temporary(),
            seen_at: paths.map(|paths| paths.seen.as_path()),
            exhaustive: true,
        };
        let mut output = Vec::new();
        let mut keep =
            |bytes: &[u8]| output.extend(&bytes[..bytes.len().min(MOST_OUTPUT - output.len())]);
        let root = copy_root.as_ref().unwrap_or(&workspace.root);
        let ran = receipt_observe::run_with(root, &request, &launch, &mut keep);
        let has_passed = ran.as_ref().is_ok_and(|ran| ran.ending == Ending::Exited(0));
        if !has_passed && confine::means(workspace.root.path()) != self.means {
            return Err(Stop::Cancelled(CannotConfine::NoMeans.into()));
        }
        let ran = ran.map_err(|failure| match failure.code() {
            Code::Interrupted => Stop::Cancelled(failure),
            _ => Stop::NotStarted(failure),
        })?;
        let mut results = Results::of(&ran, &output);
        if results.timed_out && limit < own {
            return Err(Stop::OutOfTime);
        }
        if let Some(paths) = paths.filter(|paths| paths.seen != paths.root) {
            let (seen, root) = (paths.seen.to_string_lossy(), paths.root.to_string_lossy());
            results.complaints.iter_mut().for_each(|line| *line = line.replace(&*seen, &root));
        }
        let signed = TrialRun {
            run: stage.run,
            tree: stage.tree,
            argv: (argv != check.argv).then(|| argv.to_vec()),
            metrics: ran.metrics.clone(),
            confinement: confinement.in_force(),
            again,
            kept: false,
        };
        Ok(Made { ran, results, signed })
    }

    /// Run C, unless an earlier trial made it.
    pub fn base(
        &self,
        edits: &Edits,
        check: &Check,
        argv: &[String],
    ) -> Result<(Results, TrialRun), Stop> {
        let tree = edits.tree(self.change).map_err(Stop::NoCopy)?;
        let in_force = self.confinement()?.in_force();
        let slot = |argv| {
            Slot::new(self.trial.workspace, tree, (check, argv), in_force, &self.site.installed())
        };
        for argv in [&check.argv, argv] {
            if let Some(Kept { results, confinement }) = slot(argv).read() {
                let (argv, metrics) =
                    ((argv != check.argv).then(|| argv.to_vec()), results.metrics.clone());
                return Ok((
                    results,
                    TrialRun {
                        run: Run::C,
                        tree,
                        argv,
                        metrics,
                        confinement,
                        again: false,
                        kept: true,
                    },
                ));
            }
        }
        let Made { results, signed, .. } =
            self.run(&self.stage(Run::C, edits)?, check, argv, false)?;
        let kept = Kept { results, confinement: signed.confinement };
        if !kept.results.timed_out {
            slot(argv).write(&kept);
        }
        Ok((kept.results, signed))
    }

    fn confinement(&self) -> Result<Confinement, Stop> {
        Confinement::new(self.trial.workspace, self.trial.strictness)
            .map_err(|error| Stop::NotStarted(error.into()))
    }

    fn time_left(&self) -> Result<Option<Duration>, Stop> {
        match self.trial.deadline.map(|at| at.saturating_duration_since(Instant::now())) {
            Some(left) if left.as_millis() == 0 => Err(Stop::OutOfTime),
            left => Ok(left),
        }
    }
}
