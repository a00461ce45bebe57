//! A search of every file in a scope, and the manifest of exactly the bytes that were searched.

use std::collections::BTreeMap;

use receipt_access::{Content, Entry, Manifest, Root, Walk, parallel};
use receipt_base::{Failure, RootPath, escape};
use receipt_procedures::{BadPattern, Scan, Scanner, Search};
use receipt_record::{Metrics, Scope, SearchRequest};
use serde::{Deserialize, Serialize};

/// How many hits are listed, and how many of those may come from one file. Counts are never capped.
const LISTED: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Hit {
    pub path: RootPath,
    pub line: u64,
    pub text: String,
}

pub struct Searched {
    pub manifest: Manifest,
    pub metrics: Metrics,
    pub hits: Vec<Hit>,
    pub notes: Vec<String>,
}

/// The request's pattern, for a caller that wants no advice on near misses.
pub fn pattern(request: &SearchRequest) -> Result<Search, BadPattern> {
    Search::without_near_misses(&request.pattern, request.fixed, request.ignore_case)
}

/// Fails if any one file cannot be read: a count that left it out would be no count of the scope.
pub fn search(
    root: &Root,
    request: &SearchRequest,
    except: &[RootPath],
) -> Result<Searched, Failure> {
    let search = Search::new(&request.pattern, request.fixed, request.ignore_case)?;
    search_with(&search, root, request, except)
}

/// As [`search`], with no notes on near misses.
pub fn search_again(
    root: &Root,
    request: &SearchRequest,
    except: &[RootPath],
) -> Result<Searched, Failure> {
    search_with(&pattern(request)?, root, request, except)
}

fn search_with(
    search: &Search,
    root: &Root,
    request: &SearchRequest,
    except: &[RootPath],
) -> Result<Searched, Failure> {
    let tree = Walk::new(root, &Scope { except: except.into(), ..request.scope() })?.run()?;
    let scan = |scanner: &mut Scanner, entry: &Entry| match &entry.link {
        Some(target) => Ok((Content::Link(target.clone()), None)),
        None => root
            .read(&entry.path, |bytes| scanner.scan(bytes, LISTED))
            .map(|read| (Content::File(read.digest), Some(read.made))),
    };
    let scans = parallel::map_with(&tree.entries, || search.scanner(), scan);

    let mut notes = tree.notes();
    let (mut matches, mut files_matched, mut files_searched) = (0, 0, 0);
    let (mut contents, mut hits, mut near_misses) =
        (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let mut compressed = Vec::new();
    for (Entry { path, .. }, scanned) in tree.entries.into_iter().zip(scans) {
        let (content, scan): (_, Option<Scan>) = scanned?;
        if let Some(scan) = scan {
            matches += scan.matches;
            files_matched += u64::from(scan.matches > 0);
            files_searched += 1;
            compressed.extend(scan.is_compressed.then(|| path.clone()));
            let listed = scan.hits.into_iter().take(LISTED - hits.len());
            hits.extend(listed.map(|hit| Hit {
                path: path.clone(),
                line: hit.line,
                text: hit.text,
            }));
            scan.near_misses
                .into_iter()
                .for_each(|miss| near_misses.entry(miss).or_default().push(path.clone()));
        }
        contents.push((path, content));
    }
    if matches == 0 {
        notes.extend(
            near_misses
                .iter()
                .map(|(miss, paths)| format!("{}: {}", miss.note(), escape::list(paths))),
        );
    }
    if !compressed.is_empty() {
        let paths = escape::list(compressed);
        notes.push(format!("compressed, so the contents were not looked into: {paths}"));
    }
    let metrics = [
        ("matches", matches),
        ("files_matched", files_matched),
        ("files_searched", files_searched),
    ];
    Ok(Searched {
        manifest: contents.into_iter().collect(),
        metrics: metrics.into_iter().collect(),
        hits,
        notes,
    })
}
