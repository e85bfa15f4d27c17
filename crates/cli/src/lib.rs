//! The `plyscope` command: arguments to a request for the lab, and its answer to text or JSON.

mod commands;
mod console;
mod play;
mod progress;
mod style;
mod text;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use plyscope_catalog::Catalog;
use plyscope_catalog::foreign::guard;
use plyscope_core::{Error, Result};
use plyscope_lab::{Answer, Limits, Request};
use serde_json::json;

use crate::commands::Question;
use crate::console::Console;

/// Solve board games exactly, measure what a rule does to them, and draw the results
#[derive(Parser)]
#[command(name = "plyscope", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object and nothing else on standard output
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the games and their options
    Games,
    #[command(flatten)]
    Ask(Box<Question>),
    /// Play a game in the terminal
    Play(Box<play::Args>),
}

/// Runs the command line on the games of `catalog`. The status is 2 for bad input and 130 after
/// Ctrl-C.
pub fn main(catalog: Catalog) -> ExitCode {
    run(catalog, std::env::args_os()).into()
}

/// As [`main`], with these arguments, of which the first is the program's name.
pub fn run(catalog: Catalog, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Cli { command, json, limits } = Cli::parse_from(arguments);
    let console = Console::new(catalog, json);
    let run = || match command {
        Command::Games => text::games::run(&console),
        Command::Ask(question) => ask(question.request()?, &limits, &console),
        Command::Play(args) => play::run(&args, &limits.apply(&console.lab, None), &console),
    };
    console.close(limits.pool().and_then(|pool| pool.install(|| guard(run))))
}

fn ask(mut request: Request, limits: &Limits, console: &Console) -> Result<()> {
    let lab = limits.apply(&console.lab, Some(&mut request));
    let answer = match &request {
        // Its rows are printed as they come.
        Request::SolvePositions(each, file) => lab
            .solve_positions(each, file, &mut text::positions::rows(console))
            .map(Answer::Positions),
        request => lab.ask(request),
    };
    if let (Err(error @ Error::Invalid(_)), Request::Verify(_)) = (&answer, &request)
        && console.json
    {
        let verdict = json!({"verified": false, "reason": error.to_string()});
        console.answer(&verdict, || Ok(String::new()))?;
    }
    let answer = answer?;
    console.answer(&answer, || text::of(&answer, &request))?;
    text::shortfall(answer, &request).map_or(Ok(()), Err)
}
