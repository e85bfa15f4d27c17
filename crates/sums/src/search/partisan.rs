//! Who wins a sum in which the players have different moves.
//!
//! A position is the regions that are still on the board, and one canonical form for the rest.
//! A small region leaves the board for that form as soon as it is cut off, so positions that differ
//! only in how they make up a value are one, and no dominated move is tried in such a region.

use plyscope_core::table::{Entry, NO_HINT};
use plyscope_core::{Bounds, Result};

use super::database::Summary;
use super::{Worker, bring_forward_best};
use crate::board::{Board, Region, Tidy, Width, digest};
use crate::{Form, Side};

#[derive(Clone, Copy)]
pub(super) struct Child<B: Width> {
    /// Tidy.
    board: Region<B>,
    rest: Form,
    promise: i32,
    /// Found when it is first needed. The player to move wins if the table's bounds reach the
    /// threshold.
    key: Option<(B::Pair, i32)>,
}

/// The promise of a move in the rest, which is tried first if that is hot and otherwise last.
const URGENT: i32 = 1 << 30;
/// The least size of a position whose children are all looked up before one is searched.
const PROBED_SIZE: u32 = 8;

/// A move should leave the other player few moves, and then the mover many.
#[inline(always)]
pub(super) fn promise<B: Width>(
    board: &Board<B>,
    before: &Region<B>,
    left: &Tidy<B>,
    mover: Side,
) -> i32 {
    let (mine, theirs) = (left.mobility[mover as usize], left.mobility[mover.other() as usize]);
    256 * (mine - 2 * theirs) + board.centrality(before, &left.region) / 2
}

impl<B: Width> Worker<'_, B> {
    pub(super) fn wins_at_root(
        &mut self,
        region: &Region<B>,
        rest: Form,
        side: Side,
    ) -> Result<bool> {
        if rest == Form::ZERO && self.board.is_won_by_mirroring(region) {
            return Ok(false);
        }
        self.wins(Child { board: *region, rest, promise: 0, key: None }, side)
    }

    /// Takes what it can off the board. Then it gives the result for `side` to move if no region
    /// is left, and otherwise sets the key.
    fn simplify(&mut self, child: &mut Child<B>, side: Side) -> Result<Option<bool>> {
        let board = self.board;
        board.split(&child.board, &mut self.split);
        let mut kept = 0;
        for at in 0..self.split.len() {
            let part = self.split[at];
            match self.absorb(child.rest, &part)? {
                Some(sum) => child.rest = sum,
                None => {
                    self.split[kept] = part;
                    kept += 1;
                }
            }
        }
        self.split.truncate(kept);
        if kept > 1 && board.has_negatives() {
            cancel(board, &mut self.split);
        }
        let &Summary { wins_moving_first, base, lead, .. } = self.summary(child.rest, side)?;
        let parts = &self.split;
        let negates = side == Side::Right && board.has_negatives();
        let image = match &parts[..] {
            [] => return Ok(Some(wins_moving_first)),
            [part] => board.least_image(part, negates),
            parts => board.least_sum(parts, negates),
        };
        let tag = base << 1 | u32::from(side == Side::Right && !negates);
        child.key = Some((board.key(&image, tag), -lead));
        child.board = parts.iter().fold(Region::default(), |all, part| all.with(part));
        Ok(None)
    }

    #[inline(always)]
    fn probe(&self, (key, threshold): &(B::Pair, i32)) -> Option<bool> {
        Some(self.search.table.probe(key)?.bounds().decide(*threshold)? >= *threshold)
    }

    /// Whether `side` wins by moving first.
    fn wins(&mut self, mut node: Child<B>, side: Side) -> Result<bool> {
        if node.key.is_none()
            && let Some(wins) = self.simplify(&mut node, side)?
        {
            return Ok(wins);
        }
        let (key, threshold) = node.key.expect("it was simplified");
        if let Some(wins) = self.probe(&(key, threshold)) {
            return Ok(wins);
        }
        let (first, nodes) = (self.partisan.len(), self.notes.nodes);
        let wins = self.expand(&node, side, first)?;
        self.partisan.truncate(first);
        let bounds = Bounds::from_test(threshold - i32::from(!wins), threshold);
        self.search.table.store(&key, Entry::new(bounds, NO_HINT, self.notes.nodes - nodes));
        Ok(wins)
    }

    fn expand(&mut self, node: &Child<B>, side: Side, first: usize) -> Result<bool> {
        let (board, size) = (self.board, self.board.size(&node.board));

        // 1. The moves on the board, and in the rest.
        self.moved.clear();
        board.children(&node.board, side, &mut self.moved);
        if first == 0
            && self
                .moved
                .iter()
                .any(|left| node.rest == Form::ZERO && board.is_won_by_mirroring(&left.region))
        {
            return Ok(true);
        }
        self.partisan.extend(self.moved.iter().map(|left| Child {
            board: left.region,
            rest: node.rest,
            promise: promise(board, &node.board, left, side),
            key: None,
        }));
        if node.rest != Form::ZERO {
            let Summary { is_hot, options, .. } = self.summary(node.rest, side)?.clone();
            let promise = if is_hot { URGENT } else { -URGENT };
            self.partisan.extend(options.into_iter().map(|rest| Child {
                rest,
                promise,
                key: None,
                ..*node
            }));
        }
        self.count(self.partisan.len() - first)?;

        // 2. Whatever is known of each without a search.
        if size >= PROBED_SIZE && self.probe_children(first, side)? {
            return Ok(true);
        }

        // 3. The search of the others.
        let mut put_off = 0;
        for at in first..self.partisan.len() {
            bring_forward_best(&mut self.partisan[at..], |child| child.promise);
            let child = self.partisan[at];
            let digest = child.key.map_or(1, |(key, _)| digest(&key));
            if at > first && self.is_busy(digest, size) {
                self.partisan.swap(first + put_off, at);
                put_off += 1;
                continue;
            }
            self.set_busy(digest, size, true);
            let other_wins = self.wins(child, side.other());
            self.set_busy(digest, size, false);
            if !other_wins? {
                return Ok(true);
            }
        }
        for at in first..first + put_off {
            if !self.wins(self.partisan[at], side.other())? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether one of the children from `first` on is known to win for `side`. Drops those that are
    /// known to lose.
    fn probe_children(&mut self, first: usize, side: Side) -> Result<bool> {
        let mut end = first;
        for at in first..self.partisan.len() {
            let mut child = self.partisan[at];
            match self.simplify(&mut child, side.other())? {
                Some(false) => return Ok(true),
                Some(true) => continue,
                None => child.key.inspect(|key| self.search.table.prefetch(&key.0)),
            };
            // Moves that leave less on the board come earlier. The root keeps the fixed order, in
            // which a best move is then looked for.
            if first > 0 {
                let largest =
                    self.split.iter().map(|part| self.board.size(part)).max().unwrap_or(0);
                child.promise -= 256 * self.board.size(&child.board) as i32 + 128 * largest as i32;
            }
            self.partisan[end] = child;
            end += 1;
        }
        let children = first..std::mem::replace(&mut end, first);
        for at in children {
            match self.partisan[at].key.and_then(|key| self.probe(&key)) {
                Some(false) => return Ok(true),
                Some(true) => continue,
                None => self.partisan[end] = self.partisan[at],
            }
            end += 1;
        }
        self.partisan.truncate(end);
        Ok(false)
    }
}

/// Drops each pair of a region and its negative.
fn cancel<B: Width>(board: &Board<B>, parts: &mut Vec<Region<B>>) {
    let mut at = 0;
    while let [part, later @ ..] = &parts[at..] {
        let is_negative = |other: &Region<B>| {
            board.size(other) == board.size(part)
                && board.least_image(other, true) == board.least_image(part, false)
        };
        match later.iter().position(is_negative) {
            Some(twin) => {
                parts.remove(at + 1 + twin);
                parts.remove(at);
            }
            None => at += 1,
        }
    }
}
