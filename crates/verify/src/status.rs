//! What became of checking one thing, and how that ends the program.

use receipt_access::Fault;
use receipt_base::Exit;
use receipt_record::Refusal;
use serde::Serialize;

/// In the order in which they are tried: a result gets the first that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub enum Status {
    UnknownReceipt,
    Malformed,
    UnknownKey,
    BadSignature,
    RevokedKey,
    UnknownProcedure,
    WrongContract,
    Expired,
    Superseded,
    OutsideRoot,
    Missing,
    Unreadable,
    SnapshotMismatch,
    MeasurementMismatch,
    ClaimMismatch,
    UnsupportedClaim,
    NoTree,
    OtherTree,
    Rejected,
    Undecided,
    Accepted,
    Verified,
    Attested,
    StillHolds,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::UnknownReceipt => "unknown-receipt",
            Self::Malformed => "malformed",
            Self::UnknownKey => "unknown-key",
            Self::BadSignature => "bad-signature",
            Self::RevokedKey => "revoked-key",
            Self::UnknownProcedure => "unknown-procedure",
            Self::WrongContract => "wrong-contract",
            Self::Expired => "expired",
            Self::Superseded => "superseded",
            Self::OutsideRoot => "outside-root",
            Self::Missing => "missing",
            Self::Unreadable => "unreadable",
            Self::SnapshotMismatch => "snapshot-mismatch",
            Self::MeasurementMismatch => "measurement-mismatch",
            Self::ClaimMismatch => "claim-mismatch",
            Self::UnsupportedClaim => "unsupported-claim",
            Self::NoTree => "no-tree",
            Self::OtherTree => "other-tree",
            Self::Rejected => "rejected",
            Self::Undecided => "undecided",
            Self::Accepted => "accepted",
            Self::Verified => "verified",
            Self::Attested => "attested",
            Self::StillHolds => "still-holds",
        }
    }

    pub fn exit(self) -> Exit {
        match self {
            Self::Verified
            | Self::Accepted
            | Self::Attested
            | Self::StillHolds
            | Self::Superseded => Exit::Confirmed,
            Self::Malformed
            | Self::UnknownKey
            | Self::UnknownProcedure
            | Self::Unreadable
            | Self::UnsupportedClaim
            | Self::NoTree
            | Self::Undecided => Exit::Unchecked,
            Self::UnknownReceipt
            | Self::BadSignature
            | Self::RevokedKey
            | Self::WrongContract
            | Self::Expired
            | Self::OutsideRoot
            | Self::Missing
            | Self::SnapshotMismatch
            | Self::MeasurementMismatch
            | Self::ClaimMismatch
            | Self::OtherTree
            | Self::Rejected => Exit::Refuted,
        }
    }

    pub fn holds(self) -> bool {
        self.exit() == Exit::Confirmed
    }
}

impl From<Status> for &str {
    fn from(status: Status) -> Self {
        status.name()
    }
}

impl From<&Refusal> for Status {
    fn from(refusal: &Refusal) -> Self {
        match refusal {
            Refusal::Malformed(_) => Self::Malformed,
            Refusal::UnknownKey(_) => Self::UnknownKey,
            Refusal::BadSignature => Self::BadSignature,
            Refusal::RevokedKey(_) => Self::RevokedKey,
        }
    }
}

impl From<&Fault> for Status {
    fn from(fault: &Fault) -> Self {
        match fault {
            Fault::Outside | Fault::InHome => Self::OutsideRoot,
            // Whatever stands in its place, the file is not there.
            Fault::Missing | Fault::Dangling | Fault::Folder => Self::Missing,
            Fault::Special | Fault::Changing | Fault::Unreadable(_) => Self::Unreadable,
        }
    }
}
