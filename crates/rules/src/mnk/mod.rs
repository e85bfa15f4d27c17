//! m,n,k games: players take turns to place a stone, and `k` or more in a line wins.

mod runs;

use plyscope_core::bits::Bits;
use plyscope_core::grid::Grid;
use plyscope_core::symmetry::{BitMap, grid_symmetries};
use plyscope_core::view::{Token, View};
use plyscope_core::{Error, Game, Move, Player, Random, Result, Score, Solvable};
use runs::Frame;

use crate::urn::Urn;

/// An m,n,k game on bitboards of type `B`. A move is the number of a cell.
#[derive(Clone, Debug)]
pub struct Mnk<B> {
    grid: Grid,
    k: usize,
    board: B,
    /// For each direction in which a line fits: the distance between its neighbouring cells, and
    /// the cells where one can start.
    directions: Vec<(usize, B)>,
    symmetries: Vec<BitMap<B>>,
    frame: Frame,
}

/// The stones on the board. Bit `i` of a set is cell `i` of the [`Grid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position<B> {
    mine: B,
    theirs: B,
    to_move: Player,
    /// Whether `theirs` holds a line.
    lost: bool,
}

impl<B: Bits> Position<B> {
    /// The stones of the player to move, and of the other.
    pub fn stones(&self) -> (B, B) {
        (self.mine, self.theirs)
    }

    fn owner(&self, cell: usize) -> Option<Player> {
        let mine = self.mine.has(cell).then_some(self.to_move);
        mine.or(self.theirs.has(cell).then_some(self.to_move.opponent()))
    }
}

impl<B: Bits> Mnk<B> {
    /// The game of `k` in a line on `rows` by `columns` cells.
    pub fn new(rows: usize, columns: usize, k: usize) -> Result<Self> {
        let grid = Grid::new(rows, columns, B::CAPACITY)?;
        let longest = rows.max(columns);
        if !(1..=longest).contains(&k) {
            return Err(Error::invalid(format!(
                "k is {k}, but a {grid} board needs 1 to {longest}"
            )));
        }
        let reach = k as isize - 1;
        let direction = |(down, right): (isize, isize)| {
            let fits = |&cell: &usize| grid.step(cell, down * reach, right * reach).is_some();
            let starts = B::from_cells((0..grid.cells()).filter(fits));
            starts.any().then_some(((down * columns as isize + right) as usize, starts))
        };
        Ok(Self {
            grid,
            k,
            board: B::from_cells(0..grid.cells()),
            directions: [(0, 1), (1, 0), (1, 1), (1, -1)]
                .into_iter()
                .filter_map(direction)
                .collect(),
            symmetries: grid_symmetries(grid).iter().map(|images| BitMap::new(images)).collect(),
            frame: Frame::new(grid),
        })
    }

    /// The board.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Every set of `k` cells in a line.
    pub fn lines(&self) -> Vec<B> {
        let line = |start: usize, step: usize| B::from_cells((0..self.k).map(|i| start + i * step));
        let directions = self.directions.iter();
        directions
            .flat_map(|&(step, starts)| starts.cells().map(move |start| line(start, step)))
            .collect()
    }

    /// The cells without a stone.
    #[inline]
    pub fn empty_cells(&self, position: &Position<B>) -> B {
        self.board & !(position.mine | position.theirs)
    }

    #[inline]
    fn has_line(&self, stones: B) -> bool {
        self.directions.iter().any(|&(step, starts)| {
            (0..self.k).fold(starts, |open, i| open & (stones >> (i * step))).any()
        })
    }

    #[inline]
    fn has_line_through(&self, stones: B, cell: usize) -> bool {
        self.directions.iter().any(|&(step, starts)| {
            // These runs may wrap round an edge, but no line that starts in `starts` does.
            let holds = |at: usize| at < B::CAPACITY && stones.has(at);
            let before = (1..self.k).take_while(|i| holds(cell.wrapping_sub(i * step))).count();
            let after = (1..self.k).take_while(|i| holds(cell + i * step)).count();
            (self.k - 1 - after..=before).any(|back| starts.has(cell - back * step))
        })
    }

    /// Places up to `limit` stones on the cells that `draw` gives, and counts them.
    #[inline(always)]
    fn fill(
        &self,
        position: &Position<B>,
        limit: usize,
        mut draw: impl FnMut(&mut Urn) -> usize,
    ) -> (Position<B>, usize) {
        let Position { mut mine, mut theirs, mut to_move, mut lost } = *position;
        let mut runs = self.frame.new_runs();
        let half = runs.len() / 2;
        let (mut my_runs, mut their_runs) = runs.split_at_mut(half);
        mine.for_each_cell(|cell| _ = self.frame.add(my_runs, cell));
        theirs.for_each_cell(|cell| _ = self.frame.add(their_runs, cell));
        let mut urn = Urn::of(self.empty_cells(position));
        let (limit, mut plies) = (limit.min(urn.left()), 0);
        while !lost && plies < limit {
            let cell = draw(&mut urn);
            lost = self.frame.add(my_runs, cell) >= self.k;
            (mine, theirs) = (theirs, mine | B::bit(cell));
            (my_runs, their_runs) = (their_runs, my_runs);
            (to_move, plies) = (to_move.opponent(), plies + 1);
        }
        (Position { mine, theirs, to_move, lost }, plies)
    }
}

impl<B: Bits> Game for Mnk<B> {
    type Position = Position<B>;

    fn name(&self) -> String {
        format!("mnk:{},k={}", self.grid, self.k)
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
        if !position.lost {
            self.empty_cells(position).for_each_cell(|cell| visit(Move(cell as u32)));
        }
    }

    #[inline]
    fn play(&self, position: &Position<B>, legal: Move) -> Position<B> {
        let placed = position.mine | B::bit(legal.0 as usize);
        let to_move = position.to_move.opponent();
        // Shifts of one word beat a walk, and those of several do not.
        let lost = if B::CAPACITY == 64 {
            self.has_line(placed)
        } else {
            self.has_line_through(placed, legal.0 as usize)
        };
        Position { mine: position.theirs, theirs: placed, to_move, lost }
    }

    #[inline]
    fn score(&self, position: &Position<B>) -> Option<Score> {
        (position.lost || !self.empty_cells(position).any()).then_some(-Score::from(position.lost))
    }

    fn move_name(&self, _: &Position<B>, legal: Move) -> String {
        self.grid.name(legal.0 as usize)
    }

    fn position_text(&self, position: &Position<B>) -> Option<String> {
        Some(self.grid.position_text(|cell| position.owner(cell), position.to_move))
    }

    fn parse_position(&self, text: &str) -> Result<Position<B>> {
        let (owners, to_move) = self.grid.parse_position(text, 2)?;
        let stones =
            |player| B::from_cells((0..owners.len()).filter(|&cell| owners[cell] == Some(player)));
        let (mine, theirs) = (stones(to_move), stones(to_move.opponent()));
        if self.has_line(mine) {
            let side = to_move.symbol();
            return Err(Error::invalid(format!("{side} has a line already, so cannot be to move")));
        }
        Ok(Position { mine, theirs, to_move, lost: self.has_line(theirs) })
    }

    fn view(&self, position: &Position<B>) -> View {
        let mut view = View::squares(self.grid, |cell| position.owner(cell));
        if position.lost {
            let filled = self.lines().into_iter().filter(|&line| line & position.theirs == line);
            view.winning_line = filled.fold(B::EMPTY, |all, line| all | line).cells().collect();
        }
        view.with_token(Token::CrossOrNought)
    }

    fn move_place(&self, _: &Position<B>, legal: Move) -> Option<usize> {
        Some(legal.0 as usize)
    }

    #[inline]
    fn canonical(&self, position: &Position<B>) -> Position<B> {
        let image = |map: &BitMap<B>| Position {
            mine: map.apply(position.mine),
            theirs: map.apply(position.theirs),
            ..*position
        };
        self.symmetries.iter().map(image).fold(*position, Ord::min)
    }

    fn features(&self, position: &Position<B>, visit: impl FnMut(u32)) {
        crate::features::of_stones(position.mine, position.theirs, 0, visit);
    }

    fn ending(&self, position: &Position<B>) -> &'static str {
        if position.lost { "line" } else { "full board" }
    }

    fn playout(
        &self,
        position: &Position<B>,
        limit: usize,
        random: &mut Random,
    ) -> (Position<B>, usize) {
        self.fill(position, limit, |urn| urn.draw(random))
    }

    fn play_by_index(
        &self,
        position: &Position<B>,
        mut choose: impl FnMut(usize) -> usize,
    ) -> Option<Position<B>> {
        Some(self.fill(position, usize::MAX, |urn| urn.take(choose(urn.left()))).0)
    }
}

impl<B: Bits> Solvable for Mnk<B> {
    type Key = B::Pair;

    #[inline]
    fn key(&self, position: &Position<B>) -> Option<B::Pair> {
        let image = self.canonical(position);
        Some(image.mine.pair(image.theirs))
    }
}

#[cfg(test)]
mod tests {
    use plyscope_core::bits::Wide;
    use plyscope_core::conformance::random_line;

    use super::*;

    #[test]
    fn tic_tac_toe_has_its_known_number_of_full_length_games() {
        let game = Mnk::<u64>::new(3, 3, 3).unwrap();
        assert_eq!(game.count_sequences(&game.start(), 9), 127_872);
    }

    #[test]
    fn playouts_equal_a_replay_of_their_draws() {
        fn check<B: Bits>((rows, columns, k): (usize, usize, usize)) {
            let game = Mnk::<B>::new(rows, columns, k).unwrap();
            crate::urn::assert_playouts_replay(&game, |position| game.empty_cells(position));
        }
        [(1, 1, 1), (9, 1, 3), (1, 9, 3), (7, 2, 2), (3, 3, 3), (8, 8, 5)]
            .into_iter()
            .for_each(check::<u64>);
        [(64, 2, 4), (8, 16, 6)].into_iter().for_each(check::<u128>);
        [(15, 15, 5), (1, 384, 6)].into_iter().for_each(check::<Wide>);
    }

    #[test]
    fn lines_equal_a_walk_over_the_cells() {
        for (rows, columns, k) in [(1, 1, 1), (5, 1, 3), (2, 7, 3), (4, 4, 4), (19, 19, 5)] {
            let game = Mnk::<Wide>::new(rows, columns, k).unwrap();
            for position in
                (0..5).flat_map(|seed| random_line(&game, seed, 400).positions().to_vec())
            {
                let runs = |cell, (down, right): (isize, isize)| {
                    (0..k as isize).all(|i| {
                        game.grid
                            .step(cell, down * i, right * i)
                            .is_some_and(|at| position.theirs.has(at))
                    })
                };
                let mut stones = position.theirs.cells();
                let line = stones.any(|cell| {
                    [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(|way| runs(cell, way))
                });
                assert_eq!((position.lost, game.has_line(position.theirs)), (line, line));
            }
        }
    }
}
