//! What a judge is allowed to run, and whom it tells of a run.

/// What may be done to settle a contract's checks.
#[derive(Clone, Copy)]
pub struct Powers {
    /// Any check may be run here. Otherwise only an approved one is, under strict confinement.
    pub run: bool,
    /// The worker has some way to make a `run` receipt.
    pub worker_can_run: bool,
}

impl Powers {
    pub const ALL: Self = Self { run: true, worker_can_run: true };
}

/// Is told what a judge is doing, each time that it starts on something that may take long.
pub type Progress<'a> = &'a (dyn Fn(&str) + Sync);
