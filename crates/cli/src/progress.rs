//! Shows how much has been read, once work has taken a second, and on a terminal only.

use std::{
    io::{self, IsTerminal},
    sync::{
        atomic::Ordering,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use indicatif::{HumanBytes, ProgressBar};
use receipt_access::Root;

pub fn during<T>(root: &Root, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (working, done) = mpsc::channel::<()>();
    let bytes_read = root.bytes_read();
    thread::scope(|scope| {
        scope.spawn(move || {
            let (mut spinner, mut wait) = (None, Duration::from_secs(1));
            while done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let spinner = spinner.get_or_insert_with(ProgressBar::new_spinner);
                spinner.set_message(format!(
                    "{} read",
                    HumanBytes(bytes_read.load(Ordering::Relaxed))
                ));
                spinner.tick();
                wait = Duration::from_millis(100);
            }
            spinner.inspect(ProgressBar::finish_and_clear);
        });
        let _working = working;
        work()
    })
}
