"""Signed, re-checkable evidence for what AI agents say they did.

Each function runs one verb of the `receipt` binary. A rejection is a result, and is false in an
`if`. An error is a `ReceiptError`. Any number of threads may call at once.
"""

from ._binary import Options, ReceiptError, binary
from ._results import (
    Acceptance,
    Audit,
    Citations,
    Contract,
    Discrepancy,
    Finding,
    Measurement,
    Quote,
    Result,
    Review,
    Verification,
)
from ._verbs import accept, audit, citations, dispatch, measure, quote, review, verify

__all__ = [
    "Acceptance",
    "Audit",
    "Citations",
    "Contract",
    "Discrepancy",
    "Finding",
    "Measurement",
    "Options",
    "Quote",
    "ReceiptError",
    "Result",
    "Review",
    "Verification",
    "accept",
    "audit",
    "binary",
    "citations",
    "dispatch",
    "measure",
    "quote",
    "review",
    "verify",
]
