//! A search of every file in a scope, and the manifest of exactly the bytes that were searched.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, Read},
};

use receipt_access::{Content, Entry, Manifest, Root, Walk, parallel};
use receipt_base::{Code, Explain, Failure, RootPath, escape, input};
use receipt_procedures::{
    BadPattern, Scan, Scanner, Search, Version, page,
    pdf::{self, Unreadable},
};
use receipt_record::{Metrics, Scope, SearchRequest};
use serde::{Deserialize, Serialize};

use crate::source::{MAX_FILE_MIB, read_pdf};

/// How many hits are listed, and how many of those may come from one file. Counts are never capped.
const LISTED: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Hit {
    pub path: RootPath,
    /// In a PDF, the line on its page.
    pub line: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<u64>,
    pub text: String,
}

impl Hit {
    /// `path:line`, or in a PDF `path#page=N`.
    pub fn place(&self) -> String {
        match self.page {
            Some(page) => format!("{}#page={page}", self.path),
            None => format!("{}:{}", self.path, self.line),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("0 searched: {0}: {1}")]
struct UnreadPdf(RootPath, Unreadable);

impl Explain for UnreadPdf {
    fn code(&self) -> Code {
        Code::Unreadable
    }

    fn hint(&self) -> String {
        "save its text to a file with another program, and search that".into()
    }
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
    search_with(&search, root, request, except, Version::LATEST)
}

/// As [`search`], with no notes on near misses.
pub fn search_again(
    root: &Root,
    request: &SearchRequest,
    except: &[RootPath],
) -> Result<Searched, Failure> {
    search_under(root, request, except, Version::LATEST)
}

/// As [`search_again`], by the version that a receipt names.
pub fn search_under(
    root: &Root,
    request: &SearchRequest,
    except: &[RootPath],
    version: Version,
) -> Result<Searched, Failure> {
    search_with(&pattern(request)?, root, request, except, version)
}

fn search_with(
    search: &Search,
    root: &Root,
    request: &SearchRequest,
    except: &[RootPath],
    version: Version,
) -> Result<Searched, Failure> {
    let tree = Walk::new(root, &Scope { except: except.into(), ..request.scope() })?.run()?;
    let scan = |scanner: &mut Scanner, entry: &Entry| match &entry.link {
        Some(target) => Ok((Content::Link(target.clone()), None)),
        None => root
            .read(&entry.path, |bytes| scan(scanner, &entry.path, bytes, version))
            .map(|read| (Content::File(read.digest), Some(read.made))),
    };
    let scans = parallel::map_with(&tree.entries, || search.scanner(), scan);

    let mut notes = tree.notes();
    let (mut matches, mut files_matched, mut files_searched) = (0, 0, 0);
    let (mut contents, mut hits, mut near_misses) =
        (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let (mut compressed, mut unread, mut doubted) = (Vec::new(), Vec::new(), Vec::new());
    for (Entry { path, .. }, scanned) in tree.entries.into_iter().zip(scans) {
        let (content, scan): (_, Option<Scanned>) = scanned?;
        if let Some(Scanned { scan, pages, trouble }) = scan {
            match trouble {
                Some(Trouble::Unread(why)) => unread.push((path.clone(), why)),
                Some(Trouble::InDoubt) => doubted.push(path.clone()),
                None => {}
            }
            matches += scan.matches;
            files_matched += u64::from(scan.matches > 0);
            files_searched += 1;
            compressed.extend(scan.is_compressed.then(|| path.clone()));
            let listed = scan.hits.into_iter().take(LISTED - hits.len());
            hits.extend(listed.map(|hit| {
                let page = pages.get(hit.line as usize - 1).copied();
                let above = pages.partition_point(|&other| Some(other) < page);
                Hit { path: path.clone(), line: hit.line - above as u64, page, text: hit.text }
            }));
            scan.near_misses
                .into_iter()
                .for_each(|miss| near_misses.entry(miss).or_default().push(path.clone()));
        }
        contents.push((path, content));
    }
    files_searched -= unread.len() as u64;
    if files_searched == 0
        && let Some((path, why)) = unread.pop()
    {
        return Err(UnreadPdf(path, why).into());
    }
    let unread = unread.into_iter().map(|(path, _)| path).collect();
    if matches == 0 {
        notes.extend(
            near_misses
                .iter()
                .map(|(miss, paths)| format!("{}: {}", miss.note(), escape::list(paths))),
        );
    }
    for (paths, what) in [
        (compressed, "compressed, so the contents were not looked into"),
        (unread, "a PDF whose text cannot be read, so it was not looked into"),
        (doubted, "a PDF of which not all the text can be read"),
    ] {
        notes.extend((!paths.is_empty()).then(|| format!("{what}: {}", escape::list(paths))));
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

#[derive(Default)]
struct Scanned {
    scan: Scan,
    /// In a PDF, the page of each line.
    pages: Vec<u64>,
    trouble: Option<Trouble>,
}

enum Trouble {
    Unread(Unreadable),
    InDoubt,
}

fn scan(
    scanner: &mut Scanner,
    path: &RootPath,
    bytes: &mut dyn BufRead,
    version: Version,
) -> io::Result<Scanned> {
    let start = bytes.fill_buf()?;
    let is_pdf = pdf::is_pdf(start);
    let is_html = page::type_of_file(path.as_str()).is_some();
    let mut whole = Vec::new();
    if version == Version::One || !(is_pdf || is_html) {
        return Ok(Scanned { scan: scanner.scan(bytes, LISTED)?, ..Scanned::default() });
    }
    let fits =
        bytes.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut whole)? as u64 <= MAX_FILE_MIB << 20;
    if is_pdf {
        let too_large =
            || Unreadable::Stopped(format!("it is over the limit of {MAX_FILE_MIB} MiB"));
        return Ok(match if fits { read_pdf(&whole) } else { Err(too_large()) } {
            Ok(pdf) => {
                let (pages, [set, typed]) = pdf.for_searching();
                let scan = scanner.scan_spellings(&[set.as_bytes(), typed.as_bytes()], LISTED)?;
                Scanned { scan, pages, trouble: pdf.doubt(None).map(|_| Trouble::InDoubt) }
            }
            Err(why) => Scanned { trouble: Some(Trouble::Unread(why)), ..Scanned::default() },
        });
    }
    let scan = match fits {
        true => scanner
            .scan_spellings(&[&whole, page::without_tags(&input::text(&whole)).as_bytes()], LISTED),
        false => scanner.scan(&mut whole.chain(bytes), LISTED),
    };
    Ok(Scanned { scan: scan?, ..Scanned::default() })
}
