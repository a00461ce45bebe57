//! The way out to the machine: the door to a root's files, the walk, manifests, programs and pages.

pub mod apart;
pub mod confine;
pub mod git;
pub mod parallel;
pub mod worktree;

mod committed;
mod fetch;
mod globs;
mod ignored;
mod locate;
mod manifest;
mod program;
mod root;
mod snapshot;
mod unix;
mod walk;
mod watch;
mod workspace;

pub use committed::{
    Committed, Compared, Overlooked, ReadAhead, Trust, Version, changes_since, submodule_changes,
};
pub use fetch::{FetchError, Page, fetch, resolve_url};
pub use globs::{BadGlob, Globs};
pub use ignored::IgnoreFiles;
pub use manifest::{Change, Content, Edit, Manifest};
pub use program::{Cancel, Ending, Program, ProgramError, Stream, Tail, end_programs};
pub use root::{DoorError, Fault, Root, resolve};
pub use snapshot::{Snapshot, for_each_chunk};
pub use unix::{Stamp, own_output_files};
pub use walk::{Entry, PassedOver, SCRATCH, Tree, Walk};
pub use watch::Watch;
pub use workspace::Workspace;
