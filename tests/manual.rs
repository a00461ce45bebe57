//! The transcripts in the README and the docs, run as they are written.
//!
//! Each page gets a world of its own. In a `console` block, `$ ` starts a command and `> ` continues
//! it; what follows is its output, with `[exit N]` last if it fails. `...` stands for any lines, or at
//! the end of a line for the rest of it. An id stands for whichever one is printed in its place.
//! A block whose language is followed by a path is written to that file.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    path::Path,
    thread,
};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex::{Captures, Regex};

use crate::world::{World, project};

struct Session {
    world: World,
    id: Regex,
    /// From an id as the page has it to the real one.
    ids: HashMap<String, String>,
}

impl Session {
    fn run(&mut self, transcript: &str, page: &Path) {
        for step in format!("\n{transcript}").split("\n$ ").skip(1) {
            let mut lines = step.lines().peekable();
            let mut command = lines.next().unwrap().to_owned();
            while let Some(more) = lines.next_if(|line| line.starts_with("> ")) {
                command += &format!("\n{}", &more[2..]);
            }
            let command = self.id.replace_all(&command, |id: &Captures| self.ids[&id[0]].clone());
            let command = format!("export PYTHONPATH={:?}\n{command}", project("python"));
            let ended = self.world.shell(&format!("exec 2>&1\n{command}"));
            let exit =
                if ended.code == 0 { String::new() } else { format!("[exit {}]\n", ended.code) };
            let printed =
                ended.stdout.replace(self.world.root.to_str().unwrap(), "/project") + &exit;
            let expected: Vec<&str> = lines.collect();
            let shown = expected.join("\n");
            assert!(
                self.fits(&expected, &printed),
                "{}\n$ {command}\n{printed}\nbut the page has\n{shown}",
                page.display()
            );
        }
    }

    fn fits(&mut self, expected: &[&str], printed: &str) -> bool {
        let line_pattern = |line: &&str| {
            let (start, rest) = line.strip_suffix("...").map_or((*line, ""), |start| (start, ".*"));
            let parts: Vec<String> = self.id.split(start).map(regex::escape).collect();
            if *line == "..." {
                "(?:.*\n)*".into()
            } else {
                format!("{}{rest}\n", parts.join("([rca]-[0-9a-f]{20})"))
            }
        };
        let pattern: String = expected.iter().map(line_pattern).collect();
        let Some(real) = Regex::new(&format!("^{pattern}$")).unwrap().captures(printed) else {
            return false;
        };
        let written = expected.iter().flat_map(|line| self.id.find_iter(line));
        written.zip(real.iter().skip(1).flatten()).all(|(written, real)| {
            self.ids.entry(written.as_str().into()).or_insert_with(|| real.as_str().into())
                == real.as_str()
        })
    }
}

/// Each fenced block's info string and text.
fn blocks(page: &str) -> Vec<(String, String)> {
    let (mut blocks, mut open) = (Vec::new(), None);
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                open = Some((info.to_string(), String::new()))
            }
            Event::Text(text) => open.iter_mut().for_each(|(_, block)| *block += &text),
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

fn pages() -> Vec<std::path::PathBuf> {
    let docs = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|page| page.extension().is_some_and(|extension| extension == "md"))
        .chain([project("README.md")])
        .collect()
}

/// Runs a page's transcripts, and says how many there were.
fn run_page(page: &Path) -> usize {
    let id = Regex::new("[rca]-[0-9a-f]{20}").unwrap();
    let (mut session, mut transcripts) =
        (Session { world: World::new(), id, ids: HashMap::new() }, 0);
    for (info, text) in blocks(&fs::read_to_string(page).unwrap()) {
        if let Some((_, path)) = info.split_once(' ') {
            session.world.write(path, text);
        } else if info == "console" {
            session.run(&text, page);
            transcripts += 1;
        }
    }
    transcripts
}

#[test]
fn every_transcript_runs_as_it_is_written() {
    let running: Vec<_> =
        pages().into_iter().map(|page| thread::spawn(move || run_page(&page))).collect();
    let ended: Vec<_> = running.into_iter().map(|page| page.join()).collect();
    let transcripts: usize =
        ended.into_iter().map(|ended| ended.expect("a page is out of date")).sum();
    assert!(transcripts >= 10, "only {transcripts} transcripts were found");
}

/// What stands in backquotes in the table rows of one section of the page on development.
fn tabled(heading: &str) -> Vec<String> {
    let page = fs::read_to_string(project("docs/development.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let rows = section.lines().filter(|line| line.starts_with('|'));
    rows.flat_map(|row| row.split('`').skip(1).step_by(2).map(String::from)).collect()
}

#[test]
fn exactly_the_fuzz_targets_are_listed() {
    let files = fs::read_dir(project("fuzz/fuzz_targets")).unwrap();
    let targets: BTreeSet<String> = files
        .map(|file| file.unwrap().path().file_stem().unwrap().to_str().unwrap().into())
        .collect();
    assert_eq!(BTreeSet::from_iter(tabled("Fuzzing")), targets);
}

#[test]
fn the_places_to_extend_exist() {
    let paths = tabled("Extending it");
    assert!(!paths.is_empty());
    for path in paths {
        assert!(project(&path).exists(), "{path}");
    }
}
