//! Picks one branch from a tree of messages.

use crate::model::Time;

pub(super) struct Node {
    pub parent: Option<usize>,
    pub time: Option<Time>,
}

/// The nodes from the root down to `leaf` or, without one, down to the branch written to last.
pub(super) fn follow(nodes: &[Node], leaf: Option<usize>) -> Vec<usize> {
    let mut branch = Vec::new();
    // A damaged export can hold a cycle.
    let mut visited = vec![false; nodes.len()];
    let mut next = leaf.or_else(|| newest_leaf(nodes));
    while let Some(index) = next.filter(|&index| !visited[index]) {
        visited[index] = true;
        branch.push(index);
        next = nodes[index].parent;
    }
    branch.reverse();
    branch
}

/// Goes by the latest time on the way to each node, and then by depth, so that a leaf with no time
/// of its own still beats its ancestors.
fn newest_leaf(nodes: &[Node]) -> Option<usize> {
    let mut ranks: Vec<Option<(Option<i64>, usize)>> = vec![None; nodes.len()];
    for start in 0..nodes.len() {
        let mut unranked = Vec::new();
        let mut next = Some(start);
        while let Some(index) = next.filter(|&index| ranks[index].is_none()) {
            // Marked at once, which ends a cycle.
            ranks[index] = Some((None, 0));
            unranked.push(index);
            next = nodes[index].parent;
        }
        let (mut latest, mut depth) = next.and_then(|index| ranks[index]).unwrap_or_default();
        for index in unranked.into_iter().rev() {
            latest = latest.max(nodes[index].time.map(Time::unix_micros));
            depth += 1;
            ranks[index] = Some((latest, depth));
        }
    }
    (0..nodes.len()).max_by_key(|&index| ranks[index])
}
