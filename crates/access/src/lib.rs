//! Files, programs and pages.
