//! The objects within a record that describe its request.

use super::shape::parts;
use super::{Basis, Place, Point};
use serde::{Deserialize, Serialize};

parts! {
    /// W3C trace context, in lower-case hex.
    #[derive(Default, Eq)]
    pub struct TraceContext {
        pub trace_id: String,
        pub span_id: String,
        /// Present only as false, when the tracer did not record that span.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub sampled: Option<bool>,
    }

    /// A request's place among those of one user action.
    pub struct TaskAttempt {
        pub id: String,
        /// Counted from 1, in the order the requests started.
        pub attempt: u32,
        /// From the task's start.
        pub useful_ms: Option<f64>,
        pub accepted: Option<bool>,
    }

    /// The server's own timings, where it sends them.
    #[derive(Default)]
    pub struct ServerTimings {
        pub load_ms: Option<f64>,
        pub prefill_ms: Option<f64>,
        pub decode_ms: Option<f64>,
        pub decode_tps: Option<f64>,
    }

    #[derive(Default)]
    pub struct Cadence {
        pub updates: u32,
        pub gap_p50_ms: Option<f64>,
        pub gap_p95_ms: Option<f64>,
        pub gap_max_ms: Option<f64>,
        /// Gaps over 500 ms.
        pub stalls: u32,
        pub stall_ms: f64,
        /// The share of 50 ms token deadlines that were met, from 0 to 1. Null if the text came in one burst.
        pub fluidity: Option<f64>,
    }

    pub struct RenderLag {
        pub p50: f64,
        pub p95: f64,
        pub max: f64,
    }

    /// Pairs of a time and the answer's characters so far, thinned to a bounded length with the stalls kept.
    #[derive(Default)]
    #[serde(default)]
    pub struct Timeline {
        pub arrival: Vec<Point>,
        pub visible: Vec<Point>,
        /// Present only if the stream has the server's timestamps. It assumes that the quickest event took no time.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub sent: Option<Vec<Point>>,
    }
}

/// Something that made the reader wait, with its evidence and its fix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Finding {
    pub kind: String,
    #[serde(rename = "where")]
    pub place: Place,
    pub basis: Basis,
    /// How much later the reader got text because of it. For `not-streamed`, and a `whole-body` that is only
    /// inferred, it is the most that this can be.
    pub cost_ms: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub block_bytes: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub period_ms: Option<f64>,
    pub evidence: String,
    pub advice: String,
}

parts! {
    #[derive(Default)]
    pub struct Texts {
        pub prompt: Option<String>,
        pub reasoning: String,
        pub answer: String,
    }
}
