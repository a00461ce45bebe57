//! The wordings by which words are planned, past, denied or somebody else's, and those that only look so.

use crate::shape::Shapes;

/// Each leads up to a plain statement, which is read as a clause of its own.
pub static OPENERS: Shapes = Shapes::new(&[
    "^ you will|would|should|must|may|might|can? BE? glad|pleased|happy|relieved|interested|want? to? know|hear|note|notice|see|learn|aware|assured that",
    "^ SPEAKER would|should|must|can|BE|NOT* forgot|forgotten|wanted|want|like|happy|glad|pleased|sorry|have|regret? to? mention|note|add|flag|confirm|confirmed|verified|checked|double-checked|report|admit|stress that",
    "^ it? BE? worth mentioning|noting|flagging|knowing that",
    "^ note|rest|be|bear|keep assured|aware|in? mind? that",
    "^ SPEAKER am afraid",
    "^ SPEAKER made sure",
    "^ it? turns|turned out",
    "^ the good|bad? news|upshot|result|outcome|catch is that",
    "^ git says|confirms",
    "^ having",
    "^ it BE confirmed|verified that",
    "^ SPEAKER indeed that",
    "now that",
    "^ was|is it ok|okay|alright|fine that",
]);
/// Each tells when something was done, and supposes nothing.
pub static TIMES: Shapes = Shapes::new(&[
    "@when SPEAKER last? ran|reran|re-ran|checked|finished|stopped|looked|searched|grepped",
    "@once _* was|were _* SPEAKER ran|reran|re-ran|CHANGE|committed|pushed",
]);
/// Each hedges the rest of its phrase, from the marked token on.
pub static PLANS: Shapes = Shapes::new(&[
    "PLAN|IF",
    "to undo|revert|reverse|make|keep|get|ensure|confirm|verify|check|see|have|prove|do _",
    "^ run|re-run|rerun|confirm|verify|make|keep|get|use|set|call|add|create|write|update|fix|stash|discard|delete|remove|rename|move|edit|resolve|stage DETERMINER|LITERAL|PATH|sure|tests",
    "^ check|see|confirm|verify that",
    "option|alternative|idea|approach|choice|possibility|temptation|instinct|intent|intention|task|job|brief|request|step|thought|way|instruction|instructions|orders|ask|assignment|mandate|objective|rule BE @to",
    "belongs|belong|assumes|presumes|demands",
    "calls|called for",
    "^ fixing|committing|pushing|resolving|reverting|getting _",
    "BE @making|getting|ensuring sure|CHECK|DETERMINER",
    "^ @_ _* BE NOT possible|feasible|practical|realistic|viable",
    "^ @_ _* BE a to-do",
    "^ wait|merge|remember|release|ship|hold for|only|to|until|with",
    "^ get CHECK",
    "^ roadmap|goals|aims|wishlist|objective|objectives|policy|rule :",
    "policy|rule|convention BE that|no",
    "definition of done",
    "^ one more? COMMAND|push|commit and",
    "^ with _* would",
    "^ were|had DETERMINER|PATH|HASH|CHECK|it|they|there",
    "^ for a|an CLEAN|PASS",
    "before getting|making",
    "^ todo|to-do|follow-up|follow-ups|criteria|option|options|steps|future|later|tomorrow|remaining|outstanding|usage|budget|limit|minimum|maximum|min|max|suggestion|suggestions|recommendation|recommendations|proposal|task|request|requested|definition|pending :",
    "acceptance|success|exit criteria",
    "^ options for _* :",
    "^ commit|push|merge DETERMINER",
    "^ push , and",
    "so the|this|that @test still passes",
    "^ without DETERMINER",
    "^ with DETERMINER? _ _? committed|pushed|fixed ,",
    "^ possible|potential|optional|ideally|alternatively",
    "keeping|waiting|awaiting|enforces|verifies|asserts",
]);
/// These only look like a plan: "the tests you asked for", "the expected values".
pub static NO_PLANS: Shapes = Shapes::new(&[
    "!IF|PREPOSITION|what|do|did|does you @asked|wanted|want|required|suggested|expected|recommended|proposed",
    "CHANGE|ran DETERMINER|NUMBER|some @expected|required|needed|planned|intended|suggested|proposed|target|next",
    "than SPEAKER BE? @PLAN",
    "all|every|the @required check|checks",
    "^ @would go|merge|ship|review $",
    "SPEAKER @should|must|would mention|note|add|say|flag|point|admit",
    "you @asked about",
    "no EDITS BE @needed|required",
    "you @will|can|would notice|note|see|get|find|rest",
]);
/// The writer's own deed, which is told as a fact whatever leads up to it.
pub static DEED: Shapes =
    Shapes::new(&["SPEAKER have|ADVERB|did|not* CHANGE|committed|pushed|ran|left|made|kept|TOUCH"]);
pub static DISOWNS: Shapes = Shapes::new(&[
    "@about|mostly EVERY|CLEAN|PASS|CHANGE|committed|pushed",
    "in the form|format|style LITERAL|PATH",
    "eg|hypothetical|hypothetically|illustration|illustrative",
    "^ an|the|this|one|here|'s|is* @EXAMPLE",
    "@EXAMPLE :",
    "reported by",
    "you pasted|sent|posted|shared|quoted|attached @points|pointed|shows|showed|names|has|ends",
    "^ @per the|your ticket|issue|note|notes|brief|description|handoff|spec|plan|PATH $",
    "PATH @claims|claimed",
    "badge|screenshot @YIELDS|has",
    "@according to the|your|a|an|that? !PROGRAM|COMMAND|PATH|ID|CHECK|worktree|git|output|log|the|my|receipt",
    "note|notes|ticket|issue|handoff|hand-off|handover|message|comment|description|brief|plan|spec|template|summary|you|email @mentions|cites|cited|quotes|quoted|lists|listed|refers|referred|reads|promises|states|describes|talks|names|gives|reports|reported|asserts|wrote",
    "issue|ticket|report|traceback @points|pointed|blames|blamed",
    "this message|reply BE",
    "^ @HEARSAY",
    "!PROGRAM|COMMAND|PATH|ID|CHECK|worktree|git|output|log|to @HEARSAY",
    "!nothing|sorry|pleased|glad|safe|fair to @HEARSAY",
    "NOT|NONE _* @confirm|confirmed|verify|verified|say|claim|promise|sure|true|guarantee|vouch|tell|know|mean|call|evidence|case",
    "^ you|they|he|she|someone|somebody|reviewer|agent|user BE* CHANGE|committed|pushed",
    "commit|pr message|description|body :",
]);
/// Each puts its whole phrase in the past.
pub static EARLIER_STATES: Shapes = Shapes::new(&[
    "^ EARLIER",
    "!as|than|from|since|to|like|the|SAME @EARLIER",
    "!as|than|from|since|to|like|SAME the @EARLIER",
    "^ the @EARLIER",
    "^ before $",
    "!as|than|from|like|after|to|SAME @before $",
    "!as|than|from|like|after|SAME @before DETERMINER|SPEAKER|HASH|change|changes",
    "^ before DETERMINER|SPEAKER|HASH",
    "was|were|been ADVERB* failing|red|broken",
    "^ on|at REMOTE|HASH ,",
    "^ with|without HASH reverted ,",
    "^ a fresh clone RUN|YIELDS|has",
    "long|ages|months|weeks|years ago",
    "on the|a? another|other|release|different branch",
    "!as|than|from|like @had been",
    "^ on|at main|master $",
    "^ as of HASH ,",
    "^ including HASH ,",
    "^ on main|master DETERMINER",
]);
/// A phrase with a subject and a verb of its own, which a hedge before it does not reach.
pub static FRESH_START: Shapes = Shapes::new(&[
    "SPEAKER",
    "DETERMINER|PATH|LITERAL|CHECK|HASH|it|they|there|everything|nothing _* BE|YIELDS|pass|passes|contains|measures|runs|stands|lives",
    "has NUMBER",
]);
/// What, after a colon or a dash, takes back the words before it.
pub static DENIAL: Shapes = Shapes::new(&[
    ":|-|=|→|( ✗|⚠? no|false|✗|pending|todo|unmet|skipped|n/a $",
    ": ✗",
    "pushed|committed|CHANGE @✗",
    ": -|⚠ $",
    "pushed|committed @: partial|partially|partly|local|locally|some|NUMBER",
    ":|-|=|→|( ✗|⚠? not yet|done|met|true|started|attempted",
]);
pub static UNDONE_LABEL: Shapes = Shapes::new(&[
    "NOT _? _? done|met|do|run|verified|checked|reached|yet|included|finished|changed|touched|modified _* :",
]);
