//! Work that is left behind if it takes too long or crashes, so that the hook always answers.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use receipt_base::{Code, Explain, Failure};

#[derive(Clone, Copy)]
pub(super) struct Deadline {
    start: Instant,
    pub limit: Duration,
}

impl Deadline {
    pub fn after(limit: Duration) -> Self {
        Self { start: Instant::now(), limit }
    }

    pub fn at_most(self, limit: Duration) -> Self {
        Self { limit: self.limit.min(limit), ..self }
    }

    /// When checks must end, so that there is time left to clear up and to judge the reply.
    pub fn for_checks(self) -> Instant {
        const A_DAY: Duration = Duration::from_secs(86_400);
        self.start + (self.limit - (self.limit / 3).min(Duration::from_secs(5))).min(A_DAY)
    }

    /// Does `work` on a thread of its own.
    pub fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let (tell, hear) = mpsc::channel();
        // A thread that cannot start drops `tell`, just as one that panics does.
        let _ = thread::Builder::new().spawn(move || drop(tell.send(work())));
        let left = self.limit.saturating_sub(self.start.elapsed());
        hear.recv_timeout(left).map_err(|error| match error {
            RecvTimeoutError::Timeout => Lapse::TooSlow(self.limit),
            RecvTimeoutError::Disconnected => Lapse::Crashed,
        })?
    }
}

#[derive(Debug, thiserror::Error)]
enum Lapse {
    #[error("it took longer than {0:?}")]
    TooSlow(Duration),
    #[error("the check crashed")]
    Crashed,
}

impl Explain for Lapse {
    fn code(&self) -> Code {
        match self {
            Self::TooSlow(_) => Code::HookTimeout,
            Self::Crashed => Code::Internal,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::TooSlow(_) => {
                "check the work with `receipt review`; raise the hook's --timeout and the host's"
            }
            Self::Crashed => "check the work with `receipt review`, and please report this",
        }
        .into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_failure_to_judge() {
        let crashed = Deadline::after(Duration::from_secs(60)).run::<()>(|| panic!("a bug"));
        assert_eq!(crashed.unwrap_err().code().name(), "internal");
    }
}
