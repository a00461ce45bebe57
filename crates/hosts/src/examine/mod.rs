//! Reading one host's settings for the steps that fail in silence.

mod bypass;
mod check;
mod commands;
mod examination;

pub(crate) use bypass::other_gaps;
pub use check::{Check, Status};
pub(crate) use check::{Gap, Guard, gap};
pub(crate) use examination::{Examination, is_same, is_within};
