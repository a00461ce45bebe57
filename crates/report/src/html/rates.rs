//! The rates and their intervals. Each chart is a row of a table, so labels wrap as text does and
//! every figure can be read without the picture.

use std::fmt::{self, Formatter};

use super::{Page, Text, escape};
use crate::wording::{NO_DATA, NO_LABEL, caveats, cost, counted, percent, range};
use crate::{Rate, Summary};

struct Measure {
    title: &'static str,
    /// What the total counts.
    unit: &'static str,
    /// The class that gives it its colour.
    class: &'static str,
    pick: fn(&Summary) -> &Rate,
}

const ACCEPTANCE: [Measure; 2] = [
    Measure {
        title: "First-attempt acceptance",
        unit: "contract",
        class: "first",
        pick: |summary| &summary.first_attempt_acceptance,
    },
    Measure {
        title: "Final acceptance",
        unit: "contract",
        class: "final",
        pick: |summary| &summary.final_acceptance,
    },
];
const CLAIMS: [Measure; 2] = [
    Measure {
        title: "Claim coverage",
        unit: "output",
        class: "coverage",
        pick: |summary| &summary.claim_coverage,
    },
    Measure {
        title: "Discrepancy rate",
        unit: "checked claim",
        class: "discrepancy",
        pick: |summary| &summary.discrepancy_rate,
    },
];

impl Page<'_> {
    /// With no groups, a table would only say again what the tiles do.
    pub(super) fn figures(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.overview(f)?;
        if self.0.groups.is_empty() {
            return Ok(());
        }
        self.rates(
            f,
            "Acceptance",
            "Contracts that the parent accepted at once, and in the end. \
             One that was never accepted counts as a failure.",
            &ACCEPTANCE,
        )?;
        self.rates(
            f,
            "Claims",
            "Outputs with a checked claim, and checked claims that were false. \
             Read them together: a worker that claims nothing is never wrong.",
            &CLAIMS,
        )?;
        self.costs(f)
    }

    fn overview(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let all = &self.0.overall;
        let (contracts, attempts) =
            (counted(all.contracts, "contract"), counted(all.attempts, "attempt"));
        write!(f, "<section>\n<h2>Rates</h2>\n<p>{contracts}, {attempts}")?;
        if !self.0.groups.is_empty() {
            let groups = counted(self.0.groups.len() as u64, "group");
            write!(f, ", in {groups} by {}", self.names())?;
        }
        let failed = &all.failed_attempts;
        if failed.count > 0 && failed.cost_micro_usd.is_some() {
            write!(f, ". The {} that failed cost {}", failed.count, cost(failed))?;
        }
        write!(f, ". Each range is a 95% Wilson interval")?;
        if let Some(cluster) = &self.0.cluster {
            write!(f, ", widened by the design effect of clusters by {}", Text(cluster))?;
        }
        writeln!(f, ".</p>\n<dl>")?;
        for measure in ACCEPTANCE.iter().chain(&CLAIMS) {
            let rate = (measure.pick)(all);
            write!(f, r#"<div class="{}"><dt>{}</dt><dd>"#, measure.class, measure.title)?;
            let total = counted(rate.total, measure.unit);
            match rate.rate.zip(rate.interval) {
                Some((value, interval)) => write!(
                    f,
                    "<b>{}%</b> <span>{}%</span><small>{} of {total}</small>",
                    escape(&percent(value)),
                    escape(&range(interval)),
                    rate.count
                )?,
                None => write!(f, r#"<b class="none">{NO_DATA}</b><small>{total}</small>"#)?,
            }
            writeln!(f, "</dd></div>")?;
        }
        writeln!(f, "</dl>")?;
        let caveats = caveats(self.0);
        if !caveats.is_empty() {
            writeln!(f, "<ul><li>{}</li></ul>", caveats.join("</li><li>"))?;
        }
        writeln!(f, "</section>")
    }

    fn rates(
        &self,
        f: &mut Formatter<'_>,
        title: &str,
        about: &str,
        measures: &[Measure],
    ) -> fmt::Result {
        self.open_table(f, "rates", title, about)?;
        for Measure { title, class, .. } in measures {
            write!(f, r#"<th scope="col" class="{class}"><div class="cell"><b>{title}</b>"#)?;
            write!(f, r#"<svg class="axis" aria-hidden="true">"#)?;
            for tick in [0, 50, 100] {
                write!(f, r#"<text x="{tick}%" y="12">{tick}%</text>"#)?;
            }
            write!(f, "</svg></div></th>")?;
        }
        self.close_table(f, |f, summary| {
            measures.iter().try_for_each(|measure| rate_cell(f, measure, (measure.pick)(summary)))
        })
    }

    fn costs(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.open_table(
            f,
            "costs",
            "Failed attempts",
            "What the attempts that were not accepted cost, by the hosts’ own estimates. \
             A plus sign means that some are unpriced.",
        )?;
        write!(f, r#"<th scope="col"><b>Cost</b></th>"#)?;
        for title in ["Failed", "Unpriced", "Gaps"] {
            write!(f, r#"<th scope="col" class="number"><b>{title}</b></th>"#)?;
        }
        let costs = self.0.rows().filter_map(|(_, summary)| summary.failed_attempts.cost_micro_usd);
        let dearest = costs.max().unwrap_or(0);
        self.close_table(f, |f, summary| {
            let failed = &summary.failed_attempts;
            write!(f, r#"<td><div class="cell cost"><b>{}</b>"#, cost(failed))?;
            write!(f, r#"<svg aria-hidden="true">"#)?;
            // The scale is the groups'; a bar for their sum would dwarf them.
            if let Some(spent) = failed.cost_micro_usd.filter(|c| (1..=dearest).contains(c)) {
                let width = 100.0 * spent as f64 / dearest as f64;
                write!(f, r#"<rect class="bar" y="13" width="{width:.2}%" height="12" rx="2"/>"#)?;
            }
            write!(f, "</svg></div></td>")?;
            write!(f, r#"<td class="number">{} of {}</td>"#, failed.count, summary.attempts)?;
            [failed.without_cost, summary.gaps.missing_attempts]
                .iter()
                .try_for_each(|number| write!(f, r#"<td class="number">{number}</td>"#))
        })
    }

    fn names(&self) -> String {
        let names: Vec<String> = self.0.by.iter().map(|name| Text(name).to_string()).collect();
        names.join(" · ")
    }

    /// Writes a section up to the second heading of its table.
    fn open_table(
        &self,
        f: &mut Formatter<'_>,
        class: &str,
        title: &str,
        about: &str,
    ) -> fmt::Result {
        writeln!(f, "<section>\n<h2>{title}</h2>\n<p>{about}</p>")?;
        write!(f, r#"<div class="panel"><table class="{class}"><thead><tr>"#)?;
        write!(f, r#"<th scope="col">{}</th>"#, self.names())
    }

    /// Writes a row for each group and one for all, and ends the section.
    fn close_table(
        &self,
        f: &mut Formatter<'_>,
        cells: impl Fn(&mut Formatter<'_>, &Summary) -> fmt::Result,
    ) -> fmt::Result {
        writeln!(f, "</tr></thead>\n<tbody>")?;
        for (values, summary) in self.0.rows() {
            let values: Vec<String> = values
                .into_iter()
                .map(|value| value.map_or(format!("<i>{NO_LABEL}</i>"), |v| Text(v).to_string()))
                .collect();
            write!(f, r#"<tr><th scope="row">{}</th>"#, values.join(" <i>·</i> "))?;
            cells(f, summary)?;
            writeln!(f, "</tr>")?;
        }
        write!(f, r#"</tbody><tfoot><tr><th scope="row">All contracts</th>"#)?;
        cells(f, &self.0.overall)?;
        writeln!(f, "</tr></tfoot></table></div>\n</section>")
    }
}

fn rate_cell(f: &mut Formatter<'_>, measure: &Measure, rate: &Rate) -> fmt::Result {
    write!(f, r#"<td class="{}"><div class="cell"><svg aria-hidden="true">"#, measure.class)?;
    for tick in [0, 25, 50, 75, 100] {
        write!(f, r#"<line class="grid" x1="{tick}%" x2="{tick}%" y2="100%"/>"#)?;
    }
    let Some((value, interval)) = rate.rate.zip(rate.interval) else {
        return write!(f, r#"</svg><span class="none">{NO_DATA}</span></div></td>"#);
    };
    let [at, low, width] = [value, interval.low, interval.high - interval.low].map(|x| x * 100.0);
    write!(
        f,
        r#"<rect class="band" x="{low:.2}%" y="15" width="{width:.2}%" height="8" rx="2"/>"#
    )?;
    write!(f, r#"<circle cx="{at:.2}%" cy="19" r="5.5"/></svg>"#)?;
    write!(
        f,
        "<span><b>{}%</b> {}<small>{} of {}</small></span></div></td>",
        escape(&percent(value)),
        escape(&range(interval)),
        rate.count,
        rate.total
    )
}
