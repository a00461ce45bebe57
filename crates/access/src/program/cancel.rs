//! Ends the programs of one piece of work, such as one MCP call, and leaves all others running.

use std::cell::RefCell;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::{Arc, Mutex, PoisonError};

thread_local! {
    static IN_SCOPE: RefCell<Option<Cancel>> = const { RefCell::new(None) };
}

#[derive(Clone, Debug)]
pub struct Cancel(Arc<Pipe>);

/// Closing the writer wakes whoever polls the reader.
#[derive(Debug)]
struct Pipe {
    reader: PipeReader,
    writer: Mutex<Option<PipeWriter>>,
}

impl Cancel {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Ok(Self(Arc::new(Pipe { reader, writer: Mutex::new(Some(writer)) })))
    }

    /// Does `work`. Each program that it runs from this thread answers to [`Cancel::cancel`].
    pub fn scope<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Cancel>);
        impl Drop for Restore {
            fn drop(&mut self) {
                IN_SCOPE.set(self.0.take());
            }
        }
        let _outer = Restore(IN_SCOPE.replace(Some(self.clone())));
        work()
    }

    /// Ends the scope's programs, and lets no more start.
    pub fn cancel(&self) {
        *self.0.writer.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.writer.lock().unwrap_or_else(PoisonError::into_inner).is_none()
    }

    pub(super) fn in_scope() -> Option<Self> {
        IN_SCOPE.with_borrow(Clone::clone)
    }

    /// Readable once cancelled.
    pub(super) fn alarm(&self) -> BorrowedFd<'_> {
        self.0.reader.as_fd()
    }
}
