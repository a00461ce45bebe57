//! Figures from bytes, and every metric's definition.

mod csv;
mod definitions;
mod format;
mod json;
pub mod markdown;
pub mod page;
pub mod quote;
pub mod search;

pub use definitions::{
    CSV, Definition, EARLIER, JSON, MARKDOWN, PROCEDURES, Procedure, QUOTE, RUN, SEARCH, TEXT,
};
pub use format::{Figures, Format, FormatReader};
pub use markdown::Heading;
pub use search::{BadPattern, Hit, NearMiss, Scan, Scanner, Search};
