//! Positions and moves, described for drawing.

use std::collections::BTreeSet;

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::grid::column_name;
use plyscope_core::view::{Edge, Hints, Lane, Layout, MoveView, Place, Token, View};
use plyscope_core::{Game, Move, Player};

use super::{Position, Rulebook};
use crate::model::terms::{Id, Op, Term};
use crate::program::Word;
use crate::read::{Notation, Tiling};

/// The neutral piece with this mark is drawn as a cell filled in.
const BLOCK: char = '@';

impl<B: Word> Rulebook<B> {
    pub(super) fn draw(&self, position: &Position<B>) -> View {
        let (board, names) = (&self.0.model.board, &self.0.model.parsed.names);
        let sheet = &self.0.model.parsed.sheet;
        let moves_by = match sheet.notation {
            Some(Notation::Column) => Some(Lane::Column),
            Some(Notation::Row) => Some(Lane::Row),
            _ => None,
        };
        let mut layout = match board.tiling {
            Tiling::Squares => View::squares(board.grid, |_| None).layout,
            Tiling::Hexagons => View::hexagons(board.grid, |_| None).layout,
            Tiling::Cubes => {
                let sheet = board.sheet();
                let label = |at: usize| match at % (sheet.columns + 1) {
                    column if column == sheet.columns => String::new(),
                    column => column_name(column),
                };
                Layout::Squares {
                    rows: (1..=sheet.rows).map(|row| row.to_string()).collect(),
                    columns: (0..self.drawn_width()).map(label).collect(),
                }
            }
            Tiling::Pits => Layout::Pits,
            Tiling::Graph => {
                let pairs = board.adjacent.iter().flat_map(|way| way.0.iter().copied());
                let mut edges: Vec<_> = pairs.filter(|(from, to)| from < to).collect();
                edges.sort_unstable();
                edges.dedup();
                let points =
                    board.points.iter().flatten().map(|&(row, column)| (column.into(), row.into()));
                Layout::Graph { edges, points: points.collect() }
            }
        };
        if let Layout::Squares { columns, .. } | Layout::Hexagons { columns, .. } = &mut layout
            && moves_by == Some(Lane::Column)
        {
            *columns = (1..=columns.len()).map(|column| column.to_string()).collect();
        }
        let mut gap = Place::default();
        gap.token = Token::Missing;
        let count = if board.tiling == Tiling::Cubes {
            board.sheet().rows * self.drawn_width()
        } else {
            board.names.len()
        };
        let mut view = View::new(layout, vec![gap; count]);
        for cell in 0..board.names.len() {
            view.places[self.drawn_at(position, cell)] = self.draw_cell(position, cell);
        }
        for (name, value) in self.fields(position) {
            let counts = value
                .split('/')
                .zip(Player::SYMBOLS)
                .map(|(count, seat)| format!("{seat} {count}"));
            view.notes.push(match value.contains('/') {
                true => format!("{name}: {}", Vec::from_iter(counts).join(", ")),
                false if name == super::notation::EXTRA_TURN => "An extra turn.".into(),
                false => format!("{name}: {}", value.replace('+', " ")),
            });
        }
        let ending = self.0.program.ending_cells(position).cells();
        // An ending is tested on the cells as the last player to move has them.
        let seen = if position.extra_turn { *position } else { position.turned() };
        view.winning_line = ending.map(|cell| self.drawn_at(&seen, cell)).collect();
        view.hints = self.hints();
        if board.layers > 1 {
            view.notes
                .push(format!("Layers a to {}, from the left.", column_name(board.layers - 1)));
        }
        if names.players > 2 {
            view.side_mut(Player(names.players as u8 - 1));
        }
        view.summary.clone_from(&sheet.summary);
        view.moves_by = moves_by;
        self.draw_edges(&mut view);
        view
    }

    /// The columns of the layers of cubes side by side, with a gap between each two.
    fn drawn_width(&self) -> usize {
        let board = &self.0.model.board;
        board.layers * (board.grid.columns + 1) - 1
    }

    /// The index of a cell among the places of a view.
    pub(crate) fn drawn_at(&self, position: &Position<B>, cell: usize) -> usize {
        let board = &self.0.model.board;
        let (sheet, cells) = (board.sheet(), board.names.len());
        match board.tiling {
            Tiling::Pits => (cell + position.to_move.index() * cells / 2) % cells,
            Tiling::Cubes => {
                let (row, column) = sheet.locate(cell % sheet.cells());
                row * self.drawn_width() + board.layer(cell) * (sheet.columns + 1) + column
            }
            _ => cell,
        }
    }

    fn draw_cell(&self, position: &Position<B>, cell: usize) -> Place {
        let model = &self.0.model;
        let (board, names) = (&model.board, &model.parsed.names);
        let (owner, piece) = self.piece(position, cell);
        let mut place = Place::new(board.names[cell].clone(), owner);
        let kinds = if owner.is_some() { &names.owned } else { &names.neutral };
        let is_held = owner.is_some() || piece.is_some();
        place.token = match (owner, piece) {
            _ if !board.cells.has(cell) => Token::Missing,
            _ if is_held && model.drawing.walls.has(cell) => Token::Wall(self.wall_lane(cell)),
            (None, Some(piece)) if piece.symbol == BLOCK => Token::Blocked,
            (None, Some(_)) => Token::Neutral,
            _ => Token::Stone,
        };
        let needs_label = kinds.len() > 1 && matches!(place.token, Token::Stone | Token::Neutral);
        place.label = piece.filter(|_| needs_label).map(|_| self.symbol(position, cell).into());
        if names.has_pits {
            let (side, pit) = board.grid.locate(cell);
            place.name =
                if pit + 1 == board.grid.columns { "store".into() } else { (pit + 1).to_string() };
            place.owner = Some(Player(position.to_move.0 ^ side as u8));
            place.label = Some(position.seeds(model, cell).to_string());
        } else if names.has_seeds && position.seeds(model, cell) > 0 {
            let symbol = String::from_iter(is_held.then(|| self.symbol(position, cell)));
            place.label = Some(format!("{symbol}{}", position.seeds(model, cell)));
        }
        place
    }

    /// A wall runs between the cells that it parts.
    fn wall_lane(&self, cell: usize) -> Lane {
        let (board, walls) = (&self.0.model.board, self.0.model.drawing.walls);
        let mut beside = [-1, 1].into_iter().filter_map(|right| board.grid.step(cell, 0, right));
        if beside.any(|other| (board.cells & !walls).has(other)) { Lane::Column } else { Lane::Row }
    }

    fn hints(&self) -> Hints {
        let drawing = &self.0.model.drawing;
        let places =
            |cells: Wide| cells.cells().map(|cell| self.drawn_at(&self.0.start, cell)).collect();
        let mut hints = Hints::default();
        hints.on_points = drawing.on_points;
        hints.walls = drawing.walls.cells().map(|cell| (cell, self.wall_lane(cell))).collect();
        hints.marked = places(drawing.marked);
        hints.regions = drawing.regions.iter().copied().map(places).collect();
        hints
    }

    /// Colours the edges of a grid, if each player must join another opposite pair of them.
    fn draw_edges(&self, view: &mut View) {
        let joined = |player: usize| {
            let model = &self.0.model;
            model.sides[player].endings.iter().find_map(|ending| {
                let sets = self.flooded_sets(ending.test);
                let has = |edge: &Edge| sets.contains(&self.edge_cells(*edge));
                let mut pairs = [[Edge::Top, Edge::Bottom], [Edge::Left, Edge::Right]].into_iter();
                let pair = pairs.find(|pair| pair.iter().all(has))?;
                let score = model.terms.fixed_number(ending.score).filter(|&score| score != 0)?;
                Some((pair, score * self.0.sign > 0))
            })
        };
        let (Some(first), Some(second)) = (joined(0), joined(1)) else { return };
        if first.0 == second.0
            || self.players() > 2
            || !matches!(self.0.model.board.tiling, Tiling::Squares | Tiling::Hexagons)
        {
            return;
        }
        for (player, (edges, wins)) in (0..).map(Player).zip([first, second]) {
            let outcome = if wins { "" } else { " to lose" };
            let names = if edges[0] == Edge::Top { "top and bottom" } else { "left and right" };
            let side = view.side_mut(player);
            side.goal = Some(format!("joins {names}{outcome}"));
            side.edges = edges.into();
        }
    }

    /// The fixed sets in an expression that floods groups of cells, as `connects` does.
    fn flooded_sets(&self, expression: Id) -> Vec<Wide> {
        let (mut seen, mut stack) = (BTreeSet::new(), vec![expression]);
        let (mut sets, mut floods) = (Vec::new(), false);
        while let Some(id) = stack.pop() {
            match self.0.model.terms.term(id) {
                Term::Set(set) => sets.push(*set),
                Term::Apply(op, operands) if seen.insert(id) => {
                    floods |= matches!(op, Op::Flood(_));
                    stack.extend(operands);
                }
                _ => {}
            }
        }
        if floods { sets } else { Vec::new() }
    }

    fn edge_cells(&self, edge: Edge) -> Wide {
        let grid = self.0.model.board.grid;
        match edge {
            Edge::Top => Wide::from_cells(0..grid.columns),
            Edge::Bottom => Wide::from_cells(grid.cells() - grid.columns..grid.cells()),
            Edge::Left => Wide::from_cells((0..grid.cells()).step_by(grid.columns)),
            Edge::Right => Wide::from_cells((grid.columns - 1..grid.cells()).step_by(grid.columns)),
        }
    }

    pub(super) fn draw_move(&self, position: &Position<B>, legal: Move) -> MoveView {
        let next = self.play(position, legal);
        let mut view = MoveView::new(self.picks(position, legal));
        // Cells that a move only fills, all with the same piece, can be pointed at in any order.
        let planes = self.0.model.parsed.names.piece_planes();
        let fills = |&cell: &usize| {
            let filling = next.contents(cell, planes);
            position.contents(cell, planes) == 0
                && filling != 0
                && filling == next.contents(view.places[0], planes)
        };
        view.is_unordered = view.places.len() > 1
            && !self.0.model.parsed.names.has_pits
            && view.places.iter().all(fills);
        if view.places.len() > 1 && !view.is_unordered {
            view.prompts = self.prompts(position, &next, &view.places);
        }
        view.places.iter_mut().for_each(|place| *place = self.drawn_at(position, *place));
        view
    }

    /// What each pick is for, by what the move does to its cell.
    fn prompts(&self, before: &Position<B>, after: &Position<B>, picks: &[usize]) -> Vec<String> {
        let mover = Some(before.to_move);
        let moves_a_piece = self.piece(before, picks[0]).0 == mover;
        let prompt = |(index, &cell): (usize, &usize)| match (
            self.piece(before, cell),
            self.piece(after, cell),
        ) {
            _ if index == 0 && moves_a_piece => "the piece to move".into(),
            ((old, _), (new, _)) if new == mover && old != mover => {
                if moves_a_piece { "where it goes" } else { "where your piece goes" }.into()
            }
            ((owner, old), (None, Some(new))) if owner.is_some() || old.is_none() => {
                format!("where the {} goes", new.name)
            }
            ((old @ Some(_), _), (None, None)) if old != mover => "the piece to take".into(),
            _ => "the next place".into(),
        };
        picks.iter().enumerate().map(prompt).collect()
    }

    /// Where the piece that moves comes to rest, or else the last cell picked.
    pub(super) fn place_of(&self, position: &Position<B>, legal: Move) -> Option<usize> {
        let (picks, next) = (self.picks(position, legal), self.play(position, legal));
        let arrived = |&&cell: &&usize| self.piece(&next, cell).0 == Some(position.to_move);
        picks.iter().rfind(arrived).or(picks.last()).map(|&cell| self.drawn_at(position, cell))
    }
}
