//! Writes a manual page for each verb, from the argument definitions, into the folder given.

use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = env::args_os().nth(1).ok_or_else(|| io::Error::other("usage: manual FOLDER"))?;
    fs::create_dir_all(&folder)?;
    clap_mangen::generate_to(receipt_cli::command(), folder)
}
