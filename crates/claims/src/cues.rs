//! Kinds of word that bear on whether a claim is made, so that a word which training met seldom is still of use.

#[derive(Clone, Copy, PartialEq)]
pub enum Cue {
    /// Says nothing against a total.
    Idle,
    Has,
    /// A file, in words.
    Whole,
    Part,
    Delta,
    Resize,
    Limit,
    /// What the work started from.
    Source,
    Rate,
    Guess,
    /// Other people.
    Others,
    Former,
    Later,
}

#[rustfmt::skip]
pub const CUES: &[(Cue, &str)] = &[
    (Cue::Idle, "according actual as at attached count counted counting data deep done evidence exact exactly \
        figure final for fresh grand id in it length long measured measurement metric number of overall \
        path proof ready receipt see shape signed size stats sum tally there to tool value verified \
        which wide with"),
    (Cue::Has, "amounts arranged boasts carries clocks come comprises consists contain containing contains \
        delivers ends having hold holding holds landed lists measures organised organized reached \
        reaches sits span spanning spans stands stretches totaling totalled totalling totals uses \
        weighing weighs"),
    (Cue::Whole, "artefact article artifact catalog catalogue csv dataset deliverable deliverables doc document \
        documents draft export file guide inventory list manuscript output outputs paper piece report \
        sheet spreadsheet thing version write-up"),
    (Cue::Part, "abstract addition additions alone appendices appendix average background batch batches \
        bibliography block body bullet caption captions category changelog chapter chunk class column \
        conclusion diff duplicate duplicates excerpt faq first footer footnote function glossary group \
        half header index intro introduction last longest mean median method methodology only other \
        overview paragraph paragraphs part parts patch portion preamble preface preview references \
        region remainder rest sample second section sections sentence shortest sidebar snippet \
        subsection subset subtotal summary tab third title toc top widest"),
    (Cue::Delta, "add adding additional adds affected another apart append appended bigger by changes cut \
        deduplicated deletions delta difference discarded down drop dropped dropping edit edits excluded \
        extra fewer filled filtered fix fixes flagged further gained gap inserted insertions larger less \
        longer lost merged minus more net omitted proofread read rejected remaining remove removed \
        removing reviewed rewritten short shorter skimmed smaller spare spot-checked trimmed up"),
    (Cue::Resize, "bring bringing brings brought climbed condensed doubled fell goes going grew grown halved \
        increased jumped leaves leaving reduced rose shortened shrank shrunk takes taking took"),
    (Cue::Limit, "accepts allowed allows brief budget cap capped caps ceiling criteria demanded dry floor limit \
        limits mark max maximum min minimum permits quota request requested spec specified stops \
        threshold warns wrap wrapped wraps"),
    (Cue::Source, "ago backup consisted dump feed had history inherited input inputs legacy old older release \
        source sources stale started stood template ticket upstream used vendor was were"),
    (Cue::Rate, "apiece averages averaging daily each hourly per percent percentage rate ratio weekly"),
    (Cue::Guess, "apparently appears arguably certain confident doubt fingers guess guessing hunch ideally luck \
        possible possibly potentially reckon seem seemed seems suspect suspected theory uncertain \
        unclear unconfirmed unknown unsure unverified"),
    (Cue::Others, "analyst author badge bot client colleague colleagues contractor customer editor he lead \
        maintainer manager owner predecessor reporter reviewer reviewers she somebody someone teammate \
        wiki"),
    (Cue::Former, "arrived began former miscounted misread misspoke morning outdated overnight prior reverted undid \
        undone"),
    (Cue::Later, "eventually follow-up future hypothetical option options soon tomorrow ultimately upcoming"),
];
