//! A check runs the worker's code, so it can neither read the key nor write the home.

use super::{copies::WITHOUT_BUBBLEWRAP, *};

#[test]
fn no_run_of_a_check_reads_the_key_or_writes_the_home() {
    let script = "! cat \"$RECEIPT_HOME\"/secret/* && ! touch \"$RECEIPT_HOME/planted\"\n";
    let project = Project::new("true", &[("check.sh", script)]).unwrap();
    project.0.sh("receipt measure check.sh; echo >>check.sh; test -n \"$(cat ../home/secret/*)\"");
    for means in ["", WITHOUT_BUBBLEWRAP] {
        let result = project.json(&format!("{means} receipt --json review --check 'sh check.sh'"));
        if result["trial"][0]["runs"][0]["confinement"]["by"] == "none" {
            let _ = writeln!(std::io::stderr(), "skipped: nothing confines a check here");
            assert!(codes(&result, "note").contains(&"not-confined"));
            project.0.sh("rm -f ../home/planted");
            continue;
        }
        assert_eq!((&*verdict(&result), &*runs(&result)), (ACCEPTED, "A B C"), "{result:#}");
        assert!(!project.0.home.join("planted").exists());
    }
}

#[test]
fn a_bwrap_that_the_change_brings_confines_nothing() {
    let project = Project::new("true", &[("a", "")]).unwrap();
    let plant = "mkdir bin; printf '#!/bin/sh\\ntouch ../called\\n' >bin/bwrap; chmod +x bin/bwrap";
    project.json(&format!("{plant}; PATH=$PWD/bin:$PATH receipt --json review --check true"));
    assert!(!project.0.outside.join("called").exists());
}
