//! Figures from bytes, and every metric's definition.
