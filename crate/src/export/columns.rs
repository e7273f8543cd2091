//! The columns of the CSV, shared by its writer and its reader.

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    Number,
    Flag,
    /// An array, as JSON.
    List,
    /// An object whose names a server chooses, as JSON.
    Object,
}
use Kind::{Flag, List, Number, Object, Text};

/// Stands for one column per label, since labels differ from log to log.
pub(crate) const LABELS: &str = "labels.";

/// Begins the columns that only a log kept with `keepText` has.
pub(crate) const TEXTS: &str = "text.";

/// Only the record of a stream with timestamps has this.
pub(crate) const SENT: &str = "timeline.sent";

/// The fields that the first logs of schema 1 lack.
pub(crate) const ADDED: [&str; 12] = [
    "page",
    "trace",
    "found_by",
    "perceived_ms",
    "server_timing",
    "version",
    "browser",
    "salt_source",
    "turn",
    "responsiveness",
    "stability",
    "dom_nodes",
];

/// In the record's order.
pub(crate) const COLUMNS: &[(&str, Kind)] = &[
    ("schema", Number),
    ("id", Text),
    ("version", Text),
    ("browser", Text),
    ("started_at", Text),
    ("endpoint", Text),
    ("page", Text),
    ("request_id", Text),
    ("trace.trace_id", Text),
    ("trace.span_id", Text),
    ("transport", Text),
    ("found_by", Text),
    ("format", Text),
    ("model", Text),
    ("prompt_hash", Text),
    ("salt_source", Text),
    ("streamed", Flag),
    ("background", Flag),
    ("resumed", Flag),
    ("sample_rate", Number),
    ("status", Number),
    ("outcome", Text),
    ("error", Text),
    ("skipped_events", Number),
    ("finish_reason", Text),
    (LABELS, Text),
    ("concurrent", Number),
    ("task.id", Text),
    ("task.attempt", Number),
    ("task.useful_ms", Number),
    ("task.accepted", Flag),
    ("turn.id", Text),
    ("turn.step", Number),
    ("turn.number", Number),
    ("turn.first_progress_ms", Number),
    ("turn.first_text_ms", Number),
    ("turn.answer_ms", Number),
    ("turn.done_ms", Number),
    ("turn.longest_silence_ms", Number),
    ("perceived_ms", Number),
    ("input_delay_ms", Number),
    ("stream_request_ms", Number),
    ("headers_ms", Number),
    ("first_byte_ms", Number),
    ("first_token_ms", Number),
    ("first_reasoning_ms", Number),
    ("first_tool_call_ms", Number),
    ("first_answer_ms", Number),
    ("last_answer_ms", Number),
    ("end_ms", Number),
    ("tool_wait_ms", Number),
    ("visibility", Text),
    ("first_visible_ms", Number),
    ("first_sentence_ms", Number),
    ("last_visible_ms", Number),
    ("input_tokens", Number),
    ("cached_tokens", Number),
    ("output_tokens", Number),
    ("reasoning_tokens", Number),
    ("token_source", Text),
    ("answer_tokens", Number),
    ("answer_token_source", Text),
    ("answer_chars", Number),
    ("answer_words", Number),
    ("tool_calls", Number),
    ("decode_tps", Number),
    ("e2e_tps", Number),
    ("prefill_tps", Number),
    ("normalized_tps", Number),
    ("itl_ms", Number),
    ("visible_tps", Number),
    ("visible_wps", Number),
    ("unavailable.decode_tps", Text),
    ("unavailable.e2e_tps", Text),
    ("unavailable.prefill_tps", Text),
    ("unavailable.normalized_tps", Text),
    ("unavailable.itl_ms", Text),
    ("unavailable.visible_tps", Text),
    ("unavailable.visible_wps", Text),
    ("server.load_ms", Number),
    ("server.prefill_ms", Number),
    ("server.decode_ms", Number),
    ("server.decode_tps", Number),
    ("server_timing", Object),
    ("arrival.updates", Number),
    ("arrival.gap_p50_ms", Number),
    ("arrival.gap_p95_ms", Number),
    ("arrival.gap_max_ms", Number),
    ("arrival.stalls", Number),
    ("arrival.stall_ms", Number),
    ("arrival.fluidity", Number),
    ("render.updates", Number),
    ("render.gap_p50_ms", Number),
    ("render.gap_p95_ms", Number),
    ("render.gap_max_ms", Number),
    ("render.stalls", Number),
    ("render.stall_ms", Number),
    ("render.fluidity", Number),
    ("render_lag_ms.p50", Number),
    ("render_lag_ms.p95", Number),
    ("render_lag_ms.max", Number),
    ("responsiveness.frozen_ms", Number),
    ("responsiveness.longest_frame_ms", Number),
    ("responsiveness.input_latency_ms", Number),
    ("responsiveness.stop_ms", Number),
    ("stability.scroll_pulls", Number),
    ("stability.markup_ms", Number),
    ("dom_nodes", Number),
    ("timeline.arrival", List),
    ("timeline.visible", List),
    (SENT, List),
    ("delivery", Text),
    ("findings", List),
    ("text.prompt", Text),
    ("text.reasoning", Text),
    ("text.answer", Text),
];

/// Whether a field of the record maps names of the app's choosing, dots and all, to text.
pub(crate) fn is_map(field: &str) -> bool {
    field == "labels" || field == "unavailable"
}

/// None for a column that this release does not know.
pub(crate) fn kind_of(column: &str) -> Option<Kind> {
    if column.split_once('.').is_some_and(|(field, _)| is_map(field)) {
        return Some(Text);
    }
    COLUMNS.iter().find(|(name, _)| *name == column).map(|(_, kind)| *kind)
}
