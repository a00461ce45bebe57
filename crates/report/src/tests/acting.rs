//! What a person acts on: the tasks, the commonest reasons and the trend.

use receipt_record::Assignment;

use super::*;

fn titled(title: &str, at: &str, attempts: impl Into<Vec<Attempt>>) -> Task {
    let assignment = Some(Assignment { title: title.into(), ..Assignment::default() });
    let at = Some(format!("{at}Z").parse().unwrap());
    Task { assignment, at, attempts: attempts.into(), ..Task::new(id(title)) }
}

fn failing(number: u64, codes: &[&str]) -> Attempt {
    let reasons = codes.iter().map(|code| Reason::new(code, &format!("in {number}"))).collect();
    Attempt { reasons, ..attempt(number, false) }
}

fn of(tasks: &[Task]) -> Report {
    summarise(tasks, &[], None).unwrap()
}

const NOON: &str = "2026-03-30T10:00";

#[test]
fn a_task_stands_as_its_last_attempt_left_it() {
    let undecided = |number| Attempt { decides: false, ..failing(number, &["rewritten"]) };
    let gave_up = Attempt { gave_up: true, ..by_hook(1, false) };
    let dismissed = Attempt { dismissed: true, ..failing(1, &["judged"]) };
    let waived = Attempt { waiver: Some("a typo".into()), ..attempt(1, true) };
    for (attempts, state, reason, needs_person) in [
        (vec![], State::Open, None, true),
        (vec![by_hook(1, true)], State::Open, Some("handed-in"), true),
        (vec![gave_up], State::Open, Some("gave-up"), true),
        (vec![failing(1, &["broken", "frozen"])], State::Rejected, Some("broken"), true),
        (vec![failing(1, &["broken"]), undecided(2)], State::Undecided, Some("rewritten"), true),
        (vec![attempt(1, true), failing(2, &["frozen"])], State::Rejected, Some("frozen"), true),
        (vec![attempt(1, true), undecided(2)], State::Accepted, None, false),
        (vec![failing(1, &["broken"]), attempt(2, true)], State::Accepted, None, false),
        (vec![dismissed], State::Rejected, Some("judged"), false),
        (vec![waived], State::Accepted, Some("waived"), false),
    ] {
        let report = of(&[titled("t", NOON, attempts.clone())]);
        let task = &report.tasks[0];
        let code = task.reason.as_ref().map(|reason| reason.code.as_str());
        assert_eq!((task.decision, code, task.needs_person), (state, reason, needs_person));
    }
}

#[test]
fn a_reason_counts_once_a_task_and_a_false_claim_each_time() {
    let lying = |number| Attempt {
        false_claims: vec![Reason::new("tests", "All pass")],
        ..failing(number, &["frozen", "broken"])
    };
    let report = of(&[
        titled("a", NOON, [lying(1), lying(2)]),
        titled("b", NOON, [failing(1, &["frozen"])]),
    ]);
    let counts = |all: &[Common]| json!(Vec::from_iter(all.iter().map(|it| (&it.code, it.count))));
    assert_eq!(counts(&report.reasons), json!([["frozen", 2], ["broken", 1]]));
    assert_eq!(counts(&report.false_claims), json!([["tests", 2]]));
}

#[test]
fn the_trend_takes_the_shortest_unit_that_fits_and_goes_by_local_time() {
    for (earlier, unit, first, periods) in [
        ("2026-03-30T07:59", Unit::Hour, "2026-03-30 09:00", 4),
        ("2026-03-27T23:30", Unit::Day, "2026-03-28", 3),
        ("2026-02-01T12:00", Unit::Week, "2026-01-26", 10),
        ("2025-03-31T22:30", Unit::Month, "2025-04", 12),
        ("2020-06-01T00:00", Unit::Year, "2020", 7),
    ] {
        let tasks = [titled("a", earlier, []), titled("b", NOON, [attempt(1, true)])];
        let trend = of(&tasks).trend;
        assert_eq!(
            (trend.unit, &*trend.periods[0].name, trend.periods.len()),
            (unit, first, periods)
        );
        assert_eq!(trend.periods[0].by_state[&State::Open], 1);
        assert_eq!(trend.periods[periods - 1].by_state[&State::Accepted], 1);
        assert_eq!(trend.periods.iter().map(|period| period.tasks).sum::<u64>(), 2);
    }
}

#[test]
fn the_text_stays_short_for_ten_thousand_tasks_and_says_how_to_see_the_rest() {
    let tasks = Vec::from_iter((0..10_000).map(|n| {
        let (at, name) = (format!("2026-03-{:02}T10:00", 1 + n % 30), format!("task {n}."));
        let only = if n % 2 == 0 { attempt(1, true) } else { failing(1, &[&name]) };
        Task { labels: vec![("n".into(), n.to_string())], ..titled(&name, &at, [only]) }
    }));
    let report = summarise(&tasks, &["n".into()], None).unwrap();
    let (short, all) = (text(&report, false), text(&report, true));
    assert!(short.lines().count() < 120, "{short}");
    for left in ["4980 tasks", "5000 tasks", "4995 kinds", "23 days", "9960 groups"] {
        assert!(short.contains(&format!("… {left} not shown; --all")), "{left} in {short}");
    }
    assert!(!all.contains("not shown"));
    assert_eq!(report.lines(true).iter().filter(|line| line.state.is_some()).count(), 10_000);
    assert_eq!(report.html().matches(r#"<div class="task "#).count(), 10_000);
}

#[test]
fn a_task_a_reason_and_a_project_stay_text() {
    let hostile = "<img src=x>&\naccepted\u{1b}[2J\u{202e} API_TOKEN=hunter2x";
    let said = vec![Reason::new(hostile, hostile)];
    let only = Attempt { reasons: said.clone(), false_claims: said, ..attempt(1, false) };
    let task = Task { project: Some(hostile.into()), ..titled(hostile, NOON, [only]) };
    let report = of(&[task, titled("other", NOON, [])]);
    let (lines, html) = (report.lines(true), report.html());
    assert!(lines.iter().all(|line| !line.text.contains(['\n', '\u{1b}', '\u{202e}'])));
    let shown = r"&lt;img src=x&gt;&amp;\naccepted\u{1b}[2J\u{202e} API_TOKEN=***";
    assert_eq!(html.matches(shown).count(), 8);
    assert!(!html.contains("<img") && !html.contains("hunter2x"));
}
