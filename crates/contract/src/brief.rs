//! The prompt for the worker. It goes into every dispatch, so each word has to earn its place.

use std::path::Path;

use receipt_access::{Globs, SCRATCH};
use receipt_base::{Id, RootPath, escape};
use receipt_record::{Bound, Check, Output, Terms};

/// Where a worker writes a return that its reply cannot carry.
pub fn return_file(contract: Id) -> RootPath {
    RootPath::recorded(format!("{SCRATCH}/{contract}.md"))
}

pub fn brief(id: Id, terms: &Terms, root: &Path) -> String {
    let sections = [
        ("Output path", output_path(terms, root)),
        (
            "Naming convention",
            vec![terms.naming.clone().unwrap_or_else(|| {
                "Use given paths exactly; name other files like their neighbours.".into()
            })],
        ),
        ("Sibling context", siblings(terms)),
        ("Verification step", verification(id, terms)),
        ("Claim discipline", vec![CLAIMS.into()]),
        ("Return format", vec![return_format(id)]),
    ];
    let sections =
        sections.map(|(heading, lines)| format!("\n## {heading}\n{}\n", lines.join("\n")));
    format!("Contract: {id}\n\n{}\n{}", terms.task, sections.concat())
}

const CLAIMS: &str = "Claims are checked. Back each count, search, quote or test result with the id from `receipt measure`, \
    `search`, `quote` or `run`, taken after your last edit. If the shell cannot issue one, use the receipt MCP tools.";

fn return_format(id: Id) -> String {
    format!(
        "Reply (by SendMessage if you have it) with what you did and the ids, or write that to {}; write a long return there in \
         batches. A partial return is fine if it names its gaps. If you cannot go on, write a line `Blocked: REASON`.",
        return_file(id)
    )
}

fn names<S: AsRef<str>>(paths: impl IntoIterator<Item = S>) -> String {
    paths
        .into_iter()
        .map(|path| escape::name(path.as_ref().trim_start_matches('/')).into_owned())
        .collect::<Vec<_>>()
        .join(", ")
}

fn quoted(texts: &[String]) -> String {
    texts.iter().map(|text| escape::quoted(text)).collect::<Vec<_>>().join(", ")
}

fn bounds<'a>(
    metrics: impl IntoIterator<Item = (&'a String, &'a Bound)>,
) -> impl Iterator<Item = String> {
    metrics.into_iter().map(|(metric, bound)| format!("{metric} {bound}"))
}

fn output_path(terms: &Terms, root: &Path) -> Vec<String> {
    let mut lines: Vec<String> =
        terms.outputs.iter().map(|output| output_line(output, root)).collect();
    lines.push(match terms.outputs.is_empty() {
        true => {
            format!("Work in {}, or your worktree of it.", escape::name(&root.to_string_lossy()))
        }
        false => "In a worktree, use the relative path.".into(),
    });
    lines.push(match terms.may_change.as_deref() {
        None => "Change only what the task needs.".into(),
        Some([]) if terms.outputs.is_empty() => "Change no file.".into(),
        Some([]) => "Change no other file.".into(),
        Some(paths) => format!("You may also change only: {}.", names(paths)),
    });
    let frozen = names(
        terms.frozen.iter().map(String::as_str).chain(terms.pinned.iter().map(RootPath::as_str)),
    );
    if !frozen.is_empty() {
        lines.push(format!("Frozen (do not edit, delete or add): {frozen}."));
    }
    if !terms.allow_new.is_empty() {
        lines.push(format!("You may add: {}.", names(&terms.allow_new)));
    }
    lines
}

fn output_line(output: &Output, root: &Path) -> String {
    let files =
        output.files.filter(|_| Globs::is_wild(&output.path)).map(|files| format!("{files} files"));
    let mut needs: Vec<String> = files.into_iter().chain(bounds(&output.metrics)).collect();
    needs.extend(
        (!output.sections.is_empty()).then(|| format!("headings {}", quoted(&output.sections))),
    );
    needs.extend(
        (!output.contains.is_empty()).then(|| format!("contains {}", quoted(&output.contains))),
    );
    needs.extend(
        output
            .citations
            .map(|bound| format!("{bound} citations, all true by `receipt quote --from` it")),
    );
    needs.extend(output.append_only.then(|| "only append to it".into()));
    needs.extend(
        output.max_shrink_percent.map(|percent| format!("shrink it by at most {percent}%")),
    );
    let path = RootPath::recorded(&output.path);
    let needs = if needs.is_empty() { String::new() } else { format!(": {}", needs.join("; ")) };
    format!("- {path} ({}){needs}", escape::name(&root.join(path.to_path()).to_string_lossy()))
}

fn siblings(terms: &Terms) -> Vec<String> {
    vec![match terms.siblings.is_empty() {
        true => "Others may be working here. Leave their files alone.".into(),
        false => format!(
            "Others own these; read them, but leave them alone: {}.",
            names(&terms.siblings)
        ),
    }]
}

fn verification(id: Id, terms: &Terms) -> Vec<String> {
    let mut lines =
        vec![format!("Before you finish, run `receipt check {id}` and mend what fails.")];
    lines.extend(terms.checks.iter().map(|check| {
        let needs: String = bounds(&check.metrics).map(|bound| format!("; {bound}")).collect();
        let must = if check.guard { "Must get no worse" } else { "Must pass" };
        format!("- {must}, from the root: `{}`{needs}", run_line(id, check))
    }));
    lines.extend((!terms.fixes.is_empty()).then(|| {
        format!(
            "- Must pass as they are written: {}. Other old failures may stay",
            quoted(&terms.fixes)
        )
    }));
    lines.extend(terms.absent.iter().map(|absent| {
        format!("- No match for {} in {}", escape::quoted(&absent.pattern), names(&absent.paths))
    }));
    lines.extend(terms.quotes.map(|quotes| {
        format!("- Quote sources {quotes} times, each beside its id from `receipt quote`")
    }));
    lines.extend(
        terms.judgement.iter().map(|point| {
            format!("- Judged by the parent (not executable): {}", escape::line(point))
        }),
    );
    lines
}

/// The command that gives a receipt for `check`.
pub fn run_line(contract: Id, check: &Check) -> String {
    let junit = check.junit.iter().flat_map(|junit| ["--junit".into(), junit.as_str().into()]);
    let argv: Vec<String> = junit.chain(["--".into()]).chain(check.argv.iter().cloned()).collect();
    format!("receipt run --contract {contract} {}", escape::line(&escape::command(&argv)))
}
