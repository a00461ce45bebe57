//! Links a release build for Linux at a fixed address, as Go does.
//!
//! The tables of the PDF, HTML and Markdown readers hold some 50,000 pointers. Moving them at each start
//! would take 1 to 2 ms. Libraries, the heap and the stack stay at random addresses.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| std::env::var(name).unwrap_or_default();
    let is_static = variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if variable("PROFILE") == "release" && variable("TARGET").ends_with("-linux-gnu") && !is_static
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
