//! Reads a log with the command's own reader, a slice of time at a time, so that the page keeps responding.

use super::entry::Entry;
use super::source::Source;
use crate::browser::{message_of, now, sleep};
use crate::format::count;
use js_sys::Uint8Array;
use leptos::prelude::document;
use std::cell::Cell;
use std::io::Read;
use streamgauge::report::LogReader;
use wasm_bindgen_futures::JsFuture;

/// Of all open files together: some 40,000 records with timelines. A Wasm page has 4 GB at most, and
/// holds each record several times over.
pub const MAX_BYTES: f64 = 250e6;
/// Under the 50 ms at which a browser calls a task long.
const SLICE_MS: f64 = 40.0;
/// A hidden tab's timers run once a second, and nobody is kept waiting there.
const HIDDEN_SLICE_MS: f64 = 1000.0;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

#[derive(Default)]
pub struct Contents {
    pub entries: Vec<Entry>,
    /// Unpacked.
    pub bytes: f64,
    pub warnings: Vec<String>,
}

/// `go_on` hears the share that is read. None if it says to stop. An error starts with the name at fault.
pub async fn read(
    source: &Source,
    room: f64,
    go_on: impl Fn(f64) -> bool,
) -> Result<Option<Contents>, String> {
    let too_large = || {
        let limit = count(MAX_BYTES / 1e6);
        format!(
            "{}: this page holds up to {limit} MB of logs. The streamgauge command reads more.",
            source.name
        )
    };
    let total: f64 = source.files.iter().map(|(_, file)| file.size()).sum();
    if total > room {
        return Err(too_large());
    }
    let (mut contents, mut done, mut resumed) = (Contents::default(), 0.0, now());
    let mut refusals = Vec::new();
    'files: for (name, file) in &source.files {
        let bytes = JsFuture::from(file.array_buffer()).await;
        let bytes = Uint8Array::new(&bytes.map_err(|error| format!("{name}: {}", message_of(&error)))?);
        let is_packed = bytes.subarray(0, 2).to_vec() == GZIP_MAGIC;
        let (entries_before, bytes_before) = (contents.entries.len(), contents.bytes);
        contents.bytes += if is_packed { 0.0 } else { file.size() };
        let (position, from) = (Cell::new(0), done);
        done += file.size();
        let mut reader = LogReader::new(Bytes { bytes, position: &position });
        while let Some(next) = reader.next_record() {
            let (record, json) = match next {
                Ok(read) => read,
                Err(why) => {
                    refusals.push(format!("{name}: {why}"));
                    contents.entries.truncate(entries_before);
                    contents.bytes = bytes_before;
                    continue 'files;
                }
            };
            contents.bytes += if is_packed { json.len() as f64 } else { 0.0 };
            contents.entries.push(Entry::new(record, Some(json)));
            if contents.bytes > room {
                return Err(too_large());
            }
            if now() - resumed > if document().hidden() { HIDDEN_SLICE_MS } else { SLICE_MS } {
                sleep(0.0).await;
                if !go_on((from + f64::from(position.get())) / total) {
                    return Ok(None);
                }
                resumed = now();
            }
        }
        contents.warnings.extend(reader.warning().map(|why| format!("{name}: {why}")));
    }
    if contents.entries.is_empty() && !refusals.is_empty() {
        return Err(refusals.swap_remove(0));
    }
    // A folder may hold other files beside its logs.
    contents.warnings.extend(refusals.iter().map(|refusal| format!("Left out {refusal}")));
    Ok(go_on(1.0).then_some(contents))
}

/// A file's bytes, left in JavaScript's memory: Wasm's never shrinks.
struct Bytes<'a> {
    bytes: Uint8Array,
    position: &'a Cell<u32>,
}

impl Read for Bytes<'_> {
    fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
        let from = self.position.get();
        let part = self.bytes.subarray(from, from + into.len() as u32);
        part.copy_to(&mut into[..part.length() as usize]);
        self.position.set(from + part.length());
        Ok(part.length() as usize)
    }
}
