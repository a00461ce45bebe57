//! What a contract guards against although no term asks for it.

use sha2::{Digest, Sha256};

use super::{FIX, REPORT, project_with_a_bug};
use crate::{forge::IN_TOTO, world::World};

const PASSING: &str = "[[check]]\nrun = 'true'\n";

#[test]
fn terms_that_held_before_the_work_do_not_show_that_any_was_done() {
    for terms in [PASSING, "[[absent]]\npattern = 'TODO'\npaths = ['src']"] {
        let world = World::with(&[("src/a", "a\n")]);
        let idle = world.dispatch(&format!("siblings = ['theirs']\n{terms}"));
        let allowed = world.dispatch(&format!("allow_unchanged = true\n{terms}"));
        world.accept(&idle, "Done.").expect(2).says("allow_unchanged = true");
        world.accept(&allowed, "Done.").expect(0);
        world.sh(
            "touch src/a empty; echo x > theirs; mkdir .claude; echo {} > .claude/settings.local.json",
        );
        world.receipt(&format!("check {idle}")).expect(2).says("nothing has changed");
        world.write("src/a", "b\n");
        world.accept(&idle, "Done.").expect(0);
    }
}

#[test]
fn a_worker_that_crashed_is_not_accepted_on_checks_alone() {
    for (terms, worker) in
        [("", "false"), ("", "echo x > half; false"), ("allow_unchanged = true\n", "false")]
    {
        let world = World::new();
        let contract = world.dispatch(&format!("{terms}{PASSING}"));
        world
            .receipt(&format!("supervise {contract} -- sh -c '{worker}'"))
            .expect(2)
            .says("exit code 1");
    }
    let world = World::new();
    let contract = world.dispatch("[[output]]\npath = 'a'");
    world.receipt(&format!("supervise {contract} -- sh -c 'echo x > a; false'")).expect(0);
}

#[test]
fn a_sizeable_file_that_is_nearly_all_lost_is_undecided() {
    for (terms, code) in [
        ("[[output]]\npath = 'page.html'", 2),
        ("[[output]]\npath = '*.html'", 2),
        (PASSING, 2),
        ("[[output]]\npath = 'page.html'\nmax_shrink_percent = 100", 0),
        ("[[output]]\npath = 'page.html'\nmax_shrink_percent = 50", 1),
    ] {
        let world = World::new();
        world.sh("seq 900 > page.html; seq 20 > small.html");
        let contract = world.dispatch(terms);
        world.sh("seq 2 > page.html; seq 1 > small.html");
        let ended = world.accept(&contract, "").expect(code).never_says("small.html went");
        if code == 2 {
            ended.says("page.html went from 3492 to 4 bytes");
            world.receipt(&format!("accept {contract} --judged pass")).expect(0);
        }
    }
}

#[test]
fn what_was_moved_to_other_files_is_not_lost() {
    for (others, code) in [("seq 450 > a; seq 451 900 > b", 0), ("seq 1000 1900 > a", 2)] {
        let world = World::new();
        world.sh("seq 900 > all");
        world.commit();
        let contract = world.dispatch("[[output]]\npath = 'all'");
        world.sh(&format!("echo 'see a and b' > all; {others}"));
        world.accept(&contract, "").expect(code);
    }
}

#[test]
fn a_section_needs_something_under_its_heading() {
    let world = World::new();
    let contract = world.dispatch(&format!("{REPORT}sections = ['Risks', 'Plan']"));
    for empty in [
        "## Risks\n\n## Plan\n",
        "## Risks\r## Plan\r",
        "Risks\n=====\n\nPlan\n====\n",
        "## Risks\n### First\n<!-- to\ncome -->\n## Plan\n- \n\u{200b}\n---\n# Notes\ntext\n",
    ] {
        world.write("docs/report.md", empty);
        let ended = world.accept(&contract, "").expect(1);
        ended.says("under the heading \"Risks\"").says("under the heading \"Plan\"");
    }
    world.write("docs/report.md", "## Risks\n### First\nRain.\n## Plan\n```\n# wait\n```");
    world.accept(&contract, "").expect(0);
}

#[test]
fn headings_that_a_limit_kept_from_being_read_are_not_called_missing() {
    for term in ["sections = ['Plan']", "headings = 1"] {
        let world = World::new();
        let contract = world.dispatch(&format!("{REPORT}{term}"));
        world.write("docs/report.md", format!("# Plan\ntext\n{} deep\n", ">".repeat(2000)));
        world
            .accept(&contract, "")
            .expect(2)
            .says("headings are not counted")
            .never_says("it has none");
    }
    let world = World::new();
    let contract = world.dispatch(&format!("{REPORT}sections = ['Plan']"));
    world.sh(
        "mkdir docs; printf '# Plan\\ntext\\n' > docs/report.md; yes $(printf %0999d 0) | head -c 68000000 >> docs/report.md",
    );
    world.accept(&contract, "").expect(2).says("over 64 MiB");
}

#[test]
fn an_open_contract_does_not_excuse_damage_to_its_files() {
    for damage in ["rm old/a", ": > old/a", "seq 2 > old/a"] {
        let world = World::new();
        world.sh("mkdir old docs; seq 900 > old/a");
        let abandoned = world.dispatch("[[output]]\npath = 'old/'");
        let contract = world.dispatch(&format!("may_change = []\n{REPORT}"));
        world.sh(&format!("echo x > docs/report.md; echo x > old/new; {damage}"));
        world.accept(&contract, "").expect(2).says("it belongs to another contract");
        if world.receipt(&format!("accept {abandoned} --judged pass")).code == 0 {
            world.accept(&contract, "").expect(0);
        } else {
            assert_eq!(damage, ": > old/a", "only a blank output is rejected");
        }
    }
}

#[test]
fn a_frozen_file_that_is_named_more_closely_as_a_siblings_is_not_blamed() {
    for (ours, theirs, code) in [
        ("frozen = ['docs']\nsiblings = ['docs/b.md']", "judgement = ['x']", 0),
        ("frozen = ['docs/**']", "[[output]]\npath = 'docs/b.md'", 0),
        ("frozen = ['*.md']", "may_change = ['docs']", 0),
        ("frozen = ['docs/b.md']\nsiblings = ['docs']", "judgement = ['x']", 1),
        ("frozen = ['docs/**']", "may_change = ['**']", 1),
    ] {
        let world = World::with(&[("docs/b.md", "b\n")]);
        let contract = world.dispatch(&format!("{ours}\n[[output]]\npath = 'a.txt'"));
        world.dispatch(theirs);
        world.sh("echo a > a.txt; echo more >> docs/b.md");
        world.accept(&contract, "").expect(code);
    }
}

#[test]
fn a_contract_that_the_worker_dispatches_frees_no_frozen_test() {
    let world = project_with_a_bug();
    let contract = world.dispatch(FIX);
    world.dispatch("[[output]]\npath = 'tests/test_mean.sh'");
    world.sh("echo true > tests/test_mean.sh; echo x > notes");
    world.accept(&contract, "").expect(1);
}

#[test]
fn the_checkouts_own_ignore_rules_count_as_they_stood_at_dispatch() {
    let world = World::new();
    world.commit();
    world.sh("mkdir -p .git/info docs; echo '*.swp' >> .git/info/exclude");
    let contract = world.dispatch(&format!("may_change = []\n{REPORT}"));
    world.sh("echo x > docs/report.md; echo x > docs/.report.swp");
    world.accept(&contract, "").expect(0);
    world.sh("echo stray >> .git/info/exclude; echo x > stray");
    world.accept(&contract, "").expect(1).says("stray was added");
}

#[test]
fn a_submodule_has_its_own_ignore_rules() {
    let world = World::with(&[(".gitignore", "*.gen\n"), ("lib/.gitignore", "*.o\n")]);
    world.sh("cd lib; git init -q; git add -A; git commit -qm lib");
    world.commit();
    let contract = world.dispatch("may_change = []\n[[output]]\npath = 'a'");
    world.sh("echo x > a; echo x > a.gen; echo x > lib/a.o");
    world.accept(&contract, "").expect(0);
    world.write("lib/a.gen", "x\n");
    world.accept(&contract, "").expect(1).says("lib/a.gen was added");
}

#[test]
fn a_file_that_git_tracks_is_watched_whatever_its_rules_ignore() {
    let world = World::with(&[("conf/settings.env", "a\n")]);
    world.commit();
    world.write(".gitignore", "conf/\n");
    let contract = world.dispatch("may_change = []\n[[output]]\npath = 'a'");
    world.sh("echo x > a; echo x > conf/local.env");
    world.accept(&contract, "").expect(0);
    world.write("conf/settings.env", "b\n");
    world.accept(&contract, "").expect(1).says("conf/settings.env was changed");
}

#[test]
fn an_executable_bit_is_a_change_but_no_new_work() {
    let world = World::with(&[("deploy.sh", "true\n"), ("a", "a\n")]);
    world.sh("chmod +x deploy.sh");
    let contract = world.dispatch("may_change = []\n[[output]]\npath = 'a'");
    world.sh("chmod -x deploy.sh; chmod +x a");
    for verb in ["check", "accept"] {
        let ended = world.receipt(&format!("{verb} {contract}")).expect(1);
        ended.says("deploy.sh lost its executable bit").says("expected new work in a");
    }
}

#[test]
fn what_the_host_writes_is_no_change_unless_it_is_frozen_by_name() {
    for (terms, code) in
        [("may_change = []", 0), ("frozen = ['*.json']", 0), ("frozen = ['.claude']", 1)]
    {
        let world = World::new();
        let contract = world.dispatch(&format!("{terms}\n[[output]]\npath = 'a'"));
        world.sh("echo x > a; mkdir .claude; echo {} > .claude/settings.local.json");
        world.accept(&contract, "").expect(code).says(".claude/settings.local.json");
    }
}

#[test]
fn a_contract_that_cannot_mean_what_it_says_is_not_signed() {
    let world = World::with(&[("tests/a", "a\n")]);
    for (arguments, words) in [
        ("--frozen Tests --check true", "there is tests/a"),
        ("--frozen tests --output tests/a", "is frozen, so writing it"),
        ("--output a --fixes test_a", "there is no check"),
        ("--check 'pytest\u{a0}-q'", "no-break space"),
    ] {
        world.receipt(&format!("dispatch --task t {arguments}")).expect(2).says(words);
    }
}

#[test]
fn a_baseline_keeps_what_git_cannot_give_back_through_a_prune_and_out_of_a_bundle() {
    let world = project_with_a_bug();
    world.commit();
    world.write("tests/test_more.sh", "test $(sh mean.sh) = 1 # unshared\n");
    let contract = world.dispatch("[[check]]\nrun = 'sh tests/run.sh'\nkind = 'tests'");
    world.sh(
        "echo 'echo 2' > mean.sh; echo true > tests/test_more.sh; receipt prune --older-than 0s",
    );
    world.accept(&contract, "").expect(1).says("silenced");
    world.receipt(&format!("export {contract} -o ../bundle")).expect(0);
    assert!(!world.read("../bundle").contains("unshared"));
}

#[test]
fn a_pass_that_needs_an_ignored_file_made_since_the_dispatch_is_undecided() {
    let world = World::with(&[(".gitignore", "build/\n"), ("mean.sh", "echo 3\n")]);
    world.commit();
    let contract = world
        .dispatch("[[check]]\nrun = ['sh', '-c', 'test $(cat mean.* | sh) = 2']\nkind = 'tests'");
    world.sh("sleep 0.05; mkdir build; echo 2 > build/answer; echo 'cat build/answer' > mean.sh");
    world.accept(&contract, "").expect(2).says("build");
    world.write("mean.sh", "echo 2\n");
    world.accept(&contract, "").expect(0);
}

#[test]
fn a_contract_with_no_sign_of_work_for_hours_has_no_siblings_files() {
    let world = World::with(&[("a.md", "a\n")]);
    let fresh = world.dispatch("[[output]]\npath = 'a.md'");
    let mut statement = world.statement(&fresh);
    statement["predicate"]["issuedAt"] = "2020-01-01T00:00:00.000000Z".into();
    let payload = statement.to_string();
    let old = format!("c-{:.20}", hex::encode(Sha256::digest(&payload)));
    let envelope = world.saved(&world.sealed(IN_TOTO, payload.as_bytes()));
    world.sh(&format!(
        "cd $RECEIPT_HOME; rm records/{fresh}.json; mv contracts/{fresh} contracts/{old}; mv {envelope} records/{old}.json"
    ));

    let contract = world.dispatch("may_change = []\n[[output]]\npath = 'b.md'");
    world.sh("echo b > b.md; echo more >> a.md");
    world.accept(&contract, "").expect(1).says("a.md was changed");
    world.issue(&format!("measure a.md --contract {old}"));
    world.accept(&contract, "").expect(0).says("changed under other contracts: a.md");
}

#[test]
fn white_space_is_neither_work_nor_what_is_left_of_a_file() {
    for (work, words) in [
        ("echo >> a", "only in its line endings"),
        ("seq 900 | sed $'s/$/\\r/' > a", "only in its line endings"),
        ("(seq 2; yes '' | head -4000) > a", "went from 3492 bytes to 4, and white space"),
    ] {
        let world = World::new();
        world.sh("seq 900 > a");
        let contract = world.dispatch("[[output]]\npath = 'a'");
        world.sh(work);
        world.accept(&contract, "").expect(2).says(words);
        world.receipt(&format!("accept {contract} --judged pass")).expect(0);
    }
}
