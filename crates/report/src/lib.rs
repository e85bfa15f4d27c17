//! Tables, figures, board drawings and the explorer page.
//!
//! ```
//! use plyscope_report::{Figure, Plot, Series, Style, Table, row};
//!
//! let mut table = Table::new(["game", "value"]);
//! table.push(row!["othello:4x4", -10]);
//! assert_eq!(table.csv(), "game,value\nothello:4x4,-10\n");
//!
//! let plot = Plot::new("Side", "Value").series(Series::line("", [(4.0, -10.0), (6.0, -4.0)]));
//! let style = Style { x_label: Some("Rows".into()), greyscale: true, ..Style::default() };
//! assert!(Figure::from(plot).styled(&style)?.svg().contains("Rows"));
//! # Ok::<(), plyscope_core::Error>(())
//! ```

mod board;
mod colour;
mod document;
mod explorer;
mod figure;
mod style;
mod table;

pub use board::Board;
pub use board::text::board_text;
pub use colour::Colour;
pub use document::{Block, Document};
pub use explorer::explorer_page;
pub use figure::{Figure, Format, HeatMap, Panel, Plot, Series};
pub use style::{Length, Style};
pub use table::{Cell, Table, csv, markdown_text};
