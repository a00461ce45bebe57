//! What may be claimed of a word.

macro_rules! tags {
    ($($tag:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Tag { $($tag),* }

        impl Tag {
            /// Each with its names in the tagged messages. A family has none, and comes before its members.
            pub const ALL: &[(Self, &str)] = &[$((Self::$tag, $name)),*];
        }
    };
}

tags! {
    Any ""
    Deed "" Edited "edited" Created "created" Deleted "deleted" From "from" To "to" Unchanged "unchanged"
    CommitState "" Committed "committed" Uncommitted "uncommitted"
    PushState "" Pushed "pushed" Unpushed "unpushed"
    Verdict ""
    Passes "tests-pass lint-pass types-pass build-pass"
    Fails "tests-fail lint-fail types-fail build-fail"
    RunState "" Green "green" Red "red"
    Occurrence "" Absent "absent" Present "present"
    Count ""
    Passed "passed" Failed "failed" Skipped "skipped" Tests "tests" Errors "errors"
    NewTests "new-tests" Commits "commits" Files "files" Matches "matches"
    Lines "lines" Words "words" Rows "rows" Columns "columns" Headings "headings"
    Nonempty "nonempty" Blank "blank"
    Only "only" Commit "commit" Within "within" Line "line"
    AllCommitted "all-committed" AllPushed "all-pushed" AllPass "all-pass" NoSkips "no-skips" NoHits "no-hits"
}

impl Tag {
    /// Tags that exclude each other are weighed in two steps: whether the word has one of them, and then which.
    pub fn family(self) -> Option<Self> {
        use Tag::*;
        Some(match self {
            Edited | Created | Deleted | From | To | Unchanged => Deed,
            Committed | Uncommitted => CommitState,
            Pushed | Unpushed => PushState,
            Passes | Fails => Verdict,
            Green | Red => RunState,
            Absent | Present => Occurrence,
            Passed | Failed | Skipped | Tests | Errors | NewTests | Commits | Files | Matches => {
                Count
            }
            Lines | Words | Rows | Columns | Headings | Nonempty | Blank => Count,
            _ => return None,
        })
    }

    pub fn of_metric(metric: &str) -> Self {
        match metric {
            "lines" => Self::Lines,
            "words" => Self::Words,
            "rows" => Self::Rows,
            "columns" => Self::Columns,
            "headings" => Self::Headings,
            "nonempty_lines" | "nonblank_lines" => Self::Nonempty,
            "matches" => Self::Matches,
            "tests_run" => Self::Tests,
            _ => Self::Count,
        }
    }

    /// It is of the whole sentence, so any of its words may bear it.
    pub fn is_loose(self) -> bool {
        use Tag::*;
        matches!(self, AllCommitted | AllPushed | AllPass | NoSkips | NoHits)
    }
}
