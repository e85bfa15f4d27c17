//! `plyscope games`.

use plyscope_catalog::Family;
use plyscope_core::Result;
use serde_json::{Value, json};

use crate::console::Console;

pub(crate) fn run(console: &Console) -> Result<()> {
    let families = || console.lab.catalog.families();
    let json = json!({"games": families().map(describe).collect::<Value>()});
    console.answer(&json, || Ok(families().map(paragraph).collect::<Vec<_>>().join("\n")))
}

fn describe(family: &Family) -> Value {
    let options =
        family.options().map(|option| json!({"syntax": option.syntax, "help": option.help}));
    json!({
        "name": family.name,
        "summary": family.summary,
        "example": family.example,
        "options": options.collect::<Value>(),
    })
}

fn paragraph(family: &Family) -> String {
    let width = family.options().map(|option| option.syntax.len()).max().unwrap_or(0);
    let options =
        family.options().map(|option| format!("    {:width$}  {}\n", option.syntax, option.help));
    format!("{}\n  {}\n{}", family.example, family.summary, options.collect::<String>())
}
