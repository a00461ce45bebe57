//! The test runners. A new one is a file here, and a line in [`RUNNERS`].

mod bats;
mod bun;
mod cargo;
mod go;
mod gotestsum;
mod gradle;
mod javascript;
mod jest;
mod knowledge;
mod maven;
mod minitest;
mod mocha;
mod nextest;
mod node;
mod phpunit;
mod playwright;
mod pytest;
mod rspec;
mod unittest;
mod vitest;

pub(crate) use javascript::{names_a_test_file, usual as package_script};
pub(crate) use knowledge::Known;

use crate::{call::Call, shell::Command};

pub(crate) static RUNNERS: [&Known; 18] = [
    &cargo::KNOWN,
    &nextest::KNOWN,
    &go::KNOWN,
    &gotestsum::KNOWN,
    &pytest::KNOWN,
    &unittest::KNOWN,
    &jest::KNOWN,
    &vitest::KNOWN,
    &node::KNOWN,
    &bun::KNOWN,
    &mocha::KNOWN,
    &playwright::KNOWN,
    &bats::KNOWN,
    &rspec::KNOWN,
    &minitest::KNOWN,
    &phpunit::KNOWN,
    &maven::KNOWN,
    &gradle::KNOWN,
];

/// The runner that the command starts, and what it is told.
pub(crate) fn recognise(command: &Command) -> Option<(&'static Known, Call<'_>)> {
    RUNNERS.iter().find_map(|known| Some((*known, known.call(command)?)))
}
