//! The request waited for one of the six connections that a browser opens to a host.

use crate::diagnosis::{measured, whole};
use crate::record::{Finding, Place};
use crate::trace::Trace;

/// Longer than a loaded device, or most preflights, take to send a request that has a connection.
const MIN_WAIT_MS: f64 = 300.0;

pub fn find(trace: &Trace) -> Option<Finding> {
    let resource = trace.page.resource.as_ref()?;
    // An entry that left after this response began belongs to another request for the same URL.
    let is_own = trace.headers_at.is_none_or(|headers_at| resource.sent_at <= headers_at);
    if !is_own || resource.queued_ms < MIN_WAIT_MS || !resource.protocol.starts_with("http/1") {
        return None;
    }
    let seen = format!(
        "The request waited {} ms in the browser before it left, on HTTP/1.",
        whole(resource.queued_ms)
    );
    let advice = "A browser opens six HTTP/1.1 connections to a host, for all its tabs together. Serve the stream over \
                  HTTP/2, and close streams that are no longer read. Across origins, a slow CORS preflight looks the same.";
    Some(measured("queued", Place::Page, Some(resource.queued_ms), seen, advice))
}
