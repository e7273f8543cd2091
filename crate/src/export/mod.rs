//! The log as a file.

/// Turns JSON lines, one record each, into CSV.
pub fn jsonl_to_csv(_jsonl: &str) -> String {
    String::new()
}
