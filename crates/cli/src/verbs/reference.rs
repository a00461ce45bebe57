//! `metrics` and `completions`: what this version knows by heart.

use receipt_base::{Exit, Failure};
use receipt_procedures::{Definition, PROCEDURES, Procedure};
use serde_json::{Value, json};

use crate::context::Context;

pub fn metrics(context: &Context) -> Result<Exit, Failure> {
    let metric = |one: &Definition| json!({ "name": one.metric, "definition": one.text, "agrees_with": one.agrees_with });
    let procedure = |one: &&Procedure| json!({ "name": one.name, "version": one.version, "metrics": one.definitions.iter().map(metric).collect::<Value>() });
    let all = json!({ "procedures": PROCEDURES.iter().map(procedure).collect::<Value>() });
    context.output.print(&all, Exit::Confirmed, |page, _| {
        for procedure in PROCEDURES {
            page.line(format_args!("{} v{}", procedure.name, procedure.version));
            for definition in procedure.definitions {
                let like = definition
                    .agrees_with
                    .map(|tool| format!(" (like {tool})"))
                    .unwrap_or_default();
                page.line(format_args!("  {:<15} {}{like}", definition.metric, definition.text));
            }
        }
    })
}

pub fn completions(shell: clap_complete::Shell, context: &Context) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::command(), "receipt", &mut script);
    let script = String::from_utf8_lossy(&script);
    context
        .output
        .print(&json!({ "script": script }), Exit::Confirmed, |page, _| page.block("", &script))
}
