//! Bodies recorded from real providers. They are other people's files, kept beside the repository.

use crate::support::Case;
use serde_json::Value;
use std::io::Write;
use std::path::Path;

#[test]
fn every_recording_gives_its_values_however_it_is_cut() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/streams");
    let Ok(index) = std::fs::read(folder.join("index.json")) else {
        // Written past the harness, which hides what a passing test prints.
        writeln!(std::io::stderr(), "SKIPPED: no recordings in ../shared/streams").unwrap();
        return;
    };
    let mut entries: Vec<Value> = serde_json::from_slice(&index).unwrap();
    assert!(!entries.is_empty());
    for entry in &mut entries {
        // The index has OpenAI's own word, which is `stop` for a refusal too.
        if entry["file"] == "openai-chat-refusal.body" {
            entry["record"]["finish_reason"] = "refusal".into();
        }
        let body = std::fs::read(folder.join(entry["file"].as_str().unwrap())).unwrap();
        Case::new(&entry["file"], body, entry).check();
    }
}
