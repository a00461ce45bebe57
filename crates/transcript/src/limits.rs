//! How much of a transcript is held at once.

use receipt_base::input::Limit;

pub(crate) const LINE: Limit = Limit { what: "a line of a transcript", mib: 64 };
