//! From terms and plans to code on words. It is the same for every width of bitboard: a set is as
//! many words as the board needs, and [`Shape`] says where they lie in memory.

mod effects;
mod geometry;
mod listing;
mod seeds;
mod values;
mod words;

use std::mem::offset_of;
use std::sync::Arc;

use plyscope_core::bits::Wide;
use rustc_hash::FxHashMap;

pub(super) use self::effects::{formula, judge, play};
pub(super) use self::listing::{Batch, Context, Event, Mode, Stop, listing};
use self::seeds::Lane;
use self::values::Held;
use super::Word;
use super::code::{Builder, Code, Function, Label, PARAMETERS, Place, Value, Width};
use crate::game::Position;
use crate::model::Model;
use crate::model::seeds::Route;
use crate::model::terms::{Id, Terms};
use crate::read::PLANES;

// Code reads a bitboard as its words from the lowest, and writes several small fields at once.
const _: () = assert!(cfg!(target_endian = "little") && size_of::<Wide>() == 48);

/// How a position lies in memory. Sizes are in bytes.
#[derive(Debug)]
pub(super) struct Shape {
    set: usize,
    position: usize,
    batch: usize,
    players: usize,
    lanes: Vec<Lane>,
}

impl Shape {
    pub(super) fn of<B: Word>(model: &Model) -> Self {
        let shape = Self {
            set: size_of::<B>(),
            position: size_of::<Position<B>>(),
            batch: size_of::<Batch<B>>(),
            players: model.sides.len(),
            lanes: Lane::all(model, size_of::<B>()),
        };
        assert_eq!(offset_of!(Position<B>, counters), shape.counters());
        assert_eq!(offset_of!(Position<B>, to_move), shape.turn());
        assert_eq!(offset_of!(Position<B>, extra_turn), shape.turn() + 1);
        assert_eq!(offset_of!(Position<B>, ending), shape.turn() + 2);
        shape
    }

    fn counters(&self) -> usize {
        PLANES * self.set
    }

    fn turn(&self) -> usize {
        self.counters() + 8
    }
}

/// The state of building one routine. Each of its functions takes a position first.
struct Lowering<'a> {
    terms: &'a Terms,
    shape: &'a Shape,
    /// The board's words, up to the last that has a cell.
    board: Vec<u64>,
    code: Builder,
    known: FxHashMap<Id, Held>,
    /// The keys of `known`, oldest first.
    learnt: Vec<Id>,
    functions: Vec<Function>,
    tables: Vec<u64>,
    table_offsets: FxHashMap<Vec<u64>, usize>,
    sowing_offsets: FxHashMap<Arc<[Route]>, usize>,
}

impl<'a> Lowering<'a> {
    fn new(terms: &'a Terms, shape: &'a Shape) -> Self {
        let mut board: Vec<u64> = (0..shape.set / 8).map(|word| terms.board.word(word)).collect();
        while board.pop_if(|word| *word == 0).is_some() {}
        Self {
            terms,
            shape,
            board,
            code: Builder::new(PARAMETERS),
            known: FxHashMap::default(),
            learnt: Vec::new(),
            functions: Vec::new(),
            tables: Vec::new(),
            table_offsets: FxHashMap::default(),
            sowing_offsets: FxHashMap::default(),
        }
    }

    /// Ends the present function.
    fn end(&mut self, result: Value) {
        let code = std::mem::replace(&mut self.code, Builder::new(0));
        self.functions.push(code.finish(result));
        self.forget(0);
    }

    fn finish(self) -> Code {
        Code { functions: self.functions, tables: self.tables }
    }

    fn learn(&mut self, id: Id, held: Held) {
        self.known.insert(id, held);
        self.learnt.push(id);
    }

    fn forget(&mut self, kept: usize) {
        self.learnt.drain(kept..).for_each(|id| _ = self.known.remove(&id));
    }

    /// A block, which `body` may leave by its label.
    fn block(&mut self, body: impl FnOnce(&mut Self, Label)) {
        let kept = self.learnt.len();
        let block = self.code.open_block();
        body(self, block);
        self.code.close_block(block);
        self.forget(kept);
    }

    /// Runs `body`, and again while the condition that it gives holds.
    fn repeat(&mut self, body: impl FnOnce(&mut Self) -> Value) {
        let kept = self.learnt.len();
        let head = self.code.open_loop();
        let condition = body(self);
        self.code.close_loop(head, condition);
        self.forget(kept);
    }
}

fn place(address: Value, offset: usize, width: Width) -> Place {
    Place { address, offset: offset as u32, width }
}
