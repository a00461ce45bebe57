//! Does work that its input could make endless in a process of its own, where only that work dies.
//!
//! No thread can be stopped from outside, and one that overflows its stack or runs out of memory takes
//! the whole process with it.

use std::{
    env,
    io::{self, Read, Write},
    os::unix::process::ExitStatusExt,
    path::PathBuf,
    process::{Command, ExitCode, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};

const CPU_SECONDS: u64 = 10;
const MEMORY_MIB: u64 = 1024;
const STACK: usize = 16 << 20;
/// For work that waits for ever, and so uses no processor time. A busy machine does not come near it.
const WAIT: Duration = Duration::from_secs(120);
const WAITED_TOO_LONG: u8 = 3;

#[derive(Debug, thiserror::Error)]
pub enum Stopped {
    #[error("it takes over the limit of {CPU_SECONDS} s")]
    TooSlow,
    #[error("it is damaged, or takes over the limit of {MEMORY_MIB} MiB of memory")]
    Died,
    #[error("its reader cannot be started: {0}")]
    CannotStart(#[from] io::Error),
}

/// Starts this program again with the one argument `job`, for which its `main` must call [`serve`].
pub fn ask(job: &str, input: &[u8]) -> Result<Vec<u8>, Stopped> {
    // This is still the running program after an upgrade has replaced its file.
    let running = Some(PathBuf::from("/proc/self/exe")).filter(|path| path.exists());
    let mut child = Command::new(running.map_or_else(env::current_exe, Ok)?)
        .arg(job)
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    // It reads all before it writes, and how it ends tells why it stopped reading.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input));
    let ended = child.wait_with_output()?;
    match (ended.status.code(), ended.status.signal()) {
        (Some(0), _) => Ok(ended.stdout),
        (Some(code), _) if code == i32::from(WAITED_TOO_LONG) => Err(Stopped::TooSlow),
        (_, Some(signal)) if signal == Signal::XCPU.as_raw() => Err(Stopped::TooSlow),
        _ => Err(Stopped::Died),
    }
}

/// Limits this process, and writes what `work` makes of its input.
pub fn serve(work: fn(Vec<u8>) -> Vec<u8>) -> ExitCode {
    lower(Resource::Core, 0, 0);
    lower(Resource::As, MEMORY_MIB << 20, 0);
    lower(Resource::Cpu, CPU_SECONDS, 1);
    let (done, answer) = mpsc::channel();
    let started = thread::Builder::new().stack_size(STACK).spawn(move || {
        let mut input = Vec::new();
        let answered = io::stdin().read_to_end(&mut input).and_then(|_| {
            io::stdout().write_all(&work(input))?;
            io::stdout().flush()
        });
        done.send(answered)
    });
    match started.map(|_| answer.recv_timeout(WAIT)) {
        Ok(Ok(Ok(()))) => ExitCode::SUCCESS,
        Ok(Err(RecvTimeoutError::Timeout)) => ExitCode::from(WAITED_TOO_LONG),
        _ => ExitCode::FAILURE,
    }
}

/// A limit that is lower already stays. A system that has no such limit goes without.
fn lower(resource: Resource, to: u64, grace: u64) {
    let now = getrlimit(resource);
    let at_most = |limit: Option<u64>, most: u64| Some(limit.map_or(most, |limit| limit.min(most)));
    let lowered =
        Rlimit { current: at_most(now.current, to), maximum: at_most(now.maximum, to + grace) };
    let _ = setrlimit(resource, lowered);
}
