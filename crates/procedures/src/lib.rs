//! Figures from bytes, and every metric's definition.

pub mod citations;
mod csv;
mod definitions;
mod figures;
mod format;
mod json;
pub mod markdown;
pub mod page;
pub mod pdf;
pub mod quote;
mod script;
pub mod search;

pub use definitions::{
    CITATIONS, CSV, Definition, EARLIER, JSON, MARKDOWN, PROCEDURES, Procedure, QUOTE, RUN, SEARCH,
    TEXT, Version,
};
pub use figures::{Figures, Heading};
pub use format::{Format, FormatReader};
pub use search::{BadPattern, Hit, NearMiss, Scan, Scanner, Search};
