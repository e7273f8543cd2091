//! The settings that cure a buffer. Headers only choose among them, and put the likeliest first.

use crate::trace::Trace;

/// A word by which software names itself in `Server`, `Via` or `X-Powered-By`, and its cure.
pub type Cure = (&'static str, &'static str);

pub const NGINX: Cure =
    ("nginx", "nginx: set `proxy_buffering off`, or have the backend send `X-Accel-Buffering: no`.");
pub const APACHE: Cure = ("apache", "Apache before FastCGI or AJP: add `flushpackets=on` to the worker.");
pub const IIS: Cure = ("iis", "IIS: set `responseBufferLimit=\"0\"` on the handler.");

/// The cures for the software that the response names, or all of them where it names none.
pub fn choose(trace: &Trace, cures: &[Cure]) -> String {
    let hints = &trace.hints;
    let mut names = String::new();
    for header in [&hints.server, &hints.via, &hints.powered_by].into_iter().flatten() {
        names += &header.to_ascii_lowercase();
    }
    // OpenResty is nginx under another name.
    let named = |word: &str| names.contains(word) || (word == NGINX.0 && names.contains("openresty"));
    let any_named = cures.iter().any(|(word, _)| named(word));
    let mut advice = String::new();
    for (_, cure) in cures.iter().filter(|(word, _)| !any_named || named(word)) {
        advice += if advice.is_empty() { "" } else { " " };
        advice += cure;
    }
    advice
}

pub fn is_compressed(trace: &Trace) -> bool {
    trace.hints.content_encoding.as_ref().is_some_and(|encoding| !encoding.eq_ignore_ascii_case("identity"))
        || trace.page.resource.as_ref().is_some_and(|resource| resource.compressed)
}

pub fn for_compression(trace: &Trace) -> String {
    let cures = [
        ("nginx", "nginx: set `proxy_buffering off`, which also flushes gzip."),
        ("apache", "Apache: `SetEnv no-gzip 1`, and before FastCGI or AJP `flushpackets=on`."),
        ("caddy", "Caddy: keep the route out of `encode` with a matcher."),
        ("express", "Express: call `res.flush()` after each write, or send `Cache-Control: no-transform`."),
        ("next.js", "Next.js: send `Cache-Control: no-transform`, or set `compress: false`."),
        ("uvicorn", "Starlette: keep the route out of `GZipMiddleware`."),
    ];
    format!(
        "Flush the compressor after each write, or exclude this route from compression; \
         some proxies ignore `no-transform`. {}",
        choose(trace, &cures)
    )
}

/// For a buffer of any shape: a compressor is the first suspect where there is one.
pub fn or_compression(trace: &Trace, advice: String) -> String {
    if is_compressed(trace) {
        format!("{advice} The response is also compressed. {}", for_compression(trace))
    } else {
        advice
    }
}

pub fn is_typed(trace: &Trace, media_type: &str) -> Option<bool> {
    trace.hints.content_type.as_ref().map(|value| value.to_ascii_lowercase().starts_with(media_type))
}
