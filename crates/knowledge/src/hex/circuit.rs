//! One player's connections as an electric circuit, with a unit of voltage between the edges.
//!
//! The points are the empty cells, and a wire joins each two that are connected. It tells the
//! network what no cell's partners can: how the whole board hangs together.

use plyscope_core::bits::Bits;

use super::connections::Connections;

/// Rows of the matrix are whole vectors of this many numbers.
const LANES: usize = 8;
/// A wire from every cell to each edge, so that a cell that is cut off has a voltage too.
const LEAK: f32 = 1e-3;

#[derive(Default)]
pub(super) struct Circuit {
    /// For each empty cell in order.
    pub(super) voltages: Vec<f32>,
    pub(super) currents: Vec<f32>,
    /// Between the edges.
    pub(super) conductance: f32,
    /// Kirchhoff's equations, of which only the upper triangle is kept.
    matrix: Vec<[f32; LANES]>,
    /// A cell's place, a later one's, and the conductance of their wire.
    wires: Vec<(usize, usize, f32)>,
}

/// A connection conducts less for each cell that it cannot do without.
#[inline(always)]
fn wire<B: Bits>(connections: &Connections<B>, point: usize, cell: usize) -> f32 {
    if connections.partners(point).has(cell) {
        2.0 / (2 + connections.core(point, cell).count()) as f32
    } else {
        LEAK
    }
}

impl Circuit {
    /// `places` has the place of each of the empty `cells` among them.
    #[inline(always)]
    pub(super) fn solve<B: Bits>(
        &mut self,
        connections: &Connections<B>,
        cells: &[usize],
        places: &[u16],
    ) {
        let (vectors, [near, far]) = (cells.len().div_ceil(LANES), connections.edges());
        let stride = vectors * LANES;
        self.matrix.clear();
        self.matrix.resize(cells.len() * vectors, [0.0; LANES]);
        self.wires.clear();
        self.voltages.clear();
        let matrix = self.matrix.as_flattened_mut();
        for (at, &cell) in cells.iter().enumerate() {
            self.voltages.push(wire(connections, near, cell));
            matrix[at * stride + at] += self.voltages[at] + wire(connections, far, cell);
            let later = connections.empty & !B::EMPTY << cell & !B::bit(cell);
            for other in (connections.partners(cell) & later).cells() {
                let (to, conductance) =
                    (usize::from(places[other]), wire(connections, cell, other));
                matrix[at * stride + to] = -conductance;
                matrix[at * stride + at] += conductance;
                matrix[to * stride + to] += conductance;
                self.wires.push((at, to, conductance));
            }
        }
        self.eliminate(vectors);

        self.currents.clear();
        self.conductance = 0.0;
        for (&cell, voltage) in cells.iter().zip(&self.voltages) {
            let inflow = wire(connections, near, cell) * (1.0 - voltage);
            self.conductance += inflow;
            self.currents.push((inflow + wire(connections, far, cell) * voltage) / 2.0);
        }
        for &(from, to, conductance) in &self.wires {
            let half = conductance * (self.voltages[from] - self.voltages[to]).abs() / 2.0;
            self.currents[from] += half;
            self.currents[to] += half;
        }
    }

    /// Gaussian elimination, which turns the right-hand sides in `voltages` into the solution. The
    /// diagonal dominates, so it needs no pivoting.
    #[inline(always)]
    fn eliminate(&mut self, vectors: usize) {
        let count = self.voltages.len();
        for at in 0..count {
            let (row, below) = self.matrix[at * vectors..].split_at_mut(vectors);
            let inverse = 1.0 / row.as_flattened()[at];
            let factors = &row.as_flattened()[at + 1..count];
            // A vector of the pivot's row goes down its columns as far as the diagonal.
            for (vector, source) in row.iter().enumerate().skip(at / LANES) {
                let source = source.map(|entry| entry * inverse);
                let rows = below.chunks_exact_mut(vectors).take((vector + 1) * LANES - at - 1);
                for (target, &factor) in rows.zip(factors) {
                    let target = &mut target[vector];
                    *target = std::array::from_fn(|lane| target[lane] - factor * source[lane]);
                }
            }
            let source = self.voltages[at] * inverse;
            for (voltage, factor) in self.voltages[at + 1..].iter_mut().zip(factors) {
                *voltage -= factor * source;
            }
        }
        let matrix = self.matrix.as_flattened();
        for at in (0..count).rev() {
            let (row, known) = (&matrix[at * vectors * LANES..], &self.voltages[at + 1..]);
            let pull: f32 =
                known.iter().zip(&row[at + 1..]).rev().map(|(v, entry)| v * entry).sum();
            self.voltages[at] = (self.voltages[at] - pull) / row[at];
        }
    }
}

#[cfg(test)]
mod tests {
    use plyscope_core::conformance::random_line;
    use plyscope_rules::hex::Hex;

    use super::*;
    use crate::hex::geometry::{Geometry, split};

    #[test]
    fn as_much_current_leaves_each_cell_as_enters_it() {
        for (seed, side) in (0..12).zip([1, 3, 5, 8].into_iter().cycle()) {
            let game = Hex::<u64>::new(side, 8).unwrap();
            let (stones, mover) = split(&game, random_line(&game, seed, side - 1).last());
            let mut connections = Connections::new(8 * side, 2);
            connections.search(&Geometry::new(game.board()), stones, mover, false, None);
            let cells: Vec<usize> = connections.empty.cells().collect();
            let places: Vec<u16> =
                (0..64).map(|at| cells.partition_point(|&cell| cell < at) as u16).collect();
            let mut circuit = Circuit::default();
            circuit.solve(&connections, &cells, &places);
            let inner = cells.iter().copied().zip(circuit.voltages.iter().copied());
            for (cell, voltage) in inner.clone() {
                let wired =
                    inner.clone().filter(|&(other, _)| connections.partners(cell).has(other));
                let ends = connections.edges().into_iter().zip([1.0, 0.0]).chain(wired);
                let flow = |(point, level)| wire(&connections, point, cell) * (level - voltage);
                assert!(ends.map(flow).sum::<f32>().abs() < 1e-4, "{seed} {cell}");
            }
        }
    }
}
