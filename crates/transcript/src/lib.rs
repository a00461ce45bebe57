//! What an agent host wrote down of a run: its transcript, or its stream.

pub mod handback;
