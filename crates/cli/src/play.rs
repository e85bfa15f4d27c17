//! `plyscope play`.

use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Error, Game, Line, Monitor, Move, Player, Result, move_list};
use plyscope_lab::{Lab, Setup, Start};
use plyscope_play::{MAX_PLIES, Players, Strategy, final_scores, win_share};
use plyscope_report::board_text;
use serde_json::json;

use crate::console::Console;

const HELP: &str = "Type a move, or one of: moves, hint, undo, board, quit.";
/// How long a wait for the person goes without a look at the monitor.
const TICK: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    setup: Setup,
    /// The seats that you play: letters such as X or XO, first (sente), second (gote), all or none
    #[arg(long = "as", value_name = "SEATS", default_value = "X")]
    seats: String,
    /// The computer: effort=N, random, depth=N, playouts=N or perfect [default: effort=2500, or guarded:depth=3 in
    /// the shogi family]
    #[arg(long, value_name = "PLAYER")]
    opponent: Option<Strategy>,
    /// The seed of the computer's random choices
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Stop after this many plies
    #[arg(long, value_name = "N", default_value_t = MAX_PLIES)]
    max_plies: u32,
}

struct Sitting<'a> {
    game: AnyGame,
    line: Line<AnyPosition>,
    people: Vec<Player>,
    players: Players,
    computer: Strategy,
    seed: u64,
    console: &'a Console,
    monitor: &'a Monitor,
    typed: Receiver<std::io::Result<String>>,
}

pub(crate) fn run(args: &Args, lab: &Lab, console: &Console) -> Result<()> {
    let (Start { game, line }, monitor) = (lab.start(&args.setup)?, &lab.monitor);
    let people = parse_seats(&args.seats, game.players())?;
    let computer = args.opponent.clone().unwrap_or_else(|| game.own_players().opponent.clone());
    let players = game.players_for([&computer], line.last(), &lab.resources, monitor)?;
    console.hide_progress();
    let (sender, typed) = sync_channel(0);
    if !people.is_empty() {
        std::thread::spawn(move || std::io::stdin().lines().try_for_each(|line| sender.send(line)));
    }
    let seed = args.seed;
    let mut sitting =
        Sitting { game, line, people, players, computer, seed, console, monitor, typed };
    console.say(HELP)?;
    while sitting.line.score(&sitting.game).is_none()
        && sitting.line.moves().len() < args.max_plies as usize
    {
        match monitor.check().and_then(|()| sitting.take_turn()) {
            Ok(true) => {}
            Ok(false) | Err(Error::Stopped) => break,
            Err(error) => return Err(error),
        }
    }
    sitting.conclude()
}

fn parse_seats(text: &str, players: usize) -> Result<Vec<Player>> {
    let all = String::from_iter(&Player::SYMBOLS[..players]);
    let letters = match text.trim().to_lowercase().as_str() {
        "first" | "sente" => "X",
        "second" | "gote" => "O",
        "all" | "both" => &all,
        "none" => "",
        _ => text,
    };
    let letters = letters.chars().filter(|&letter| letter != ',' && !letter.is_whitespace());
    let seat = |letter| Player::from_symbol(letter).filter(|seat| seat.index() < players);
    letters.map(seat).collect::<Option<_>>().ok_or_else(|| {
        Error::invalid(format!(
            "--as is `{text}`; give letters of {all}, first, second, all or none"
        ))
    })
}

impl Sitting<'_> {
    /// Plays or takes back a move. False once the person has left.
    fn take_turn(&mut self) -> Result<bool> {
        let mover = self.game.to_move(self.line.last());
        if self.people.contains(&mover) {
            return self.ask();
        }
        let chosen = self.think()?;
        self.console.say(&format!("{} plays {}.", self.side(mover), self.name(chosen)))?;
        self.line.push(&self.game, chosen);
        Ok(true)
    }

    fn think(&self) -> Result<Move> {
        let seed = self.seed ^ (self.line.moves().len() as u64) << 32;
        let line = &mut *self.game.cursor(&self.line);
        self.players.choose_move(line, &self.computer, seed, self.monitor)
    }

    fn ask(&mut self) -> Result<bool> {
        self.console.say(&self.board())?;
        loop {
            self.monitor.check()?;
            let typed = match self.typed.recv_timeout(TICK) {
                Ok(read) => read.map_err(|cause| Error::io("read", "standard input", cause))?,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(false),
            };
            // A legal move comes first, as a vertex may be named `quit`.
            let parse = |name: &str| self.game.parse_move(self.line.last(), name);
            let refusal =
                match parse(typed.trim()).or_else(|_| parse(typed.trim().trim_matches('"'))) {
                    Ok(legal) => {
                        self.line.push(&self.game, legal);
                        return Ok(true);
                    }
                    Err(refusal) => refusal,
                };
            let reply = match typed.trim().to_lowercase().as_str() {
                "quit" | "exit" => return Ok(false),
                "undo" if self.undo() => return Ok(true),
                "undo" => "You have made no move to take back.".into(),
                "moves" => {
                    let moves = self.game.legal_moves(self.line.last()).into_iter();
                    moves.map(|legal| self.name(legal)).collect::<Vec<_>>().join(", ")
                }
                "hint" => format!("The computer would play {}.", self.name(self.think()?)),
                "board" => self.board(),
                "" | "help" | "?" => HELP.into(),
                _ if self.console.json => return Err(refusal),
                _ => refusal.to_string(),
            };
            self.console.say(&reply)?;
        }
    }

    /// Goes back to the last position in which a person moved.
    fn undo(&mut self) -> bool {
        let earlier = &self.line.positions()[..self.line.moves().len()];
        let theirs = |position| self.people.contains(&self.game.to_move(position));
        let Some(ply) = earlier.iter().rposition(theirs) else { return false };
        while self.line.moves().len() > ply {
            self.line.undo();
        }
        true
    }

    fn name(&self, legal: Move) -> String {
        self.game.move_name(self.line.last(), legal)
    }

    fn side(&self, seat: Player) -> String {
        self.game.view(self.line.last()).side_name(seat)
    }

    fn board(&self) -> String {
        format!("\n{}", board_text(&self.game, self.line.last()))
    }

    fn conclude(&self) -> Result<()> {
        let Self { game, line, .. } = self;
        let moves = line.names(game);
        let scores = final_scores(game, line);
        let seats = || (0..scores.len() as u8).map(Player);
        let winner = seats().find(|seat| win_share(&scores, seat.index()) == 1.0);
        let json = json!({
            "game": game.name(),
            "moves": moves,
            "finished": !scores.is_empty(),
            "scores": scores,
            "winner": winner.map(Player::symbol),
        });
        self.console.answer(&json, || {
            let each =
                seats().map(|seat| format!("{} {:+}", self.side(seat), scores[seat.index()]));
            let scored = each.collect::<Vec<_>>().join(", ");
            let result = match winner {
                Some(winner) => format!("{} wins ({scored}).", self.side(winner)),
                None if scores.is_empty() => "The game is left unfinished.".into(),
                None => format!("A draw ({scored})."),
            };
            Ok(format!("{}{result}\nMoves: {}", self.board(), move_list(&moves)))
        })
    }
}
