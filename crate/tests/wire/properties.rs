//! Seeded, so that a failure repeats. crate/fuzz looks further.

use crate::support::{JSON, LINES, PLAIN, SSE, chat, cut, event, fixtures, hear};
use fastrand::Rng;
use serde_json::json;
use streamgauge::wire::Decoder;

#[test]
fn any_text_survives_any_framing_and_any_cuts() {
    let alphabet: Vec<char> = "ab \n\r\"\\{}[]:,</>é月🌕\u{feff}\u{2028}".chars().collect();
    let mut random = Rng::with_seed(1);
    for _ in 0..300 {
        let mut deltas = vec!["So".to_owned(), " then".to_owned()];
        for _ in 0..random.usize(..12) {
            deltas.push((0..random.usize(..9)).filter_map(|_| random.choice(&alphabet)).collect());
        }
        type Wrap = fn(&str) -> String;
        let framings: [(&str, Wrap); 6] = [
            (SSE, chat),
            (SSE, |text| event(json!(text))),
            (LINES, |text| format!("{}\n", json!({ "token": text }))),
            (JSON, |text| {
                format!("{:#}", json!({ "candidates": [{ "content": { "parts": [{ "text": text }] } }] }))
            }),
            (PLAIN, |text| format!("0:{}\n", json!(text))),
            (PLAIN, str::to_owned),
        ];
        for (content_type, wrap) in framings {
            let body: String = deltas.iter().map(|text| wrap(text)).collect();
            assert_eq!(
                hear(content_type, cut(body.as_bytes(), 20, &mut random)).answer(),
                deltas.concat(),
                "{body}"
            );
        }
    }
}

#[test]
fn a_damaged_body_gives_the_same_however_it_is_cut() {
    let mut random = Rng::with_seed(2);
    for case in fixtures() {
        for _ in 0..60 {
            let mut body = case.body.clone();
            for _ in 0..random.usize(1..4) {
                let (from, length) = (random.usize(..body.len()), random.usize(..8));
                let noise = random.choice(b"\0\n\r\"\\{}[]:,0\xff").copied();
                body.splice(from..body.len().min(from + length), noise);
            }
            let whole = hear(&case.content_type, [&body]);
            let pieces = hear(&case.content_type, cut(&body, 30, &mut random));
            assert_eq!(pieces.essence(), whole.essence(), "{}", String::from_utf8_lossy(&body));
        }
    }
}

#[test]
fn moments_never_go_back_and_no_read_is_from_the_future() {
    for case in fixtures() {
        let mut decoder = Decoder::new(&case.content_type, None);
        let mut last = 0.0;
        for (now, read) in (0..).map(f64::from).zip(case.body.chunks(7)) {
            for piece in decoder.push(read, now).pieces {
                assert!((last..=now).contains(&piece.at), "{}", case.name);
                last = piece.at;
            }
        }
    }
}
