//! Any text is read without a panic, into claims whose words are in it.

#![no_main]

use receipt_claims::{Says, Survey, blocked, cited, read};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let survey = Survey::of(text);
    for claim in &survey.claims {
        assert!(text.get(claim.words.clone()).is_some(), "words that are not in the text");
        assert!(survey.around(claim).last().is_some_and(|(_, all)| all.start == 0));
    }
    assert!(survey.asides.iter().all(|aside| text.get(aside.words.clone()).is_some()));
    assert!(survey.mentions.iter().all(|mention| text.get(mention.at.clone()).is_some()));

    let kinds = |text: &str| read(text).iter().map(|it| it.says.kind()).collect::<Vec<_>>();
    if !text.contains(['\r', '{', '[', '<']) && text.lines().all(|line| line.len() < 50) {
        assert_eq!(kinds(text), kinds(&text.replace('\n', "\r\n")), "with LF, and with CRLF");
    }
    let is_from_it = |says: &Says| !matches!(says, Says::Edited(path) if !text.contains(path));
    assert!(survey.claims.iter().all(|claim| is_from_it(&claim.says)), "a path from nowhere");

    let lower = text.to_ascii_lowercase();
    assert!(cited(text).iter().all(|id| lower.contains(id)), "an id from nowhere");
    let id = "r-0123456789abcdef0123";
    assert!(cited(&format!("{text} {id}")).iter().any(|cited| cited == id), "a hidden id");
    assert!(blocked(text).is_none_or(|reason| !reason.is_empty()));
});
