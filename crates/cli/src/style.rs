//! The options that choose how figures and tables look.

use plyscope_report::{Length, Style};

#[derive(clap::Args)]
#[command(next_help_heading = "Style")]
pub(crate) struct FigureStyle {
    /// one-column, two-columns, or a length such as 88mm [default: the narrower that fits]
    #[arg(long)]
    width: Option<Length>,
    /// The most height that the figure may take [default: 505pt]
    #[arg(long, value_name = "LENGTH")]
    height: Option<Length>,
    /// The size of titles and of the axes' names, from 7 to 16 [default: 8]
    #[arg(long, value_name = "POINTS")]
    font_size: Option<f64>,
    /// The line above the figure
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// Replace a label's whole text; may be repeated
    #[arg(long, value_name = "OLD=NEW", value_parser = parse_label)]
    label: Vec<(String, String)>,
    /// Use shades of grey alone
    #[arg(long, alias = "grayscale")]
    greyscale: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Style")]
pub(crate) struct ChartStyle {
    #[command(flatten)]
    figure: FigureStyle,
    /// The name of the horizontal axis
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    x_label: Option<String>,
    /// The name of the vertical axis
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    y_label: Option<String>,
    /// The panels to draw, by name or number, such as B,D
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    panels: Vec<String>,
    /// How many panels stand side by side
    #[arg(long, value_name = "N")]
    panels_per_row: Option<usize>,
    /// The table's columns or measures to keep, such as value,B,D
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    columns: Vec<String>,
    /// The digits after the point in the table
    #[arg(long, value_name = "N")]
    digits: Option<usize>,
}

/// The last `=` divides them, as a game's name may hold others.
fn parse_label(text: &str) -> Result<(String, String), &'static str> {
    let (old, new) = text.rsplit_once('=').ok_or("write the old text, `=`, and the new")?;
    Ok((old.into(), new.into()))
}

impl FigureStyle {
    pub(crate) fn style(self) -> Style {
        let Self { width, height, font_size, title, label, greyscale } = self;
        let labels = label.into_iter().collect();
        Style { width, height, font_size, title, labels, greyscale, ..Style::default() }
    }
}

impl ChartStyle {
    pub(crate) fn style(self) -> Style {
        let Self { figure, x_label, y_label, panels, panels_per_row, columns, digits } = self;
        Style { x_label, y_label, panels, panels_per_row, columns, digits, ..figure.style() }
    }
}
