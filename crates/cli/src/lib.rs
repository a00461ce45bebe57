//! Arguments, and results as text or JSON.
