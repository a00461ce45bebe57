//! Holds back the Unix signals that would end this process until its programs have been ended.
//!
//! A program in a group of its own does not get the terminal's Ctrl-C, so it must be passed on.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};
use std::{fs, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

static HANDLERS: OnceLock<io::Result<Handlers>> = OnceLock::new();
/// Set by [`end_programs`].
static LEAVING: AtomicBool = AtomicBool::new(false);

struct Handlers {
    runs: Mutex<usize>,
    run_ended: Condvar,
    /// While true, a signal has its default effect at once.
    idle: Arc<AtomicBool>,
    /// The signal that came, or 0.
    caught: Arc<AtomicUsize>,
    /// Never read, so that one signal wakes every run.
    alarm: PipeReader,
    ring: PipeWriter,
}

impl Handlers {
    fn install() -> io::Result<Self> {
        let (alarm, ring) = io::pipe()?;
        let idle = Arc::new(AtomicBool::new(true));
        let caught = Arc::new(AtomicUsize::new(0));
        let ignored = ignored_signals().unwrap_or(0);
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            if ignored >> (signal - 1) & 1 == 0 {
                // In this order a signal that races the end of the last run is seen by one side.
                flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
                flag::register_conditional_default(signal, Arc::clone(&idle))?;
                low_level::pipe::register(signal, ring.try_clone()?)?;
            }
        }
        Ok(Self { runs: Mutex::new(0), run_ended: Condvar::new(), idle, caught, alarm, ring })
    }
}

/// For a process that is about to exit: ends the programs that its other threads are running, and
/// starts no more. Those threads never return, so no run is recorded as the program's own failure.
pub fn end_programs() {
    LEAVING.store(true, SeqCst);
    if let Some(Ok(handlers)) = HANDLERS.get()
        && (&handlers.ring).write_all(b"!").is_ok()
    {
        let runs = handlers.runs.lock().unwrap_or_else(PoisonError::into_inner);
        drop(handlers.run_ended.wait_while(runs, |runs| *runs > 0));
    }
}

/// The mask of ignored signals, where the system shows it: a handler would undo `nohup`.
fn ignored_signals() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

/// While any of these lives, a signal only rings the alarm. It takes effect as the last is dropped.
pub(super) struct Deferral(&'static Handlers);

impl Deferral {
    pub(super) fn begin() -> io::Result<Self> {
        let handlers =
            HANDLERS.get_or_init(Handlers::install).as_ref().map_err(io::Error::other)?;
        let mut runs = handlers.runs.lock().unwrap_or_else(PoisonError::into_inner);
        if LEAVING.load(SeqCst) {
            drop(runs);
            park_for_good();
        }
        *runs += 1;
        handlers.idle.store(false, SeqCst);
        Ok(Self(handlers))
    }

    /// Readable once a signal has come.
    pub(super) fn alarm(&self) -> BorrowedFd<'_> {
        self.0.alarm.as_fd()
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        let mut runs = self.0.runs.lock().unwrap_or_else(PoisonError::into_inner);
        *runs -= 1;
        self.0.idle.store(*runs == 0, SeqCst);
        self.0.run_ended.notify_all();
        let signal = self.0.caught.load(SeqCst);
        if signal == 0 && !LEAVING.load(SeqCst) {
            return;
        }
        if *runs == 0 && signal != 0 {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
        drop(runs);
        // Returning would let the caller record this run as the program's own failure, or exit
        // while other threads' programs still live.
        park_for_good();
    }
}

fn park_for_good() -> ! {
    loop {
        thread::park();
    }
}
