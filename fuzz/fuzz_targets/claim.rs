//! A typed claim means what was typed, and the same when it is written out again.

#![no_main]

use receipt_base::escape;
use receipt_fuzz::assert_explained;
use receipt_runners::command;
use receipt_verify::ParentClaim;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // No argument of a program holds a NUL.
    if text.contains('\0') {
        return;
    }
    let claim = match text.parse::<ParentClaim>() {
        Ok(claim) => claim,
        Err(refusal) => return assert_explained(refusal),
    };
    let written = match &claim {
        ParentClaim::Count { path, metric, value } => {
            let typed = text.rsplit('=').next().unwrap().trim().replace([',', '_'], "");
            assert_eq!(typed.trim_start_matches('0'), value.to_string().trim_start_matches('0'));
            assert!(!metric.is_empty() && path.as_deref() != Some(""));
            let path = path.as_ref().map(|path| format!("{path}:")).unwrap_or_default();
            assert!(text.starts_with(&path));
            format!("{path}{metric}={value}")
        }
        ParentClaim::Command(argv) => {
            let shown = escape::command(argv);
            assert!(command::is_shortening(&shown, argv), "{shown} is not its own command");
            format!("command={shown}")
        }
        ParentClaim::Pattern(pattern) => format!("pattern={pattern}"),
    };
    assert_eq!(written.parse::<ParentClaim>().ok(), Some(claim), "{written}");
});
