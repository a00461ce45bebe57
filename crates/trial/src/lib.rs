//! The trial: a check run on the new code with the new tests and with the old, test by test.
