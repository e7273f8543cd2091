use crate::support::{BODY, CHAT, JSON, KEY, PATIENCE, Server, command, head, scripted, upstream};
use std::io::{Read, Write};
use std::time::Duration;
use streamgauge_simulation::error_in;

const SSE: &str = "text/event-stream";

#[test]
fn asks_for_the_model_with_the_key_and_stamps_each_event() {
    let (url, requests) =
        scripted(200, SSE, &["event: a\r\nda", "ta: 1\r\n\r\n: ping\n\ndata: 2\n", "\ndata: [DONE]"]);
    let reply = Server::relaying(&url).post(&format!("{CHAT}?tokens=9"), BODY);
    let request = requests.recv().unwrap();
    assert!(request.starts_with("POST /v1/chat/completions HTTP/1.1"));
    for part in
        [&format!("Bearer {KEY}"), r#""model":"real""#, r#""include_usage":true"#, r#""max_tokens":9"#]
    {
        assert!(request.contains(part), "{part} in {request}");
    }
    let body = reply.body();
    let lines = body.split_inclusive('\n').map(|line| if line.starts_with(": t=") { "T " } else { line });
    assert_eq!(
        lines.collect::<String>(),
        "T event: a\r\ndata: 1\r\n\r\n: ping\n\nT data: 2\n\nT data: [DONE]"
    );
}

#[test]
fn relays_ollamas_own_lines_unchanged_and_through_a_buffer() {
    let lines = ["{\"message\":{\"content\":\"é\"},", "\"done\":false}\n", "{\"done\":true}\n"];
    let (url, requests) = scripted(200, "application/x-ndjson", &lines);
    let server = Server::relaying(&format!("{url}/api/chat"));
    assert!(server.get("/backend.json").body().contains(r#""path":"/api/chat""#));
    assert_eq!(server.post("/api/chat?buffer=whole-body", BODY).chunks, [lines.concat()]);
    assert!(requests.recv().unwrap().starts_with("POST /api/chat HTTP/1.1"));
}

#[test]
fn an_echoed_key_never_comes_back() {
    let message = |text: &str| format!(r#"{{"error":{{"message":"Bad key {text} given"}}}}"#);
    let event = format!("data: {}\n\n", message(KEY));
    let cut = event.find(KEY).unwrap() + 5;
    for (status, content_type, pieces) in [
        (400, "application/json", vec![&*message(KEY)]),
        (403, "application/json", vec![&*message(&KEY[3..20])]),
        (401, "application/json", vec![&*message("sk-te*****/XYZ")]),
        (500, "text/html", vec![&*format!("<p>Bearer {}", KEY.replace('/', "%2F"))]),
        (200, SSE, vec![&event[..cut], &event[cut..]]),
    ] {
        let reply = Server::relaying(&scripted(status, content_type, &pieces).0).post(CHAT, BODY);
        assert_eq!(reply.status, status);
        let seen = reply.body() + &reply.head;
        assert!(seen.contains(if status == 401 { "STREAMGAUGE_API_KEY" } else { "[key]" }), "{seen}");
        assert!(!["sk-te", "6789ab", "/XYZ"].iter().any(|part| seen.contains(part)), "{seen}");
    }
}

#[test]
fn an_answer_passes_untouched_whatever_the_key_spells() {
    for key in ["sk-no-key-required", "error"] {
        let event = |text| format!("data: {{\"choices\":[{{\"delta\":{{\"content\":\"{text}\"}}}}]}}\n\n");
        let events = [event(" required"), event("error"), event(key)];
        let (url, _requests) = scripted(200, SSE, &events.each_ref().map(String::as_str));
        let mut command = command(&["--upstream", &url, "--model", "real"]);
        let body = Server::run(command.env("STREAMGAUGE_API_KEY", key)).post(CHAT, BODY).body();
        assert!(events.iter().all(|event| body.contains(event)), "{body}");
    }
}

#[test]
fn openais_key_goes_to_no_other_host() {
    let (url, requests) = scripted(200, SSE, &[]);
    let mut command = command(&["--upstream", &url, "--model", "real"]);
    Server::run(command.env_remove("STREAMGAUGE_API_KEY").env("OPENAI_API_KEY", KEY)).post(CHAT, BODY);
    assert!(!requests.recv().unwrap().contains("authorization"));
}

#[test]
fn no_other_sites_page_reaches_the_upstream() {
    let (url, requests) = scripted(200, SSE, &[]);
    let server =
        Server::start(&["--upstream", &url, "--model", "real", "--allow-origin", "https://proxy.test/"]);
    let own = server.host.as_str();
    let ask = |host: &str, origin: &str, content_type: &str| {
        server
            .send(
                &format!("POST {CHAT}"),
                &format!("Host: {host}\r\nOrigin: {origin}\r\n{content_type}"),
                BODY,
            )
            .status
    };
    assert_eq!(ask(own, "https://other.test", JSON), 403);
    assert_eq!(ask(own, "null", JSON), 403);
    assert_eq!(ask("localhost:8787", "http://localhost:3000", JSON), 403);
    assert_eq!(ask("rebound.test:8787", "http://rebound.test:8787", JSON), 403);
    assert_eq!(ask(own, &format!("http://{own}"), "Content-Type: text/plain; application/json\r\n"), 415);
    let preflight = server.send(&format!("OPTIONS {CHAT}"), &format!("Host: {own}\r\nOrigin: null\r\n"), "");
    assert!(!preflight.head.contains("access-control"));
    assert!(requests.try_recv().is_err());

    assert_eq!(ask(own, &format!("http://{own}"), JSON), 200);
    assert_eq!(ask("localhost:8787", "http://localhost:8787", JSON), 200);
    assert_eq!(ask("[::1]:8787", "http://[::1]:8787", JSON), 200);
    assert_eq!(ask(own, "https://proxy.test", JSON), 200);
    assert_eq!(requests.try_iter().count(), 4);
}

#[test]
fn the_simulated_model_stays_available() {
    let (url, requests) = scripted(200, SSE, &[]);
    let body = BODY.replacen('{', r#"{"model":"simulated","#, 1);
    assert!(
        Server::relaying(&url).post(&format!("{CHAT}?delay=0&tokens=1"), &body).body().contains("[DONE]")
    );
    assert!(requests.try_recv().is_err());
}

#[test]
fn an_upstream_that_gives_no_stream_is_named() {
    let hangs_up = upstream(|_| {}).0;
    let web_page = scripted(200, "text/html", &["<p>Welcome"]).0;
    let no_model = scripted(404, "application/json", &[r#"{"error":"model 'real' not found"}"#]).0;
    for (url, status, cause) in [
        (hangs_up, 502, "Cannot reach"),
        (web_page, 502, "not a stream"),
        (no_model, 404, "model 'real' not found"),
    ] {
        let reply = Server::relaying(&url).post(CHAT, BODY);
        assert_eq!(reply.status, status);
        assert!(reply.body().contains(cause) && reply.body().contains(&url), "{}", reply.body());
    }
}

#[test]
fn what_an_upstream_says_in_place_of_a_stream_is_passed_on_as_plain_text() {
    let page = "<!doctype html><title>Down</title><style>p > b { top: 0 }</style><script>if (a<b) c(1>0)</script>\
                <h1>Down</h1>\n<p class=x>Back at 5 &amp; no <b>later</b>";
    for (status, content_type, body, said) in [
        (200, "application/json", r#"{"error":{"message":"No credit"}}"#, "200 OK. No credit"),
        (200, "text/plain", r#"[{"error":{"code":7}}]"#, r#"200 OK. {"code":7}"#),
        (400, "application/json", r#"{"object":"error","message":"Too long"}"#, "Request. Too long"),
        (422, "application/json", r#"{"detail":"No such field"}"#, "Entity. No such field"),
        (502, "text/html", page, "Gateway. Down Back at 5 & no later"),
    ] {
        let reply = Server::relaying(&scripted(status, content_type, &[body]).0).post(CHAT, BODY);
        let message = error_in(&serde_json::from_str(&reply.body()).unwrap()).unwrap();
        assert!(reply.status >= 400 && message.ends_with(said), "{message}");
    }
}

#[test]
fn the_stream_ends_with_the_answer_though_the_upstream_stays_open() {
    for last in
        ["[DONE]\n", "{\"error\":\"Overloaded\"}\n\n", "{\"choices\":[{\"finish_reason\":\"stop\"}]}\n\n"]
    {
        let (url, _) = upstream(move |socket| {
            write!(socket, "{}data: {last}", head(200, SSE)).unwrap();
            socket.read_to_end(&mut Vec::new()).ok();
        });
        let body = Server::relaying(&url).post(&format!("{CHAT}?buffer=whole-body"), BODY).body();
        assert!(body.ends_with(&format!("data: {}\n\n", last.trim())), "{body}");
    }
}

#[test]
fn a_browser_that_hangs_up_stops_the_upstream() {
    let (stopped, has_stopped) = std::sync::mpsc::channel();
    let (url, _) = upstream(move |socket| {
        socket.write_all(head(200, SSE).as_bytes()).unwrap();
        while socket.write_all(b"data: more\n\n").is_ok() {
            std::thread::sleep(Duration::from_millis(5));
        }
        stopped.send(()).unwrap();
    });
    let server = Server::relaying(&url);
    let mut socket = server.open(&format!("POST {CHAT}"), &format!("Host: localhost\r\n{JSON}"), BODY);
    socket.read_exact(&mut [0; 400]).unwrap();
    drop(socket);
    has_stopped.recv_timeout(PATIENCE).unwrap();
}
