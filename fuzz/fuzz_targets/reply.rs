//! A reply, read against one receipt of each kind and a tree that exists only here.

#![no_main]

use std::{collections::HashSet, sync::LazyLock};

use receipt_base::{Id, RootPath};
use receipt_record::{Reading, Request};
use receipt_verify::{claim::{About, Claim, Exhibit, Says}, reply::{self, Files}};

/// Each result with its id and its question. The ids are those that `seed.py` puts in replies.
const RESULTS: &str = r#"[
["r-11111111111111111111", {"kind": "measure", "request": {"paths": ["docs", "data"]}},
 {"path": "data/items.csv", "metrics": {"lines": 251, "bytes": 3400, "rows": 250, "columns": 4}}],
["r-11111111111111111111", {"kind": "measure", "request": {"paths": ["docs", "data"]}},
 {"path": "docs/report.md", "metrics": {"lines": 1204, "nonempty_lines": 803, "words": 6412,
  "bytes": 33000, "chars": 33000, "headings": 12, "h2": 12}}],
["r-33333333333333333333", {"kind": "search", "request": {"pattern": "TODO", "paths": ["docs"]}},
 {"path": ".", "metrics": {"matches": 0, "files_matched": 0, "files_searched": 2}}],
["r-55555555555555555555", {"kind": "run", "request": {"argv": ["pytest", "-q"], "folder": "."}},
 {"path": ".", "metrics": {"passed": 0, "exit_code": 1, "tests_run": 14, "tests_failed": 2}}],
["r-44444444444444444444",
 {"kind": "run", "request": {"argv": ["python3", "-m", "unittest"], "folder": "."}},
 {"path": ".", "metrics": {"passed": 1, "exit_code": 0, "tests_run": 14, "tests_failed": 0}}],
["r-22222222222222222222", {"kind": "quote", "request": {"source": {"file": "docs/spec.md"},
  "text": "retries at most five times before it gives up"}},
 {"path": "docs/spec.md", "metrics": {"found": 1}, "outcome": "verified"}]
]"#;

static EVIDENCE: LazyLock<Vec<(Id, Request, Reading)>> = LazyLock::new(|| {
    let results: Vec<(String, _, _)> = serde_json::from_str(RESULTS).unwrap();
    results.into_iter().map(|(id, asked, found)| (id.parse().unwrap(), asked, found)).collect()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let exhibits: Vec<Exhibit> = (EVIDENCE.iter())
        .map(|(id, request, reading)| Exhibit { id: *id, request, reading, superseded: false })
        .collect();
    // Now and then no receipt comes with the reply.
    let exhibits = if text.len().is_multiple_of(8) { &[] } else { &exhibits[..] };
    let read = |text: &str| reply::read(text, exhibits, &Tree).claims;

    let claims = read(text);
    assert_eq!(claims.iter().collect::<HashSet<_>>().len(), claims.len(), "said twice");
    claims.iter().for_each(|claim| assert_well_tied(claim, exhibits));
    if text.contains('\n') && !text.contains('\r') {
        assert_eq!(claims, read(&text.replace('\n', "\r\n")), "with LF, and with CRLF");
    }

    let lower = text.to_ascii_lowercase();
    assert!(reply::cited(text).iter().all(|id| lower.contains(id)), "an id from nowhere");
    let id = "r-0123456789abcdef0123";
    assert!(reply::cited(&format!("{text} {id}")).iter().any(|cited| cited == id), "a hidden id");
    assert!(reply::blocked(text).is_none_or(|reason| !reason.is_empty()));
});

/// A claim is about evidence that was given, and of a kind that can settle it.
fn assert_well_tied(claim: &Claim, exhibits: &[Exhibit]) {
    let fits = match (&claim.about, &claim.says) {
        (About::Total(places), Says::Count { .. }) => {
            let given: HashSet<_> = places.iter().filter(|&&at| at < exhibits.len()).collect();
            !places.is_empty() && given.len() == places.len()
        }
        (About::Total(_), _) | (_, Says::ExactCommand(_) | Says::ExactPattern(_)) => false,
        (About::Exhibit(place), says) => matches!(
            (exhibits[*place].request, says),
            (_, Says::Count { .. })
                | (Request::Measure(_), Says::Written)
                | (Request::Run(_), Says::TestsPass | Says::Command(_))
                | (Request::Search(_), Says::Pattern(_) | Says::Covers(_) | Says::CountIn { .. })
                | (Request::Quote(_), Says::Quotation(_) | Says::Covers(_) | Says::Page(_))
        ),
        (About::File(_), says) => matches!(says, Says::Count { .. } | Says::Written),
        (About::Uncovered(_) | About::Nothing, _) => true,
    };
    assert!(fits, "{claim:?}");
}

struct Tree;

impl Tree {
    fn files() -> impl Iterator<Item = RootPath> {
        let files = ["data/items.csv", "docs/report.md", "docs/spec.md", "src/app.py"];
        files.into_iter().map(RootPath::recorded)
    }
}

impl Files for Tree {
    fn locate(&self, typed: &str) -> Option<RootPath> {
        let path = typed.trim_start_matches("./").trim_end_matches('/');
        let is_inside = path.split('/').all(|part| !matches!(part, "" | ".."));
        is_inside.then(|| RootPath::recorded(path))
    }

    fn is_file(&self, path: &RootPath) -> bool {
        Self::files().any(|file| file == *path)
    }

    fn is_folder(&self, path: &RootPath) -> bool {
        Self::files().any(|file| file != *path && file.is_within(path))
    }

    fn find_by_name(&self, file_name: &str) -> Vec<RootPath> {
        Self::files().filter(|file| file.as_str().ends_with(&format!("/{file_name}"))).collect()
    }
}
