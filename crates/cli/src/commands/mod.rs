//! The list of commands.

mod census;
mod check;
mod compare;
mod draw;
mod explore;
mod games;
mod job;
mod learn;
mod measure;
mod owners;
mod perft;
mod play;
mod playouts;
mod positions;
mod selfplay;
mod several_players;
mod solve;
mod study;
mod verify;

use plyscope_core::Result;

use crate::console::Console;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the games and their options
    Games,
    /// Check a rules file by random games, and print one of them
    Check(check::Args),
    /// Find the exact value of a position, and a best move
    Solve(solve::Args),
    /// Find the exact value of every legal move
    Analyze(solve::Search),
    /// Count the won, lost and drawn positions of a game that can repeat
    Census(census::Args),
    /// Count the move sequences of a given length
    Perft(perft::Args),
    /// Play uniformly random games, and time them
    Playouts(playouts::Args),
    /// Let the computer play itself, and measure the games
    Selfplay(selfplay::Args),
    /// Measure B, D and sqrt(B)/D from files of recorded games
    Measure(measure::Args),
    /// Learn the piece values of a shogi variant
    Learn(learn::Args),
    /// Set several games side by side, by exact measures and by self-play
    Compare(compare::Args),
    /// Run a study file: a sweep over game parameters
    Run(study::Args),
    /// Write a page on which to click through a small game
    Explore(explore::Args),
    /// Draw a position with its move values as SVG, PDF or PNG
    Draw(draw::Args),
    /// List who owns each vertex in the Voronoi game
    Owners(owners::Args),
    /// Play a game in the terminal
    Play(play::Args),
    /// Check a proof from `solve --proof`, with the rules alone
    Verify(verify::Args),
    /// Split a solve, a self-play run or a study into shards that resume and run anywhere
    Job(job::Args),
}

impl Command {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        match self {
            Self::Games => games::run(console),
            Self::Check(args) => check::run(&args, console),
            Self::Solve(args) => solve::run(&args, console),
            Self::Analyze(args) => solve::analyze(&args, console),
            Self::Census(args) => census::run(&args, console),
            Self::Perft(args) => perft::run(&args, console),
            Self::Playouts(args) => playouts::run(&args, console),
            Self::Selfplay(args) => selfplay::run(&args, console),
            Self::Measure(args) => measure::run(&args, console),
            Self::Owners(args) => owners::run(&args, console),
            Self::Learn(args) => learn::run(&args, console),
            Self::Compare(args) => compare::run(&args, console),
            Self::Run(args) => study::run(&args, console),
            Self::Explore(args) => explore::run(&args, console),
            Self::Draw(args) => draw::run(&args, console),
            Self::Play(args) => play::run(&args, console),
            Self::Verify(args) => verify::run(&args, console),
            Self::Job(args) => job::run(&args, console),
        }
    }
}
