//! Where a footnote's mark, a number, or an author and a year lead.

use std::collections::HashMap;

use super::{
    mentions::{MAX_SOURCES, Mention, Named},
    passage::Passage,
    words,
};

pub(super) struct Notes<'a> {
    /// The target of each `[1]: target`.
    links: HashMap<String, String>,
    /// The sources in each definition, by its label; and in each reference, by its first name and its year.
    defined: HashMap<String, Vec<&'a Mention>>,
}

/// A quotation's sources, with its marks looked up.
#[derive(Default)]
pub(super) struct Resolved<'a> {
    /// Those that the document spells out.
    pub spelled: Vec<&'a Mention>,
    pub others: Vec<Named>,
}

impl<'a> Notes<'a> {
    pub(super) fn of(passages: &'a [Passage<'a>], links: HashMap<String, String>) -> Self {
        let mut defined = HashMap::<_, Vec<_>>::new();
        for passage in passages
            .iter()
            .filter(|passage| passage.block.is_reference || passage.block.defines.is_some())
        {
            for label in passage
                .block
                .defines
                .clone()
                .into_iter()
                .chain(author_and_year(&passage.block.text))
            {
                let own = passage.mentions.iter().filter(|mention| !mention.is_note());
                defined.entry(label).or_default().extend(own.take(MAX_SOURCES));
            }
        }
        Self { links, defined }
    }

    /// `work` is the author and year that stand for a source where there is no other.
    pub(super) fn resolve(&self, mentions: &[&'a Mention], work: Option<&str>) -> Resolved<'a> {
        let mut resolved = Resolved::default();
        for &mention in mentions {
            match &mention.names {
                Named::Note(label) => self.look_up(label, Named::Note, &mut resolved),
                _ => resolved.spelled.push(mention),
            }
        }
        if let Some(work) = work.filter(|_| mentions.is_empty()) {
            self.look_up(work, Named::Offline, &mut resolved);
        }
        resolved
    }

    fn look_up(&self, label: &str, undefined: fn(String) -> Named, into: &mut Resolved<'a>) {
        match (self.links.get(label), self.defined.get(label).map(Vec::as_slice)) {
            (Some(target), _) => into.others.extend(Named::of_link(target)),
            (None, Some([])) => into.others.push(Named::Offline(label.into())),
            (None, Some(within)) => into.spelled.extend(within.iter().take(MAX_SOURCES)),
            (None, None) => into.others.push(undefined(label.into())),
        }
    }
}

/// `Smith 2020`, of "Smith et al., 2020, p. 4" or "Smith, J. (2020). Title".
pub(super) fn author_and_year(text: &str) -> Option<String> {
    let name = words::of(text).next().filter(|name| name.starts_with(char::is_uppercase))?;
    let is_year = |digits: &&str| digits.len() == 4 && matches!(&digits[..2], "18" | "19" | "20");
    let year = text.split(|c: char| !c.is_ascii_digit()).find(is_year)?;
    Some(format!("{name} {year}"))
}
