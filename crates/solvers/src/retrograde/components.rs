//! The strongly connected components of a graph, by Gabow's path-based search.

use plyscope_core::{Monitor, Result};

use super::check_at;

const UNSEEN: u32 = u32::MAX;
const PLACED: u32 = u32::MAX - 1;

/// The nodes in sets that lead to one another. Each set comes after all that it leads to.
#[derive(Default)]
pub(super) struct Components {
    nodes: Vec<u32>,
    ends: Vec<u32>,
}

impl Components {
    pub fn of<I: Iterator<Item = usize>>(
        count: usize,
        successors: impl Fn(usize) -> I,
        monitor: &Monitor,
    ) -> Result<Self> {
        // A node's height is its place among those that are `open`, where each of `starts` begins a set.
        let (mut found, mut heights) = (Self::default(), vec![UNSEEN; count]);
        let (mut open, mut starts, mut path) = (Vec::new(), Vec::new(), Vec::new());
        for root in 0..count {
            let mut entered = Some(root).filter(|&root| heights[root] == UNSEEN);
            loop {
                if let Some(node) = entered.take() {
                    check_at(found.nodes.len() + open.len(), monitor)?;
                    heights[node] = open.len() as u32;
                    starts.push(heights[node]);
                    open.push(node as u32);
                    path.push((node, successors(node)));
                }
                let Some((node, onward)) = path.last_mut() else { break };
                match onward.next() {
                    Some(next) if heights[next] == UNSEEN => entered = Some(next),
                    Some(next) => while starts.pop_if(|start| *start > heights[next]).is_some() {},
                    None => {
                        if let Some(start) = starts.pop_if(|start| *start == heights[*node]) {
                            let set = open.drain(start as usize..).rev();
                            found.nodes.extend(set.inspect(|&at| heights[at as usize] = PLACED));
                            found.ends.push(found.nodes.len() as u32);
                        }
                        path.pop();
                    }
                }
            }
        }
        Ok(found)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.nodes[start as usize..end as usize])
    }
}
