//! Expected intervals are from statsmodels 0.15.0: `proportion_confint(count, total,
//! method="wilson")`. Design effects are its `OLS(y, ones).fit(cov_type="cluster")` variance over
//! p(1 − p)/n, and their intervals are `proportion_confint` of count and total divided by that.

mod acting;

use receipt_base::{Digest, Id, Kind};
use serde_json::json;

use super::*;

fn attempt(number: u64, accepted: bool) -> Attempt {
    Attempt { number, accepted, decides: true, ..Attempt::default() }
}

fn by_hook(number: u64, accepted: bool) -> Attempt {
    Attempt { decides: false, by_hook: true, ..attempt(number, accepted) }
}

fn task(labels: &[(&str, &str)], attempts: impl Into<Vec<Attempt>>) -> Task {
    let labels = labels.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Task { labels, attempts: attempts.into(), ..Task::new(id("a task")) }
}

fn id(of: &str) -> Id {
    Id::new(Kind::Contract, &Digest::of(of.as_bytes()))
}

fn summarise(tasks: &[Task], by: &[String], cluster: Option<&str>) -> Result<Report, ReportError> {
    let all = Scope { project: None, since: None, until: None, calendar: Calendar::fixed() };
    super::summarise(tasks, &all, by, cluster)
}

fn text(report: &Report, all: bool) -> String {
    report.lines(all).into_iter().map(|line| line.text + "\n").collect()
}

/// For each `(accepted, size)`, a cluster of that many contracts under the label `task`.
fn clusters(sizes: &[(u64, u64)]) -> Vec<Task> {
    let cluster = |(number, &(accepted, size)): (usize, &(u64, u64))| {
        (0..size).map(move |n| task(&[("task", &number.to_string())], [attempt(1, n < accepted)]))
    };
    sizes.iter().enumerate().flat_map(cluster).collect()
}

fn overall(tasks: &[Task]) -> Summary {
    summarise(tasks, &[], None).unwrap().overall
}

#[track_caller]
fn assert_interval(rate: &Rate, low: f64, high: f64) {
    let found = rate.interval.unwrap();
    assert!((found.low - low).abs() < 1e-9 && (found.high - high).abs() < 1e-9, "{rate:?}");
}

/// Twenty contracts a cell. Each attempt has one output and costs 5 cents; under `contract` it
/// makes a claim, which is false when the attempt fails.
fn two_by_two() -> Report {
    let mut tasks = Vec::new();
    for (arm, model, at_once, in_the_end) in [
        ("contract", "big", 18, 20),
        ("contract", "small", 12, 18),
        ("prose", "big", 16, 16),
        ("prose", "small", 8, 12),
    ] {
        let claims = u64::from(arm == "contract");
        let made = |number, accepted: bool| Attempt {
            model: Some(model.into()),
            cost_micro_usd: Some(50_000),
            outputs: 1,
            outputs_claimed: claims,
            claims,
            discrepancies: claims * u64::from(!accepted),
            ..attempt(number, accepted)
        };
        tasks.extend((0..20).map(|n| match n < at_once {
            true => task(&[("arm", arm)], [made(1, true)]),
            false => task(&[("arm", arm)], [made(1, false), made(2, n < in_the_end)]),
        }));
    }
    summarise(&tasks, &["arm".into(), "model".into()], None).unwrap()
}

#[test]
fn a_two_by_two_comparison_gives_the_known_answers() {
    let report = two_by_two();
    let cells = report.rows().map(|(values, summary)| {
        let rates = [
            &summary.first_attempt_acceptance,
            &summary.final_acceptance,
            &summary.claim_coverage,
            &summary.discrepancy_rate,
        ];
        let values: Vec<&str> = values.into_iter().flatten().collect();
        let rates = rates.map(|rate| format!("{}/{}", rate.count, rate.total));
        let cost = summary.failed_attempts.cost_micro_usd.unwrap();
        format!("{} {} {cost}", values.join(" "), rates.join(" "))
    });
    assert_eq!(
        cells.collect::<Vec<_>>(),
        [
            "contract big 18/20 20/20 22/22 2/22 100000",
            "contract small 12/20 18/20 28/28 10/28 500000",
            "prose big 16/20 16/20 0/24 0/0 400000",
            "prose small 8/20 12/20 0/32 0/0 1000000",
        ]
    );
    let first = |group: usize| &report.groups[group].summary.first_attempt_acceptance;
    assert_interval(first(0), 0.6989663548, 0.9721335188);
    assert_interval(first(1), 0.3865815008, 0.7811934676);
    assert_interval(first(2), 0.5839825677, 0.9193423374);
    assert_interval(first(3), 0.2188065324, 0.6134184992);
    assert_interval(&report.overall.first_attempt_acceptance, 0.5664052731, 0.7675583816);
}

#[test]
fn intervals_agree_with_statsmodels_at_the_extremes() {
    for (count, total, low, high) in [
        (0, 10, 0.0, 0.2775327999),
        (10, 10, 0.7224672001, 1.0),
        (1, 1, 0.2065493144, 1.0),
        (81, 263, 0.2552885199, 0.3662095770),
        (1, 10_000, 0.0000176527, 0.0005662689),
    ] {
        assert_interval(&overall(&clusters(&[(count, total)])).final_acceptance, low, high);
    }
}

#[test]
fn clusters_widen_an_interval_by_the_design_effect() {
    let cases: [(&[_], _, _, _); _] = [
        (&[(5, 5), (4, 5), (1, 5), (0, 5)], 4.5333333333, 0.1588807002, 0.8411192998),
        (&[(9, 10), (1, 4), (2, 6), (0, 1), (7, 7)], 3.6137218045, 0.3440696199, 0.8946966452),
        // Clusters more alike than chance: the interval of 15 in 30 stands.
        (&[(5, 10), (5, 10), (5, 10)], 1.0, 0.3315412564, 0.6684587436),
        // With no variation, or one cluster, each cluster counts once: 4 in 4, and 0.5 in 1.
        (&[(5, 5), (5, 5), (5, 5), (5, 5)], 5.0, 0.5101091635, 1.0),
        (&[(5, 10)], 10.0, 0.0546207555, 0.9453792445),
    ];
    for (sizes, effect, low, high) in cases {
        let rate = summarise(&clusters(sizes), &[], Some("task")).unwrap().overall.final_acceptance;
        assert!((rate.design_effect.unwrap() - effect).abs() < 1e-9, "{rate:?}");
        assert_interval(&rate, low, high);
    }
}

#[test]
fn only_a_parent_accepts_and_any_earlier_failure_or_gap_spoils_the_first_attempt() {
    for (attempts, at_once, in_the_end, open, missing) in [
        (vec![], 0, 0, 1, 0),
        (vec![attempt(1, true)], 1, 1, 0, 0),
        (vec![attempt(2, true), attempt(1, false)], 0, 1, 0, 0),
        (vec![attempt(1, true), attempt(2, false)], 1, 0, 0, 0),
        (vec![by_hook(1, true)], 0, 0, 1, 0),
        (vec![by_hook(1, true), attempt(2, true)], 1, 1, 0, 0),
        (vec![by_hook(1, false), attempt(2, true)], 0, 1, 0, 0),
        (vec![attempt(2, true)], 0, 1, 0, 1),
        (vec![attempt(1, false), attempt(1, false), attempt(4, true)], 0, 1, 0, 2),
    ] {
        let all = overall(&[task(&[], attempts.clone())]);
        assert_eq!(
            (all.first_attempt_acceptance.count, all.final_acceptance.count, all.open),
            (at_once, in_the_end, open),
            "{attempts:?}"
        );
        assert_eq!(all.gaps, Gaps { contracts: missing.min(1), missing_attempts: missing });
    }
}

#[test]
fn a_contract_belongs_to_the_first_model_known() {
    let on = |number, model: &str| Attempt { model: Some(model.into()), ..attempt(number, false) };
    let tasks = [task(&[], [on(1, "unknown"), on(2, "small"), on(3, "big")]), task(&[], [])];
    let report = summarise(&tasks, &["model".into(), "model".into()], None).unwrap();
    let keys: Vec<_> = report.rows().map(|(values, _)| values).collect();
    assert_eq!(keys, [[Some("small")], [Some("unknown")]]);
}

#[test]
fn no_claims_and_no_known_cost_are_null_not_zero() {
    let summary = serde_json::to_value(overall(&[task(&[], [attempt(1, false)])])).unwrap();
    assert_eq!(
        summary["discrepancy_rate"],
        json!({"count": 0, "total": 0, "rate": null, "interval": null})
    );
    assert_eq!(
        summary["failed_attempts"],
        json!({"count": 1, "cost_micro_usd": null, "without_cost": 1})
    );
}

#[test]
fn a_label_that_no_contract_has_is_refused_with_those_that_exist() {
    let tasks = [task(&[("arm", "a")], []), task(&[("task", "t")], [])];
    for result in [summarise(&tasks, &["amr".into()], None), summarise(&tasks, &[], Some("amr"))] {
        let error = result.unwrap_err();
        assert_eq!(error.to_string(), r#"no contract has the label "amr""#);
        assert!(error.hint().ends_with(r#""arm", "task""#));
    }
    assert_eq!(summarise(&[], &[], None).unwrap_err().code().name(), "no-contracts");
}

#[test]
fn the_table_aligns_wide_characters_and_states_what_is_missing() {
    let paid = Attempt { cost_micro_usd: Some(1_250_000), ..attempt(1, false) };
    let tasks =
        [task(&[("arm", "契約書")], [paid, attempt(3, false)]), task(&[], [by_hook(1, true)])];
    assert_eq!(
        summarise(&tasks, &["arm".into()], None).unwrap().rates(9).join("\n") + "\n",
        "\
arm     first attempt  final          claim coverage  discrepancies  failed  their cost  gaps
(none)  0% [0–79] 0/1  0% [0–79] 0/1  no data         no data        0       $0.00       0
契約書  0% [0–79] 0/1  0% [0–79] 0/1  no data         no data        2       $1.25+      1
(all)   0% [0–66] 0/2  0% [0–66] 0/2  no data         no data        2       $1.25+      1

In brackets: 95% Wilson intervals.
Gaps: no record of 1 attempt in 1 contract.
Counted as failed: 1 contract that no parent has decided.
No cost is known for 1 of 2 failed attempts.
"
    );
}

#[test]
fn a_rare_event_is_never_rounded_to_none_or_all() {
    let shown = [0.0, 0.0001, 0.004, 0.5, 0.996, 0.9999, 1.0].map(wording::percent);
    assert_eq!(shown, ["0", "<0.1", "0.4", "50", "99.6", ">99.9", "100"]);
}

#[test]
fn labels_stay_text_in_the_table_and_the_page() {
    let hostile = "<script>&\n\u{1b}[2J\u{202e}";
    let tasks = [task(&[(hostile, hostile)], [])];
    let report = summarise(&tasks, &[hostile.into()], Some(hostile)).unwrap();
    let (text, html) = (text(&report, false), report.html());
    assert_eq!(text.matches(r"<script>&\n\u{1b}[2J\u{202e}").count(), 3);
    assert!(html.contains(r"&lt;script&gt;&amp;\n\u{1b}[2J\u{202e}"));
    assert!(!html.contains("<script") && !(text + &html).contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn the_page_draws_each_rate_that_has_data_and_fetches_nothing() {
    let html = two_by_two().html();
    // Five rows of four rates, less the two groups that made no claim.
    assert_eq!(html.matches("<circle").count(), 18);
    assert!(
        html.contains(r#"x="69.90%" y="15" width="27.32%""#) && html.contains(r#"cx="90.00%""#)
    );
    for outside in ["<script", "<link", "src=", "href=", "url(", "@import"] {
        assert!(!html.contains(outside), "{outside}");
    }
}
