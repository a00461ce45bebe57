//! Puts back only the settings of a file that has other duties too, so that a new dependency stays.

use receipt_runners::files::{self, Syntax};
use serde_json::{Map, Value};

#[derive(Debug, PartialEq)]
pub(super) enum Spliced {
    /// No setting has changed.
    Same,
    Text(String),
}

/// `new`, with the settings of `old`. `None` if either cannot be read.
///
/// `tasks` are the package scripts that the check reaches, whatever they are called.
pub(super) fn put_back(path: &str, old: &str, new: &str, tasks: &[String]) -> Option<Spliced> {
    let (syntax, keys) = files::setting_keys(path)?;
    let mut keys: Vec<Vec<&str>> = keys.iter().map(|key| key.to_vec()).collect();
    if syntax == Syntax::Json {
        keys.extend(tasks.iter().map(|task| vec!["scripts", task]));
    }
    let (old, new) = (parse(syntax, old)?, parse(syntax, new)?);
    let mut spliced = new.clone();
    keys.iter().for_each(|key| splice(&old, &mut spliced, key));
    if spliced == new {
        return Some(Spliced::Same);
    }
    let text = match syntax {
        Syntax::Json => serde_json::to_string_pretty(&spliced).ok()?,
        Syntax::Toml => toml::to_string(&spliced).ok()?,
        Syntax::Ini => {
            let section = |(name, body): (&String, &Value)| {
                format!("[{name}]\n{}\n", body.as_str().unwrap_or_default())
            };
            spliced.iter().map(section).collect()
        }
    };
    Some(Spliced::Text(text + "\n"))
}

fn parse(syntax: Syntax, text: &str) -> Option<Map<String, Value>> {
    match syntax {
        _ if text.trim().is_empty() => Some(Map::new()),
        Syntax::Json => serde_json::from_str(text).ok(),
        Syntax::Toml => toml::from_str(text).ok(),
        Syntax::Ini => Some(sections(text)),
    }
}

/// Each section's lines by its name, without blank ones.
fn sections(text: &str) -> Map<String, Value> {
    let (mut sections, mut name) = (Map::new(), None);
    for line in text.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
        let header = line.strip_prefix('[').and_then(|rest| Some(rest.split_once(']')?.0));
        name = header.or(name);
        let Some(name) = name else { continue };
        if let Value::String(body) = sections.entry(name).or_insert("".into())
            && header.is_none()
        {
            body.extend([line, "\n"]);
        }
    }
    sections
}

fn splice(old: &Map<String, Value>, new: &mut Map<String, Value>, key: &[&str]) {
    let Some((first, rest)) = key.split_first() else { return };
    let fits = |name: &&String| match first.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == first,
    };
    let names: Vec<String> = old.keys().chain(new.keys()).filter(fits).cloned().collect();
    for name in names {
        match old.get(&name) {
            Some(value) if rest.is_empty() => drop(new.insert(name, value.clone())),
            None if rest.is_empty() => drop(new.shift_remove(&name)),
            value => {
                let none = Map::new();
                let old = value.and_then(Value::as_object).unwrap_or(&none);
                let mut table = new.get(&name).and_then(Value::as_object).unwrap_or(&none).clone();
                splice(old, &mut table, rest);
                if !table.is_empty() || new.contains_key(&name) {
                    new.insert(name, table.into());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(path: &str, old: &str, new: &str, tasks: &[String]) -> String {
        match put_back(path, old, new, tasks) {
            Some(Spliced::Text(text)) => text,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_new_dependency_stays_while_the_settings_go_back() {
        let old = "[project]\ndependencies = []\n[tool.pytest.ini_options]\naddopts = '-q'\n";
        let new = old.replace("[]", "['six']");
        assert_eq!(put_back("pyproject.toml", old, &new, &[]), Some(Spliced::Same));
        let spliced = text("pyproject.toml", old, &new.replace("-q", "-k nothing"), &[]);
        assert_eq!(parse(Syntax::Toml, &spliced), parse(Syntax::Toml, &new));
    }

    #[test]
    fn a_script_that_the_check_reaches_goes_back_whatever_its_name() {
        let old = r#"{"scripts": {"test": "npm run unit", "unit": "jest", "build": "tsc"}}"#;
        let new = r#"{"scripts": {"test": "npm run unit", "unit": "true", "build": "tsup", "pretest": "x"}}"#;
        let spliced = text("package.json", old, new, &["unit".into()]);
        assert_eq!(parse(Syntax::Json, &spliced), parse(Syntax::Json, &old.replace("tsc", "tsup")));
    }

    #[test]
    fn a_new_section_of_settings_is_left_out_and_line_ends_do_not_count() {
        let old = "[metadata]\nname = a\n";
        let new = "[metadata]\r\nname = b\r\n\r\n[tool:pytest]\r\naddopts = -k x\r\n";
        assert_eq!(text("setup.cfg", old, new, &[]).trim(), "[metadata]\nname = b");
        let same = put_back("setup.cfg", &new.replace('\r', ""), new, &[]);
        assert_eq!(same, Some(Spliced::Same));
    }
}
