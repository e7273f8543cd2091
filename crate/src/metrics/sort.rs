use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// Orders pairs by their first half, then their second. The engine's one sort: a heap's is a tenth
/// of the size of a slice's, of which each caller would add its own copy.
pub fn sorted(pairs: Vec<(f64, u32)>) -> Vec<(f64, u32)> {
    let heap = BinaryHeap::from(pairs.into_iter().map(Pair).collect::<Vec<_>>());
    heap.into_sorted_vec().into_iter().map(|pair| pair.0).collect()
}

#[derive(PartialEq)]
struct Pair((f64, u32));

impl Eq for Pair {}

impl Ord for Pair {
    fn cmp(&self, Self(other): &Self) -> Ordering {
        self.0.0.total_cmp(&other.0).then(self.0.1.cmp(&other.1))
    }
}

impl PartialOrd for Pair {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
