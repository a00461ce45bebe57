//! Shows how much has been read, once work has taken a second, and on a terminal only.

use std::{
    io::{self, IsTerminal, Write},
    sync::{
        atomic::Ordering,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use receipt_access::Root;

pub fn during<T>(root: &Root, work: impl FnOnce() -> T) -> T {
    let bytes_read = root.bytes_read();
    let mib = move || bytes_read.load(Ordering::Relaxed) as f64 / f64::from(1 << 20);
    showing(move || format!("{:.1} MiB read", mib()), work)
}

/// `state` says how far `work` has come, and never gets shorter.
pub fn showing<T>(state: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (working, done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let (mut shown, mut wait) = (String::new(), Duration::from_secs(1));
            let mut spinner = r"|/-\".chars().cycle();
            while done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                shown = format!("\r{} {}", spinner.next().unwrap_or(' '), state());
                let _ = io::stderr().write_all(shown.as_bytes());
                wait = Duration::from_millis(100);
            }
            if !shown.is_empty() {
                let _ = write!(io::stderr(), "\r{}\r", " ".repeat(shown.len()));
            }
        });
        let _working = working;
        work()
    })
}
