//! Section 7's conjecture, that normal play and misère keep their order on larger boards. The
//! measures here are ours: the paper has none.

use plyscope_core::{Game, Result};
use plyscope_report::{Cell, Table, row};

use super::measure::{self, DECIMALS, Measure, Measured, RULES};
use crate::frame::Study;

/// Boards of one game. Each is its label, its spec, and whether the quick profile has it.
pub(super) struct Family {
    pub name: &'static str,
    /// The label and the spec of the paper's own board.
    smallest: (&'static str, &'static str),
    boards: &'static [(&'static str, &'static str, bool)],
    /// For Othello, which has too many positions for a strong solve: its one board's sides.
    searched: Option<(usize, usize)>,
}

/// In the order of the paper's tables.
pub(super) const FAMILIES: [Family; 3] = [
    Family {
        name: "m-n-k",
        smallest: ("3x3 k=3", "mnk:3x3,k=3"),
        boards: &[
            ("3x4 k=3", "mnk:3x4,k=3", true),
            ("3x5 k=3", "mnk:3x5,k=3", false),
            ("4x4 k=3", "mnk:4x4,k=3", true),
            ("4x4 k=4", "mnk:4x4,k=4", false),
        ],
        searched: None,
    },
    Family {
        name: "Hex",
        smallest: ("3x3 n.c.", "hex:3x3,no-centre"),
        boards: &[
            ("3x4", "hex:3x4", true),
            ("4x3", "hex:4x3", true),
            ("3x5", "hex:3x5", false),
            ("5x3", "hex:5x3", false),
            ("4x4", "hex:4x4", true),
            ("4x4 n.c.", "hex:4x4,no-centre", false),
        ],
        searched: None,
    },
    Family {
        name: "Othello",
        smallest: ("4x4", "othello:4x4,empties=ignored"),
        boards: &[("4x6", "othello:4x6,empties=ignored", true)],
        searched: Some((4, 6)),
    },
];

impl Family {
    /// The specs of the paper's board and of the profile's others.
    pub(super) fn specs(&self, is_full: bool) -> impl Iterator<Item = &'static str> {
        let larger = self.boards.iter().filter(move |(.., is_quick)| *is_quick || is_full);
        [self.smallest.1].into_iter().chain(larger.map(|(_, spec, _)| *spec))
    }

    /// What the board of `spec` is called, if it is of this family.
    pub(super) fn label(&self, spec: &str) -> Option<String> {
        let board = spec.strip_prefix(self.smallest.1.split_inclusive(':').next()?)?;
        Some(board.replace(",no-centre", " n.c.").replace(",empties=ignored", "").replace(',', " "))
    }
}

/// A board's label, and its measures in normal play and in misère.
type Board = (&'static str, [Measured; 2]);

/// `small` has the measures of the paper's own boards.
pub(super) fn run(study: &mut Study, small: Vec<[Measured; 2]>) -> Result<()> {
    let mut families: Vec<Vec<Board>> = Vec::new();
    for (family, own) in FAMILIES.iter().zip(small) {
        let mut boards = vec![(family.smallest.0, own)];
        for &(label, spec, _) in
            family.boards.iter().filter(|(.., quick)| *quick || study.is_full())
        {
            let games = measure::open_both(spec)?;
            let [normal, misere] = [0, 1].map(|rule| {
                let game = &games[rule];
                study.stage(&game.name());
                study.checkpoint(&game.name(), || match family.searched {
                    Some((rows, columns)) => measure::by_search(study, game, (rows, columns, rule)),
                    None => Ok(measure::by_strong_solve(study, game, |_| Ok(()))?.0),
                })
            });
            boards.push((label, [normal?, misere?]));
        }
        families.push(boards);
    }

    study.section(
        "Larger boards (our results)",
        "Section 7 conjectures that normal play and misère keep their order as the board grows. We \
         compare the means over all optimal lines.",
    );
    study.table("conjecture", "Which rule has the smaller mean.", &orders(&families));
    let caption = "The mean over all optimal lines, with the least and the greatest. \
                   n.c.: the first move may not be the centre.";
    study.figure("by-board-size", caption);
    let caption = "The measures by board size. `confirmed_by` has valued again every move along the first line.";
    study.table("by-board-size", caption, &measures(&families));
    Ok(())
}

fn orders(families: &[Vec<Board>]) -> Table {
    let mut table = Table::new([
        "family",
        "board",
        "P_normal",
        "P_misere",
        "smaller_P",
        "sigma_normal",
        "sigma_misere",
        "smaller_sigma",
    ]);
    for (family, boards) in FAMILIES.iter().zip(families) {
        for (label, both) in boards {
            let mut cells = row![family.name, *label];
            for measure in Measure::BOTH {
                cells.extend(both.iter().map(|own| Cell::fixed(measure.of(own).mean, DECIMALS)));
                cells.push(measure.smaller(both).into());
            }
            table.push(cells);
        }
    }
    table
}

fn measures(families: &[Vec<Board>]) -> Table {
    let ranges = ["D", "P", "sigma"].into_iter().flat_map(|name| {
        ["first_line", "least", "mean", "greatest"].map(|part| format!("{name}_{part}"))
    });
    let header =
        ["game", "rule", "value", "optimal_lines"].map(String::from).into_iter().chain(ranges);
    let mut table =
        Table::new(header.chain(["first_line", "method", "confirmed_by"].map(String::from)));
    for (own, rule) in families.iter().flatten().flat_map(|(_, both)| both.iter().zip(RULES)) {
        let cells = [
            row![&own.game, rule, own.value, &own.lines],
            own.length.cells(0),
            own.p.cells(DECIMALS),
            own.sigma.cells(DECIMALS),
            row![&own.line, &own.method, &own.confirmed_by],
        ];
        table.push(cells.concat());
    }
    table
}
