//! Files, programs and pages.

mod program;

pub use program::{Ending, Program, ProgramError, Stream, Tail};

mod fetch;

pub use fetch::{FetchError, Page, fetch};
