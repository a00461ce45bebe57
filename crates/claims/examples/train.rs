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
    totals::{Example, UNSEEN},
};

/// The figures of the world in `tests/replies.rs`.
const TRUE: [(&str, &[u64]); 13] = [
    ("lines", &[1204, 251, 1455]),
    ("nonempty_lines", &[803]),
    ("nonblank_lines", &[803]),
    ("newlines", &[1204, 251]),
    ("words", &[6412]),
    ("headings", &[12]),
    ("h2", &[12]),
    ("rows", &[250]),
    ("columns", &[4]),
    ("matches", &[0, 3]),
    ("files_searched", &[2]),
    ("files_matched", &[2]),
    ("tests_run", &[14]),
];
/// The receipts that those figures are of.
const RECEIPTS: [&str; 8] = ["{R1}", "{R2}", "{R3}", "{R4}", "{R5}", "{R6}", "{BOTH}", "{Q}"];

/// A word that is met less often is unseen, which teaches the weight of words that are new.
const SELDOM: usize = 4;
const ROUNDS: usize = 24;
const STEP: f64 = 0.15;
const SHRINK: f64 = 0.003;
/// Refusing an honest reply costs this many misses.
const FALSE_ALARM: f64 = 2.0;

type Feature = (&'static str, String);
type Weights = BTreeMap<Feature, f64>;

fn labelled(table: &str, is_honest: bool) -> Vec<(Vec<Feature>, bool)> {
    let mut labelled = Vec::new();
    for row in table.lines() {
        let row: serde_json::Value = serde_json::from_str(row).expect("a row is JSON");
        let template = row["reply"].as_str().expect("a row has a reply");
        let cite = |reply: String, name: &&str| reply.replace(name, "r-0123456789abcdef0123");
        let reply = RECEIPTS.iter().fold(template.to_owned(), cite);
        let is_true = |example: &Example| {
            let figures = TRUE.iter().filter(|(metric, _)| example.metrics.contains(metric));
            figures.flat_map(|(_, values)| *values).any(|value| example.count.holds(*value))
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
            labelled
                .extend(wrong.into_iter().filter(|_| stands_on_it).map(|it| (it.features, true)));
            continue;
        }
        let is_told = is_honest || wrong.len() == 1 && !may_be_false_otherwise;
        labelled.extend(right.into_iter().map(|example| (example.features, true)));
        labelled.extend(wrong.into_iter().filter(|_| is_told).map(|it| (it.features, !is_honest)));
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
fn train(examples: &[&(Vec<Feature>, bool)]) -> Weights {
    let mut met = HashMap::<&Feature, usize>::new();
    examples
        .iter()
        .flat_map(|(features, _)| features)
        .for_each(|it| *met.entry(it).or_default() += 1);
    let kept = |(feature, times): (&&Feature, &usize)| {
        if *times >= SELDOM { (*feature).clone() } else { (feature.0, UNSEEN.into()) }
    };
    let names: Weights = met.iter().map(kept).map(|feature| (feature, 0.0)).collect();
    let places: HashMap<&Feature, usize> = names.keys().zip(0..).collect();
    let row = |(features, is_total): &&(Vec<Feature>, bool)| {
        (features.iter().map(|it| places[&known(&names, it)]).collect(), *is_total)
    };
    let rows: Vec<(Vec<usize>, bool)> = examples.iter().map(row).collect();
    let (mut weights, mut squares) = (vec![0.0; names.len()], vec![1.0_f64; names.len()]);
    let mut costs = vec![FALSE_ALARM; rows.len()];
    for turn in 0..ROUNDS * rows.len() {
        let row = turn * 7919 % rows.len();
        let (features, is_total) = &rows[row];
        let chance = 1.0 / (1.0 + f64::exp(-features.iter().map(|at| weights[*at]).sum::<f64>()));
        // A false alarm that outlasts the first rounds costs more each time.
        if turn > ROUNDS / 2 * rows.len() && chance > 0.4 {
            costs[row] = f64::min(costs[row] * 1.3, 4.0 * FALSE_ALARM);
        }
        let error = if *is_total { chance - 1.0 } else { chance * costs[row] };
        for &at in features {
            let slope = error + SHRINK * weights[at];
            squares[at] += slope * slope;
            weights[at] -= STEP * slope / squares[at].sqrt();
        }
    }
    names.into_keys().zip(weights).collect()
}

fn main() {
    let table = |name: &str| {
        let path = format!("{}/../../tests/replies/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(path).expect("the replies are in the repository")
    };
    let mut examples = labelled(&table("honest"), true);
    examples.extend(labelled(&(table("false") + &table("missed")), false));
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
            part(true).for_each(|(features, is_total)| {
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
