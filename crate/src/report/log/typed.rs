//! A record's JSON as a `GaugeRecord`, whichever release wrote it.

use crate::export::columns::is_map;
use crate::record::{Cadence, GaugeRecord, Timeline};
use crate::report::picker::Picker;
use crate::report::{Error, printable};
use serde::Serialize;
use serde_json::{Map, Value};

/// Reads one record. A field that it lacks is taken as not measured, and an unknown one is passed over.
pub fn record_from_json(json: &str) -> Result<GaugeRecord, Error> {
    thread_local!(static PICKER: Picker = Picker::new());
    PICKER.with(|picker| super::check(picker, json))?;
    fill(json)
}

pub(super) fn fill(json: &str) -> Result<GaugeRecord, Error> {
    // As streamgauge wrote it, a record needs none of the repairs below.
    if let Ok(record) = serde_json::from_str(json) {
        return Ok(record);
    }
    let mut record: Map<String, Value> = serde_json::from_str(json)?;
    let blank = GaugeRecord { streamed: true, sample_rate: 1.0, concurrent: 1, ..GaugeRecord::default() };
    add_missing(&mut record, &blank)?;
    for (name, value) in &mut record {
        match (name.as_str(), value) {
            ("arrival" | "render", Value::Object(cadence)) => add_missing(cadence, &Cadence::default())?,
            ("timeline", Value::Object(timeline)) => add_missing(timeline, &Timeline::default())?,
            (name, Value::Object(map)) if is_map(name) => keep_as_text(map),
            _ => {}
        }
    }
    record.values_mut().for_each(restore_integers);
    serde_path_to_error::deserialize(Value::Object(record))
        .map_err(|error| Error::new(printable(&format!("{}: {}", error.path(), error.inner()))))
}

fn add_missing(object: &mut Map<String, Value>, blank: &impl Serialize) -> Result<(), Error> {
    if let Value::Object(blank) = serde_json::to_value(blank)? {
        for (name, value) in blank {
            let own = object.entry(name).or_insert(Value::Null);
            if own.is_null() {
                *own = value;
            }
        }
    }
    Ok(())
}

/// A database gives every record every label, null where it had none.
fn keep_as_text(map: &mut Map<String, Value>) {
    map.retain(|_, value| !value.is_null());
    for value in map.values_mut().filter(|value| !value.is_string()) {
        *value = Value::String(value.to_string());
    }
}

/// Data frames write a count as 12.0 once its column has a null.
fn restore_integers(value: &mut Value) {
    match value {
        Value::Object(object) => object.values_mut().for_each(restore_integers),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                *value = Value::from(number as u32);
            }
        }
    }
}
