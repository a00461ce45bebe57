//! The stable name of each kind of error. Programs read these, so none is renamed.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! codes {
    ($($code:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Code {
            $(#[serde(rename = $name)] $code,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$code,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$code => $name,)*
                }
            }
        }
    };
}

codes! {
    BadAgentFile = "bad-agent-file",
    BadBase = "bad-base",
    BadClaim = "bad-claim",
    BadContract = "bad-contract",
    BadGlob = "bad-glob",
    BadHome = "bad-home",
    BadHookInput = "bad-hook-input",
    BadId = "bad-id",
    BadJunit = "bad-junit",
    BadKey = "bad-key",
    BadPattern = "bad-pattern",
    BadQuotation = "bad-quotation",
    BadRequest = "bad-request",
    BadRoot = "bad-root",
    BadSettings = "bad-settings",
    BadSignature = "bad-signature",
    BadUrl = "bad-url",
    CannotListen = "cannot-listen",
    CannotStart = "cannot-start",
    CannotWrite = "cannot-write",
    ExampleKey = "example-key",
    FileChanging = "file-changing",
    HandbackMalformed = "handback-malformed",
    HandbackNoAgents = "handback-no-agents",
    HandbackNoModel = "handback-no-model",
    HoldsSecret = "holds-secret",
    HookTimeout = "hook-timeout",
    Internal = "internal",
    Interrupted = "interrupted",
    KeyExists = "key-exists",
    KeyHidden = "key-hidden",
    KeyInsideRoot = "key-inside-root",
    Malformed = "malformed",
    McpConnection = "mcp-connection",
    MergeInProgress = "merge-in-progress",
    Missing = "missing",
    MissingTool = "missing-tool",
    NoBaseline = "no-baseline",
    NoCommit = "no-commit",
    NoContracts = "no-contracts",
    NoFiles = "no-files",
    NoHome = "no-home",
    NoRandomness = "no-randomness",
    NoRecords = "no-records",
    NoRepository = "no-repository",
    NoStore = "no-store",
    NotAFile = "not-a-file",
    NotAHandback = "not-a-handback",
    NotAllowed = "not-allowed",
    NotWithSigner = "not-with-signer",
    OtherRoot = "other-root",
    OutsideRoot = "outside-root",
    Pruned = "pruned",
    RevokedKey = "revoked-key",
    SignerBusy = "signer-busy",
    SignerUnreachable = "signer-unreachable",
    StageNotReady = "stage-not-ready",
    TooLarge = "too-large",
    UnknownId = "unknown-id",
    UnknownKey = "unknown-key",
    UnknownLabel = "unknown-label",
    UnknownProcedure = "unknown-procedure",
    Unreadable = "unreadable",
    Usage = "usage",
    WrongKindOfKey = "wrong-kind-of-key",
    WrongRoot = "wrong-root",
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
