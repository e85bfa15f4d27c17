//! USI: squares and moves as text.

use plyscope_core::Error;

use crate::Check;
use crate::board::square::{self, MARGIN};
use crate::board::{Action, Position, Square};
use crate::movegen::{Guard, each, stop_if};
use crate::variant::Variant;

/// How many moves an error message lists: enough for a free lion.
const LISTED_MOVES: usize = 25;

pub(crate) fn rank_letter(rank: usize) -> char {
    char::from(b'a' + rank as u8)
}

impl Variant {
    pub(crate) fn square_name(&self, square: Square) -> String {
        let file = self.files + MARGIN - square::column(square);
        format!("{file}{}", rank_letter(square::row(square) - MARGIN))
    }

    pub(crate) fn find_square(&self, name: &str) -> Option<Square> {
        self.squares().find(|&square| self.square_name(square).eq_ignore_ascii_case(name))
    }

    pub(crate) fn action_name(&self, action: Action) -> String {
        let origin = match action.dropped() {
            Some(kind) => format!("{}*", self.kinds[kind].symbol),
            None => self.square_name(action.from()),
        };
        let middle = action.middle().map(|middle| self.square_name(middle)).unwrap_or_default();
        let promotion = if action.promotes() { "+" } else { "" };
        format!("{origin}{middle}{}{promotion}", self.square_name(action.to()))
    }

    /// Visits the legal two-step paths, those that leave the same board included.
    pub(crate) fn legal_paths(&self, position: &Position, mut visit: impl FnMut(Action)) {
        let guard = (self.rules.check == Check::Forbidden).then(|| Guard::new(self, position));
        self.two_step_paths(position, |path| {
            let safe = || guard.as_ref().is_none_or(|guard| guard.allows(self, position, path));
            if self.ban(position, path).is_none() && safe() {
                visit(path);
            }
        });
    }

    /// The legal move that `name` spells. Any path of two steps gives the listed move that has
    /// the same result, or itself if it differs from that in the counter-strike mark.
    pub(crate) fn find_action(&self, position: &Position, name: &str) -> Option<Action> {
        let drop = name.split_once('*').and_then(|(letter, square)| {
            Some(format!("{}*{square}", self.kinds[self.kind_written(letter)?].symbol))
        });
        let name = drop.as_deref().unwrap_or(name);
        let named = |action| self.action_name(action).eq_ignore_ascii_case(name);
        let listed = |test: &dyn Fn(Action) -> bool| {
            let mut last = Action::NONE;
            let flow = self.visit_legal(position, &mut |action| {
                last = action;
                stop_if(test(action))
            });
            flow.is_break().then_some(last)
        };
        listed(&named).or_else(|| {
            let mut found = None;
            self.legal_paths(position, |path| found = found.or(named(path).then_some(path)));
            let result = position.after(self, found?);
            listed(&|action| position.after(self, action) == result).or(found)
        })
    }

    /// The error for a name that spells no legal move. It lists those from the same origin, if any.
    pub(crate) fn refusal(&self, position: &Position, name: &str) -> Error {
        let mut names = Vec::new();
        let _ =
            self.visit_legal(position, &mut each(|action| names.push(self.action_name(action))));
        let first = name.split_inclusive(char::is_alphabetic).next().unwrap_or_default();
        let alike = |legal: &String| legal.to_lowercase().starts_with(&first.to_lowercase());
        let mut which = "the legal moves are";
        if !first.is_empty() && names.iter().any(alike) {
            names.retain(alike);
            which = "that piece's moves are";
        }
        let rest = names.split_off(names.len().min(LISTED_MOVES)).len();
        let more = if rest > 0 { format!(" and {rest} more") } else { String::new() };
        Error::invalid(format!("`{name}` is illegal here; {which} {}{more}", names.join(" ")))
    }
}
