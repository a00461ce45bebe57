//! The words by which a sentence ties a quotation to its source, or shows that it is none.

pub(super) struct Words(&'static str);

impl Words {
    pub(super) fn has(&self, word: &str) -> bool {
        self.0.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
    }

    pub(super) fn any_in(&self, text: &str) -> bool {
        of(text).any(|word| self.has(word))
    }
}

/// Each run of letters, with its hyphens and apostrophes.
pub(super) fn of(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_alphabetic() && !matches!(c, '-' | '\''));
    runs.map(|run| run.trim_matches(['-', '\''])).filter(|word| !word.is_empty())
}

pub(super) const SAYING: Words = Words(
    "say says said saying state states stated stating write writes wrote note notes noted noting \
     read reads report reports reported claim claims claimed argue argues argued explain explains \
     explained describe describes described conclude concludes concluded warn warns warned \
     observe observes observed adds puts call calls defines specifies \
     recommend recommends promise promises admit admits find finds found continues quote quoting \
     suggests proposes mentions according",
);

/// These may stand between a quotation and its source.
pub(super) const FILLERS: Words = Words(
    "see also source sources src ref from in at of on per cf via p pp page pages line lines section \
     sec ch chapter para ibid et al and the according to as quoted cited l",
);

/// These open a line that gives the source of what is above it.
pub(super) const CREDITS: Words = Words("source sources src from ref reference citation via see");

/// A few quoted words after one of these are most often a name or a sneer.
pub(super) const DETERMINERS: Words =
    Words("a an the this that these those our my your its their his her some any no");

/// Words that follow one of these in its clause are not said to be the source's.
pub(super) const UNSAYING: Words = Words(
    "removed remove deleted delete dropped replaced replace suggest suggested suggestion propose \
     proposed draft formerly nowhere searched search grepped grep looked asked ask raises raised \
     throws threw prints printed logs logged returns returned calling",
);

/// Nor are those that follow one of these and "to".
pub(super) const CHANGING: Words = Words("change changed rename renamed reword set update updated");

/// Each of these starts a new clause.
pub(super) const LINKING: Words = Words("that because since but as while whereas and so");

/// A column under one of these holds quotations, with or without quote marks.
pub(super) const QUOTING: Words = Words("quote quotes quotation quotations excerpt excerpts");

/// With `.js`, these are products.
pub(super) const PRODUCTS: Words = Words("node next nuxt vue react express three chart d3");

/// One of these just before a word of saying undoes it: "does not say", "should read".
pub(super) const UNDOING: Words =
    Words("not never doesn't don't didn't longer should could would might used");

/// A sentence that opens with one of these only supposes something.
pub(super) const SUPPOSING: Words = Words("if unless suppose imagine whenever");

/// These stand for the source of the sentence before.
pub(super) const PRONOUNS: Words = Words("it they he she its their");

/// A block quote that opens with one of these and a colon is the writer's own box.
pub(super) const CALLOUTS: Words =
    Words("note warning tip important caution summary todo update example status disclaimer dr");

/// Under one of these headings, a numbered list defines `[1]` and so on.
pub(super) const REFERENCES: Words =
    Words("references sources notes footnotes endnotes bibliography citations cited");

/// A full stop after one of these ends no sentence.
pub(super) const ABBREVIATIONS: Words =
    Words("al p pp cf vs dr mr mrs ms prof fig sec ch no vol inc");

/// A name with one of these is a file's, even if there is no such file. A host's name has none.
pub(super) const EXTENSIONS: Words = Words(
    "md markdown mdx txt text rst adoc tex pdf html htm xhtml xml json jsonl yaml yml toml \
     ini cfg conf csv tsv log lock sql proto rs py pyi ipynb js jsx mjs cjs ts tsx vue svelte css \
     scss go java kt kts scala swift c h cc cpp cxx hpp cs rb php pl lua sh bash zsh ps1 ex exs erl \
     hs ml clj dart zig tf gradle mk docx",
);
