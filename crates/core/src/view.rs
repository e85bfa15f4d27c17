//! What a position and a move look like, for the terminal, figures and the explorer to draw.

use serde::{Deserialize, Serialize};

use crate::Player;
use crate::grid::{Grid, column_name};

/// A position described for drawing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct View {
    /// How the places are arranged. It is the same in every position of a game.
    pub layout: Layout,
    /// The cells, pits or vertices, in the order that the layout gives.
    pub places: Vec<Place>,
    /// Lines to show under the board, such as the count of discs.
    pub notes: Vec<String>,
    /// The players, in their order. One who is left out is a letter with no edges and no hand.
    pub sides: Vec<Side>,
    /// The places of the line or chain that has ended the game.
    pub winning_line: Vec<usize>,
    /// Whether two players have exchanged sides, so that each plays the other's pieces.
    #[serde(default)]
    pub is_swapped: bool,
    /// A sentence on the rules.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub summary: String,
    /// Whether a move names a whole column or row of the grid, in place of one cell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moves_by: Option<Lane>,
    /// How the board is dressed. It is the same in every position of a game.
    #[serde(default, skip_serializing_if = "Hints::is_empty")]
    pub hints: Hints,
}

/// What a board shows besides its places. All but `marked` need a grid.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Hints {
    /// Whether stones stand where lines cross, as in Go.
    pub on_points: bool,
    /// The places that are lines between others, such as walls, each with the way that it runs.
    pub walls: Vec<(usize, Lane)>,
    /// The places that are shaded, or that have a dot if stones stand on points.
    pub marked: Vec<usize>,
    /// Sets of places, each with a heavy line round it.
    pub regions: Vec<Vec<usize>>,
}

impl Hints {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Every place that is named.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        let sets = self.regions.iter().chain([&self.marked]).flatten().copied();
        sets.chain(self.walls.iter().map(|wall| wall.0))
    }
}

/// A straight run of a grid's cells from edge to edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Lane {
    /// From top to bottom.
    Column,
    /// From left to right.
    Row,
}

/// The arrangement of a view's places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Layout {
    /// No board: only the notes.
    Text,
    /// Square cells, row by row.
    Squares {
        /// The rows' labels, from the top.
        rows: Vec<String>,
        /// The columns' labels, from the left.
        columns: Vec<String>,
    },
    /// Hexagons row by row, each row half a cell right of the one above.
    Hexagons {
        /// The rows' labels, from the top.
        rows: Vec<String>,
        /// The columns' labels, from the left.
        columns: Vec<String>,
    },
    /// The first player's pits in sowing order and store, then the second player's.
    Pits,
    /// The vertices of a graph.
    Graph {
        /// Pairs of indices into the places.
        edges: Vec<(usize, usize)>,
        /// Where each vertex lies, rightwards and downwards in any one unit, or empty to leave
        /// that to the drawing.
        points: Vec<(f64, f64)>,
    },
}

/// One cell, pit or vertex.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// Its name in the game's notation.
    pub name: String,
    /// Whose stone, piece or pit it is.
    pub owner: Option<Player>,
    /// How what stands here is drawn.
    pub token: Token,
    /// Text on the token: a piece's letters, or a number of seeds.
    pub label: Option<String>,
    /// The piece's kanji, which a figure may show in place of the label.
    pub kanji: Option<String>,
    /// Whose territory it counts as.
    pub territory: Option<Player>,
    /// What a vertex is worth, where vertices differ.
    pub weight: Option<u64>,
}

/// How a place's contents are drawn. The first four need an owner, and are an empty place without.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Token {
    /// A disc in its owner's colour.
    #[default]
    Stone,
    /// The first player's cross, or the second's nought.
    CrossOrNought,
    /// A shogi piece, which points up for the first player and down for the second.
    Wedge,
    /// The whole cell in its owner's colour, as for half a domino.
    Tile,
    /// A grey stone that is nobody's.
    Neutral,
    /// A cell that is filled in, as by an Amazon's arrow.
    Blocked,
    /// A heavy line along a row or a column, which is its owner's or nobody's.
    Wall(Lane),
    /// No cell at all, which gives a grid another outline.
    Missing,
}

/// What there is to say of one player.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Side {
    /// Such as `Sente`. Without one, the player goes by a [letter](Player::symbol).
    pub name: Option<String>,
    /// The red, green and blue of the player's stones, in place of black and white.
    pub colour: Option<[u8; 3]>,
    /// What the player must do, after their name: `joins top and bottom`.
    pub goal: Option<String>,
    /// The edges of a grid that are drawn in the player's colour.
    pub edges: Vec<Edge>,
    /// Each kind of piece that the player holds off the board, and how many.
    pub hand: Vec<(Place, u32)>,
}

/// An edge of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edge {
    /// Along the first row.
    Top,
    /// Along the last row.
    Bottom,
    /// Along the first column.
    Left,
    /// Along the last column.
    Right,
}

/// A move described for drawing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct MoveView {
    /// The places that a player points at to make it, in order: a piece, where it goes, and where
    /// it then shoots. A pass has none.
    pub places: Vec<usize>,
    /// What each of the places is, after "Pick": `where it goes`. It may be empty.
    pub prompts: Vec<String>,
    /// Whether any order will do, as for the halves of a domino.
    pub is_unordered: bool,
    /// What it does besides, after the player's name: `captures 4 seeds`. Without one, the explorer
    /// counts the opponent's pieces that leave the board or change sides.
    pub remark: Option<String>,
}

impl MoveView {
    /// A move through these places, in order.
    pub fn new(places: impl IntoIterator<Item = usize>) -> Self {
        Self { places: places.into_iter().collect(), ..Self::default() }
    }
}

impl Place {
    /// A place with a plain stone on it, or nothing.
    pub fn new(name: String, owner: Option<Player>) -> Self {
        Self { name, owner, ..Self::default() }
    }
}

impl View {
    /// A view without notes.
    pub fn new(layout: Layout, places: Vec<Place>) -> Self {
        let (notes, sides, winning_line, summary, hints) = Default::default();
        Self {
            layout,
            places,
            notes,
            sides,
            winning_line,
            is_swapped: false,
            summary,
            moves_by: None,
            hints,
        }
    }

    /// A view without a board.
    pub fn text(note: String) -> Self {
        Self { notes: vec![note], ..Self::new(Layout::Text, Vec::new()) }
    }

    /// Stones on square cells.
    pub fn squares(grid: Grid, owner: impl Fn(usize) -> Option<Player>) -> Self {
        let (rows, columns) = labels(grid);
        Self::new(Layout::Squares { rows, columns }, stones(grid, &owner))
    }

    /// Stones on a Hex board: the first player joins top and bottom, and the second left and right.
    /// Clear [`sides`](Self::sides) for another game on hexagons.
    pub fn hexagons(grid: Grid, owner: impl Fn(usize) -> Option<Player>) -> Self {
        let (rows, columns) = labels(grid);
        let joins = |goal: &str, edges: [Edge; 2]| Side {
            goal: Some(format!("joins {goal}")),
            edges: edges.into(),
            ..Side::default()
        };
        let sides = vec![
            joins("top and bottom", [Edge::Top, Edge::Bottom]),
            joins("left and right", [Edge::Left, Edge::Right]),
        ];
        Self { sides, ..Self::new(Layout::Hexagons { rows, columns }, stones(grid, &owner)) }
    }

    /// Draws every place's contents as `token`.
    #[must_use]
    pub fn with_token(mut self, token: Token) -> Self {
        self.places.iter_mut().for_each(|place| place.token = token);
        self
    }

    /// The description of `player`, which is added if there is none.
    pub fn side_mut(&mut self, player: Player) -> &mut Side {
        self.sides.resize(self.sides.len().max(player.index() + 1), Side::default());
        &mut self.sides[player.index()]
    }

    /// The default [features](crate::Game::features): the mover, and for each place its owner, its
    /// territory and its label. A view without places has the words of its notes instead.
    pub(crate) fn features(&self, mover: Player) -> Vec<u32> {
        // FNV-1a, which unlike the standard hashers is fixed for good.
        let hash = |index: usize, facts: &[u8], text: &str| {
            let bytes = (index as u32).to_le_bytes().into_iter().chain(facts.iter().copied());
            let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            bytes.chain(text.bytes()).fold(0x811c_9dc5, step) % 8000
        };
        let mut features = vec![hash(0, &[mover.0], "")];
        for (index, place) in self.places.iter().enumerate() {
            let [owner, holder] =
                [place.owner, place.territory].map(|who| who.map_or(0, |who| who.0 + 1));
            let (is_neutral, label) =
                (matches!(place.token, Token::Neutral | Token::Blocked), place.label.as_deref());
            if owner + holder > 0 || is_neutral || label.is_some() {
                let facts = [mover.0, owner, holder, is_neutral.into()];
                features.push(hash(index, &facts, label.unwrap_or_default()));
            }
        }
        let words =
            self.notes.iter().flat_map(|note| note.split(|letter: char| !letter.is_alphanumeric()));
        let words = words.filter(|_| self.places.is_empty()).enumerate();
        features.extend(words.map(|(index, word)| hash(index, &[mover.0], word)));
        features
    }

    /// What readers call `player`.
    pub fn side_name(&self, player: Player) -> String {
        let name = self.sides.get(player.index()).and_then(|side| side.name.clone());
        name.unwrap_or_else(|| player.symbol().into())
    }
}

fn labels(grid: Grid) -> (Vec<String>, Vec<String>) {
    let rows = (1..=grid.rows).map(|row| row.to_string()).collect();
    (rows, (0..grid.columns).map(column_name).collect())
}

fn stones(grid: Grid, owner: &dyn Fn(usize) -> Option<Player>) -> Vec<Place> {
    (0..grid.cells()).map(|cell| Place::new(grid.name(cell), owner(cell))).collect()
}
