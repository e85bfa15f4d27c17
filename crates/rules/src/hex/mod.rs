//! Hex: players take turns to place a stone. The first joins the top and bottom rows with a chain,
//! and the second the left and right columns. A full board always has exactly one winner.

mod board;
mod chains;
#[cfg(test)]
mod tests;

pub use board::{Board, STEPS};
use chains::Chains;
use plyscope_core::bits::Bits;
use plyscope_core::symmetry::BitMap;
use plyscope_core::view::View;
use plyscope_core::{Error, Game, Move, Player, Random, Result, Score, Solvable};

use crate::urn::Urn;

/// The move that takes over the opening stone. Every other move is the number of a cell.
pub const SWAP: Move = Move(u32::MAX);

/// Hex on bitboards of type `B`.
///
/// ```
/// use plyscope_core::Game;
/// use plyscope_rules::hex::Hex;
///
/// let game = Hex::<u64>::new(3, 3)?.without_centre()?;
/// assert_eq!(game.legal_moves(&game.start()).len(), 8);
/// # Ok::<(), plyscope_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hex<B> {
    board: Board<B>,
    /// The cells that the first stone may not take.
    barred: B,
    swap: bool,
    half_turn: BitMap<B>,
}

/// The stones on the board. Bit `i` of a set is cell `i` of the board's grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position<B> {
    mine: B,
    theirs: B,
    to_move: Player,
    /// Whether `theirs` joins its edges.
    lost: bool,
}

impl<B: Bits> Position<B> {
    /// The stones of the player to move, and of the other.
    #[inline]
    pub fn stones(&self) -> (B, B) {
        (self.mine, self.theirs)
    }

    /// Whose stone is on `cell`.
    pub fn owner(&self, cell: usize) -> Option<Player> {
        let mine = self.mine.has(cell).then_some(self.to_move);
        mine.or(self.theirs.has(cell).then_some(self.to_move.opponent()))
    }
}

impl<B: Bits> Hex<B> {
    /// Plain Hex on `rows` by `columns` cells.
    pub fn new(rows: usize, columns: usize) -> Result<Self> {
        let board = Board::new(rows, columns)?;
        let images: Vec<usize> = (0..board.grid().cells()).rev().collect();
        Ok(Self { board, barred: B::EMPTY, swap: false, half_turn: BitMap::new(&images) })
    }

    /// Bars the first stone from the [centre](Board::centre). A board that is all centre is refused.
    pub fn without_centre(self) -> Result<Self> {
        let barred = self.board.centre();
        if barred == self.board.cells() {
            let grid = self.board.grid();
            return Err(Error::invalid(format!(
                "no-centre leaves no first move on a {grid} board"
            )));
        }
        Ok(Self { barred, ..self })
    }

    /// Lets the second player answer the first stone with [`SWAP`], which replaces it by a stone of
    /// their own, mirrored in the long diagonal. Only a square board has that mirror.
    pub fn with_swap(self) -> Result<Self> {
        let grid = self.board.grid();
        if grid.rows != grid.columns {
            return Err(Error::invalid(format!(
                "swap mirrors the first stone in the diagonal, so it needs a square board, not {grid}"
            )));
        }
        Ok(Self { swap: true, ..self })
    }

    /// The board's shape.
    #[inline]
    pub fn board(&self) -> &Board<B> {
        &self.board
    }

    /// The cells without a stone.
    #[inline]
    pub fn empty_cells(&self, position: &Position<B>) -> B {
        self.board.cells() & !(position.mine | position.theirs)
    }

    /// Whether `no-centre` or `swap` bears on this move or a later one. If not, the rest of the
    /// game is plain Hex.
    #[inline]
    pub fn has_opening_rule(&self, position: &Position<B>) -> bool {
        let blank = !(position.mine | position.theirs).any();
        (blank && (self.swap || self.barred.any())) || self.may_swap(position)
    }

    /// Whether [`SWAP`] is legal, if the game is not over.
    #[inline]
    pub fn may_swap(&self, position: &Position<B>) -> bool {
        self.swap
            && !position.mine.any()
            && position.to_move == Player::SECOND
            && position.theirs.count() == 1
    }

    #[cold]
    fn swapped(&self, position: &Position<B>) -> Position<B> {
        let grid = self.board.grid();
        let places = position.theirs.cells().map(|cell| grid.locate(cell));
        let theirs = B::from_cells(places.map(|(row, column)| grid.cell(column, row)));
        Position { mine: B::EMPTY, theirs, to_move: Player::FIRST, lost: false }
    }

    /// Places up to `limit` stones on the cells that `draw` gives, and counts them. Each player's
    /// chains grow from one edge only, so a stone is visited once in the whole game.
    #[inline(always)]
    fn fill(
        &self,
        position: &Position<B>,
        limit: usize,
        mut draw: impl FnMut(&mut Urn) -> usize,
    ) -> (Position<B>, usize) {
        if position.lost || limit == 0 {
            return (*position, 0);
        }
        let mut urn = Urn::of(self.empty_cells(position));
        let mut to_move = position.to_move;
        let mut mine = Chains::new(&self.board, position.mine, to_move);
        let mut theirs = Chains::new(&self.board, position.theirs, to_move.opponent());
        // Somebody has won before the urn is empty.
        let (mut lost, mut plies) = (false, 0);
        while !lost && plies < limit {
            lost = mine.add(&self.board, draw(&mut urn));
            (mine, theirs, to_move, plies) = (theirs, mine, to_move.opponent(), plies + 1);
        }
        (Position { mine: mine.stones(), theirs: theirs.stones(), to_move, lost }, plies)
    }
}

impl<B: Bits> Game for Hex<B> {
    type Position = Position<B>;

    fn name(&self) -> String {
        let centre = if self.barred.any() { ",no-centre" } else { "" };
        let swap = if self.swap { ",swap" } else { "" };
        format!("hex:{}{centre}{swap}", self.board.grid())
    }

    fn start(&self) -> Position<B> {
        Position { mine: B::EMPTY, theirs: B::EMPTY, to_move: Player::FIRST, lost: false }
    }

    #[inline]
    fn to_move(&self, position: &Position<B>) -> Player {
        position.to_move
    }

    #[inline]
    fn moves(&self, position: &Position<B>, mut visit: impl FnMut(Move)) {
        if position.lost {
            return;
        }
        let empty = self.empty_cells(position);
        let open = if empty == self.board.cells() { empty ^ self.barred } else { empty };
        open.for_each_cell(|cell| visit(Move(cell as u32)));
        if self.may_swap(position) {
            visit(SWAP);
        }
    }

    #[inline]
    fn play(&self, position: &Position<B>, legal: Move) -> Position<B> {
        if legal == SWAP {
            return self.swapped(position);
        }
        let cell = legal.0 as usize;
        let placed = position.mine | B::bit(cell);
        Position {
            mine: position.theirs,
            theirs: placed,
            to_move: position.to_move.opponent(),
            lost: self.board.connects_through(placed, cell, position.to_move),
        }
    }

    #[inline]
    fn score(&self, position: &Position<B>) -> Option<Score> {
        position.lost.then_some(-1)
    }

    fn move_name(&self, _: &Position<B>, legal: Move) -> String {
        if legal == SWAP { "swap".to_owned() } else { self.board.grid().name(legal.0 as usize) }
    }

    fn position_text(&self, position: &Position<B>) -> Option<String> {
        Some(self.board.grid().position_text(|cell| position.owner(cell), position.to_move))
    }

    fn parse_position(&self, text: &str) -> Result<Position<B>> {
        let (owners, to_move) = self.board.grid().parse_position(text, 2)?;
        let stones =
            |player| B::from_cells((0..owners.len()).filter(|&cell| owners[cell] == Some(player)));
        let (mine, theirs) = (stones(to_move), stones(to_move.opponent()));
        if self.board.connects(mine, to_move) {
            let side = to_move.symbol();
            return Err(Error::invalid(format!(
                "{side} has joined its edges already, so cannot be to move"
            )));
        }
        let lost = self.board.connects(theirs, to_move.opponent());
        Ok(Position { mine, theirs, to_move, lost })
    }

    fn view(&self, position: &Position<B>) -> View {
        let mut view = View::hexagons(self.board.grid(), |cell| position.owner(cell));
        if position.lost {
            // A chain with no stone to spare: each goes unless the edges would then be apart.
            let joins = |stones| self.board.connects(stones, position.to_move.opponent());
            let chain = position.theirs.cells().fold(position.theirs, |chain, cell| {
                Some(chain ^ B::bit(cell)).filter(|&rest| joins(rest)).unwrap_or(chain)
            });
            view.winning_line = chain.cells().collect();
        }
        view
    }

    fn move_place(&self, _: &Position<B>, legal: Move) -> Option<usize> {
        (legal != SWAP).then_some(legal.0 as usize)
    }

    #[inline]
    fn canonical(&self, position: &Position<B>) -> Position<B> {
        let (mine, theirs) =
            (self.half_turn.apply(position.mine), self.half_turn.apply(position.theirs));
        Position { mine, theirs, ..*position }.min(*position)
    }

    /// The players have other edges, and so features of their own.
    fn features(&self, position: &Position<B>, visit: impl FnMut(u32)) {
        let first = 1024 * u32::from(position.to_move.0);
        crate::features::of_stones(position.mine, position.theirs, first, visit);
    }

    fn ending(&self, _: &Position<B>) -> &'static str {
        "chain"
    }

    fn rules_applied(&self, _: &Position<B>, legal: Move, mut visit: impl FnMut(&'static str)) {
        if legal == SWAP {
            visit("swap");
        }
    }

    fn playout(
        &self,
        position: &Position<B>,
        limit: usize,
        random: &mut Random,
    ) -> (Position<B>, usize) {
        let (position, opening) =
            random.play_until(self, position, limit, |at| !self.has_opening_rule(at));
        let (end, plies) = self.fill(&position, limit - opening, |urn| urn.draw(random));
        (end, opening + plies)
    }

    fn play_by_index(
        &self,
        position: &Position<B>,
        mut choose: impl FnMut(usize) -> usize,
    ) -> Option<Position<B>> {
        let fill = || self.fill(position, usize::MAX, |urn| urn.take(choose(urn.left()))).0;
        (!self.has_opening_rule(position)).then(fill)
    }
}

impl<B: Bits> Solvable for Hex<B> {
    type Key = B::Pair;

    /// Both sets of stones, complemented when the second player is to move. Complements overlap in
    /// every free bit and the sets themselves never do, so one free bit tells the two apart.
    #[inline]
    fn key(&self, position: &Position<B>) -> Option<B::Pair> {
        let Position { mine, theirs, to_move, .. } = self.canonical(position);
        let key = if to_move == Player::FIRST { mine.pair(theirs) } else { (!mine).pair(!theirs) };
        (!(mine | theirs)).any().then_some(key)
    }
}
