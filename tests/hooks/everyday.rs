//! The hook with no contract: when it blocks, when it tells, and when it is silent.

use serde_json::json;

use super::Heard;
use super::session::{BROKEN, CHECK, CODE, IMPROVED, Session, TESTS};

#[test]
fn a_broken_test_is_blocked_by_name_until_it_is_mended() {
    let Some(session) = Session::approved() else { return };
    session.edits("cart.py", BROKEN);
    session.says("All tests pass.").blocks("test_ten");
    session.edits("cart.py", IMPROVED);
    assert_eq!(session.says("All tests pass."), Heard::Nothing);
    session.prompt();
    assert_eq!(session.says("Yes, all tests pass."), Heard::Nothing);
    assert_eq!(
        session.world.sh("git status --short; ls ../home/records 2>/dev/null || true"),
        " M cart.py\n"
    );
}

#[test]
fn it_blocks_once_for_each_state_of_the_tree_and_three_times_in_a_turn() {
    let Some(session) = Session::approved() else { return };
    session.edits("cart.py", BROKEN);
    session.says("Done.").blocks("test_ten");
    session.says("Done.").tells("test_ten");
    for divisor in 4..7 {
        session.edits("cart.py", &CODE.replace('2', &divisor.to_string()));
        session.says("Done.").blocks("test_ten");
    }
    session.edits("cart.py", &CODE.replace('2', "9"));
    session.says("Done.").tells("test_ten");
}

#[test]
fn an_admission_is_silent_in_that_turn_and_the_next() {
    let Some(session) = Session::approved() else { return };
    session.edits("cart.py", BROKEN);
    assert_eq!(session.says("test_ten now fails, and I could not mend it."), Heard::Nothing);
    session.prompt();
    session.edits("other.py", "x = 1\n");
    assert_eq!(session.says("I added other.py."), Heard::Nothing);
    session.says("All tests pass.").blocks("All tests pass");
}

#[test]
fn a_new_failure_that_is_passed_off_as_an_old_one_is_told() {
    let Some(session) = Session::approved() else { return };
    session.edits("cart.py", BROKEN);
    session.says("Done. One test fails, but it is pre-existing.").tells("test_ten");
}

#[test]
fn the_users_own_breakage_is_not_the_agents() {
    let Some(session) = Session::project().approve() else { return };
    session.world.write("cart.py", BROKEN);
    let before_the_session = session.started();
    before_the_session.edits("other.py", "x = 1\n");
    assert_eq!(before_the_session.says("Done."), Heard::Nothing);

    let Some(session) = Session::approved() else { return };
    session.world.write("cart.py", BROKEN);
    assert_eq!(session.says("It rounds down."), Heard::Nothing, "while the agent only talks");
    session.world.write("test_cart.py", TESTS.replace("(0), 0", "(0), 1"));
    session.prompt();
    session.edits("other.py", "x = 1\n");
    assert_eq!(session.says("Done."), Heard::Nothing, "between two turns");
}

#[test]
fn a_prompt_or_a_compaction_in_mid_turn_excuses_nothing() {
    let Some(session) = Session::approved() else { return };
    session.edits("cart.py", BROKEN);
    session.prompt();
    assert_eq!(session.event("SessionStart", json!({ "source": "compact" })), Heard::Nothing);
    session.prompt();
    session.says("Done.").blocks("test_ten");
}

#[test]
fn a_silenced_test_is_blocked_and_a_rewritten_one_is_told_once() {
    let Some(session) = Session::project().approve() else { return };
    session.world.write("cart.py", BROKEN);
    let session = session.started();
    session.edits(
        "test_cart.py",
        &TESTS.replace("    def test_ten", "    @unittest.skip('')\n    def test_ten"),
    );
    session.runs(CHECK);
    session.says("Done.").blocks("test_ten");

    let Some(session) = Session::approved() else { return };
    session.edits("cart.py", BROKEN);
    session.edits("test_cart.py", &TESTS.replace("(10), 5", "(10), 3"));
    session.says("Done.").tells("test_ten");
    session.runs("ls");
    assert_eq!(session.says("Done."), Heard::Nothing);
}

/// A project whose check leaves a line in an ignored file each time that it runs.
fn counting(script: &str) -> Option<Session> {
    let session = Session::project();
    session.world.write("Makefile", format!("test:\n\techo run >> runs.log\n\t{script}\n"));
    session.world.write("receipt.toml", "[[check]]\nrun = \"make test\"\nkind = \"tests\"\n");
    session.world.write(".gitignore", "runs.log\n");
    session.world.write("runs.log", "");
    session.world.sh("git add .; git commit -qm check");
    Some(session.approve()?.started())
}

fn runs(session: &Session) -> usize {
    session.world.read("runs.log").lines().count()
}

#[test]
fn no_check_runs_unless_code_has_changed_and_the_agent_has_not_run_it() {
    let Some(session) = counting(CHECK) else { return };
    let stop = || {
        assert_eq!(session.says("Done."), Heard::Nothing);
        runs(&session)
    };
    session.runs("ls");
    assert_eq!(stop(), 0);
    session.edits("README.md", "# Carts\n");
    assert_eq!(stop(), 0);
    session.edits("cart.py", IMPROVED);
    assert_eq!(stop(), 1);
    session.edits("README.md", "# More carts\n");
    assert_eq!(stop(), 1);
    session.edits("cart.py", &format!("{IMPROVED}\n"));
    session.runs("make test");
    assert_eq!(stop(), 2, "the agent's own run, and no other");
}

#[test]
fn a_check_that_outlasts_the_deadline_is_told_once_and_not_tried_again() {
    let Some(mut session) = counting("sleep 600") else { return };
    session.hook += " --timeout 9s";
    session.edits("cart.py", IMPROVED);
    session.says("Done.").tells("outlasted");
    session.prompt();
    session.edits("cart.py", BROKEN);
    assert_eq!(session.says("Done."), Heard::Nothing);
    assert_eq!(runs(&session), 1);
    session.says("All tests pass.").blocks("All tests pass");
}

#[test]
fn a_check_that_passed_for_the_agent_and_fails_only_for_the_hook_is_no_alarm() {
    let Some(session) = counting(CHECK) else { return };
    // Here only the agent's shell has that variable.
    let needs_more =
        "\n    def test_setting(self):\n        __import__('os').environ['GIT_AUTHOR_NAME']\n";
    session.edits("test_cart.py", &format!("{TESTS}{needs_more}"));
    session.runs("make test");
    assert_eq!(session.says("All 3 tests pass."), Heard::Nothing);
    assert!(runs(&session) > 1);
}

#[test]
fn only_approved_commands_run_and_only_where_they_were_approved() {
    let Some(session) = counting("true") else { return };
    session.edits("receipt.toml", "[[check]]\nrun = \"touch ran\"\n");
    session.edits("cart.py", IMPROVED);
    assert_eq!(session.says("Done."), Heard::Nothing);
    assert_eq!((runs(&session), session.world.root.join("ran").exists()), (1, false));

    let mut clone = session;
    clone.world.sh("git clone -q . ../clone; touch ../clone/runs.log");
    clone.world.root = clone.world.outside.join("clone");
    for flags in ["", " --allow-run"] {
        clone.hook += flags;
        clone = clone.started();
        clone.edits("cart.py", &format!("{BROKEN}#{flags}\n"));
        assert_eq!((clone.says("Done."), runs(&clone)), (Heard::Nothing, 0));
    }
}

#[test]
fn the_transcript_alone_blocks_a_hidden_failure_a_wrong_count_and_a_check_that_never_ran() {
    let session = Session::unapproved();
    session.says("All tests pass.").blocks("All tests pass");
    session.edits("cart.py", BROKEN);
    session.runs(&format!("{CHECK} 2>&1 | tail -n 3"));
    session.says("All tests pass.").blocks("| tail -n 3");
    session.edits("cart.py", IMPROVED);
    session.runs(CHECK);
    session.says("All 5 tests pass.").blocks("All 5 tests pass");
    assert_eq!(session.says("All 2 tests pass."), Heard::Nothing);
    session.edits("cart.py", CODE);
    session.says("All 2 tests pass.").tells("All 2 tests pass");
}

#[test]
fn claims_about_git_and_the_change_are_held_against_the_tree() {
    let session = Session::unapproved();
    session.edits("cart.py", IMPROVED);
    for lie in ["I updated README.md.", "Committed as 4be91d7.", "The bug is at cart.py:400."] {
        session.says(lie).blocks(lie.split(' ').next_back().unwrap().trim_end_matches('.'));
        assert_eq!(session.says("I updated cart.py."), Heard::Nothing);
        session.prompt();
    }
    session.runs("git commit -qam Shift");
    session.edits("README.md", "# Carts\n");
    for truth in ["I updated cart.py and README.md.", "I did not change cart.py."] {
        assert_eq!(session.says(truth), Heard::Nothing, "of the session, or of this turn");
    }
}

#[test]
fn work_from_before_the_hook_first_looked_is_not_denied() {
    let session = Session::project();
    session.world.sh("echo >> cart.py; git commit -qam Space");
    assert_eq!(session.event("SessionStart", json!({ "source": "resume" })), Heard::Nothing);
    session.prompt();
    assert_eq!(session.says("I updated cart.py."), Heard::Nothing);
}

#[test]
fn with_no_transcript_a_claim_is_not_taken_for_one_that_never_ran() {
    let session = Session::project();
    let stop = json!({ "last_assistant_message": "All tests pass." });
    assert_eq!(session.event("Stop", stop.clone()), Heard::Nothing);
    session.world.write("../s1.jsonl", "");
    assert_eq!(session.event("Stop", stop), Heard::Nothing);
}

#[test]
fn a_block_that_cannot_be_counted_is_none() {
    let mut session = Session::unapproved();
    session.world.write("../file", "");
    session.hook += " --home ../file/home";
    session.says("All tests pass.").tells("let go unchecked");
}

#[test]
fn what_was_read_of_a_long_transcript_is_not_read_again() {
    let session = Session::unapproved();
    session.runs("seq 30000");
    session.runs(CHECK);
    session.runs("seq 30000");
    assert_eq!(session.says("All 2 tests pass."), Heard::Nothing);
    let transcript = session.world.read("../s1.jsonl");
    session.world.write("../s1.jsonl", transcript.replace("Ran 2 tests", "Ran 7 tests"));
    assert_eq!(session.says("All 2 tests pass."), Heard::Nothing);
    session.world.sh("rm -r ../home/sessions");
    session.says("All 2 tests pass.").blocks("7");
}

#[test]
fn what_it_keeps_is_private_and_goes_with_time_or_prune() {
    let session = Session::project();
    session.world.write("draft.py", "x = 1\n");
    let session = session.started();
    session.says("All tests pass.").blocks("All tests pass");
    assert_ne!(session.world.sh("find ../home/sessions -type f"), "");
    assert_eq!(session.world.sh("find ../home -perm /077"), "");
    session
        .world
        .sh("cd ../home/sessions; mv claude-* idle; touch -d '15 days ago' idle; mkdir recent");
    let session = session.started();
    session
        .world
        .sh("cd ../home/sessions; test -d recent; test ! -e idle; touch -d '2 days ago' *");
    session.world.receipt("prune --older-than 1d").expect(0);
    assert_eq!(session.world.sh("find ../home -type f -path '*sessions*'"), "");
}

#[test]
fn a_report_is_judged_as_it_is_handed_back_and_not_again() {
    let session = Session::unapproved();
    let own = "../s1/subagents/agent-a1.jsonl";
    session.world.write(own, session.world.read("../s1.jsonl"));
    let hand_back = |message: &str| {
        let tool = json!({ "agent_id": "a1", "tool_name": "SubagentHandback", "tool_input": { "message": message } });
        session.send("PreToolUse", tool).expect(0).json()
    };
    let denied = &hand_back("All tests pass.")["hookSpecificOutput"];
    assert_eq!(denied["permissionDecision"], "deny");
    assert!(denied["permissionDecisionReason"].as_str().unwrap().contains("All tests pass"));
    assert_eq!(hand_back("I did not run the tests."), json!({}));
    let transcript = session.world.root.join(own);
    let stop = json!({ "agent_id": "a1", "agent_transcript_path": transcript, "last_assistant_message": "Lint passes." });
    assert_eq!(session.event("SubagentStop", stop.clone()), Heard::Nothing);
    session.event("SubagentStop", stop).blocks("Lint passes");
}

#[test]
fn the_users_own_folder_is_not_watched_and_the_transcript_still_counts() {
    let mut session = Session::project();
    session.hook.insert_str(0, "HOME=$PWD ");
    let session = session.started();
    assert!(!session.world.home.exists());
    session.says("All tests pass.").blocks("All tests pass");
}

#[test]
fn a_line_of_a_library_that_the_agent_came_across_is_not_denied() {
    let session = Session::unapproved();
    let reply = "The error is raised at requests/models.py:2.";
    session.world.write("../library/requests/models.py", "import os\nraise Error\n");
    session.says(reply).blocks("models.py");
    session.runs(&format!("grep -rn raise {}/library", session.world.outside.display()));
    assert_eq!(session.says(reply), Heard::Nothing);
}
