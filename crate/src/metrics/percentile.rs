/// Values that each stand for one sample or more.
pub struct Distribution {
    sorted: Vec<(f64, u32)>,
    samples: u64,
}

impl Distribution {
    pub fn new(mut weighted: Vec<(f64, u32)>) -> Option<Self> {
        let samples = weighted.iter().map(|&(_, weight)| u64::from(weight)).sum();
        weighted.sort_by(|a, b| a.0.total_cmp(&b.0));
        (samples > 0).then_some(Self { sorted: weighted, samples })
    }

    /// Interpolates linearly between the two nearest ranks. `share` runs from 0 to 1.
    pub fn percentile(&self, share: f64) -> f64 {
        let rank = share * (self.samples - 1) as f64;
        let (below, above) = (self.sample(rank as u64), self.sample(rank.ceil() as u64));
        super::tenth(below + (above - below) * (rank - rank.floor()))
    }

    fn sample(&self, rank: u64) -> f64 {
        let mut passed = 0;
        let holds_rank = |&&(_, weight): &&(f64, u32)| {
            passed += u64::from(weight);
            passed > rank
        };
        self.sorted.iter().find(holds_rank).map_or(0.0, |entry| entry.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_counts_as_that_many_samples() {
        let weighted = Distribution::new(vec![(40.0, 1), (10.0, 3)]).unwrap();
        assert_eq!([0.5, 0.95, 1.0].map(|share| weighted.percentile(share)), [10.0, 35.5, 40.0]);
        assert!(Distribution::new(vec![]).is_none());
    }
}
