//! The list of verbs in `--help`. `clap` knows only one heading for them.

use std::fmt::Write;

use clap::{Command, Subcommand, builder::Styles};

use super::Verb;

/// Each heading stands before the verb that it names. The verbs come from [`Verb`], in its order.
const HEADINGS: [(&str, &str); 6] = [
    ("review", "Start here"),
    ("dispatch", "Contracts"),
    ("measure", "Receipts"),
    ("report", "Records and keys"),
    ("doctor", "Agent hosts"),
    ("metrics", "Reference"),
];

pub fn template() -> String {
    let styles = Styles::default();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let all = Verb::augment_subcommands(Command::new("receipt"));
    let verbs = || all.get_subcommands().filter(|verb| !verb.is_hide_set());
    let width = verbs().map(|verb| verb.get_name().len()).max().unwrap_or(0);

    let mut text = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for verb in verbs() {
        let (name, about) = (verb.get_name(), verb.get_about().cloned().unwrap_or_default());
        if let Some((_, heading)) = HEADINGS.iter().find(|(first, _)| *first == name) {
            let _ = writeln!(text, "\n{header}{heading}:{header:#}");
        }
        let _ = writeln!(text, "  {literal}{name:width$}{literal:#}  {about}");
    }
    text + &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_leads_with_three_verbs_and_lists_each_of_the_rest_once_under_a_heading() {
        let help = crate::command().render_help().to_string();
        let sections = help.split("\n\n").skip(2).take(HEADINGS.len());
        let mut listed = Vec::new();
        for (section, (_, heading)) in sections.zip(HEADINGS) {
            let rows = section.strip_prefix(&format!("{heading}:\n")).expect(heading).lines();
            listed.push(Vec::from_iter(rows.filter_map(|row| row.split_whitespace().next())));
        }
        assert_eq!(listed[0], ["review", "audit", "init"]);
        let command = crate::command();
        assert_eq!(
            listed.concat(),
            Vec::from_iter(command.get_subcommands().map(Command::get_name))
        );
    }
}
