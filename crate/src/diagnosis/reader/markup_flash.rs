//! Raw Markdown showed before the page rendered it.

use super::Evidence;
use crate::diagnosis::{measured, whole};
use crate::record::{Finding, GaugeRecord, Place};

/// A mark that shows for a frame or two, now and then, is not noticed.
const MIN_MARKUP_MS: f64 = 300.0;

pub fn find(record: &GaugeRecord, _: &Evidence) -> Option<Finding> {
    let shown = record.stability.as_ref()?.markup_ms.filter(|&shown| shown >= MIN_MARKUP_MS)?;
    let seen = format!(
        "Markdown syntax, such as `**`, showed for {} ms in all before it was rendered.",
        whole(shown)
    );
    let advice = "Render Markdown while it streams, with a renderer that closes unfinished emphasis, code and links or \
                  holds them back.";
    Some(measured("markup-flash", Place::Page, None, seen, advice))
}
