//! Finds and ends the processes that one run started, on Unix.
//!
//! The child's group is enough for most. Linux's `/proc` also shows those that left it: they descend
//! from a member, are in a group that a member founded, or write to the run's own pipes. A daemon
//! that has shed its parent, its group and its output cannot be told from a stranger, and is spared.

use std::collections::HashMap;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;
use std::process::Child;
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// Dropping this kills the child's group and, after [`Family::terminate`], those that left it.
pub(super) struct Family {
    leader: Pid,
    /// The run's output pipes, as `/proc` names them.
    pipes: Vec<PathBuf>,
    /// Each member found so far, with its start time, which tells it from a later user of its id.
    known: HashMap<i32, u64>,
}

impl Family {
    pub(super) fn of(child: &Child) -> Self {
        let name = |pipe: BorrowedFd<'_>| {
            Some(PathBuf::from(format!("pipe:[{}]", rustix::fs::fstat(pipe).ok()?.st_ino)))
        };
        let outputs =
            [child.stdout.as_ref().map(AsFd::as_fd), child.stderr.as_ref().map(AsFd::as_fd)];
        let pipes = outputs.into_iter().flatten().filter_map(name).collect();
        Self { leader: Pid::from_child(child), pipes, known: HashMap::new() }
    }

    /// Asks every member to end.
    pub(super) fn terminate(&mut self) {
        // Look first: once a parent is gone, nothing says whose its children were.
        let strays = self.living().into_iter().filter(|member| member.group != self.leader_id());
        let strays: Vec<Process> = strays.collect();
        // A stopped process acts on `SIGTERM` only once it is continued.
        for signal in [Signal::TERM, Signal::CONT] {
            let _ = kill_process_group(self.leader, signal);
            strays.iter().for_each(|stray| stray.send(signal));
        }
    }

    fn leader_id(&self) -> i32 {
        self.leader.as_raw_nonzero().get()
    }

    fn living(&mut self) -> Vec<Process> {
        let Some(leader) = Process::read(self.leader_id()) else { return Vec::new() };
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let mut others: Vec<Process> = entries
            .filter_map(|entry| Process::read(entry.file_name().to_str()?.parse().ok()?))
            .filter(|process| process.started >= leader.started)
            .collect();
        for process in &others {
            if self.known.get(&process.id).is_some_and(|started| *started != process.started) {
                self.known.remove(&process.id);
            }
            if process.id == leader.id || process.writes_to(&self.pipes) {
                self.known.insert(process.id, process.started);
            }
        }

        let mut members = Vec::new();
        loop {
            let is_kin = |process: &mut Process| {
                [process.id, process.parent, process.group]
                    .iter()
                    .any(|id| self.known.contains_key(id))
            };
            let found: Vec<Process> = others.extract_if(.., is_kin).collect();
            if found.is_empty() {
                return members;
            }
            self.known.extend(found.iter().map(|process| (process.id, process.started)));
            members.extend(found.into_iter().filter(|process| !process.is_zombie));
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        // Again and again, since a member may fork between the look and the kill; but not for ever,
        // since one may be beyond our rights.
        const ROUNDS: usize = 100;
        for _ in 0..ROUNDS {
            let members = if self.known.is_empty() { Vec::new() } else { self.living() };
            let _ = kill_process_group(self.leader, Signal::KILL);
            let _ = kill_process(self.leader, Signal::KILL);
            if members.is_empty() {
                break;
            }
            members.iter().for_each(|member| member.send(Signal::KILL));
            thread::sleep(Duration::from_millis(5));
        }
    }
}

struct Process {
    id: i32,
    parent: i32,
    group: i32,
    started: u64,
    is_zombie: bool,
}

impl Process {
    fn read(id: i32) -> Option<Self> {
        let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The fields of proc_pid_stat(5) from the third on; the name before them may hold anything.
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
        Some(Self {
            id,
            is_zombie: *fields.first()? == "Z",
            parent: fields.get(1)?.parse().ok()?,
            group: fields.get(2)?.parse().ok()?,
            started: fields.get(19)?.parse().ok()?,
        })
    }

    fn writes_to(&self, pipes: &[PathBuf]) -> bool {
        [1, 2].iter().any(|fd| {
            fs::read_link(format!("/proc/{}/fd/{fd}", self.id))
                .is_ok_and(|target| pipes.contains(&target))
        })
    }

    fn send(&self, signal: Signal) {
        if let Some(pid) = Pid::from_raw(self.id) {
            // It may have ended by itself meanwhile.
            let _ = kill_process(pid, signal);
        }
    }
}
