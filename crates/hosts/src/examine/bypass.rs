//! Ways round the sandbox that can stand anywhere in a host's settings, and not only in our entries.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::check::{Check, Guard, Status, gap};
use super::examination::{Examination, is_same, is_within};
use crate::settings::{NAME, Surroundings, strings};

const KEY_ELSEWHERE: &str = "names a key that no rule hides";
const WORDS: [(&str, &str); 4] = [
    ("--allow-run", "runs a worker's code outside the sandbox, where it can read the key"),
    ("--parent", "lets any agent sign a contract or an acceptance"),
    ("--key", KEY_ELSEWHERE),
    ("RECEIPT_KEY", KEY_ELSEWHERE),
];

/// Looks at every `command` that mentions the program, however it is run, and at every variable.
fn in_settings(exam: &Examination, settings: &Value) -> Guard {
    let Some(members) = settings.as_object() else {
        return settings
            .as_array()
            .into_iter()
            .flatten()
            .try_for_each(|item| in_settings(exam, item));
    };
    let line: Vec<_> =
        settings["command"].as_str().into_iter().chain(strings(&settings["args"])).collect();
    let line = line.join(" ");
    let words = || line.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_');
    for (word, effect) in WORDS {
        if line.contains(NAME) && words().any(|found| found == word) {
            return gap(format!("{word} {effect}"), format!("take it out of {line:?}"));
        }
    }
    let is_other_home = |home: &str| !is_same(&exam.locate(home), exam.surroundings.home);
    members.iter().try_for_each(|(name, value)| match (name.as_str(), value) {
        ("RECEIPT_KEY" | "RECEIPT_HOME", Value::String(path))
            if !path.is_empty() && (name == "RECEIPT_KEY" || is_other_home(path)) =>
        {
            gap(format!("{name} {KEY_ELSEWHERE}"), "take it out of the host's settings")
        }
        // The user's own file has settings for other projects too.
        ("projects", Value::Object(projects)) => projects
            .iter()
            .filter(|(folder, _)| is_within(exam.surroundings.root, Path::new(folder)))
            .try_for_each(|(_, project)| in_settings(exam, project)),
        _ => in_settings(exam, value),
    })
}

/// A rule on a folder does not hide what a link there leads to.
fn by_link(secret: &Path) -> Guard {
    let keys = fs::read_dir(secret).into_iter().flatten().flatten().map(|entry| entry.path());
    match keys.chain([secret.to_owned()]).find(|path| path.is_symlink()) {
        Some(link) => gap(
            format!("{link:?} is a link, and no rule hides where it leads"),
            "move the key itself there",
        ),
        None => Ok(()),
    }
}

/// The ways round a sandbox that do not depend on the host.
pub(crate) fn other_gaps(examination: &Examination) -> Guard {
    let Surroundings { root, home, .. } = examination.surroundings;
    let in_doubt = |check: &Check| {
        matches!(check.name, "settings" | "home" | "trust") && check.status != Status::Ok
    };
    if let Some(check) = examination.checks.iter().find(|check| in_doubt(check)) {
        let name = check.name;
        return gap(
            "the sandbox may not be in force for this home",
            format!("mend `{name}` first"),
        );
    }
    if is_within(home, root) {
        return gap("the home is in the project, which a worker may write", "move the home out");
    }
    examination.settings.iter().try_for_each(|settings| in_settings(examination, settings))?;
    by_link(&examination.secret())?;
    let key = examination.surroundings.variable("RECEIPT_KEY").map(|key| root.join(key));
    if key.is_some_and(|key| !is_within(&key, &examination.secret())) {
        return gap("RECEIPT_KEY names a key that no rule hides", "unset RECEIPT_KEY");
    }
    Ok(())
}
