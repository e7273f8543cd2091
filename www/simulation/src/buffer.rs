//! The ways in which software between a backend and a browser holds a stream.

/// nginx's default `proxy_buffer_size` on x86-64.
const BLOCK_BYTES: usize = 4096;
/// The most that compressors and type sniffers commonly hold before they decide.
const START_BYTES: usize = 2048;
/// Long enough for a reader to see each step.
const FLUSH_PERIOD_MS: f64 = 700.0;
/// Wide enough that no period shows.
const BURST_GAP_MS: std::ops::Range<u32> = 200..1300;

/// Named as the finding that each should cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Buffer {
    #[default]
    Direct,
    Block,
    WholeBody,
    TimerFlush,
    HeldStart,
    Bursty,
}

impl Buffer {
    pub const ALL: [Self; 6] =
        [Self::Direct, Self::Block, Self::WholeBody, Self::TimerFlush, Self::HeldStart, Self::Bursty];

    pub fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Block => "block-buffer",
            Self::WholeBody => "whole-body",
            Self::TimerFlush => "timer-flush",
            Self::HeldStart => "held-start",
            Self::Bursty => "bursty",
        }
    }
}

/// One response's passage through a buffer. Times are milliseconds on any one clock.
pub struct Holding {
    buffer: Buffer,
    held: Vec<u8>,
    deadline: Option<f64>,
    random: fastrand::Rng,
}

impl Holding {
    pub fn new(buffer: Buffer, seed: u32) -> Self {
        Self { buffer, held: Vec::new(), deadline: None, random: fastrand::Rng::with_seed(seed.into()) }
    }

    /// Takes the backend's bytes and returns those that pass now.
    pub fn write(&mut self, now: f64, bytes: &[u8]) -> Vec<u8> {
        self.held.extend_from_slice(bytes);
        let passing = match self.buffer {
            Buffer::Direct => self.held.len(),
            Buffer::Block => self.held.len() / BLOCK_BYTES * BLOCK_BYTES,
            Buffer::HeldStart if self.held.len() >= START_BYTES => {
                self.buffer = Buffer::Direct;
                self.held.len()
            }
            Buffer::HeldStart | Buffer::WholeBody => 0,
            Buffer::TimerFlush => {
                self.deadline.get_or_insert(((now / FLUSH_PERIOD_MS).floor() + 1.0) * FLUSH_PERIOD_MS);
                0
            }
            Buffer::Bursty => {
                self.deadline.get_or_insert_with(|| now + f64::from(self.random.u32(BURST_GAP_MS)));
                0
            }
        };
        self.held.drain(..passing).collect()
    }

    /// When `flush` is due, even if the backend writes nothing more.
    pub fn deadline(&self) -> Option<f64> {
        self.deadline
    }

    /// Lets go of everything: at the deadline, and when the backend has finished.
    pub fn flush(&mut self) -> Vec<u8> {
        self.deadline = None;
        std::mem::take(&mut self.held)
    }

    /// What leaves the buffer and when, for a response whose writes are known beforehand.
    pub fn replay(
        mut self,
        writes: impl IntoIterator<Item = (f64, String)>,
        end_ms: f64,
    ) -> Vec<(f64, Vec<u8>)> {
        let mut passed = Vec::new();
        for (at, text) in writes {
            if let Some(deadline) = self.deadline.filter(|&deadline| deadline <= at) {
                passed.push((deadline, self.flush()));
            }
            passed.push((at, self.write(at, text.as_bytes())));
        }
        passed.push((self.deadline.map_or(end_ms, |deadline| deadline.min(end_ms)), self.flush()));
        passed.retain(|(_, bytes)| !bytes.is_empty());
        passed
    }
}
