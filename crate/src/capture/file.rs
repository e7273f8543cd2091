//! A capture as a file of JSON lines: a header, each event with its time, and a last line that shows that it is whole.

use super::scrub::{Relevance, scrub};
use super::{Event, Input, Setup};
use crate::record::{GaugeRecord, SaltSource};
use crate::recorder::{Output, Recorder};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

const FORMAT: u32 = 1;
const NOTICE: &str =
    "This file holds the conversation, and any other text that changed on the page meanwhile.";
/// A page keeps this much, which is about 100,000 tokens of a usual stream. Its capture ends there.
pub const MOST_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Header {
    streamgauge_capture: u32,
    notice: String,
    /// Of streamgauge.
    version: String,
    setup: Setup,
    /// By record. The salt is a secret, so it is left out and these cannot be worked out again.
    prompt_hashes: BTreeMap<String, (String, SaltSource)>,
    /// The page had more events than it keeps.
    is_full: bool,
}

#[derive(Serialize, Deserialize)]
struct Footer {
    events: usize,
}

#[derive(Clone, Debug)]
pub struct File {
    header: Header,
    pub events: Vec<(f64, Input)>,
    bytes: usize,
}

#[derive(Debug, PartialEq)]
pub enum FileError {
    NoCapture,
    Newer { version: String },
    Cut,
    Damaged { line: usize, cause: String },
}

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoCapture => {
                write!(
                    out,
                    "This is not a capture. One comes from `probe --save-capture` or `gauge.capture()`."
                )
            }
            Self::Newer { version } => {
                write!(
                    out,
                    "This capture is from streamgauge {version}, in a newer format. Update streamgauge."
                )
            }
            Self::Cut => {
                write!(out, "This capture is cut short: its last line is missing. Save or copy it again.")
            }
            Self::Damaged { line, cause } => write!(out, "This capture is damaged at line {line}: {cause}"),
        }
    }
}

impl std::error::Error for FileError {}

impl File {
    pub(crate) fn new(setup: &Setup) -> Self {
        let header = Header {
            streamgauge_capture: FORMAT,
            notice: NOTICE.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            setup: Setup { salt: None, keep_capture: false, debug: false, memory: None, ..setup.clone() },
            prompt_hashes: BTreeMap::new(),
            is_full: false,
        };
        Self { header, events: Vec::new(), bytes: 0 }
    }

    pub(crate) fn add(&mut self, events: &[(f64, Input)], bytes: usize) {
        self.bytes = self.bytes.saturating_add(bytes);
        self.header.is_full = self.bytes > MOST_BYTES;
        if !self.header.is_full {
            self.events.extend_from_slice(events);
        }
    }

    pub(crate) fn note_hash(&mut self, record: &GaugeRecord) {
        let hash = record.prompt_hash.clone().zip(record.salt_source.clone());
        self.header.prompt_hashes.extend(hash.map(|hash| (record.id.clone(), hash)));
    }

    /// The file, without credentials and without the text of requests that had nothing to do with an answer.
    pub(crate) fn write(&self, relevance: &Relevance) -> String {
        let mut lines = vec![crate::json::to_string(&self.header)];
        lines.extend(scrub(&self.events, relevance).iter().map(crate::json::to_string));
        lines.push(crate::json::to_string(&Footer { events: lines.len() - 1 }));
        lines.join("\n") + "\n"
    }

    pub fn read(text: &str) -> Result<Self, FileError> {
        let mut lines: Vec<(usize, &str)> = (1..).zip(text.lines()).collect();
        lines.retain(|(_, line)| !line.trim().is_empty());
        let header = read_header(lines.first().ok_or(FileError::NoCapture)?.1)?;
        let footer = lines.last().and_then(|(_, line)| serde_json::from_str::<Footer>(line).ok());
        let footer =
            footer.filter(|footer| footer.events == lines.len().wrapping_sub(2)).ok_or(FileError::Cut)?;
        let read_event = |&(line, text): &(usize, &str)| {
            serde_json::from_str(text).map_err(|cause| FileError::Damaged { line, cause: cause.to_string() })
        };
        let events = lines[1..=footer.events].iter().map(read_event).collect::<Result<_, _>>()?;
        Ok(Self { header, events, bytes: text.len() })
    }

    pub fn setup(&self) -> &Setup {
        &self.header.setup
    }

    /// What the records from this capture may lack of the page's own.
    pub fn caveats(&self) -> Vec<&'static str> {
        let full = "The page had more than a capture holds, so later answers are missing.";
        let decoder = "The page read answers with its own `decoder`, which a capture cannot hold.";
        [(self.header.is_full, full), (self.setup().has_decoder, decoder)]
            .into_iter()
            .filter_map(|(holds, caveat)| holds.then_some(caveat))
            .collect()
    }

    /// Gives the events to a recorder, which is made from [`Setup::config`]. An answer that is still open gets no record.
    pub fn replay(&self, mut recorder: Recorder) -> Vec<Output> {
        let events = self.events.iter().cloned();
        let mut outputs: Vec<Output> = events.flat_map(|(at, input)| recorder.handle(input, at)).collect();
        for output in &mut outputs {
            if let Output::Record(record) = output {
                (record.prompt_hash, record.salt_source) =
                    self.header.prompt_hashes.get(&record.id).cloned().unzip();
            }
        }
        outputs
    }
}

fn read_header(line: &str) -> Result<Header, FileError> {
    #[derive(Deserialize)]
    struct Opening {
        streamgauge_capture: u32,
        #[serde(default)]
        version: String,
    }
    match serde_json::from_str::<Opening>(line) {
        Ok(opening) if opening.streamgauge_capture > FORMAT => {
            Err(FileError::Newer { version: opening.version })
        }
        Ok(_) => serde_json::from_str(line)
            .map_err(|cause| FileError::Damaged { line: 1, cause: cause.to_string() }),
        Err(_) if line.starts_with(r#"{"streamgauge_capture""#) => Err(FileError::Cut),
        Err(_) => Err(FileError::NoCapture),
    }
}

impl Event {
    /// Bytes that are text are written as text, which a person can check before sending the file to anyone.
    pub(super) fn readable(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }
}

/// For serde's `with`.
pub(super) mod as_base64 {
    use base64::prelude::*;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(from)?).map_err(D::Error::custom)
    }
}
