//! A page of sections, with its figures and tables, that opens without a server and prints well.

use std::fmt::Write;

use html_escape::{encode_double_quoted_attribute, encode_text};

use crate::{Figure, Table};

/// A page to read.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Its heading.
    pub title: String,
    /// What it holds, in order.
    pub blocks: Vec<Block>,
}

/// One part of a [`Document`].
#[derive(Clone, Debug)]
pub enum Block {
    /// The heading of a chapter.
    Chapter(String),
    /// The heading of a section.
    Section(String),
    /// An answer, which the terminal shows too.
    Finding(String),
    /// An answer that limits what the others are worth.
    Caution(String),
    /// How something was measured, in smaller type.
    Note(String),
    /// A table, and the stem of its files' names.
    Table(String, Table),
    /// A figure, and the stem of its files' names.
    Figure(String, Figure),
}

impl Document {
    /// The endings of the files that the page links to beside each table, and each figure.
    pub const TABLE_FILES: [&str; 2] = ["csv", "tex"];
    /// See [`TABLE_FILES`](Self::TABLE_FILES).
    pub const FIGURE_FILES: [&str; 2] = ["svg", "pdf"];

    /// The page, which needs no other file. With `has_files` it links to those beside it.
    pub fn html(&self, has_files: bool) -> String {
        let links = |stem: &str, endings: [&str; 2]| {
            let stem = encode_double_quoted_attribute(stem);
            let links = endings.map(|end| format!("<a href=\"{stem}.{end}\">{stem}.{end}</a>"));
            if has_files {
                format!("<figcaption>{}</figcaption>", links.join(" "))
            } else {
                String::new()
            }
        };
        let mut body = String::new();
        for block in &self.blocks {
            let _ = match block {
                Block::Chapter(text) => writeln!(body, "<h2>{}</h2>", encode_text(text)),
                Block::Section(text) => writeln!(body, "<h3>{}</h3>", encode_text(text)),
                Block::Finding(text) => writeln!(body, "<p>{}</p>", encode_text(text)),
                Block::Caution(text) => {
                    writeln!(body, "<p class=\"caution\">{}</p>", encode_text(text))
                }
                Block::Note(text) => writeln!(body, "<p class=\"note\">{}</p>", encode_text(text)),
                Block::Table(stem, table) => {
                    writeln!(
                        body,
                        "<figure>{}{}</figure>",
                        table.html(),
                        links(stem, Self::TABLE_FILES)
                    )
                }
                Block::Figure(stem, figure) => {
                    writeln!(
                        body,
                        "<figure>{}{}</figure>",
                        figure.svg(),
                        links(stem, Self::FIGURE_FILES)
                    )
                }
            };
        }
        let (title, version) = (encode_text(&self.title), env!("CARGO_PKG_VERSION"));
        format!(
            concat!(include_str!("head.html"), "<h1>{title}</h1>\n{body}</body>\n</html>\n"),
            scripts = "'none'",
            title = title,
            version = version,
            style = include_str!("document.css"),
            body = body
        )
    }

    /// The headings and the answers, for a terminal.
    pub fn text(&self) -> String {
        let line = |block: &Block| match block {
            Block::Chapter(text) => Some(format!("\n{text}\n")),
            Block::Finding(text) | Block::Caution(text) => Some(format!("- {text}\n")),
            _ => None,
        };
        self.blocks.iter().filter_map(line).collect::<String>().trim_start().into()
    }
}
