use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};

use super::*;

fn plain(argv: &[String]) -> Program<'_> {
    Program { argv, folder: Path::new("."), timeout: None, stdin: None, env: &[] }
}

fn shell(script: &str) -> Vec<String> {
    ["sh", "-c", script].map(String::from).into()
}

fn run(program: Program<'_>) -> (Ending, String, String) {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let ending = program.run(&mut |stream, bytes| match stream {
        Stream::Stdout => stdout.extend(bytes),
        Stream::Stderr => stderr.extend(bytes),
    });
    (ending.unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

fn is_running(pid: &str) -> bool {
    if let Ok(stat) = fs::read_to_string(format!("/proc/{pid}/stat")) {
        return !stat.contains(") Z ");
    }
    rustix::process::test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_ok()
}

fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..2000).any(|_| {
        condition() || {
            thread::sleep(Duration::from_millis(10));
            false
        }
    })
}

#[test]
fn streams_stay_apart_and_the_exit_code_is_kept() {
    let result = run(plain(&shell("echo out; echo err >&2; cat; exit 7")));
    assert_eq!(result, (Ending::Exited(7), "out\n".into(), "err\n".into()));
}

#[test]
fn death_by_signal_is_no_exit_code() {
    assert_eq!(run(plain(&shell("kill -9 $$"))).0, Ending::Signalled(9));
}

#[test]
fn arguments_meet_no_shell() {
    assert_eq!(run(plain(&["echo".into(), "$HOME | *".into()])).1, "$HOME | *\n");
}

#[test]
fn variables_are_added_but_never_the_key() {
    let argv = shell("echo $GIVEN ${RECEIPT_KEY-unset}");
    let env = [("GIVEN", "yes".into()), ("RECEIPT_KEY", "key.pem".into())];
    assert_eq!(run(Program { env: &env, ..plain(&argv) }).1, "yes unset\n");
}

#[test]
fn relative_program_is_found_from_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/bin/sh", folder.path().join("tool")).unwrap();
    fs::write(folder.path().join("note"), "here").unwrap();
    let argv = ["./tool", "-c", "cat note"].map(String::from);
    assert_eq!(run(Program { folder: folder.path(), ..plain(&argv) }).1, "here");
}

#[test]
fn what_cannot_start_is_an_error_with_a_fitting_hint() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("script");
    fs::write(&script, "").unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o644)).unwrap();
    for (name, hint) in
        [("./absent", "PATH"), ("cargo test", "no shell"), ("./script", "executable")]
    {
        let argv = [name.to_owned()];
        let program = Program { folder: folder.path(), ..plain(&argv) };
        let error = program.run(&mut |_, _| {}).unwrap_err();
        assert_eq!(error.code().name(), "cannot-start");
        assert!(error.hint().contains(hint), "{name}: {}", error.hint());
    }
    assert!(matches!(plain(&[]).run(&mut |_, _| {}), Err(ProgramError::Empty)));
}

#[test]
fn input_larger_than_a_pipe_may_be_echoed_or_ignored() {
    let input = "0123456789".repeat(100_000);
    let stdin = Some(input.as_bytes());
    assert_eq!(run(Program { stdin, ..plain(&shell("cat")) }).1, input);
    let (ending, output, _) = run(Program { stdin, ..plain(&shell("yes | head -c 500000")) });
    assert_eq!((ending, output.len()), (Ending::Exited(0), 500_000));
    assert_eq!(run(Program { stdin: Some(b""), ..plain(&shell("cat")) }).0, Ending::Exited(0));
}

#[test]
fn flood_does_not_outrun_the_timeout() {
    let argv = shell("yes");
    let program = Program { timeout: Some(Duration::from_millis(100)), ..plain(&argv) };
    assert_eq!(program.run(&mut |_, _| {}).unwrap(), Ending::TimedOut);
}

#[test]
fn slow_reader_loses_no_output() {
    let argv = shell("echo first; sleep 0.05; echo last");
    let mut output = Vec::<u8>::new();
    let ending = plain(&argv).run(&mut |_, bytes| {
        thread::sleep(Duration::from_millis(500));
        output.extend(bytes);
    });
    assert_eq!((ending.unwrap(), &output[..]), (Ending::Exited(0), &b"first\nlast\n"[..]));
}

fn assert_timeout_ends_all(script: &str, count: usize) {
    let argv = shell(script);
    let (ending, pids, _) = run(Program { timeout: Some(Duration::from_secs(2)), ..plain(&argv) });
    assert_eq!((ending, pids.lines().count()), (Ending::TimedOut, count));
    assert!(eventually(|| !pids.lines().any(is_running)));
}

#[test]
fn timeout_ends_grandchildren_that_ignore_sigterm() {
    assert_timeout_ends_all("trap '' TERM; echo $$; sleep 60 & echo $!; wait", 2);
}

#[test]
#[cfg(target_os = "linux")]
fn timeout_ends_those_that_left_the_group_and_spares_a_bystander() {
    let bystander = thread::spawn(|| run(plain(&shell("sleep 3.5"))).0);
    let script = "trap '' TERM; setsid sleep 60 >/dev/null 2>&1 & echo $!
                  (setsid sleep 60 & echo $!); trap - TERM; wait";
    assert_timeout_ends_all(script, 2);
    assert_eq!(bystander.join().unwrap(), Ending::Exited(0));
}

#[test]
fn background_grandchild_holding_the_pipes_is_ended() {
    let (ending, pid, _) = run(plain(&shell("sleep 600 & echo $!")));
    assert_eq!(ending, Ending::Exited(0));
    assert!(eventually(|| !is_running(pid.trim())));
}

#[test]
fn cancelling_ends_the_programs_of_one_scope_and_starts_no_more() {
    let (cancel, argv) = (Cancel::new().unwrap(), shell("sleep 600 & echo $!; wait"));
    let bystander = thread::spawn(|| run(plain(&shell("sleep 0.3"))).0);
    let mut pid = String::new();
    cancel.scope(|| {
        let ended = plain(&argv).run(&mut |_, output| {
            pid.push_str(str::from_utf8(output).unwrap());
            cancel.cancel();
        });
        assert!(matches!(ended, Err(ProgramError::Cancelled { .. })));
        let later = plain(&argv).run(&mut |_, _| panic!("it started"));
        assert!(matches!(later, Err(ProgramError::Cancelled { .. })));
    });
    assert!(eventually(|| !is_running(pid.trim())));
    assert_eq!(bystander.join().unwrap(), Ending::Exited(0));
    assert_eq!(run(plain(&shell("true"))).0, Ending::Exited(0));
}

/// Signals need a process of their own, so the test starts itself again with this variable set.
const SIGNAL_TEST_FOLDER: &str = "RECEIPT_SIGNAL_TEST_FOLDER";

#[test]
fn signal_ends_every_program_and_then_this_process() {
    if let Some(folder) = std::env::var_os(SIGNAL_TEST_FOLDER) {
        return be_signalled(Path::new(&folder));
    }
    let signal = Signal::TERM;
    for during_a_run in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        if !during_a_run {
            fs::write(folder.path().join("finish"), "").unwrap();
        }
        let mut child = Command::new(std::env::current_exe().unwrap())
            .arg("signal_ends_every_program_and_then_this_process")
            .env(SIGNAL_TEST_FOLDER, folder.path())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let pids = || fs::read_to_string(folder.path().join("pids")).unwrap_or_default();
        let is_idle = || folder.path().join("idle").exists();
        assert!(eventually(|| pids().lines().count() == 2 && (during_a_run || is_idle())));

        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert!(eventually(|| !pids().lines().any(is_running)));
        assert_eq!(is_idle(), !during_a_run);
    }
}

fn be_signalled(folder: &Path) {
    let argv = shell("sleep 60 & echo $! >>pids; test -e finish || wait");
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| run(Program { folder, ..plain(&argv) }));
        }
    });
    fs::write(folder.join("idle"), "").unwrap();
    thread::sleep(Duration::from_secs(60));
}

#[test]
fn tail_keeps_the_last_lines_of_the_last_bytes() {
    let mut tail = Tail::new(12);
    tail.push(b"a first line that is too long\n");
    tail.push(b"two\r\n\n");
    tail.push(b"end\n");
    assert_eq!(tail.last_lines(2), "two\nend");
    assert_eq!(tail.last_lines(9), "g\ntwo\nend");
}
