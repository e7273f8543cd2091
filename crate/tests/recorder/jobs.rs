use crate::page::*;
use serde_json::json;
use streamgauge::capture::{Event, Input, Request};

fn start_job(page: &mut Page, request: Request, reply: &str) {
    let request = page.stamp(request);
    page.wait(250.0);
    page.give(Input::Reply(request.into(), reply.into()));
}

#[test]
fn a_stream_that_holds_none_of_a_replys_ids_is_not_joined() {
    let mut page = Page::new();
    start_job(&mut page, post("/start", ""), r#"{"id":"abc123","status":"stream"}"#);
    page.chat(get("/stream/abc1234"));
    let [record] = &page.end()[..] else { panic!() };
    assert_eq!((record.endpoint.as_str(), record.stream_request_ms), ("https://a.test/stream/:id", None));
}

#[test]
fn a_small_number_joins_only_if_both_requests_count_the_same_thing_or_the_first_asked_a_model() {
    let mut page = Page::new();
    for (start, body, stream) in
        [("/likes", "", "/users/7/feed"), ("/jobs", "", "/jobs/7"), ("/start", ASK, "/events/7")]
    {
        start_job(&mut page, post(start, body), r#"{"id":7}"#);
        page.chat(get(stream));
    }
    let endpoints =
        Vec::from_iter(page.end().into_iter().map(|record| record.endpoint.replace("https://a.test", "")));
    assert_eq!(endpoints, ["/users/:id/feed", "/jobs", "/start"]);
}

#[test]
fn the_credentials_of_both_requests_stay_out_of_an_error() {
    let mut page = Page::new();
    let headers = vec![("authorization".into(), "Bearer 9f86d081884c7d65".into())];
    start_job(&mut page, Request { headers, ..post("/start", ASK) }, r#"{"id":"job-a1"}"#);
    let stream = page.open(get("/stream/job-a1?key=querysecret"));
    page.chunk(stream, &sse(json!({"error": {"message": "Refused 9f86d081884c7d65 and querysecret"}})));
    page.on(stream, Event::Closed);
    assert_eq!(
        page.end()[0].error.as_deref(),
        Some("The stream reported an error: Refused [removed] and [removed]")
    );
}
