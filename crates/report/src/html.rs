//! The report as one page with no script and no outside resource, and what other pages share with it.

mod rates;
mod tasks;
mod trend;

use std::fmt::{self, Display, Formatter};

use receipt_base::secrets;

use crate::Report;
use crate::wording::{headline, visible};

pub const TITLE: &str = "Contract report";

impl Report {
    /// One self-contained page, in light and dark.
    pub fn html(&self) -> String {
        Page(self).to_string()
    }
}

struct Page<'a>(&'a Report);

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        open(f, TITLE, include_str!("html/report.css"))?;
        writeln!(f, "<p>{}</p>", Text(&headline(self.0)))?;
        self.waiting(f)?;
        self.commonest(f)?;
        self.trend(f)?;
        self.figures(f)?;
        self.settled(f)?;
        let zone = self.0.scope.calendar.zone();
        let footer = format!(
            "Times are in {}. Acceptance shows that a contract’s checks held, not that the work is good.",
            Text(&zone)
        );
        close(f, &footer)
    }
}

/// Writes a page up to its heading. `style` adds to that of every page.
pub(crate) fn open(f: &mut Formatter<'_>, title: &str, style: &str) -> fmt::Result {
    writeln!(
        f,
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{}{style}</style>
</head>
<body>
<main>
<h1>{title}</h1>"#,
        include_str!("html/page.css"),
    )
}

pub(crate) fn close(f: &mut Formatter<'_>, footer: &str) -> fmt::Result {
    writeln!(f, "<footer>{footer}</footer>\n</main>\n</body>\n</html>")
}

/// A user's text: masked, with nothing unseen in it, and isolated so that its direction does not
/// affect what is around it.
pub(crate) struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "<bdi>{}</bdi>", escape(&visible(&secrets::mask(self.0))))
    }
}

/// Enough for the text of an element. No user's text goes into an attribute.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
