//! Contrasts worth feeling.

use streamgauge_simulation::Lane;

pub struct Preset {
    pub title: &'static str,
    pub lesson: &'static str,
    pub lanes: &'static [Lane],
    pub tokens: usize,
}

/// The simulated model's events are about 200 bytes each.
const TOKENS_IN_4_KIB: f64 = 20.0;

pub const PRESETS: [Preset; 6] = [
    Preset {
        title: "Four speeds",
        lesson: "Once text outruns the reading marker, more speed changes little.",
        lanes: &[
            Lane::new(4.0, 300.0),
            Lane::new(12.0, 300.0),
            Lane::new(30.0, 300.0),
            Lane::new(100.0, 300.0),
        ],
        // The first paragraph of the prose.
        tokens: 89,
    },
    Preset {
        title: "Late start",
        lesson: "Both lanes run at 80 tokens a second. Only one of them feels fast.",
        lanes: &[Lane::new(80.0, 200.0), Lane::new(80.0, 4000.0)],
        tokens: 300,
    },
    Preset {
        title: "Early or fast",
        lesson: "The faster lane finishes first, but the slower lane’s reader is far ahead by then.",
        lanes: &[Lane::new(40.0, 300.0), Lane::new(100.0, 4000.0)],
        tokens: 300,
    },
    Preset {
        title: "Buffered",
        lesson: "One stream, as it is made and as it leaves a proxy in 4 KiB blocks.",
        lanes: &[Lane::new(20.0, 300.0), Lane { burst_tokens: TOKENS_IN_4_KIB, ..Lane::new(20.0, 300.0) }],
        tokens: 160,
    },
    Preset {
        title: "Hidden reasoning",
        lesson: "Four times the rate, and 1,000 tokens that nobody sees come first.",
        lanes: &[Lane::new(50.0, 300.0), Lane { reasoning_tokens: 1000.0, ..Lane::new(200.0, 300.0) }],
        tokens: 200,
    },
    Preset {
        title: "Custom silicon",
        lesson: "Makers’ own claims for GPT-OSS 120B in October 2026: \
                 Groq 500 tokens a second, Cerebras about 3,000.",
        lanes: &[Lane::new(100.0, 300.0), Lane::new(500.0, 300.0), Lane::new(3000.0, 300.0)],
        tokens: 2000,
    },
];
