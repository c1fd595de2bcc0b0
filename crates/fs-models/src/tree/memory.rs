//! What one tree's growth on a subset of columns tells about its growth on the next.
//!
//! The tree's sample is the same for every subset. So the same splits lead to the same node, where each column
//! has the same best cut.

use super::gini::{Cut, Row};

/// Stands for the cut of a column that has not been tried yet.
const UNKNOWN: Cut = Cut { gain: f32::NAN, rank: 0 };
/// A node with fewer rows is too quick to be worth remembering.
const FEWEST_ROWS: usize = 12;

/// The sample of one tree, and some nodes near its root.
pub(super) struct Memory {
    /// Empty until the tree has been grown once.
    pub rows: Vec<Row>,
    nodes: Vec<Node>,
    max_nodes: usize,
}

struct Node {
    /// One for every column of the table.
    cuts: Vec<Cut>,
    /// The column and the side that lead to each remembered child, and its number.
    children: Vec<((usize, usize), usize)>,
}

impl Node {
    fn new(n_columns: usize) -> Self {
        Self { cuts: vec![UNKNOWN; n_columns], children: Vec::new() }
    }
}

impl Memory {
    /// The number of the root.
    pub const ROOT: usize = 0;

    pub fn new(n_columns: usize, max_nodes: usize) -> Self {
        Self { rows: Vec::new(), nodes: vec![Node::new(n_columns)], max_nodes }
    }

    /// The cuts of a node, in which a gain of NaN marks a column not yet tried.
    pub fn cuts(&mut self, node: usize) -> &mut [Cut] {
        &mut self.nodes[node].cuts
    }

    /// The child of `n_rows` rows that a column and a side lead to, if it is remembered or there is room for it.
    pub fn child(&mut self, parent: usize, way: (usize, usize), n_rows: usize) -> Option<usize> {
        if n_rows < FEWEST_ROWS {
            return None;
        }
        let known = self.nodes[parent].children.iter().find(|(known, _)| *known == way);
        known.map(|&(_, child)| child).or_else(|| {
            let child = Some(self.nodes.len()).filter(|&child| child < self.max_nodes)?;
            self.nodes[parent].children.push((way, child));
            self.nodes.push(Node::new(self.nodes[parent].cuts.len()));
            Some(child)
        })
    }
}
