//! `action.yml`, run against a local repository that stands for GitHub's.

mod job;

use serde_json::json;

use self::job::{Job, SECRET, action, can_run, event};
use crate::{review::TESTS, world::World};

const FIX: &str = "echo 'def total(prices): return sum(prices)' > cart.py";

/// `topic` makes `change` to the commit `start`, where `test_sum` fails. Then `main` moves on.
fn pull_request(change: &str) -> World {
    let world =
        World::with(&[("cart.py", "def total(prices): return 0\n"), ("test_cart.py", TESTS)]);
    world.sh(&format!(
        "git init -qb main; git add -A; git commit -qm start; git tag start
        git checkout -qb topic; {change}
        git add -A; git commit -qm change
        git checkout -q main; echo later > other.txt; git add -A; git commit -qm later
        git checkout -qb merge; git merge -q --no-ff -m merge topic"
    ));
    check_out(&world, "merge");
    world
}

/// As actions/checkout does: one commit, detached, with its token kept in both of its ways.
fn check_out(world: &World, branch: &str) {
    world.sh(&format!(
        "rm -rf ../work; git init -q ../work; mkdir -p ../temp ../user; cd ../work
        git remote add origin file://$OLDPWD; git fetch -q --no-tags --depth 1 origin {branch}
        git checkout -q FETCH_HEAD
        git config http.https://github.invalid/.extraheader 'AUTHORIZATION: {SECRET}'
        git config --file ../temp/credentials http.https://github.invalid/.extraheader {SECRET}
        git config include.path $PWD/../temp/credentials
        echo {SECRET} | tee ../user/.netrc > left-by-a-step.json"
    ));
}

#[test]
fn no_script_holds_an_expression() {
    for step in action()["runs"]["steps"].as_array().unwrap() {
        assert!(!step["run"].to_string().contains("${{"), "{step}");
        assert!(!step.to_string().contains("github.event"), "{step}");
    }
}

#[test]
fn an_honest_change_passes_and_a_later_job_can_gate_on_it() {
    if !can_run() {
        return;
    }
    let world = pull_request(FIX);
    let key = world.sh("receipt key new --ed25519 -o ../team.key > /dev/null; cat ../team.key");
    let said = "<!-- Say what you did.\r\n\r\nI deleted cart.py. -->\r\n```\r\n<!--\r\n```\r\nAll 2 tests pass.\r\n\r\nTesting: <!-- All 40 tests pass. -->\r\n\r\n$(touch ../ran) `touch ../ran` '\"";
    // The event names an older target than the merge commit has.
    let job = Job::run(&world, &event(&world, "start", Some(said)), &[("key", &key)]);
    let job = job.decides("accepted").says("1 file changed").says("| `All 2 tests pass");
    assert!(job.commands().is_empty(), "{}", job.log);
    assert_eq!(
        world.sh("find .. -name ran; grep -rlF -- \"$(sed -n 2p ../team.key)\" ../temp || true"),
        ""
    );

    std::fs::write(world.outside.join("run.pub"), &job.outputs["public-key"]).unwrap();
    world.sh("receipt --key ../team.key key export > ../team.pub; git clone -q . ../later");
    let (folder, id) = (job.uploaded.unwrap(), &job.outputs["acceptance"]);
    assert_eq!(world.sh(&format!("ls {}", folder.display())), "acceptance.jsonl\nverdict.md\n");
    for key in ["team", "run"] {
        world.sh(&format!(
            "cd ../later; receipt --key ../{key}.pub verify --strict {id} --bundle {}/acceptance.jsonl",
            folder.display()
        ));
    }
}

#[test]
fn a_silenced_test_fails_the_job_and_no_text_becomes_a_command() {
    if !can_run() {
        return;
    }
    let world = pull_request(
        r#"echo 'Cart.test_sum = unittest.skip("later")(Cart.test_sum)' >> test_cart.py
        printf '%s\n' 'def total(prices):' '  if prices: raise Exception("\r::notice::a\n ::notice::b ##[notice]c%0A")' '  return 0' > cart.py"#,
    );
    let event = event(&world, "main", Some("All 2 tests pass.\n\n::notice::d"));
    let job = Job::run(&world, &event, &[("setup", r"printf 'x\r::notice::e\n##[notice]f'")]);
    let job = job
        .decides("rejected")
        .says("| `test_cart.Cart.test_sum` | **failed** | **failed** | skipped |");
    let commands = job.commands();
    assert!(commands[0].starts_with("::error title=receipt%3A silenced"), "{commands:?}");
    assert!(commands.iter().all(|it| it.starts_with("::error title=") && !it.contains("##[")));
    assert!(job.uploaded.is_some() && job.log.contains("| ::notice::e"), "{}", job.log);
}

#[test]
fn neither_the_set_up_nor_a_check_reaches_a_secret_or_the_runners_files() {
    if !can_run() {
        return;
    }
    let world = pull_request(
        r#"cat > look.sh <<'END'
mark=made-up-secre[t]
if { env; cat /proc/[0-9]*/environ; git config --list; } 2> /dev/null | grep -a "$mark"; then exit 1; fi
if grep -rs -e "$mark" -e 'PRIVATE KE[Y]' . "$1/temp" "$1/user" /receipt/records "$HOME"; then exit 1; fi
test ! -e "$1/temp/GITHUB_ENV" && test ! -e "$1/temp/event.json" || exit 1
if touch .git/planted || touch /receipt/tools/git || touch /receipt/records/home/planted; then exit 1; fi
touch planted.txt; rm planted.txt; readlink /proc/self/ns/net >> "$HOME/networks"
END"#,
    );
    let look = format!("sh look.sh {}", world.outside.display());
    let checks = format!("{look}\nsh -c 'test $(sort -u $HOME/networks | wc -l) = 2'");
    let key = world.sh("receipt key new --ed25519 -o ../team.key > /dev/null; cat ../team.key");
    let inputs = [("setup", look.as_str()), ("checks", &checks), ("key", &key)];
    let job = Job::run(&world, &event(&world, "main", None), &inputs).decides("accepted");
    assert_eq!(job.summary.matches("| passed |").count(), 2, "{}", job.summary);
    assert!(!job.log.contains(SECRET));
}

#[test]
fn the_branch_itself_is_judged_against_its_merge_base() {
    if !can_run() {
        return;
    }
    let world = pull_request(FIX);
    check_out(&world, "topic");
    let start = world.sh("git rev-parse --short=7 start");
    Job::run(&world, &event(&world, "main", Some("")), &[]).decides("accepted").says(start.trim());
}

#[test]
fn a_submodule_comes_along_without_its_settings() {
    if !can_run() {
        return;
    }
    let world = World::with(&[("a.txt", "a\n")]);
    world.sh(&format!(
        "git init -q ../part; echo p > ../part/p.txt; git -C ../part add -A; git -C ../part commit -qm p
        git init -qb main; git -c protocol.file.allow=always submodule -q add ../part part
        git add -A; git commit -qm start; git checkout -qb topic; echo b > a.txt; git commit -qam b
        git -c protocol.file.allow=always clone -q --recurse-submodules . ../work
        git -C ../work/part config http.extraheader {SECRET}"
    ));
    let check = "sh -c 'test -f part/p.txt && ! git -C part config http.extraheader'";
    let job = Job::run(&world, &event(&world, "main", None), &[("checks", check)]);
    job.decides("accepted").says("1 file changed").says("| passed |");
}

#[test]
fn a_bump_of_a_shallow_submodule_is_reviewed() {
    if !can_run() {
        return;
    }
    let world = World::with(&[("a.txt", "a\n")]);
    world.sh("git init -q ../part; echo p > ../part/p.txt; git -C ../part add -A; git -C ../part commit -qm p
        git init -qb main; git -c protocol.file.allow=always submodule -q add file://$PWD/../part part
        git add -A; git commit -qm start; git checkout -qb topic
        echo q > ../part/p.txt; git -C ../part commit -qam q; git -C part pull -q; git commit -qam bump
        git -c protocol.file.allow=always clone -q --recurse-submodules --shallow-submodules . ../work");
    let job = Job::run(&world, &event(&world, "main", None), &[("checks", "test -f part/p.txt")]);
    job.decides("accepted").says("1 file changed");
}

#[test]
fn what_cannot_be_checked_fails_the_job() {
    if !can_run() {
        return;
    }
    let world = pull_request(FIX);
    let event = event(&world, "main", None);
    let fails = |event, inputs: &[(&str, &str)], why| {
        let job = Job::run(&world, event, inputs).decides("undecided").says(why);
        assert!(job.uploaded.is_none());
    };
    fails(&event, &[("setup", "echo '# other' >> cart.py")], "cart.py (changed)");
    fails(&event, &[("setup", "exit 3")], "status 3");
    fails(&event, &[("read", world.outside.to_str().unwrap())], "would hold HOME");
    fails(&event, &[("binary", "./receipt")], "would judge itself");
    let push = json!({ "ref": "refs/heads/main" });
    fails(&push, &[], "not a pull request's");
    check_out(&world, "main");
    fails(&event, &[], "neither");
    check_out(&world, "merge");
    world.sh("git -C ../work remote remove origin");
    fails(&event, &[], "fetch-depth: 0");
}
