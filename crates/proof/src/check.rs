//! The checker. A position is settled once the strategy is shown to reach its goal from there,
//! which rests only on finished games and on positions settled before it. Where endless play
//! is a draw, a strategy that needs no more than that may also rest on a position that led to it.
//! The moves before the claim's position count towards a repetition, which is never taken for a win.

use plyscope_core::{Error, Event, Game, Line, Monitor, Player, Result, Score, play_moves};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Proof;
use crate::format::{Branch, ENDLESS_DRAWS, MAX_POSITIONS, SECTIONS, at_line, too_large};

/// Far beyond a game that can be solved. It bounds the memory that one line can ask for.
const MAX_BRANCH_BYTES: usize = 1 << 20;

impl Proof<'_> {
    /// Lets the check count play that never ends as a draw, which the game's rules must bear out.
    #[must_use]
    pub fn with_endless_draws(mut self) -> Self {
        self.endless_draws = true;
        self
    }

    /// Checks both strategies by the rules of `game`, and returns how many unfinished positions
    /// they hold. `inputs` is the digest of the files that `game` was read from, if any.
    ///
    /// # Errors
    /// [`Error::Invalid`] says why the proof does not hold.
    pub fn check<G: Game>(
        &self,
        game: &G,
        inputs: Option<&str>,
        monitor: &Monitor,
    ) -> Result<usize> {
        let claim = self.claim();
        self.check_inputs(inputs)?;
        if self.is_by_sums() {
            let name = game.name();
            return Err(Error::invalid(format!(
                "it is by sums, but {name} is not known to fall apart"
            )));
        }
        if claim.assumes_endless_draws && !self.endless_draws {
            return Err(Error::invalid(format!(
                "the proof assumes that {ENDLESS_DRAWS}, which the rules of {} do not bear out",
                game.name()
            )));
        }
        let history = claim.line(game)?;
        if let Some(score) = history.score(game).filter(|_| game.score(history.last()).is_none()) {
            let fault = format!("repetition has ended the game, with the score {score}");
            return if score == claim.value { Ok(0) } else { Err(Error::invalid(fault)) };
        }
        let (root, before) = (history.last(), history.moves().len());
        let goals = claim.goals(game.to_move(root));
        let mut positions = 0;
        for ((section, branches), (player, goal)) in
            SECTIONS.iter().zip(&self.strategies).zip(goals)
        {
            // Where no score is worse than the goal, any play will do.
            if branches.is_empty() && goal <= -game.max_score() {
                continue;
            }
            let path = history.clone();
            let room = MAX_POSITIONS - positions;
            let on_path = (self.endless_draws && self.may_cycle && goal <= 0)
                .then(|| FxHashMap::from_iter([(root.clone(), before)]));
            let mut checker = Checker {
                game,
                player,
                goal,
                path,
                before,
                on_path,
                settled: FxHashSet::default(),
                room,
            };
            checker
                .run(branches, monitor)
                .map_err(|error| error.at(format_args!("{section} {}", claim.value)))?;
            positions += checker.settled.len();
        }
        Ok(positions)
    }

    pub(crate) fn check_inputs(&self, inputs: Option<&str>) -> Result<()> {
        let claimed = self.claim().inputs.as_deref();
        if claimed == inputs {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "the proof is about other input files: their digest is {}, and here it is {}",
            claimed.unwrap_or("absent"),
            inputs.unwrap_or("absent"),
        )))
    }
}

struct Checker<'a, G: Game> {
    game: &'a G,
    /// Who plays the strategy, and the least that they must score.
    player: Player,
    goal: Score,
    path: Line<G::Position>,
    /// How many of its plies lead to the claim's position.
    before: usize,
    /// The ply at which each position first comes in the path, if a cycle reaches the goal.
    on_path: Option<FxHashMap<G::Position, usize>>,
    settled: FxHashSet<G::Position>,
    room: usize,
}

impl<G: Game> Checker<'_, G> {
    fn run(&mut self, branches: &[Branch<'_>], monitor: &Monitor) -> Result<()> {
        // Whether the last position of the path was returned to from a child that is settled.
        let mut answered = false;
        for (index, branch) in branches.iter().enumerate() {
            if index % 256 == 0 {
                monitor.check()?;
                monitor.report(Event::Progress(index as u64, branches.len() as u64));
            }
            let (line, kept, plies) =
                (branch.line, branch.kept_plies, self.path.moves().len() - self.before);
            if kept > plies {
                let fault = format!("this keeps {kept} plies, but the branch before has {plies}");
                return Err(at_line(line, fault));
            }
            self.go_back(kept, &mut answered)
                .map_err(|error| error.at(format_args!("above line {line}")))?;
            if kept > MAX_POSITIONS || branch.moves.len() > MAX_BRANCH_BYTES {
                return Err(too_large());
            }
            let played = play_moves(self.game, self.path.last().clone(), branch.moves)
                .map_err(|error| error.at(format_args!("line {line}")))?;
            if played.moves().is_empty() {
                return Err(at_line(line, "the branch has no move".into()));
            }
            for &legal in played.moves() {
                self.path.push(self.game, legal);
                if let Some(on_path) = &mut self.on_path {
                    on_path.entry(self.path.last().clone()).or_insert(self.path.moves().len());
                }
            }
            answered = false;
        }
        self.go_back(0, &mut answered)?;
        self.settle(answered)
    }

    /// Settles the positions of the path that lie past `plies`, and leaves them.
    fn go_back(&mut self, plies: usize, answered: &mut bool) -> Result<()> {
        while self.path.moves().len() > self.before + plies {
            self.settle(*answered)?;
            let (last, ply) = (self.path.last(), self.path.moves().len());
            if let Some(on_path) = self.on_path.as_mut().filter(|on_path| on_path[last] == ply) {
                on_path.remove(last);
            }
            self.path.undo();
            *answered = true;
        }
        Ok(())
    }

    fn settle(&mut self, answered: bool) -> Result<()> {
        let (game, position) = (self.game, &self.path.last().clone());
        match self.status() {
            Status::Reached => return Ok(()),
            Status::Missed(score) => return Err(self.missed(score, None)),
            Status::Repeated => return Err(self.repeated(None)),
            Status::Open => {}
        }
        if game.to_move(position) != self.player {
            for reply in game.legal_moves(position) {
                let name = || game.move_name(position, reply);
                self.path.push(game, reply);
                let status = self.status();
                self.path.undo();
                match status {
                    Status::Reached => {}
                    Status::Missed(score) => return Err(self.missed(score, Some(name()))),
                    Status::Repeated => return Err(self.repeated(Some(name()))),
                    Status::Open => {
                        let (place, reply) = (self.place(None), name());
                        return Err(Error::invalid(format!(
                            "{place}, the reply `{reply}` is missing"
                        )));
                    }
                }
            }
        } else if !answered {
            let (place, player) = (self.place(None), self.player.symbol());
            return Err(Error::invalid(format!("{place}, the move for {player} is missing")));
        }
        self.settled.insert(position.clone());
        if self.settled.len() > self.room { Err(too_large()) } else { Ok(()) }
    }

    /// What is known of the last position of the path.
    fn status(&self) -> Status {
        let (position, ply) = (self.path.last(), self.path.moves().len());
        if self.before > 0 && is_ended_by_history(self.game, &self.path) {
            return if self.on_path.is_some() { Status::Reached } else { Status::Repeated };
        }
        let first_ply = self.on_path.as_ref().and_then(|on_path| on_path.get(position));
        let is_cycle = first_ply.is_some_and(|&first| first < ply);
        match self.game.payoff(position, self.player) {
            Some(score) if score < self.goal => Status::Missed(score),
            None if !is_cycle && !self.settled.contains(position) => Status::Open,
            _ => Status::Reached,
        }
    }

    fn missed(&self, score: Score, reply: Option<String>) -> Error {
        let (place, player, goal) = (self.place(reply), self.player.symbol(), self.goal);
        Error::invalid(format!("{place}, {player} scores {score}, but the claim needs {goal}"))
    }

    fn repeated(&self, reply: Option<String>) -> Error {
        Error::invalid(format!("{}, repetition ends the game", self.place(reply)))
    }

    fn place(&self, reply: Option<String>) -> String {
        let names = self.path.names(self.game).into_iter().skip(self.before);
        let names: Vec<String> = names.chain(reply).collect();
        if names.is_empty() { "at the start".into() } else { format!("after {}", names.join(" ")) }
    }
}

enum Status {
    /// The game is over with the goal reached, or the position is settled or closes a cycle.
    Reached,
    /// The game is over with this score, short of the goal.
    Missed(Score),
    /// Repetition ends the game, and a draw is not enough or not assured.
    Repeated,
    Open,
}

pub(crate) fn is_ended_by_history<G: Game>(game: &G, line: &Line<G::Position>) -> bool {
    game.score(line.last()).is_none() && line.score(game).is_some()
}
