//! The settings that cure a buffer. Headers only choose among them. docs/fixes.md says how each is known to work.

use crate::diagnosis::evidence::Evidence;
use crate::trace::Trace;

struct Software {
    /// Words in `Server`, `Via` or `X-Powered-By`, or the names of headers that it adds.
    signs: &'static [&'static str],
    /// The cure for its buffer, if it has one.
    buffer: &'static str,
    /// The cure for its compressor.
    compressor: &'static str,
}

/// The first few are the usual suspects.
const USUAL: usize = 3;
const SOFTWARE: [Software; 14] = [
    Software {
        signs: &["nginx", "openresty"],
        buffer: "nginx: set `proxy_buffering off` (or `fastcgi_buffering off`, `uwsgi_buffering off`), \
                 or have the backend send `X-Accel-Buffering: no`.",
        compressor: "nginx: set `proxy_buffering off`, which also flushes gzip.",
    },
    Software {
        signs: &["apache"],
        buffer: "Apache before FastCGI or AJP: add `flushpackets=on` to the worker.",
        compressor: "Apache: `SetEnv no-gzip 1`, and before FastCGI or AJP `flushpackets=on`.",
    },
    Software {
        signs: &["microsoft-iis"],
        buffer: "IIS: set `responseBufferLimit=\"0\"` on the handler.",
        compressor: "IIS: set `doDynamicCompression=\"false\"` in `urlCompression`, \
                     and `responseBufferLimit=\"0\"` on the handler.",
    },
    Software {
        signs: &["caddy"],
        buffer: "Caddy: remove `response_buffers` or `buffer_responses` from `reverse_proxy`.",
        compressor: "Caddy: keep the route out of `encode` with a matcher.",
    },
    Software {
        signs: &["traefik"],
        buffer: "Traefik: take the `buffering` middleware off the route.",
        compressor: "Traefik: list the stream's type in the `compress` middleware's `excludedContentTypes`.",
    },
    Software {
        signs: &["varnish"],
        buffer: "Varnish: leave `beresp.do_stream` true and `beresp.do_esi` false.",
        compressor: "Varnish: leave `beresp.do_gzip` false for the route.",
    },
    Software {
        signs: &["cloudflare", "cf-ray"],
        buffer: "Cloudflare: set `response_body_buffering` to `none` in a Configuration Rule.",
        compressor: "",
    },
    Software {
        signs: &["cloudfront", "x-amz"],
        buffer: "AWS Lambda: stream from the handler, in Node with `awslambda.streamifyResponse`, and give its \
                 function URL `InvokeMode: RESPONSE_STREAM`.",
        compressor: "",
    },
    Software {
        signs: &["cloudfront", "x-amz"],
        buffer: "Amazon API Gateway: set `responseTransferMode: STREAM` on the integration. \
                 Only a REST API can stream, and an HTTP API cannot.",
        compressor: "",
    },
    Software {
        signs: &["application-gateway"],
        buffer: "Azure Application Gateway: set `enableResponseBuffering` to false.",
        compressor: "",
    },
    Software {
        signs: &["apim-request-id"],
        buffer: "Azure API Management: set `buffer-response=\"false\"`, and turn off the logging of response bodies.",
        compressor: "",
    },
    Software {
        signs: &["express"],
        buffer: "",
        compressor: "Express: call `res.flush()` after each write, or send `Cache-Control: no-transform`.",
    },
    Software { signs: &["next.js"], buffer: "", compressor: "Next.js: set `compress: false`." },
    Software {
        signs: &["uvicorn"],
        buffer: "",
        compressor: "Starlette: upgrade it, or keep the route out of `GZipMiddleware`.",
    },
];

/// HAProxy does not name itself.
pub const HAPROXY: &str = " HAProxy holds small writes for about 200 ms: set `option http-no-delay`.";
pub const NOSNIFF: &str = " The browser may be sniffing the type: send `X-Content-Type-Options: nosniff`.";

/// For a buffer that lets a part of the body through.
pub fn for_buffer(evidence: &Evidence) -> String {
    cures(evidence, USUAL)
}

/// For one that does not, as gateways are built.
pub fn for_whole_body(evidence: &Evidence) -> String {
    cures(evidence, SOFTWARE.len())
}

/// The cures for the software that the response names, or else for the first few suspects. A compressor is the
/// likeliest cause where there is one. It begins with a space, and comes last in the advice, since several
/// cures are a list with a line for each.
fn cures(evidence: &Evidence, suspects: usize) -> String {
    let hints = &evidence.trace.hints;
    let mut names = String::new();
    let headers = [&hints.server, &hints.via, &hints.powered_by].into_iter().flatten();
    for header in headers.chain(&evidence.clues.proxy_headers) {
        names += &header.to_ascii_lowercase();
    }
    let compressed = is_compressed(evidence.trace);
    let cure = |software: &Software| {
        if compressed && !software.compressor.is_empty() { software.compressor } else { software.buffer }
    };
    let is_named = |software: &&Software| software.signs.iter().any(|sign| names.contains(sign));
    let mut cures: Vec<_> = SOFTWARE.iter().filter(is_named).map(cure).filter(|it| !it.is_empty()).collect();
    let mut advice = String::new();
    if compressed {
        advice += " The response is compressed. Flush the compressor after each write, or exclude this route from \
                   compression; some proxies ignore `no-transform`.";
    }
    if cures.is_empty() {
        cures = match compressed {
            true => SOFTWARE.iter().map(|software| software.compressor).collect(),
            false => SOFTWARE[..suspects].iter().map(cure).collect(),
        };
        cures.retain(|cure| !cure.is_empty());
        advice +=
            " The headers do not say which program holds it, so apply the fix for the one that you use:";
    } else if cures.len() > 1 {
        advice += " The headers fit more than one program:";
    }
    let separator = if cures.len() > 1 { "\n- " } else { " " };
    cures.into_iter().fold(advice, |advice, cure| advice + separator + cure)
}

/// A browser decodes these codings, and passes over any other word, such as the `none` that some SDKs advise.
pub fn is_compressed(trace: &Trace) -> bool {
    let encoding = trace.hints.content_encoding.as_deref().unwrap_or("").to_ascii_lowercase();
    ["gzip", "deflate", "br", "zstd", "dcb", "dcz"].iter().any(|coding| encoding.contains(coding))
        || trace.page.resource.as_ref().is_some_and(|resource| resource.compressed)
}

/// Some browsers hold the start of a body with a vague type, to guess a better one.
pub fn may_be_sniffed(trace: &Trace) -> bool {
    trace.hints.content_type_options.is_none()
        && ["text/plain", "application/octet-stream"]
            .iter()
            .any(|vague| is_typed(trace, vague) != Some(false))
}

pub fn is_typed(trace: &Trace, media_type: &str) -> Option<bool> {
    trace.hints.content_type.as_ref().map(|value| value.to_ascii_lowercase().starts_with(media_type))
}
