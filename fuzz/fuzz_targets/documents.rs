//! The other parsers. The first byte picks one, in the order that `seed.py` also lists.

#![no_main]

use receipt_access::Manifest;
use receipt_base::input;
use receipt_contract::Draft;
use receipt_fuzz::{assert_explained, however_cut};
use receipt_procedures::{
    Figures, Format, Version, citations, page,
    quote::{Outcome, Place, Quotation},
};
use serde_json::Value;

const PARSERS: [fn(&[u8]); 8] = [contract, manifest, csv, json, markdown, page, quote, citations];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&choice, document)) = bytes.split_first() {
        PARSERS[usize::from(choice) % PARSERS.len()](document);
    }
});

fn contract(bytes: &[u8]) {
    let read = |bytes: &[u8]| {
        let draft = Draft::parse(bytes).map_err(assert_explained).ok()?;
        Some((draft.has_outputs(), draft.needs_tools().to_vec()))
    };
    assert_eq!(read(bytes), read(&as_utf16(bytes)));
}

fn manifest(bytes: &[u8]) {
    let Some(manifest) = Manifest::parse(bytes) else { return };
    assert!(manifest.entries().is_sorted_by(|a, b| a.0 < b.0));
    assert_eq!(Manifest::parse(manifest.to_text().as_bytes()), Some(manifest));
}

fn csv(bytes: &[u8]) {
    let path = if bytes.len().is_multiple_of(4) { "a.tsv" } else { "a.csv" };
    let found = figures(Format::Csv, path, bytes);
    let [("records", records), ("rows", rows), _] = found.metrics[..] else {
        return assert!(found.metrics.is_empty() && !found.notes.is_empty(), "{found:?}");
    };
    assert_eq!(rows, records.saturating_sub(1));
    let mut again = Format::Csv.reader(path, found.delimiter);
    again.feed(bytes);
    assert_eq!(again.finish().metrics, found.metrics, "with the recorded delimiter");
}

fn json(bytes: &[u8]) {
    let items = figures(Format::Json, "a.json", bytes).metrics.first().map(|(_, items)| *items);
    let text = input::text(bytes);
    match serde_json::from_str(&text) {
        Ok(Value::Array(elements)) => assert_eq!(items, Some(elements.len() as u64)),
        // A key that is repeated counts each time.
        Ok(Value::Object(keys)) => assert!(items >= Some(keys.len() as u64), "{items:?}"),
        Ok(_) => assert_eq!(items, None),
        Err(_) => {
            let is_json = |text: &str| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
            let mut lines = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
            assert!(items.is_none() || is_json(&text) || lines.all(is_json), "{items:?}");
        }
    }
}

fn markdown(bytes: &[u8]) {
    let found = figures(Format::Markdown, "a.md", bytes);
    let Some(outline) = found.outline else { return assert!(found.metrics.is_empty()) };
    let by_level: u64 = found.metrics[1..].iter().map(|(_, count)| count).sum();
    assert_eq!([found.metrics[0].1, by_level], [outline.len() as u64; 2]);
    let lines = 1..=input::text(bytes).lines().count() as u64;
    assert!(outline.is_sorted_by_key(|heading| heading.line));
    assert!(outline.iter().all(|heading| lines.contains(&heading.line)), "{outline:?}");
}

fn page(bytes: &[u8]) {
    let read = |body: &[u8], kind| Some(page::read(body, kind, Version::LATEST)?.shown.text);
    let html = |body: &[u8]| read(body, Some("text/html; charset=utf-8"));
    read(bytes, None);
    read(bytes, Some("application/xhtml+xml"));
    let text = input::text(bytes);
    assert_eq!(page::without_tags(&text).matches('\n').count(), text.matches('\n').count());
    if !text.contains('\0') && !text.starts_with("%PDF-") && !text.contains("<?xml") {
        let hidden = html(format!("<script>x</script><!-- x -->{text}").as_bytes());
        assert_eq!(hidden, html(&as_utf16(bytes)), "a script or a comment shows");
    }
}

/// The first line is the quotation, and the rest its source.
fn quote(bytes: &[u8]) {
    let text = input::text(bytes);
    let (words, source) = text.split_once('\n').unwrap_or((&text, ""));
    let Ok(quotation) = Quotation::new(words) else { return };
    let outcome = |source: &str| quotation.find(source, &Place::Anywhere).outcome;
    assert_eq!(outcome(words), Outcome::Verified, "a copy as it stands");
    assert!(quotation.backs(words));

    let found = quotation.find(source, &Place::Anywhere);
    assert_eq!(found.line.is_none(), found.outcome == Outcome::Absent);
    if let (Outcome::Verified, Some(line)) = (found.outcome, found.line) {
        assert_eq!(quotation.find(source, &Place::Lines(line, line)).outcome, Outcome::Verified);
    }
    let in_section = quotation.find(source, &Place::Section(words.into())).outcome;
    assert!(in_section != Outcome::Verified || found.outcome == Outcome::Verified);
}

fn citations(bytes: &[u8]) {
    let text = input::text(bytes).replace('\r', "");
    let read =
        |text: &str| citations::read(text, bytes.len().is_multiple_of(2), &|path| path.len() == 3);
    let found = read(&text);
    assert_eq!(read(&text.replace('\n', "\r\n")), found, "with CRLF");
    let lines = 1..=text.lines().count() as u64;
    for citation in found.iter().flat_map(|document| &document.citations) {
        assert!(lines.contains(&citation.line) && !citation.sources.is_empty(), "{citation:?}");
    }
}

/// A format's figures, which are the same however the file is cut, and in UTF-16.
fn figures(format: Format, path: &str, bytes: &[u8]) -> Figures {
    let read = |pieces: &mut dyn Iterator<Item = &[u8]>| {
        let mut reader = format.reader(path, None);
        pieces.for_each(|piece| reader.feed(piece));
        reader.finish()
    };
    let found = however_cut(bytes, read);
    assert_eq!(read(&mut as_utf16(bytes).chunks(7)).metrics, found.metrics, "in UTF-16");
    found
}

fn as_utf16(bytes: &[u8]) -> Vec<u8> {
    let text = input::text(bytes);
    [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_be_bytes).collect()
}
