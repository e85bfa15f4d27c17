//! A table, and which of its columns holds what.

use plyscope_core::{Error, Result};

use super::headings::{Role, begins_with, numbered_stem};
use super::numbers::is_number;
use crate::quote;
use crate::rows::{Header, Row, Table};

/// A table with its header taken out, and a record of the columns that have been chosen.
#[derive(Debug)]
pub(super) struct Sheet {
    pub(super) table: Table,
    /// Empty headings if the table has none, or only `V1`, `V2` and so on.
    pub(super) header: Header,
    /// Whether the first column only numbers the rows.
    pub(super) has_index: bool,
    /// The header and the titles above it.
    pub(super) head: Table,
    /// Whether an option has named one of the headings.
    pub(super) is_named: bool,
    /// Whether `header=` has said which row is the header.
    pub(super) is_header_stated: bool,
    chosen: Vec<(Role, usize)>,
}

impl Sheet {
    pub(super) fn new(table: Table, headings: Vec<String>) -> Self {
        let header = Header { headings };
        Self {
            table,
            header,
            has_index: false,
            head: Table::default(),
            is_named: false,
            is_header_stated: false,
            chosen: Vec::new(),
        }
    }

    /// Takes the header from row `at`, if there is one.
    pub(super) fn with_header(mut table: Table, at: Option<usize>) -> Result<Self> {
        let Some(at) = at else {
            let width = table.rows().map(Row::width).max().unwrap_or(0);
            return Ok(Self::new(table, vec![String::new(); width]));
        };
        let mut head = Table::default();
        for row in table.rows().take(at + 1) {
            head.push(row.line, &row.fields().collect::<Vec<_>>())?;
        }
        let mut headings = table.take_header_at(at)?.headings;
        // A table that pandas or R has read and written again gives the index these headings.
        let has_index = ["", "#", "...1", "Unnamed: 0"].contains(&headings[0].as_str());
        let first = usize::from(has_index);
        if headings == ["", "x"]
            || numbered_stem(headings[first..].iter().map(String::as_str)).is_some()
        {
            headings.iter_mut().for_each(String::clear);
        }
        Ok(Self { has_index, head, ..Self::new(table, headings) })
    }

    /// The columns that are neither the index nor chosen.
    pub(super) fn free(&self) -> impl Iterator<Item = usize> {
        let is_free = |column: &usize| self.chosen.iter().all(|(_, chosen)| chosen != column);
        (usize::from(self.has_index)..self.header.headings.len()).filter(is_free)
    }

    pub(super) fn heading(&self, column: usize) -> &str {
        &self.header.headings[column]
    }

    pub(super) fn is_unheaded(&self) -> bool {
        self.header.headings.iter().all(String::is_empty)
    }

    /// The free columns whose headings are known for a role.
    pub(super) fn headed(&self, role: Role) -> Vec<usize> {
        self.free().filter(|&column| role.fits(self.heading(column))).collect()
    }

    /// The free columns whose headings are known for none of these roles.
    pub(super) fn unknown(&self, roles: &[Role]) -> Vec<usize> {
        self.free().filter(|&at| !roles.iter().any(|role| role.fits(self.heading(at)))).collect()
    }

    pub(super) fn choose(&mut self, role: Role, column: usize) -> usize {
        self.chosen.push((role, column));
        column
    }

    /// The column that has been chosen for a role.
    pub(super) fn chosen(&self, role: Role) -> Option<usize> {
        self.chosen.iter().find(|(chosen, _)| *chosen == role).map(|&(_, column)| column)
    }

    /// Chooses the column that an option names, by its number from 1 or by its heading.
    pub(super) fn choose_named(&mut self, role: Role, name: &str) -> Result<usize> {
        let is_named = |&column: &usize| match name.parse::<usize>() {
            Ok(number) => number == column + 1,
            Err(_) => self.heading(column).to_lowercase() == name.to_lowercase(),
        };
        let fault = match (0..self.header.headings.len()).filter(is_named).collect::<Vec<_>>()[..] {
            [column] if self.chosen.iter().all(|&(_, chosen)| chosen != column) => {
                self.is_named |= name.parse::<usize>().is_err();
                return Ok(self.choose(role, column));
            }
            [_] => "a column that is in use",
            [] => "no column",
            _ => "two columns",
        };
        Err(Error::invalid(format!("{}={name} names {fault}. {}", role.option(), self.listing())))
    }

    /// Chooses the column of lengths or weights. There is none if no free column could be it.
    pub(super) fn choose_amount(&mut self, role: Role, named: Option<&str>) -> Result<Amount> {
        match named {
            Some(name) if name.eq_ignore_ascii_case("none") => return Ok(Amount::None),
            Some(name) => return self.choose_named(role, name).map(Amount::In),
            None => {}
        }

        let beginning = |list: &str| -> Vec<usize> {
            self.free().filter(|&column| begins_with(self.heading(column), list)).collect()
        };
        // `Cost per km` is not taken, but it casts doubt on another column.
        let mut rivals = beginning(&role.option());
        if rivals.is_empty() {
            rivals = [beginning(role.known_words()), self.headed(role)].concat();
            rivals.sort_unstable();
            rivals.dedup();
        }
        // A column that counts the rows, left of those in use, is an index under any heading.
        let could_be = |&column: &usize| {
            let is_index = self.chosen.iter().all(|&(_, used)| column < used)
                && self.table.counts_rows(column);
            let is_amount = |field: &str| {
                let rest = field.trim_start_matches(|mark: char| !mark.is_alphanumeric());
                rest.starts_with(char::is_numeric)
            };
            !is_index && self.table.column(column).any(is_amount)
        };
        let known = [Role::Other, Role::Latitude, Role::Longitude, Role::X, Role::Y];
        let known = &known[..if role == Role::Length { 1 } else { known.len() }];
        Ok(match rivals[..] {
            [column] if role.fits(self.heading(column)) => Amount::In(self.choose(role, column)),
            [] => {
                self.unknown(known).into_iter().find(could_be).map_or(Amount::None, Amount::Perhaps)
            }
            [first, ..] => Amount::Perhaps(first),
        })
    }

    /// A column as an option would name it.
    pub(super) fn name(&self, column: usize) -> String {
        match self.header.headings.get(column).map_or("", String::as_str) {
            name if name.is_empty() || is_number(name) || name.len() > 60 => {
                (column + 1).to_string()
            }
            name if name.contains(',') => format!("\"{name}\""),
            name => name.into(),
        }
    }

    /// The columns that were used, in the form of the options.
    pub(super) fn note(&self) -> String {
        let item =
            |&(role, column): &(Role, usize)| format!("{}={}", role.option(), self.name(column));
        self.chosen.iter().map(item).collect::<Vec<_>>().join(", ")
    }

    /// The error for columns that the rules do not settle.
    pub(super) fn doubt(&self, what: &str, options: &str) -> Error {
        let listing = self.listing();
        Error::invalid(format!("it is not clear {what}; add {options}. {listing}"))
    }

    fn listing(&self) -> String {
        let width = self.header.headings.len();
        let first = self.table.rows().next();
        let name = |column: usize| match first.and_then(|row| row.get(column)) {
            _ if !self.is_unheaded() => quote(&self.name(column)),
            Some(field) => format!("{} ({})", column + 1, quote(field)),
            None => (column + 1).to_string(),
        };
        let names: Vec<String> = (0..width.min(30)).map(name).collect();
        format!("The columns are {}", names.join(", "))
    }
}

/// Where a table has its lengths or weights.
#[derive(Clone, Copy, Debug)]
pub(super) enum Amount {
    In(usize),
    None,
    /// The headings do not settle it, and this column is one that could hold them.
    Perhaps(usize),
}
