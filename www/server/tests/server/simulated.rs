use crate::support::{BODY, CHAT, Server, command};

#[test]
fn streams_a_labelled_model_on_loopback_with_a_time_before_each_event() {
    let server = Server::start(&[]);
    assert!(server.host.starts_with("127.0.0.1:"));
    let reply = server.post(&format!("{CHAT}?delay=50&rate=200&jitter=0&tokens=21"), BODY);
    assert!(reply.head.contains("content-type: text/event-stream"));
    assert!(reply.chunks[0].contains(r#""model":"simulated""#));
    assert_eq!(reply.chunks.len(), 25, "a role, the tokens, a finish reason, usage and the end");
    let time = |event: &String| event.strip_prefix(": t=")?.split_once("\ndata: ")?.0.parse().ok();
    let times: Vec<f64> = reply.chunks.iter().map(|event| time(event).unwrap()).collect();
    assert!(times.is_sorted() && times[1] >= 50.0 && times[21] >= 150.0, "{times:?}");
}

#[test]
fn buffers_hold_the_stream_after_it_is_stamped() {
    let server = Server::start(&[]);
    let through =
        |buffer| server.post(&format!("{CHAT}?delay=0&rate=500&tokens=100&buffer={buffer}"), BODY).chunks;
    let whole = through("whole-body");
    assert_eq!(whole.len(), 1);
    let last_time = whole[0].rsplit(": t=").next().unwrap().lines().next().unwrap();
    assert!(last_time.parse::<f64>().unwrap() > 150.0);
    let blocks = through("block-buffer");
    assert!(blocks.len() > 3 && blocks[..blocks.len() - 1].iter().all(|block| block.len() == 4096));
    let held = through("held-start");
    assert!(held[0].len() >= 2048 && held.len() > 80);
}

#[test]
fn a_timer_flushes_while_the_model_is_silent() {
    let query = "delay=0&rate=1000&tokens=3&tool=1500&buffer=timer-flush";
    let chunks = Server::start(&[]).post(&format!("{CHAT}?{query}"), BODY).chunks;
    assert!(chunks[0].contains("tool_calls") && !chunks[0].contains("[DONE]"));
}

#[test]
fn bad_requests_are_told_why() {
    let server = Server::start(&[]);
    for (query, body, status, cause) in [
        ("rate=fast", BODY, 400, "`rate` must be"),
        ("", "{", 400, "not JSON"),
        ("", "[]", 400, "`messages`"),
        ("", r#"{"messages":[]}"#, 400, "only streams"),
        ("delay=0&failure=rate-limit", BODY, 429, "Simulated failure"),
    ] {
        let reply = server.post(&format!("{CHAT}?{query}"), body);
        assert_eq!(reply.status, status);
        assert!(reply.body().contains(cause), "{}", reply.body());
    }
}

#[test]
fn bad_arguments_are_told_why() {
    for (arguments, cause) in [
        (&["--port", "http"][..], "--port must be"),
        (&["--model", "m"], "go together"),
        (&["--upstream", "localhost:1", "--model", "m"], "http or https URL"),
        (&["--site", "nowhere"], "no index.html"),
        (&["--prot", "1"], "unexpected argument --prot"),
    ] {
        let output = command(arguments).output().unwrap();
        assert!(!output.status.success());
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
fn serves_the_site_and_nothing_above_it() {
    let root = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("served");
    std::fs::create_dir_all(root.join("site")).unwrap();
    std::fs::write(root.join("site/index.html"), "the site").unwrap();
    std::fs::write(root.join("private.txt"), "private").unwrap();
    let server = Server::start(&["--site", root.join("site").to_str().unwrap()]);
    assert_eq!(server.get("/").body(), "the site");
    assert_eq!(server.get("/../private.txt").status, 404);
    assert_eq!(server.get("/backend.json").body(), r#"{"server":true,"upstream":null}"#);
}
