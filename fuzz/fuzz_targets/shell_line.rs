//! The input as a shell line, as a command's words, and as a file's path.

#![no_main]

use receipt_runners::{Report, Surroundings, again, files, prepare, purpose, shell, subset};

libfuzzer_sys::fuzz_target!(|line: &str| {
    let script = shell::read(line);
    for command in &script.commands {
        assert!(!command.words.is_empty(), "{command:?}");
        let purpose = purpose(command);
        assert!(purpose.kinds.iter().all(|kind| script.may_run(*kind)), "{purpose:?}");
    }

    let argv: Vec<String> = line.split(' ').map(String::from).collect();
    let nothing = |_: &str| None;
    let around = Surroundings {
        variable: &nothing,
        read: &nothing,
        temporary: "/t",
        exhaustive: true,
        has_junit: false,
    };
    assert_eq!(prepare(&argv, &around).argv.first(), argv.first(), "another program is started");
    again(&argv, &[line]);
    subset(&argv, &Report::default(), &|| argv.clone(), &nothing);
    files::started_by(&argv);
    files::role(line);
});
