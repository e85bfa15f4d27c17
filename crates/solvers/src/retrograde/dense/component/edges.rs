//! The moves within a component as a list, for rules whose moves are too various to be undone.

use std::sync::{Mutex, PoisonError};

use plyscope_core::{Error, Result};
use rayon::prelude::*;

use super::{Component, Member, SWEPT, Scratch, tasks};
use crate::retrograde::dense::cells::Cells;
use crate::retrograde::dense::kernel::with_kernel;

/// In rising order:
///
/// ```text
///  63 ... 32                   31 ... 0
///  the node that it leads to   the node that it is played from
/// ```
pub(super) struct Edges(Vec<u64>);

impl Edges {
    pub fn predecessors(&self, node: usize) -> impl Iterator<Item = usize> {
        let leads_to = |edge: &u64| (edge >> 32) as usize;
        let onward = &self.0[self.0.partition_point(|edge| leads_to(edge) < node)..];
        onward
            .iter()
            .take_while(move |edge| leads_to(edge) == node)
            .map(|&edge| edge as u32 as usize)
    }
}

impl Component<'_> {
    /// The moves of the nodes that the first sweep has not found lost, unless they take too much room.
    pub(super) fn edges(&self, nodes: usize, cells: &Cells) -> Result<Option<Edges>> {
        if u32::try_from(nodes).is_err() {
            return Ok(None);
        }
        let all = Mutex::new(Vec::new());
        for (place, &Member { layer, first, .. }) in self.members.iter().enumerate() {
            let listed = tasks(layer.size, SWEPT).try_for_each(|indices| {
                let (mut scratch, mut found) = (Scratch::default(), Vec::new());
                with_kernel!(false, |kernel| {
                    for index in indices.filter(|index| cells.get(first + index) >= 0) {
                        let at = layer.placement(kernel, self.board, index);
                        self.play(kernel, place, &at, &mut scratch)?;
                        let children =
                            scratch.inner.iter().map(|&inner| self.node(kernel, &scratch, inner));
                        found.extend(
                            children.map(|child| (child as u64) << 32 | (first + index) as u64),
                        );
                    }
                    self.monitor.check()
                })?;
                let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
                // A list that grows is copied, so it may take twice its size.
                if 16 * (all.len() + found.len()) > self.spare_memory {
                    return Err(Error::limit("the moves do not fit"));
                }
                all.append(&mut found);
                Ok(())
            });
            match listed {
                Err(Error::Limit(_)) => return Ok(None),
                listed => listed?,
            }
        }
        let mut all = all.into_inner().unwrap_or_else(PoisonError::into_inner);
        all.par_sort_unstable();
        Ok(Some(Edges(all)))
    }
}
