//! Headers choose the cure, whatever the kind of buffer.

use crate::traces::*;
use streamgauge::trace::{Hints, Trace};

fn each_kind() -> [Trace; 4] {
    let flushes = [700.0, 900.0, 1750.0, 2100.0, 3300.0, 3810.0, 4280.0];
    [
        deliver(&steady(), |_| 4280.0),
        deliver(&steady(), every(400.0)),
        deliver(&steady(), held(0.0, 520.0)),
        deliver(&steady(), |at| flushes[flushes.partition_point(|&flush| flush < at)]),
    ]
}

fn advice(trace: Trace, headers: &[(&str, &str)]) -> String {
    let header =
        |wanted: &str| headers.iter().find(|(name, _)| *name == wanted).map(|(_, value)| (*value).to_owned());
    first_with(&Trace { hints: Hints::read(&header), ..trace }, &clues(|clues| clues.read_headers(&header)))
        .advice
}

#[test]
fn named_software_gets_its_own_cure_and_no_other() {
    for (header, cure) in [
        (("server", "cloudflare"), "response_body_buffering"),
        (("cf-ray", "8a1b"), "response_body_buffering"),
        (("via", "1.1 0a1b.cloudfront.net (CloudFront)"), "InvokeMode: RESPONSE_STREAM"),
        (("x-amzn-requestid", "1"), "responseTransferMode: STREAM"),
        (("server", "Microsoft-Azure-Application-Gateway/v2"), "enableResponseBuffering"),
        (("apim-request-id", "1"), "logging of response bodies"),
        (("via", "1.1 varnish (Varnish/7.1)"), "Varnish: leave `beresp."),
    ] {
        for (trace, encoding) in each_kind().into_iter().zip(["", "br", "", ""]) {
            let advice = advice(trace, &[header, ("content-encoding", encoding)]);
            assert!(
                advice.contains(cure) && !advice.contains("nginx") && !advice.contains("Apache"),
                "{advice}"
            );
        }
    }
}

#[test]
fn several_cures_are_a_list_at_the_end_and_one_is_a_sentence() {
    for (trace, encoding) in each_kind().into_iter().zip(["", "gzip", "", ""]) {
        let unnamed = advice(trace.clone(), &[("content-encoding", encoding)]);
        let items: Vec<_> = unnamed.lines().skip(1).collect();
        assert!(items.len() >= 3, "{unnamed}");
        assert!(items.iter().all(|item| item.starts_with("- ") && item.len() < 170), "{unnamed}");
        assert!(!advice(trace, &[("server", "nginx"), ("content-encoding", encoding)]).contains('\n'));
    }
}

#[test]
fn a_cure_names_every_setting_that_it_needs() {
    let [whole, ..] = each_kind();
    let iis = advice(whole.clone(), &[("server", "Microsoft-IIS/10.0"), ("content-encoding", "gzip")]);
    assert!(iis.contains("doDynamicCompression") && iis.contains("responseBufferLimit"), "{iis}");
    let aws = advice(whole, &[("x-amzn-requestid", "1")]);
    assert!(aws.contains("streamifyResponse") && aws.contains("Only a REST API"), "{aws}");
}

#[test]
fn nginx_has_a_setting_for_each_protocol() {
    for trace in each_kind() {
        let advice = advice(trace, &[("server", "openresty")]);
        assert!(
            ["proxy", "fastcgi", "uwsgi"]
                .iter()
                .all(|name| advice.contains(&format!("{name}_buffering off")))
        );
    }
}

#[test]
fn only_a_real_coding_is_compression() {
    for (encoding, compressed) in
        [("none", false), ("Identity", false), ("", false), ("GZIP", true), ("gzip, br", true)]
    {
        for trace in each_kind() {
            assert_eq!(
                advice(trace, &[("content-encoding", encoding)]).contains("is compressed"),
                compressed,
                "{encoding}"
            );
        }
    }
}

#[test]
fn short_plain_text_that_came_whole_may_have_been_sniffed() {
    let short = || plain(deliver(&steady()[..60], |_| 1500.0));
    let plain_text = ("content-type", "text/plain; charset=utf-8");
    assert!(advice(short(), &[plain_text]).contains("nosniff"));
    assert!(!advice(short(), &[plain_text, ("x-content-type-options", "nosniff")]).contains("nosniff"));
}

#[test]
fn server_timing_that_covers_the_wait_points_at_its_writer() {
    let advice = |ms: f64| {
        let clues = clues(|clues| clues.server_timing.extend([("model".into(), ms)]));
        first_with(&deliver(&steady(), |_| 4280.0), &clues).advice
    };
    assert!(advice(4200.0).starts_with("Server-Timing") && !advice(250.0).contains("Server-Timing"));
}
