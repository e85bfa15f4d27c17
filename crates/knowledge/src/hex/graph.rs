//! A node as the network sees it: the empty cells, their features, and which are connected.
//!
//! Nothing in it depends on the size or shape of the board. A cell's features are:
//!
//! ```text
//! | general | the mover: both edges, near edge, far edge | the opponent: the same |
//!      8                     8           7         7                 22
//! ```

use plyscope_core::bits::Bits;

use super::circuit::Circuit;
use super::connections::Connections;
use crate::rough::ln;

const GENERAL: usize = 8;
const OF_BOTH_EDGES: usize = 8;
const OF_EDGE: usize = 7;
const OF_SIDE: usize = OF_BOTH_EDGES + 2 * OF_EDGE;
pub(super) const FEATURES: usize = GENERAL + 2 * OF_SIDE;
/// For each player, the cells that touch and the other ones that are connected.
pub(super) const RELATIONS: usize = 4;
/// The count that makes a feature about 1.
const FULL: f32 = 7.0;

/// What the search has found out about a node's moves.
#[derive(Clone, Copy)]
pub(super) struct Choices<B> {
    pub(super) must_play: B,
    pub(super) reversible: B,
    /// Those that are left to rank.
    pub(super) open: B,
    /// Those that bring a lemma within one stone.
    pub(super) hints: B,
}

/// A cell's *place* is its index in `cells` and `features`.
#[derive(Clone, Default)]
pub(super) struct Graph {
    pub(super) cells: Vec<usize>,
    pub(super) features: Vec<[f32; FEATURES]>,
    /// The places of the moves to rank.
    pub(super) open: Vec<usize>,
    /// Lists of places, one for each cell and relation, and where each list starts.
    related: Vec<u16>,
    starts: Vec<u32>,
}

/// Working space for [`Graph::build`].
#[derive(Default)]
pub(super) struct Scratch {
    circuit: Circuit,
    places: Vec<u16>,
}

impl Graph {
    /// The places of the cells in `relation` to the one at `place`.
    #[inline(always)]
    pub(super) fn related(&self, place: usize, relation: usize) -> &[u16] {
        let list = place * RELATIONS + relation;
        &self.related[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    /// Swaps the two edges of the mover (0) or the opponent (1), which changes no outcome.
    #[cfg(any(test, feature = "train"))]
    pub(super) fn swap_edges(&mut self, side: usize) {
        for features in &mut self.features {
            let edges = &mut features[GENERAL + side * OF_SIDE + OF_BOTH_EDGES..][..2 * OF_EDGE];
            edges.rotate_left(OF_EDGE);
        }
    }

    /// Makes this the graph of a node with the connections of the mover and of the opponent.
    #[inline(always)]
    pub(super) fn build<B: Bits>(
        &mut self,
        scratch: &mut Scratch,
        sides: [&Connections<B>; 2],
        choices: Choices<B>,
    ) {
        let empty = sides[0].empty;
        self.cells.clear();
        self.cells.extend(empty.cells());
        scratch.places.resize(B::CAPACITY, 0);
        (0..).zip(&self.cells).for_each(|(place, &cell)| scratch.places[cell] = place);
        self.open.clear();
        self.open.extend(choices.open.cells().map(|cell| usize::from(scratch.places[cell])));

        self.related.clear();
        self.starts.clear();
        self.starts.push(0);
        self.features.clear();
        for &cell in &self.cells {
            for side in sides {
                for set in [side.touching(cell), side.partners(cell) ^ side.touching(cell)] {
                    self.related.extend((set & empty).cells().map(|other| scratch.places[other]));
                    self.starts.push(self.related.len() as u32);
                }
            }
            let flag = |set: B| FULL * f32::from(set.has(cell));
            let mut features = [0.0; FEATURES];
            features[..GENERAL].copy_from_slice(&[
                FULL,
                size(empty),
                size(choices.must_play),
                size(choices.open),
                flag(choices.must_play),
                flag(choices.reversible),
                flag(choices.open),
                flag(choices.hints),
            ]);
            self.features.push(features);
        }
        for (side, connections) in sides.into_iter().enumerate() {
            self.describe(scratch, connections, GENERAL + side * OF_SIDE);
        }
        // Counts matter by their ratios.
        for feature in self.features.as_flattened_mut() {
            *feature = ln(1.0 + *feature) / 2.0;
        }
    }

    /// Writes one player's features, from the index `first` on.
    #[inline(always)]
    fn describe<B: Bits>(
        &mut self,
        scratch: &mut Scratch,
        connections: &Connections<B>,
        first: usize,
    ) {
        let (circuit, edges) = (&mut scratch.circuit, connections.edges());
        circuit.solve(connections, &self.cells, &scratch.places);
        let reaches = edges.map(|edge| connections.partners(edge));
        for (place, (features, &cell)) in self.features.iter_mut().zip(&self.cells).enumerate() {
            let (both, each) = features[first..first + OF_SIDE].split_at_mut(OF_BOTH_EDGES);
            let (partners, fillin) = (connections.partners(cell), connections.fillin[cell]);
            both.copy_from_slice(&[
                size(partners & connections.empty),
                size(partners & connections.groups),
                size(connections.touching(cell)),
                size(fillin.captured),
                size(fillin.dead),
                size(reaches[0] & reaches[1]),
                circuit.conductance,
                8.0 * FULL * circuit.currents[place] / circuit.conductance,
            ]);
            let voltages = [circuit.voltages[place], 1.0 - circuit.voltages[place]];
            for (end, part) in each.as_chunks_mut::<OF_EDGE>().0.iter_mut().enumerate() {
                let carrier = connections.smallest(edges[end], cell);
                *part = [
                    0.0,
                    carrier.map_or(0.0, |carrier| 64.0 / (4.0 + size(carrier))),
                    FULL * f32::from(connections.touching(edges[end]).has(cell)),
                    // The points that it shares with the edge, and those that it would bring.
                    size(partners & reaches[end]),
                    carrier.map_or(0.0, |_| size(partners & !reaches[end])),
                    size(reaches[end]),
                    2.0 * FULL * voltages[end].max(0.0),
                ];
            }
        }
        // The first feature of an edge counts its connections that cannot do without the cell.
        for (end, edge) in edges.into_iter().enumerate() {
            for partner in reaches[end].cells() {
                let worth = if connections.groups.has(partner) { 4.0 } else { 1.0 };
                for cell in connections.core(edge, partner).cells() {
                    let features = &mut self.features[usize::from(scratch.places[cell])];
                    features[first + OF_BOTH_EDGES + end * OF_EDGE] += worth;
                }
            }
        }
    }
}

#[inline(always)]
fn size<B: Bits>(set: B) -> f32 {
    set.count() as f32
}
