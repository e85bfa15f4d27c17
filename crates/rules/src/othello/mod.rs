//! Othello on even rectangles from 4x4 to 8x8.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub mod bitboard;
#[cfg(test)]
mod tests;

use plyscope_core::bits::Bits;
use plyscope_core::cpu::{Avx2, Cpu, Portable};
use plyscope_core::grid::Grid;
use plyscope_core::view::View;
use plyscope_core::{Error, Game, Move, Player, Result, Score, Solvable};

use self::bitboard::{flips, least_image, reach};

/// The move of a player who has no other. Any other move is the number of a [`bitboard`] bit.
pub const PASS: Move = Move(64);

/// What the cells that are still empty at the end count for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Empties {
    /// They go to the side with more discs, as in tournaments.
    #[default]
    Winner,
    /// They count for nobody.
    Ignored,
}

impl Empties {
    /// The final score of a player who ends `lead` discs ahead with `empty` cells unplayed.
    #[inline(always)]
    pub fn score(self, lead: Score, empty: u32) -> Score {
        match self {
            Self::Winner => lead + lead.signum() * empty as Score,
            Self::Ignored => lead,
        }
    }
}

/// Othello on one size of board. The score is the difference in discs.
#[derive(Clone, Debug)]
pub struct Othello {
    grid: Grid,
    empties: Empties,
    board: u64,
    avx2: Option<Avx2>,
}

/// The discs on the board, laid out as [`bitboard`] draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    mine: u64,
    theirs: u64,
    /// Where the mover can play. Both `moves` and `score` need it, so it is found once.
    playable: u64,
    to_move: Player,
    over: bool,
}

impl Position {
    /// The discs of the player to move, and of the other.
    #[inline]
    pub fn discs(&self) -> (u64, u64) {
        (self.mine, self.theirs)
    }

    #[inline]
    fn lead(&self) -> Score {
        self.mine.count_ones() as Score - self.theirs.count_ones() as Score
    }
}

/// Evaluates `$work` with `$cpu` bound to the best instruction set that `$game` may use.
macro_rules! on_best_cpu {
    ($game:expr, |$cpu:ident| $work:expr) => {
        match ($game.avx2, Portable) {
            (Some($cpu), _) => $cpu.run(
                #[inline(always)]
                || $work,
            ),
            (None, $cpu) => $work,
        }
    };
}

impl Othello {
    /// The game on `rows` by `columns` cells, each of which is 4, 6 or 8.
    pub fn new(rows: usize, columns: usize, empties: Empties) -> Result<Self> {
        if ![rows, columns].iter().all(|side| [4, 6, 8].contains(side)) {
            return Err(Error::invalid(format!(
                "Othello has no {rows}x{columns} board; each side is 4, 6 or 8"
            )));
        }
        let grid = Grid { rows, columns };
        let board = u64::from_cells((0..grid.cells()).map(|cell| bit_of(grid, cell)));
        Ok(Self { grid, empties, board, avx2: Avx2::detect() })
    }

    /// The size of the board.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// What empty cells count for at the end.
    pub fn empties(&self) -> Empties {
        self.empties
    }

    /// The cells of the board, as a [`bitboard`].
    pub fn board(&self) -> u64 {
        self.board
    }

    /// How many discs a player has.
    pub fn disc_count(&self, position: &Position, player: Player) -> u32 {
        if player == position.to_move { position.mine } else { position.theirs }.count_ones()
    }

    fn owner(&self, position: &Position, cell: usize) -> Option<Player> {
        let bit = bit_of(self.grid, cell);
        let mine = position.mine.has(bit).then_some(position.to_move);
        mine.or(position.theirs.has(bit).then_some(position.to_move.opponent()))
    }

    #[inline(always)]
    fn playable(&self, cpu: impl Cpu, mine: u64, theirs: u64) -> u64 {
        reach(cpu, mine, theirs) & self.board & !(mine | theirs)
    }

    #[inline(always)]
    fn position(&self, cpu: impl Cpu, mine: u64, theirs: u64, to_move: Player) -> Position {
        let playable = self.playable(cpu, mine, theirs);
        let over = playable == 0 && self.playable(cpu, theirs, mine) == 0;
        Position { mine, theirs, playable, to_move, over }
    }

    #[inline(always)]
    fn after(&self, cpu: impl Cpu, position: &Position, legal: Move) -> Position {
        let Position { mut mine, mut theirs, .. } = *position;
        if legal != PASS {
            let turned = flips(cpu, mine, theirs, legal.0);
            (mine, theirs) = (mine | turned | 1 << legal.0, theirs ^ turned);
        }
        self.position(cpu, theirs, mine, position.to_move.opponent())
    }

    /// Counts sequences of at least two plies, the last of them in bulk.
    fn count_deep(&self, cpu: impl Cpu, position: &Position, depth: u32) -> u64 {
        cpu.run(
            #[inline(always)]
            || {
                let mut count = 0;
                // The last level has a loop of its own, which calls nothing and so spills nothing.
                if depth == 2 {
                    self.moves(
                        position,
                        #[inline(always)]
                        |legal| count += move_count(&self.after(cpu, position, legal)),
                    );
                } else {
                    self.moves(
                        position,
                        #[inline(always)]
                        |legal| {
                            count +=
                                self.count_deep(cpu, &self.after(cpu, position, legal), depth - 1);
                        },
                    );
                }
                count
            },
        )
    }
}

#[inline(always)]
fn move_count(position: &Position) -> u64 {
    u64::from(position.playable.count_ones().max(u32::from(!position.over)))
}

/// The bit of a cell of the grid.
fn bit_of(grid: Grid, cell: usize) -> usize {
    let (row, column) = grid.locate(cell);
    (row + 4 - grid.rows / 2) * 8 + column + 4 - grid.columns / 2
}

impl Game for Othello {
    type Position = Position;

    fn name(&self) -> String {
        let option = if self.empties == Empties::Ignored { ",empties=ignored" } else { "" };
        format!("othello:{}{option}", self.grid)
    }

    fn start(&self) -> Position {
        self.position(Portable, 1 << 28 | 1 << 35, 1 << 27 | 1 << 36, Player::FIRST)
    }

    #[inline]
    fn to_move(&self, position: &Position) -> Player {
        position.to_move
    }

    #[inline(always)]
    fn moves(&self, position: &Position, mut visit: impl FnMut(Move)) {
        if position.playable == 0 && !position.over {
            visit(PASS);
        }
        for bit in position.playable.cells() {
            visit(Move(bit as u32));
        }
    }

    #[inline]
    fn play(&self, position: &Position, legal: Move) -> Position {
        on_best_cpu!(self, |cpu| self.after(cpu, position, legal))
    }

    #[inline]
    fn score(&self, position: &Position) -> Option<Score> {
        let empty = self.board & !(position.mine | position.theirs);
        position.over.then(|| self.empties.score(position.lead(), empty.count_ones()))
    }

    fn move_name(&self, position: &Position, legal: Move) -> String {
        self.move_place(position, legal).map_or_else(|| "pass".into(), |cell| self.grid.name(cell))
    }

    fn max_score(&self) -> Score {
        self.grid.cells() as Score
    }

    fn position_text(&self, position: &Position) -> Option<String> {
        Some(self.grid.position_text(|cell| self.owner(position, cell), position.to_move))
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let (owners, to_move) = self.grid.parse_position(text, 2)?;
        let discs = |player| {
            let cells = (0..owners.len()).filter(|&cell| owners[cell] == Some(player));
            u64::from_cells(cells.map(|cell| bit_of(self.grid, cell)))
        };
        Ok(self.position(Portable, discs(to_move), discs(to_move.opponent()), to_move))
    }

    fn view(&self, position: &Position) -> View {
        let mut view = View::squares(self.grid, |cell| self.owner(position, cell));
        let [x, o] = [Player::FIRST, Player::SECOND].map(|side| self.disc_count(position, side));
        view.notes.push(format!("discs: X {x}, O {o}"));
        view
    }

    fn move_place(&self, _: &Position, legal: Move) -> Option<usize> {
        (legal != PASS).then(|| (self.board & ((1 << legal.0) - 1)).count_ones() as usize)
    }

    #[inline]
    fn canonical(&self, position: &Position) -> Position {
        let square = self.grid.rows == self.grid.columns;
        let (mine, theirs) = least_image(position.mine, position.theirs, square);
        on_best_cpu!(self, |cpu| self.position(cpu, mine, theirs, position.to_move))
    }

    #[inline]
    fn standing(&self, position: &Position) -> Option<Score> {
        Some(position.lead())
    }

    fn features(&self, position: &Position, visit: impl FnMut(u32)) {
        crate::features::of_stones(position.mine, position.theirs, 0, visit);
    }

    fn ending(&self, position: &Position) -> &'static str {
        match (position.mine, position.theirs) {
            (mine, theirs) if mine | theirs == self.board => "full board",
            (0, _) | (_, 0) => "wipe-out",
            _ => "neither can move",
        }
    }

    fn rules_applied(&self, _: &Position, legal: Move, mut visit: impl FnMut(&'static str)) {
        if legal == PASS {
            visit("pass");
        }
    }

    fn count_sequences(&self, position: &Position, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => move_count(position),
            _ => on_best_cpu!(self, |cpu| self.count_deep(cpu, position, depth)),
        }
    }
}

impl Solvable for Othello {
    type Key = [u64; 2];

    #[inline]
    fn key(&self, position: &Position) -> Option<[u64; 2]> {
        let square = self.grid.rows == self.grid.columns;
        Some(least_image(position.mine, position.theirs, square).into())
    }
}
