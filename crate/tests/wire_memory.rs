//! What a decoder keeps is bounded, however long the body. Alone in its binary, since it counts every allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use streamgauge::wire::Decoder;

const MIB: usize = 1 << 20;

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: Every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(LIVE.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn memory_does_not_grow_with_the_body() {
    let words = "word ".repeat(800);
    let chat = format!("data: {{\"choices\":[{{\"delta\":{{\"content\":\"{words}\"}}}}]}}\n\n");
    let keyed = format!("{{\"token\":\"{words}\"}}\n");
    // An event at its limit of 16 MiB, and the half-size buffer that it grew from.
    let one_event = 25 * MIB;
    for (content_type, opening, repeated, megabytes, limit) in [
        ("text/event-stream", "", chat.as_str(), 100, MIB),
        ("application/x-ndjson", "", &keyed, 20, MIB),
        ("text/plain", "<think>", &words, 20, MIB),
        ("application/json", "", " ", 20, MIB),
        ("text/event-stream", "data: ", "x", 50, one_event),
        ("text/event-stream", "", "data: never a blank line\n", 20, one_event),
        ("application/x-ndjson", "{\"token\":\"", "x", 50, one_event),
        ("text/plain", "{\"a\":", "[", 20, one_event),
        ("application/vnd.amazon.eventstream", "\0\0\0\0\0\0\0\0\0\0\0\0\0:", "x", 50, one_event),
    ] {
        let read = repeated.repeat((64 << 10) / repeated.len());
        let before = LIVE.load(Relaxed);
        PEAK.store(before, Relaxed);
        let mut decoder = Decoder::new(content_type, None);
        decoder.push(opening.as_bytes(), 0.0);
        for _ in 0..megabytes * 1_000_000 / read.len() {
            decoder.push(read.as_bytes(), 0.0);
        }
        assert!(!decoder.facts().foreign);
        let peak = PEAK.load(Relaxed) - before;
        assert!(peak < limit, "{peak} bytes for {content_type} opening with {opening:?}");
    }
}
