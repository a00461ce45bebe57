//! Characters that nobody sees in a contract, and that would make a term match nothing.

use receipt_base::escape;
use receipt_record::Terms;

use super::BadContract;

/// What a page or a word processor leaves in pasted text.
const PASTED: [(char, &str); 5] = [
    ('\u{a0}', "a no-break space"),
    ('\u{202f}', "a narrow no-break space"),
    ('\u{2007}', "a figure space"),
    ('\u{200b}', "a zero-width space"),
    ('\u{feff}', "a byte order mark"),
];

const SINGLE_QUOTES: &str = "between double quotes TOML reads \\b, \\t and \\n as such characters: \
    use single quotes, as in '\\bTODO\\b', and write paths with /";

/// Refuses `text`, which `what` describes, if it holds a pasted character that `source` has as it is.
pub fn refuse_pasted(what: &str, text: &str, source: &str) -> Result<(), BadContract> {
    let Some((c, name)) = PASTED.iter().find(|(c, _)| text.contains(*c) && source.contains(*c))
    else {
        return Ok(());
    };
    let code = u32::from(*c);
    Err(BadContract::new(
        format!("{what} holds {name} (U+{code:04X}), as text pasted from a page often does"),
        format!("type it again; if it is meant, write \\u{code:04X} between double quotes"),
    ))
}

/// `source` is the text that the terms were read from.
pub fn refuse_in(terms: &Terms, source: &str) -> Result<(), BadContract> {
    let lists = [&terms.frozen, &terms.allow_new, &terms.siblings].into_iter();
    let lists = lists.chain(&terms.may_change).chain(terms.absent.iter().map(|it| &it.paths));
    let paths = lists.flatten().chain(terms.outputs.iter().map(|output| &output.path));
    let reports = terms.checks.iter().filter_map(|check| Some(check.junit.as_ref()?.as_str()));
    for path in paths.map(String::as_str).chain(reports) {
        let what = format!("the path {}", escape::quoted(path));
        refuse_control(&what, path.chars().find(|c| c.is_control()))?;
        refuse_pasted(&what, path, source)?;
    }
    let patterns = terms.absent.iter().map(|absent| &absent.pattern);
    let words = terms.checks.iter().flat_map(|check| &check.argv);
    for text in patterns.chain(words).chain(&terms.fixes) {
        refuse_swallowed(text)?;
        refuse_pasted(&escape::quoted(text), text, source)?;
    }
    let wanted = terms.outputs.iter().flat_map(|it| it.contains.iter().chain(&it.sections));
    wanted.map(String::as_str).try_for_each(refuse_swallowed)
}

/// What becomes of `\b` and `\f`. A tab or a line break may well be meant.
fn refuse_swallowed(text: &str) -> Result<(), BadContract> {
    refuse_control(&escape::quoted(text), text.chars().find(|c| matches!(c, '\u{8}' | '\u{c}')))
}

fn refuse_control(what: &str, found: Option<char>) -> Result<(), BadContract> {
    let name = match found {
        None => return Ok(()),
        Some('\u{8}') => "a backspace",
        Some('\u{c}') => "a form feed",
        Some('\t') => "a tab",
        Some('\n' | '\r') => "a line break",
        Some(_) => "a control character",
    };
    Err(BadContract::new(format!("{what} holds {name}"), SINGLE_QUOTES))
}
