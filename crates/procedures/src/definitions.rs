//! What each metric means. These texts are signed into receipts and compared when one is verified,
//! so a text never changes: another meaning is another version of its procedure.

/// A version of `quote` or of `search`. Each old one is kept, to check the receipts that it gave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    One,
    #[default]
    Two,
}

impl Version {
    pub const LATEST: Self = Self::Two;

    pub fn numbered(number: u64) -> Self {
        if number == 1 { Self::One } else { Self::Two }
    }
}

/// A named, versioned way to get figures from bytes.
#[derive(Debug, PartialEq, Eq)]
pub struct Procedure {
    pub name: &'static str,
    pub version: u64,
    pub definitions: &'static [Definition],
}

/// One metric of a procedure.
#[derive(Debug, PartialEq, Eq)]
pub struct Definition {
    pub metric: &'static str,
    /// Signed into every receipt, and permanent.
    pub text: &'static str,
    /// A common tool that gives the same number on ordinary input. Not signed.
    pub agrees_with: Option<&'static str>,
}

const fn define(metric: &'static str, text: &'static str) -> Definition {
    Definition { metric, text, agrees_with: None }
}

impl Definition {
    const fn like(self, tool: &'static str) -> Self {
        Self { agrees_with: Some(tool), ..self }
    }
}

pub static PROCEDURES: &[&Procedure] =
    &[&TEXT, &MARKDOWN, &CSV, &JSON, &SEARCH, &QUOTE, &CITATIONS, &RUN];

/// Earlier versions, whose receipts still verify.
pub static EARLIER: &[&Procedure] = &[&SEARCH_V1, &QUOTE_V1, &RUN_V1];

pub static TEXT: Procedure = Procedure {
    name: "text",
    version: 1,
    definitions: &[
        define("bytes", "length of the file in bytes").like("wc -c"),
        define("newlines", "LF characters").like("wc -l"),
        define("lines", "LF characters, plus one if text follows the last").like("grep -c ''"),
        define("nonempty_lines", "lines that hold anything but their LF or CRLF")
            .like("PowerShell's Measure-Object -Line"),
        define("nonblank_lines", "lines with a character that is not Unicode White_Space")
            .like("grep -c '[^[:space:]]'"),
        define("words", "maximal runs of characters that are not Unicode White_Space")
            .like("wc -w"),
        define("chars", "Unicode scalar values, with line breaks and without a leading BOM")
            .like("wc -m"),
        define("h2_lexical", "lines that are ## or start with ## and a space or tab, even in code")
            .like("grep -cE '^##([[:blank:]]|$)'"),
    ],
};

pub static MARKDOWN: Procedure = Procedure {
    name: "markdown",
    version: 1,
    definitions: &[
        define("headings", "CommonMark 0.31.2 headings, outside front matter"),
        define("h1", "headings of level 1"),
        define("h2", "headings of level 2"),
        define("h3", "headings of level 3"),
        define("h4", "headings of level 4"),
        define("h5", "headings of level 5"),
        define("h6", "headings of level 6"),
    ],
};

pub static CSV: Procedure = Procedure {
    name: "csv",
    version: 1,
    definitions: &[
        define("records", "the header and the records below it that are not blank"),
        define("rows", "records less the header").like("len(pandas.read_csv(FILE))"),
        define("columns", "fields of the header, less trailing ones blank in every record")
            .like("len(pandas.read_csv(FILE).columns)"),
    ],
};

pub static JSON: Procedure = Procedure {
    name: "json",
    version: 1,
    definitions: &[define(
        "items",
        "elements of the top array, keys of the top object as written, or values in JSON Lines",
    )
    .like("jq length; for JSON Lines, jq -s length")],
};

pub static SEARCH: Procedure = Procedure {
    name: "search",
    version: 2,
    definitions: &[
        define(
            "matches",
            "lines that match the pattern; of a PDF's text, and of HTML also less its tags",
        )
        .like("rg -uuu -c, summed"),
        define("files_matched", "files with a line that matches").like("rg -uuu -l | wc -l"),
        define("files_searched", "files read to their end"),
    ],
};

static SEARCH_V1: Procedure = Procedure {
    name: "search",
    version: 1,
    definitions: &[
        define("matches", "lines that match the pattern").like("rg -uuu -c, summed"),
        define("files_matched", "files with a line that matches").like("rg -uuu -l | wc -l"),
        define("files_searched", "files read to their end"),
    ],
};

static QUOTE_V1: Procedure = Procedure { version: 1, ..QUOTE };

pub static QUOTE: Procedure = Procedure {
    name: "quote",
    version: 2,
    definitions: &[define(
        "found",
        "1 if the source has the quotation at the place given, typography and wrapping aside; else 0",
    )],
};

pub static CITATIONS: Procedure = Procedure {
    name: "citations",
    version: 1,
    definitions: &[
        define("citations", "each path:line, and each quotation with a source beside it"),
        define("verified", "citations that their source bears out"),
        define("partial", "citations whose words are elsewhere in the source, or nearly there"),
        define("absent", "citations whose words or lines the source does not have"),
        define("unresolved", "citations of a file, page or footnote that does not exist"),
        define("unconfirmable", "citations whose source could not be read"),
    ],
};

static RUN_V1: Procedure = Procedure {
    name: "run",
    version: 1,
    definitions: &[
        define("exit_code", "the program's exit status; left out after a signal or time-out")
            .like("echo $?"),
        define("tests_run", "tests that passed or failed; skipped ones are not counted"),
        define("tests_failed", "tests that failed or ended in an error"),
        define("tests_skipped", "tests reported as skipped, ignored, to do or expected to fail"),
        define(
            "passed",
            "1 if exit_code is 0 and, where tests were counted, some ran and none failed; else 0",
        ),
    ],
};

pub static RUN: Procedure = Procedure {
    name: "run",
    version: 2,
    definitions: &[
        define("exit_code", "the program's exit status; left out after a signal or time-out")
            .like("echo $?"),
        define("tests_run", "tests that passed or failed; skipped ones are not counted"),
        define("tests_failed", "tests that failed or ended in an error"),
        define("tests_skipped", "tests reported as skipped, ignored, to do or expected to fail"),
        define(
            "passed",
            "1 if exit_code is 0 and any test runner finished, ran some tests and saw none fail; else 0",
        ),
    ],
};
