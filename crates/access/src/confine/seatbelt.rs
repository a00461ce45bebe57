//! Confinement by Seatbelt, on macOS, through the system's `sandbox-exec`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Rules;

const PROGRAM: &str = "/usr/bin/sandbox-exec";

const STRICT: &str = r#"(deny network*)
(allow network* (local unix-socket))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
(deny file-write*)
(allow file-write* (subpath "/dev"))
"#;

/// It does not, inside another sandbox.
pub(super) fn works() -> bool {
    let mut command = Command::new(PROGRAM);
    command.args(["-p", "(version 1) (allow default)", "/usr/bin/true"]).stderr(Stdio::null());
    cfg!(target_os = "macos") && command.status().is_ok_and(|status| status.success())
}

pub(super) fn command(rules: &Rules, program: &str, folder: &Path) -> Command {
    let (profile, paths) = profile(rules);
    let mut command = Command::new(PROGRAM);
    for (number, path) in paths.iter().enumerate() {
        let mut definition = OsString::from(format!("P{number}="));
        definition.push(path);
        command.arg("-D").arg(definition);
    }
    command.arg("-p").arg(profile).arg("--").current_dir(folder).env("PWD", folder);
    command.arg(if program.contains('/') { folder.join(program) } else { program.into() });
    command
}

/// The profile, in which a later rule outranks an earlier one, and the paths that it names by
/// number, so that no path is ever read as part of it.
pub(super) fn profile(rules: &Rules) -> (String, Vec<PathBuf>) {
    let read_only = rules.read_only.iter().cloned().chain(rules.repository());
    let mut lines: Vec<(&str, &str, PathBuf)> =
        read_only.map(|path| ("deny file-write*", "subpath", path)).collect();
    lines.extend(rules.writable.iter().map(|path| ("allow file-write*", "subpath", path.clone())));
    lines.sort_by_key(|(_, _, path)| path.components().count());
    let hide = |path: &PathBuf| ("deny file-read* file-write*", "subpath", path.clone());
    lines.extend(rules.hidden.iter().map(hide));
    // The rules go by path, so a folder above a guarded one must keep its name.
    let above = rules.hidden.iter().flat_map(|path| path.ancestors().skip(1));
    lines.extend(above.map(|folder| ("deny file-write-unlink", "literal", folder.into())));

    let mut text =
        format!("(version 1)\n(allow default)\n{}", if rules.strict { STRICT } else { "" });
    for (number, (rule, reach, _)) in lines.iter().enumerate() {
        text += &format!("({rule} ({reach} (param \"P{number}\")))\n");
    }
    (text, lines.into_iter().map(|(_, _, path)| path).collect())
}
