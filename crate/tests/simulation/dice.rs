/// Seeded draws.
pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.0.f64() < share
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + self.0.f64() * (high - low)
    }

    /// Each doubling is as likely as any other.
    pub fn scale(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    pub fn count(&mut self, low: usize, high: usize) -> usize {
        self.0.usize(low..=high)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    pub fn exponential(&mut self, mean: f64) -> f64 {
        -mean * (1.0 - self.0.f64()).ln()
    }

    /// A log-normal factor whose mean is 1.
    pub fn factor(&mut self, sigma: f64) -> f64 {
        let normal = self.exponential(2.0).sqrt() * self.between(0.0, std::f64::consts::TAU).cos();
        (sigma * normal - sigma * sigma / 2.0).exp()
    }
}
