//! The value of every node, in a byte each where that will do.

use plyscope_core::loopy::Value;
use plyscope_core::{Monitor, Result};

use super::stretches;

/// An index into a list of the values that occur.
pub(super) struct Values {
    /// The values that occur, in rising order.
    pub distinct: Vec<Value>,
    /// One byte a node, or two (little-endian) if there are more than 256 values.
    pub indices: Vec<u8>,
}

impl Values {
    /// Packs `nodes` nodes, of which each has the value `values[index(node)]`.
    pub fn pack(
        nodes: usize,
        values: &[Value],
        index: impl Fn(usize) -> usize,
        monitor: &Monitor,
    ) -> Result<Self> {
        let mut used = vec![None; values.len()];
        for stretch in stretches(nodes, monitor) {
            stretch?.map(&index).for_each(|index| used[index] = Some(values[index]));
        }
        let mut distinct: Vec<Value> = used.into_iter().flatten().collect();
        distinct.sort_unstable();
        distinct.dedup();
        let places: Vec<u16> =
            values.iter().map(|value| distinct.partition_point(|v| v < value) as u16).collect();
        let is_narrow = distinct.len() <= 256;
        let mut indices = Vec::with_capacity(if is_narrow { nodes } else { 2 * nodes });
        for stretch in stretches(nodes, monitor) {
            let places = stretch?.map(|node| places[index(node)]);
            match is_narrow {
                true => indices.extend(places.map(|place| place as u8)),
                false => indices.extend(places.flat_map(u16::to_le_bytes)),
            }
        }
        Ok(Self { distinct, indices })
    }

    pub fn get(&self, node: usize) -> Option<Value> {
        let index = match self.distinct.len() {
            ..=256 => usize::from(*self.indices.get(node)?),
            _ => u16::from_le_bytes(*self.indices.as_chunks().0.get(node)?).into(),
        };
        self.distinct.get(index).copied()
    }
}
