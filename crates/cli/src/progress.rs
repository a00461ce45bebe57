//! Shows how much has been read, once work has taken a second, and on a terminal only.

use std::{
    io::{self, IsTerminal, Write},
    sync::{
        Mutex,
        atomic::Ordering,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use receipt_access::Root;
use receipt_base::{escape, secrets};
use receipt_contract::Progress;

pub fn during<T>(root: &Root, work: impl FnOnce() -> T) -> T {
    in_steps(root, |_| work())
}

pub fn in_steps<T>(root: &Root, work: impl FnOnce(Progress) -> T) -> T {
    let (bytes_read, step) = (root.bytes_read(), &Mutex::new(None));
    let mib = move || bytes_read.load(Ordering::Relaxed) as f64 / f64::from(1 << 20);
    let now = move || step.lock().ok().and_then(|step| step.clone());
    let report = |doing: &str| {
        let line = format!("{:76}", escape::clip(&escape::line(&secrets::mask(doing)), 75));
        step.lock().iter_mut().for_each(|step| **step = Some(line.clone()));
    };
    showing(move || now().unwrap_or_else(|| format!("{:.1} MiB read", mib())), || work(&report))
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
                let _ = write!(io::stderr(), "\r{}\r", " ".repeat(shown.chars().count()));
            }
        });
        let _working = working;
        work()
    })
}
