//! The cells and the names of moves.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use plyscope_core::bits::Bits;
use plyscope_core::{Game, Move};
use rustc_hash::FxHashMap;

use super::{Position, Rulebook};
use crate::program::Word;
use crate::read::Notation;

/// What takes all the moves of a position to find. Callers ask about one move after another, so
/// each thread keeps that of the last position.
struct Described<B> {
    program: u64,
    position: Position<B>,
    numbered_picks: Vec<Vec<usize>>,
    /// Just those that are more than the move's short name.
    long_names: FxHashMap<Move, String>,
}

thread_local! {
    static LAST: RefCell<Option<Rc<dyn Any>>> = const { RefCell::new(None) };
}

impl<B: Word> Rulebook<B> {
    /// The cells that a move picks, in order.
    pub(super) fn picks(&self, position: &Position<B>, legal: Move) -> Vec<usize> {
        match self.0.program.direct_picks(legal) {
            Some(picks) => picks.collect(),
            None => self.described(position).numbered_picks[self.0.program.number(legal)].clone(),
        }
    }

    pub(super) fn rule_name(&self, legal: Move) -> &'static str {
        self.0.program.rule(legal).map_or("pass", |rule| self.0.rule_names[rule])
    }

    pub(super) fn name_of(&self, position: &Position<B>, legal: Move) -> String {
        let described = self.0.names_may_clash.then(|| self.described(position));
        let long = described.and_then(|described| described.long_names.get(&legal).cloned());
        long.unwrap_or_else(|| self.short_name(legal, &self.picks(position, legal)))
    }

    fn short_name(&self, legal: Move, picks: &[usize]) -> String {
        let model = &self.0.model;
        let mut name = String::from(if picks.is_empty() { self.rule_name(legal) } else { "" });
        for (index, &cell) in picks.iter().enumerate() {
            name.extend((index > 0).then_some('-'));
            match (model.parsed.sheet.notation, &model.board.points) {
                _ if model.parsed.names.has_pits && model.board.side_of_pits(0).has(cell) => {
                    name += &(cell + 1).to_string();
                }
                (Some(Notation::Row), Some(points)) => name += &points[cell].0.to_string(),
                (Some(Notation::Column), Some(points)) => name += &points[cell].1.to_string(),
                _ => name += &model.board.names[cell],
            }
        }
        name
    }

    fn described(&self, position: &Position<B>) -> Rc<Described<B>> {
        let program = self.0.program.serial;
        let last = LAST.with_borrow(|last| last.clone()?.downcast::<Described<B>>().ok());
        last.filter(|last| last.program == program && last.position == *position).unwrap_or_else(
            || {
                let numbered_picks = self.0.program.numbered_picks(position);
                let long_names = self.long_names(position, &numbered_picks);
                let described =
                    Rc::new(Described { program, position: *position, numbered_picks, long_names });
                LAST.set(Some(described.clone()));
                described
            },
        )
    }

    /// Moves that pick the same cells are told apart by their rules' names, and then by a count.
    fn long_names(
        &self,
        position: &Position<B>,
        numbered: &[Vec<usize>],
    ) -> FxHashMap<Move, String> {
        let program = &self.0.program;
        let mut named = Vec::new();
        self.moves(position, |legal| {
            let name = match program.direct_picks(legal) {
                Some(picks) => self.short_name(legal, &Vec::from_iter(picks)),
                None => self.short_name(legal, &numbered[program.number(legal)]),
            };
            named.push((name, legal));
        });
        // The sorts are stable, so a count follows the order of the moves.
        named.sort_by(|a, b| a.0.cmp(&b.0));
        let mut long_names = FxHashMap::default();
        for same in named.chunk_by_mut(|a, b| a.0 == b.0).filter(|same| same.len() > 1) {
            same.sort_by_key(|&(_, legal)| self.rule_name(legal));
            for of_rule in same.chunk_by(|a, b| self.rule_name(a.1) == self.rule_name(b.1)) {
                for (count, (short, legal)) in (1..).zip(of_rule) {
                    let mut name = short.clone();
                    if of_rule.len() < same.len() {
                        name += &format!(":{}", self.rule_name(*legal));
                    }
                    if of_rule.len() > 1 {
                        name += &format!(":{count}");
                    }
                    long_names.insert(*legal, name);
                }
            }
        }
        long_names
    }
}
