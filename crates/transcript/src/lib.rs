//! What an agent host wrote down of a run: its transcript, read into events, or its stream, read
//! into a handback. All that is particular to a host is in its folder.

pub mod handback;

mod adapter;
mod claude;
mod codex;
mod conversation;
mod cursor;
mod event;
mod gemini;
mod host;
mod limits;
mod memory;
mod places;
mod reader;
mod recorder;
mod stream;
mod text;

pub use conversation::{Completion, Conversation, Message};
pub use event::{Call, Ending, Event, Skip, What};
pub use host::{Host, UnknownHost};
pub use places::Places;
pub use reader::{Reader, TranscriptError, conversation};
