//! What git knows beyond the files, and what comes after a review.

use super::{CHECK, elsewhere, project};
use crate::world::ends;

#[test]
fn a_later_review_that_rejects_the_tree_takes_an_acceptance_back() {
    let world = project();
    let id = world.issue(&format!("review {CHECK}"));
    let other = world.issue("dispatch --task t --output b.txt");
    world.receipt(&format!("accept {other}")).expect(1);
    world.sh(&format!("touch more; receipt review {CHECK} --judged fail || rm more"));
    assert_eq!(world.verify(&id), ends(0, "accepted"));
    world.write("reply.md", "Done.");
    let later = world.issue(&format!("review {CHECK} --judged fail --reply reply.md"));
    world.sh("rm reply.md; receipt export -o ../both");
    world.receipt(&format!("verify {id}")).expect(1).says(&later);
    let bundled = format!("--home ../none --key ../parent.pub --bundle ../both {id}");
    assert_eq!(world.verify(&bundled), ends(1, "rejected"));
}

#[test]
fn a_tracked_file_in_the_scratch_folder_is_part_of_the_tree() {
    let world = project();
    world.sh("mkdir .receipt; echo true > .receipt/lib.sh; git add -f .receipt; git commit -qm lib
        git branch -f main; echo more >> a.txt; git commit -qam more; touch .receipt/notes");
    let review = "review --check 'sh .receipt/lib.sh'";
    let id = world.issue(review);
    assert_eq!(elsewhere(&world, &id, "", "").statuses(), ends(0, "accepted"));
    elsewhere(&world, &id, "touch .receipt/new; git add -f .receipt", "").expect(1);
    world.sh("echo false > .receipt/lib.sh; git commit -qam worse");
    world.receipt(&format!("verify {id}")).expect(1).says(".receipt/lib.sh (changed)");
    world.receipt(review).expect(1);
}

#[test]
fn a_submodule_that_is_not_checked_out_is_bound_and_its_bump_is_a_change() {
    let world = project();
    let link = |digit: &str, path: &str| {
        format!(
            "git update-index --add --cacheinfo 160000,{},{path}; git commit -qm link",
            digit.repeat(40)
        )
    };
    world.sh(&format!("{}; git branch -f main; {}", link("1", "lib"), link("2", "lib")));
    let review = format!("review {CHECK}");
    world.receipt(&review).expect(2).says("1 file changed").says("not there to test: lib");
    let id = world.issue(&format!("{review} --judged pass"));
    assert_eq!(elsewhere(&world, &id, "", "--strict").statuses(), ends(0, "accepted"));
    for (edit, named) in [
        (link("3", "lib"), "lib (changed)"),
        (link("3", "new"), "new (added)"),
        ("git rm -q --cached lib".into(), "lib (removed)"),
    ] {
        assert_eq!(elsewhere(&world, &id, &edit, "").says(named).statuses(), ends(1, "other-tree"));
    }
}

#[test]
fn a_checkouts_own_line_endings_pass_and_no_others() {
    let world = project();
    let convert = "git config core.autocrlf true; rm *.txt *.sh; git checkout -q .; grep -q \"$(printf '\\r')\" a.txt";
    let by_hand = "sed -i 's/$/\\r/' a.txt";
    let id = world.issue("review --check true");
    assert_eq!(elsewhere(&world, &id, convert, "--strict").statuses(), ends(0, "accepted"));
    for edit in [
        by_hand.into(),
        format!("{by_hand}; git commit -qam endings"),
        format!("{by_hand}; git commit -qam endings; {convert}"),
        format!("{convert}; sed -i s/more/mors/ a.txt"),
    ] {
        elsewhere(&world, &id, &edit, "").expect(1).says("files: a.txt (changed)\"");
    }
    elsewhere(&world, &id, &format!("{convert}; chmod -x run.sh"), "").expect(1);

    world.sh(convert);
    let id = world.issue("review --check true");
    assert_eq!(elsewhere(&world, &id, "", "--strict").statuses(), ends(0, "accepted"));
}

#[test]
fn a_file_that_a_check_leaves_is_named_as_the_cause() {
    let world = project();
    let review = "review --check 'touch out.txt'";
    world.receipt(review).expect(0).says("not judged: out.txt");
    world.sh("rm out.txt");
    let id = world.issue(review);
    world
        .receipt(&format!("verify {id}"))
        .expect(1)
        .says("out.txt (added); perhaps because the checks made");
}

#[test]
fn markdown_says_what_is_not_committed() {
    let world = project();
    let review = format!("review {CHECK} --format markdown");
    assert!(!world.receipt(&review).expect(0).stdout.contains("uncommitted"));
    world.write("b.txt", "b\n");
    world.receipt(&review).expect(0).says("uncommitted changes to 1 file");
}
