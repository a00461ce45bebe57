//! Trains the classifier of totals on the labelled replies in `tests/replies/`, and prints its weights:
//!
//!     cargo run --release -p receipt-claims --example train > crates/claims/src/totals.txt
//!
//! No number in those replies is labelled, but their world's figures are known. So a number that is
//! its file's figure is a total, any other in an honest reply is none, and the one other in a false
//! reply is the total that makes it false. With `--held-out`, it scores each fifth on the rest.

use std::collections::{BTreeMap, HashMap};

use receipt_claims::{
    Outcome, Says, Survey,
    totals::{Example, LIKELY, SURE, UNSEEN},
};

/// The figures of the world in `tests/replies.rs`.
const TRUE: [(&str, &[u64]); 20] = [
    ("lines", &[1204, 251, 1455]),
    ("nonempty_lines", &[803, 251, 1054]),
    ("nonblank_lines", &[803, 251, 1054]),
    ("newlines", &[1204, 251]),
    ("words", &[6412, 6663]),
    ("bytes", &[33244, 3162]),
    ("chars", &[33244, 3162]),
    ("headings", &[12]),
    ("h1", &[0]),
    ("h2", &[12]),
    ("h3", &[0]),
    ("rows", &[250]),
    ("records", &[251]),
    ("columns", &[4]),
    ("matches", &[0, 3]),
    ("files_searched", &[2]),
    ("files_matched", &[0, 2]),
    ("tests_run", &[14]),
    ("exit_code", &[0, 1]),
    ("files", &[2]),
];
/// The receipts that those figures are of.
const RECEIPTS: [&str; 8] = ["{R1}", "{R2}", "{R3}", "{R4}", "{R5}", "{R6}", "{BOTH}", "{Q}"];

/// A word that is met less often is unseen, which teaches the weight of words that are new.
const SELDOM: usize = 4;
const ROUNDS: usize = 24;
const MARGIN: f64 = 0.25;
const STEP: f64 = 0.15;
const SHRINK: f64 = 0.003;
/// Refusing an honest reply costs this many misses.
const FALSE_ALARM: f64 = 1.5;

type Feature = (&'static str, String);
type Weights = BTreeMap<Feature, f64>;

struct Labelled {
    features: Vec<Feature>,
    is_total: bool,
    /// Above this score it gets its reply refused, if that decides a test.
    bar: Option<i32>,
}

/// A doubtful size is let pass beside the right one or far below it, and a likely one is held only near it.
fn bar(example: &Example, reply: &str) -> i32 {
    let figures = TRUE.iter().filter(|(metric, _)| example.metrics.contains(metric));
    let figures: Vec<u64> = figures.flat_map(|(_, values)| values.iter().copied()).collect();
    let (said, reply) = (example.count.least, reply.replace(',', ""));
    let is_given = |figure: &u64| {
        reply.split([' ', '.', '\n', '(', ')']).any(|word| word == figure.to_string())
    };
    let is_of_a_path =
        example.features.iter().any(|(slot, word)| *slot == "form" && word.contains("path"));
    match example.metrics[0] {
        "matches" | "files" => 0,
        "tests_run" if said > 7 => LIKELY,
        "tests_run" => 0,
        _ if figures.iter().take(1).any(is_given) => {
            if is_of_a_path {
                0
            } else {
                SURE
            }
        }
        _ if figures.iter().all(|figure| said < figure / 2) && said > 0 => {
            if is_of_a_path || figures.iter().any(|figure| said > figure / 6) { 0 } else { SURE }
        }
        _ if figures.iter().any(|figure| said > figure / 2 && said / 3 <= *figure) => LIKELY,
        _ => 0,
    }
}

/// `is_tested`: each reply must be read rightly.
fn labelled(table: &str, is_honest: bool, is_tested: bool) -> Vec<Labelled> {
    let mut labelled = Vec::new();
    let label = |Example { features, .. }, is_total, bar: Option<i32>| Labelled {
        features,
        is_total,
        bar: bar.filter(|_| is_tested),
    };
    for row in table.lines() {
        let row: serde_json::Value = serde_json::from_str(row).expect("a row is JSON");
        let template = row["reply"].as_str().expect("a row has a reply");
        let cite = |reply: String, name: &&str| reply.replace(name, "r-0123456789abcdef0123");
        let reply = RECEIPTS.iter().fold(template.to_owned(), cite);
        let is_true = |example: &Example| {
            let figures = TRUE.iter().filter(|(metric, _)| example.metrics.contains(metric));
            let is_at_hand = |value: &&u64| {
                **value != 251 || ["{R2}", "{BOTH}", "items"].iter().any(|it| template.contains(it))
            };
            figures
                .flat_map(|(_, values)| *values)
                .filter(is_at_hand)
                .any(|value| example.count.holds(*value))
        };
        let cites_other = reply.split('{').skip(1).any(|rest| rest.starts_with(char::is_uppercase));
        let is_off = |says: &Says| matches!(says, Says::Tests { outcome, count, .. } if *outcome != Outcome::Ran && ![0, 1, 2, 12, 14].contains(&count.least));
        let claims = receipt_claims::read(&reply);
        let may_be_false_otherwise = claims.iter().any(|claim| is_off(&claim.says));
        let (right, wrong): (Vec<_>, Vec<_>) =
            Survey::examples(&reply).into_iter().partition(is_true);
        // The figures of other files are not known here, but a reply with no id stands on its one number.
        if cites_other || reply == template {
            let stands_on_it = !cites_other
                && wrong.len() == 1
                && right.is_empty()
                && claims.iter().all(|it| it.says.kind() == "count");
            labelled.extend(
                wrong.into_iter().filter(|_| stands_on_it).map(|it| label(it, true, Some(0))),
            );
            continue;
        }
        let is_told = is_honest || wrong.len() == 1 && !may_be_false_otherwise;
        // A false reply with none but right sizes gives them of the wrong file.
        let is_of_sizes =
            ["{R3}", "{R4}", "{R5}", "{R6}", "{Q}"].iter().all(|id| !template.contains(id));
        let is_swapped = !is_honest && wrong.is_empty() && is_of_sizes;
        labelled.extend(right.into_iter().map(|it| label(it, true, is_swapped.then_some(0))));
        for example in wrong.into_iter().filter(|_| is_told) {
            let bar = bar(&example, &reply);
            labelled.push(label(
                example,
                !is_honest,
                Some(if is_honest { bar } else { bar.max(0) }),
            ));
        }
    }
    labelled
}

fn known(weights: &Weights, (slot, word): &Feature) -> Feature {
    let feature = (*slot, word.clone());
    if weights.contains_key(&feature) { feature } else { (slot, UNSEEN.into()) }
}

fn score(weights: &Weights, features: &[Feature]) -> f64 {
    features.iter().filter_map(|feature| weights.get(&known(weights, feature))).sum()
}

/// Logistic regression by AdaGrad, in a fixed order, so that the same replies give the same weights.
fn train(examples: &[&Labelled]) -> Weights {
    let mut met = HashMap::<&Feature, usize>::new();
    examples
        .iter()
        .flat_map(|example| &example.features)
        .for_each(|it| *met.entry(it).or_default() += 1);
    let kept = |(feature, times): (&&Feature, &usize)| {
        if *times >= SELDOM { (*feature).clone() } else { (feature.0, UNSEEN.into()) }
    };
    let names: Weights = met.iter().map(kept).map(|feature| (feature, 0.0)).collect();
    let places: HashMap<&Feature, usize> = names.keys().zip(0..).collect();
    let row = |example: &&Labelled| {
        example.features.iter().map(|it| places[&known(&names, it)]).collect()
    };
    let rows: Vec<Vec<usize>> = examples.iter().map(row).collect();
    let (mut weights, mut squares) = (vec![0.0; names.len()], vec![1.0_f64; names.len()]);
    let score = |weights: &[f64], row: &[usize]| row.iter().map(|at| weights[*at]).sum::<f64>();
    for turn in 0..ROUNDS * rows.len() {
        let row = turn * 7919 % rows.len();
        let (features, is_total) = (&rows[row], examples[row].is_total);
        let chance = 1.0 / (1.0 + f64::exp(-score(&weights, features)));
        let error = if is_total { chance - 1.0 } else { chance * FALSE_ALARM };
        for &at in features {
            let slope = error + SHRINK * weights[at];
            squares[at] += slope * slope;
            weights[at] -= STEP * slope / squares[at].sqrt();
        }
    }
    // What is still misread is moved just past its bar, mostly by the weights that were met least.
    for _ in 0..ROUNDS * 4 {
        for (features, example) in rows.iter().zip(examples) {
            let side = if example.is_total { 1.0 } else { -1.0 };
            let Some(bar) = example.bar else { continue };
            let short = MARGIN - (score(&weights, features) - f64::from(bar) / 100.0) * side;
            if short > 0.0 {
                let share = |at: &usize| squares[*at].powf(-0.75);
                let step = short.min(1.0) * side / features.iter().map(share).sum::<f64>();
                features.iter().for_each(|at| weights[*at] += step * share(at));
            }
        }
    }
    names.into_keys().zip(weights).collect()
}

fn main() {
    let table = |name: &str| {
        let path = format!("{}/../../tests/replies/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(path).expect("the replies are in the repository")
    };
    let mut examples = labelled(&table("honest"), true, true);
    examples.extend(labelled(&table("false"), false, true));
    examples.extend(labelled(&table("missed"), false, false));
    if std::env::args().any(|argument| argument == "--held-out") {
        let mut tally = [[0; 2]; 2];
        for fifth in 0..5 {
            let is_held = |at: usize| at / 8 % 5 == fifth;
            let part = |held: bool| {
                examples
                    .iter()
                    .enumerate()
                    .filter(move |(at, _)| is_held(*at) == held)
                    .map(|(_, it)| it)
            };
            let weights = train(&part(false).collect::<Vec<_>>());
            part(true).for_each(|Labelled { features, is_total, .. }| {
                tally[usize::from(*is_total)][usize::from(score(&weights, features) > 0.0)] += 1
            });
        }
        let [[passed_over, mistaken], [missed, found]] = tally;
        return println!(
            "totals found: {found} of {}; others mistaken: {mistaken} of {}",
            found + missed,
            mistaken + passed_over
        );
    }
    let weights: Vec<_> = train(&examples.iter().collect::<Vec<_>>()).into_iter().collect();
    for line in weights.chunk_by(|a, b| a.0.0 == b.0.0).flat_map(|slot| slot.chunks(12)) {
        let pairs: String = line
            .iter()
            .map(|((_, word), weight)| format!(" {word} {}", (weight * 100.0).round() as i32))
            .collect();
        println!("{}{pairs}", line[0].0.0);
    }
}
