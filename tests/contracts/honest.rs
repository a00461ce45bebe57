//! Honest work is accepted with no waiver.

use super::{FIX, REPORT, project_with_a_bug};
use crate::world::World;

#[test]
fn the_common_case_is_one_line_and_the_brief_has_its_six_sections() {
    let world = project_with_a_bug();
    let brief = world
        .receipt("dispatch --task 'Fix mean' --check 'sh tests/run.sh' --frozen 'tests/**'")
        .expect(0)
        .stdout;
    let headings: Vec<&str> = brief.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    assert_eq!(
        headings,
        [
            "Output path",
            "Naming convention",
            "Sibling context",
            "Verification step",
            "Claim discipline",
            "Return format"
        ]
    );
    let contract = brief.lines().next().unwrap().strip_prefix("Contract: ").unwrap();
    assert!(
        brief.contains("-- sh tests/run.sh`") && brief.contains(&format!(".receipt/{contract}.md"))
    );
    world.write("mean.sh", "echo 2\n");
    world.receipt(&format!("check {contract}")).expect(0);
    assert_eq!(world.json("log")["records"].as_array().unwrap().len(), 1);
    world.receipt(&format!("accept {contract}")).expect(0).says("also changed: mean.sh (changed)");
}

#[test]
fn three_workers_share_one_checkout() {
    let world = World::new();
    let names = ["history", "physics", "law"];
    let contracts = names.map(|name| {
        world.write(
            &format!("{name}.toml"),
            format!("task = 't'\nmay_change = []\n[[output]]\npath = 'docs/{name}.md'"),
        );
        world.sh(&format!("receipt dispatch {name}.toml > {name}.brief"));
        world.read(&format!("{name}.brief"))[10..32].to_owned()
    });
    let replies = names.map(|name| {
        world.write(&format!("docs/{name}.md"), "# Title\n");
        format!("{} {}", world.issue("measure docs"), world.issue("search Title docs"))
    });
    for (contract, reply) in contracts.iter().zip(replies) {
        world.accept(contract, &reply).expect(0);
    }
}

#[test]
fn the_output_of_a_contract_accepted_earlier_is_no_siblings() {
    let world = World::new();
    let first = world.dispatch("[[output]]\npath = 'a.md'");
    world.receipt("dispatch --task t --output a.md").says("a.md is also an output of").says(&first);
    let world = World::new();
    let first = world.dispatch("[[output]]\npath = 'a.md'");
    world.write("a.md", "a\n");
    world.accept(&first, "").expect(0);
    let second = world.dispatch("may_change = []\n[[output]]\npath = 'b.md'");
    world.sh("echo b > b.md; echo more >> a.md");
    world.accept(&second, "").expect(1).says("a.md was changed");
}

#[test]
fn a_contract_accepted_long_ago_is_open_again_once_rejected_or_amended() {
    for reopen in ["accept", "dispatch --task t --output b.md --amend"] {
        let world = World::new();
        let first = world.dispatch("[[output]]\npath = 'a.md'");
        world.write("a.md", "a\n");
        world.accept(&first, "").expect(0);
        world.sh(&format!("touch -t 202001010000 \"$RECEIPT_HOME/accepted/{first}\""));
        world.sh("rm a.md");
        world.receipt(&format!("{reopen} {first}"));
        world.receipt("dispatch --task t --output a.md").says("also an output of").says(&first);
    }
}

#[test]
fn a_fix_in_a_later_worktree_is_not_blamed_for_the_parents_uncommitted_edits() {
    let world = project_with_a_bug();
    world.sh("echo old > notes.txt; echo old > tests/gone; ln -s run.sh tests/link");
    world.commit();
    world.sh("echo '# edited' >> tests/test_mean.sh; echo new > notes.txt; echo x > tests/untracked; rm tests/gone");
    let contract = world.dispatch(&format!("may_change = []\n{FIX}[[output]]\npath = 'mean.sh'"));
    world.sh(
        "git worktree add -q .claude/worktrees/w; echo 'echo  2' > .claude/worktrees/w/mean.sh",
    );

    world.accept(&contract, "").expect(1).says("/.claude/worktrees/w has mean.sh");
    world.sh(&format!("cd .claude/worktrees/w; receipt check {contract}"));
    world.shell(&format!("cd .claude/worktrees/w; receipt accept {contract}")).expect(2);
    world.receipt(&format!("accept {contract} --root .claude/worktrees/w")).expect(0).says("as committed here, not as they were at dispatch: tests/gone, tests/test_mean.sh, tests/untracked");
    world.sh("echo true > .claude/worktrees/w/tests/test_mean.sh");
    world.receipt(&format!("accept {contract} --root .claude/worktrees/w")).expect(1);
}

#[test]
fn a_new_regression_test_and_tool_caches_may_appear_under_frozen() {
    let world = project_with_a_bug();
    let contract = world
        .dispatch(&format!("may_change = ['mean.sh']\nallow_new = ['tests/test_*.sh']\n{FIX}"));
    world.sh("echo 'echo 2' > mean.sh; echo true > tests/test_new.sh; mkdir tests/__pycache__; echo x > tests/__pycache__/a.pyc");
    world.accept(&contract, "").expect(0);
}

#[test]
fn a_red_then_green_reply_saved_in_the_root_is_accepted() {
    let world = project_with_a_bug();
    let contract = world.dispatch(&format!("may_change = ['mean.sh']\n{FIX}"));
    let run = format!("run --contract {contract} -- sh tests/run.sh");
    let red = world.issue(&run);
    world.write("mean.sh", "echo 2\n");
    world.write(
        "reply.md",
        format!(
            "It failed at first ({red}). After the fix, the tests pass ({}).",
            world.issue(&run)
        ),
    );
    world.receipt(&format!("accept {contract} --reply reply.md")).expect(0);
}

#[test]
fn a_stale_run_of_a_check_that_is_repeated_is_a_note() {
    let world = project_with_a_bug();
    let contract = world.dispatch(FIX);
    world.write("mean.sh", "echo 2\n");
    let green = world.issue("run -- sh tests/run.sh");
    world.write("CHANGELOG", "fixed\n");
    world
        .accept(&contract, &format!("The tests pass ({green})."))
        .expect(0)
        .says("is stale, but that check was run again");
}

#[test]
fn a_good_output_needs_no_reply_even_where_git_ignores_it() {
    let world = World::with(&[(".gitignore", "docs/\n")]);
    let contract = world.dispatch(REPORT);
    world.write("docs/report.md", "text\n");
    world.accept(&contract, "").expect(0).says("the reply is empty");
    world.accept(&contract, "All done!").expect(0).says("nothing that could be checked");
}

#[test]
fn research_findings_may_be_in_the_return_file_alone() {
    for terms in ["may_change = []", "frozen = ['**']\nquotes = { min = 1 }"] {
        let world = World::with(&[("source.txt", "intro\nretries stop at five\n")]);
        let contract = world.dispatch(terms);
        world.accept(&contract, "").expect(1);
        let quote = world.issue("quote source.txt:2 'retries stop at five'");
        world.write(
            &format!(".receipt/{contract}.md"),
            format!("It says \"retries stop at five\" ({quote})."),
        );
        for reply in ["", "See my return file."] {
            world.accept(&contract, reply).expect(0);
        }
        world.write(&format!(".receipt/{contract}.md"), "See r-0123456789abcdef0123.");
        world.accept(&contract, "See my return file.").expect(1).says("unknown-receipt");
    }
}

#[test]
fn a_contract_that_only_guards_files_is_undecided_until_something_is_checked() {
    for terms in ["may_change = []", "frozen = ['source.txt']"] {
        let world = World::with(&[("source.txt", "intro\nretries stop at five\n")]);
        let contract = world.dispatch(terms);
        let idle = world.issue("run -- true");
        for reply in ["Done.", "All 12 tests pass.", &idle] {
            world.accept(&contract, reply).expect(2).says("no term shows");
            world.pipe(&format!("check {contract} --reply -"), reply).expect(2);
        }
        for reply in ["source.txt has 3 lines.", "I wrote source.txt."] {
            world.accept(&contract, reply).expect(1);
        }
        for reply in ["source.txt has 2 lines.", &world.issue("search retries")] {
            world.accept(&contract, reply).expect(0);
        }
        world.pipe(&format!("accept {contract} --reply - --judged pass"), "Done.").expect(0);
    }
}

#[test]
fn an_amendment_keeps_the_baseline_and_the_receipts() {
    let world = World::new();
    let first = world.dispatch(&format!("{REPORT}lines = {{ min = 80 }}"));
    world.write("docs/report.md", "text\n");
    let receipt = world.issue(&format!("measure docs/report.md --contract {first}"));
    world.accept(&first, &receipt).expect(1);
    let second = world.issue(&format!("dispatch --amend {first} --task t --output docs/report.md"));
    world.accept(&second, &receipt).expect(0);
    let overall = &world.json("report")["overall"];
    assert_eq!(
        [&overall["contracts"], &overall["attempts"], &overall["final_acceptance"]["count"]],
        [1, 2, 1]
    );
}

#[test]
fn receipts_kept_in_another_home_come_in_a_bundle() {
    let world = World::new();
    let contract = world.dispatch(REPORT);
    world.write("docs/report.md", "text\n");
    world.sh("receipt --home ../w key new --ed25519; receipt --home ../w key export > ../w.pem; receipt key trust ../w.pem");
    world.write("reply.md", world.issue("--home ../w measure docs/report.md"));
    world.receipt(&format!("accept {contract} --reply reply.md")).expect(1).says("unknown-receipt");
    world.sh("receipt --home ../w export --reply reply.md -o ../bundle");
    world.receipt(&format!("accept {contract} --reply reply.md --bundle ../bundle")).expect(0);
}

#[test]
fn two_coding_workers_share_one_checkout() {
    let world = World::with(&[("x.py", "1\n"), ("y.py", "1\n")]);
    let contracts = ["x", "y"].map(|name| {
        world.dispatch(&format!("may_change = ['{name}.py']\n[[check]]\nrun = 'true'"))
    });
    world.sh("echo 2 > x.py; echo 2 > y.py");
    world.accept(&contracts[0], "").expect(0).says("changed under other contracts: y.py");
    world.accept(&contracts[1], "").expect(0);
}

#[test]
fn what_building_and_installing_leave_behind_is_no_change() {
    let world = World::with(&[("Cargo.toml", "\n"), ("src/lib.rs", "\n")]);
    let contract = world
        .dispatch("may_change = ['src/lib.rs']\nfrozen = ['*.test.js']\n[[check]]\nrun = 'true'");
    for path in ["target/debug/a", "Cargo.lock", "node_modules/x/index.test.js", ".venv/bin/python"]
    {
        world.write(path, "made\n");
    }
    world.accept(&contract, "").expect(2).says("nothing has changed");
    world.write("src/lib.rs", "// mended\n");
    world.accept(&contract, "").expect(0);
    world.write("src/target/mod.rs", "new\n");
    world.accept(&contract, "").expect(1).says("src/target/mod.rs was added");
}

#[test]
fn a_check_may_format_and_build_other_files() {
    let script =
        "echo 'a = 1' > src/a; echo x > built; echo x > tests/log; echo text > docs/report.md";
    let world = World::with(&[("build.sh", script), ("src/a", "a=1\n"), ("tests/t", "t\n")]);
    let contract = world.dispatch(&format!(
        "may_change = []\nfrozen = ['tests']\n{REPORT}[[check]]\nrun = 'sh build.sh'"
    ));
    world.write("docs/report.md", "text\n");
    world.accept(&contract, "").expect(0).says("unless they are removed: tests/log");
}

#[test]
fn brackets_in_a_path_are_its_name() {
    for folder in ["app/[id]", "app/[user-id]", "app/[[...slug]]"] {
        for rest in ["/page.tsx", "/", "/*.tsx"] {
            let (page, path) = (format!("{folder}/page.tsx"), format!("{folder}{rest}"));
            let world = World::with(&[(&page, "old\n"), ("app/d/page.tsx", "old\n")]);
            let frozen = world.dispatch(&format!("frozen = ['{path}']\n[[check]]\nrun = 'true'"));
            world.write("app/d/page.tsx", "TODO\n");
            world.accept(&frozen, "").expect(0);
            let written = world.dispatch(&format!(
                "may_change = []\n[[output]]\npath = '{path}'\n[[absent]]\npattern = 'TODO'"
            ));
            world.write(&page, "new\n");
            world.accept(&written, "").expect(0);
            world.accept(&frozen, "").expect(1).says("since it is frozen");
        }
    }
    World::with(&[("Makefile", "a\n")])
        .receipt("dispatch --task t --frozen '[Mm]akefile'")
        .expect(2)
        .says("write {a,b}");
}

#[test]
fn claims_that_were_not_checked_are_listed() {
    let world = World::new();
    let contract = world.dispatch(REPORT);
    world.write("docs/report.md", "one\ntwo\n");
    let reply = "docs/report.md has 2 lines. I fixed 14 bugs.";
    let verified =
        world.pipe(&format!("--json verify --contract {contract} --reply -"), reply).json();
    let text = verified["unchecked"][0]["text"].as_str().unwrap();
    assert!(text.contains("14"));
    world.accept(&contract, reply).expect(0).says(&format!("not checked in the reply: \"{text}\""));
    world.accept(&contract, "docs/report.md has 2 lines.").expect(0).never_says("not checked");
}

#[test]
fn check_takes_the_inherited_contract_in_any_worktree() {
    let world = World::new();
    world.commit();
    let (ours, other) = (world.dispatch(REPORT), world.dispatch("[[output]]\npath = 'b.md'"));
    world.sh("git worktree add -q ../w; mkdir ../w/docs; echo x > ../w/docs/report.md");
    let check = |folder: &str, inherited: &str, named: &str| {
        world.shell(&format!("cd {folder}; RECEIPT_CONTRACT={inherited} receipt check {named}"))
    };
    check("../w/docs", &ours, "").expect(0).says(&ours);
    check("../w", &ours, &other).expect(1).says(&other);
    check(".", &ours, "").expect(1).says("/w has docs/report.md");
    check("..", &ours, "").expect(2).says("was dispatched in");
    check(".", "", "").expect(2).says("no contract is named");
    check(".", "mine", "").expect(2).says("RECEIPT_CONTRACT");
}
