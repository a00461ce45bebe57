//! Links a release build for Linux so that it starts sooner. Nothing depends on it, so a linker that
//! does not take one of these arguments goes without.

use std::{
    env, fs,
    path::Path,
    process::{Command, Stdio},
};

/// The unwinder, which is otherwise one more shared library to load.
const UNWINDER: &str = "static:-bundle=gcc_eh";

/// Puts the functions that most commands run side by side. `trace.py` writes it.
const LAYOUT: &str = "link/hot.ld";

fn main() {
    println!("cargo::rerun-if-changed={LAYOUT}");
    if variable("PROFILE") != "release" || !variable("TARGET").ends_with("-linux-gnu") {
        return;
    }
    let layout = format!("-T{}/{LAYOUT}", variable("CARGO_MANIFEST_DIR"));
    if links_with(&format!("-Clink-arg={layout}")) {
        println!("cargo::rustc-link-arg-bins={layout}");
    }
    if links_with(&format!("-l{UNWINDER}")) {
        println!("cargo::rustc-link-lib={UNWINDER}");
    }
}

/// Whether an empty program links with this argument to `rustc`, by the linker and flags of this build.
fn links_with(argument: &str) -> bool {
    let source = Path::new(&variable("OUT_DIR")).join("empty.rs");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc
        .arg(&source)
        .args(["--out-dir", &variable("OUT_DIR"), "--target", &variable("TARGET")])
        .args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'))
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .arg(argument)
        .stderr(Stdio::null());
    fs::write(&source, "fn main() {}\n").is_ok() && rustc.status().is_ok_and(|end| end.success())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
