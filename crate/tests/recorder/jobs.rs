use crate::page::*;
use serde_json::json;
use streamgauge::recorder::{Event, Input, Request};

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
fn an_answer_is_sampled_whole() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut page = Page::with(|config| config.settings.sample_rate = 0.5);
    let mut sampled = 0;
    for job in 0..60 {
        let [draw, other, own] = [(); 3].map(|()| random.f64());
        sampled += usize::from(draw < 0.5);
        start_job(&mut page, Request { draw, ..post("/start", ASK) }, &format!(r#"{{"id":"job-a{job}"}}"#));
        start_job(&mut page, Request { draw: other, ..post("/analytics", "") }, "{}");
        page.chat(Request { draw: own, ..get(&format!("/stream/job-a{job}")) });
    }
    let records = page.end();
    assert_eq!(records.len(), sampled);
    assert!(
        records.iter().all(|record| record.stream_request_ms == Some(500.0) && record.sample_rate == 0.5)
    );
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
