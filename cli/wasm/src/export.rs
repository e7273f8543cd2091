//! Logs on their way to another system, a record at a time.

use crate::source::Source;
use streamgauge::report::{self, LogReader, TraceWriter};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Sink;

    #[wasm_bindgen(method)]
    fn write(this: &Sink, text: &str);
}

impl Sink {
    /// JSON itself lets DEL, C1 controls and bidirectional overrides through.
    fn print(&self, json: &str) {
        self.write(&report::printable(json));
    }
}

/// Hands the sink each record as JSON, with every field and no timeline. `read` gives a warning if the log is cut short.
#[wasm_bindgen]
pub struct EachRecord {
    sink: Sink,
    pub records: usize,
}

#[wasm_bindgen]
impl EachRecord {
    #[wasm_bindgen(constructor)]
    pub fn new(sink: Sink) -> Self {
        Self { sink, records: 0 }
    }

    pub fn read(&mut self, source: Source) -> Result<Option<String>, JsError> {
        let mut log = LogReader::new(source).without_timelines();
        for record in log.records() {
            self.sink.write(&serde_json::to_string(&record?.upgraded())?);
            self.records += 1;
        }
        Ok(log.warning().map(ToString::to_string))
    }
}

/// Every log is read twice: first to find the earliest request, and after `rewind` to be written.
#[wasm_bindgen]
pub struct Trace {
    writer: TraceWriter,
    sink: Sink,
    rewound: bool,
    pub records: usize,
}

#[wasm_bindgen]
impl Trace {
    #[wasm_bindgen(constructor)]
    pub fn new(sink: Sink) -> Self {
        Self { writer: TraceWriter::default(), sink, rewound: false, records: 0 }
    }

    pub fn read(&mut self, source: Source) -> Result<Option<String>, JsError> {
        let mut log = LogReader::new(source);
        if self.rewound {
            for record in log.records() {
                self.sink.print(&self.writer.add(&record?)?);
            }
            return Ok(None);
        }
        let mut log = log.without_timelines();
        for record in log.records() {
            self.writer.expect(&record?)?;
            self.records += 1;
        }
        Ok(log.warning().map(ToString::to_string))
    }

    pub fn rewind(&mut self) {
        self.rewound = true;
    }

    pub fn finish(self) {
        self.sink.print(&self.writer.finish());
    }
}
