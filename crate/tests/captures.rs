//! Captures that real browsers made of real pages, replayed against what was true in the same run.

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use streamgauge::capture::{File, Frame, Input};
use streamgauge::engine::Engine;
use streamgauge::recorder::{Output, Recorder};
use streamgauge::trace::Span;
use streamgauge::{GaugeRecord, Outcome};

/// The page's clock and the test's are rounded apart.
const ROUNDING_MS: f64 = 2.0;

#[derive(Deserialize)]
struct Truth {
    /// For each turn, when its first text showed. A turn that failed has none.
    answers: Vec<Option<Span>>,
}

fn unzip(path: &Path) -> String {
    read_to_string(GzDecoder::new(std::fs::File::open(path).unwrap())).unwrap()
}

fn saved() -> Vec<(PathBuf, File)> {
    let folders =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/captures").read_dir().unwrap();
    let paths = folders
        .flat_map(|folder| folder.unwrap().path().read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    let captures = paths.filter(|path| path.to_string_lossy().ends_with(".jsonl.gz"));
    let mut all: Vec<_> = captures.map(|path| (path.clone(), File::read(&unzip(&path)).unwrap())).collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    assert!(all.len() > 20);
    all
}

fn replay(file: &File, events: impl IntoIterator<Item = (f64, Input)>) -> Vec<GaugeRecord> {
    let mut recorder = Recorder::new(file.setup().config());
    let outputs: Vec<Output> =
        events.into_iter().flat_map(|(at, input)| recorder.handle(input, at)).collect();
    outputs.iter().filter_map(Output::record).cloned().collect()
}

#[test]
fn each_turn_has_its_first_text_when_the_page_showed_it() {
    for (path, file) in saved() {
        let truth = unzip(Path::new(&path.to_string_lossy().replace(".jsonl.gz", ".truth.json.gz")));
        let Truth { answers } = serde_json::from_str(&truth).unwrap();
        let mut turns: Vec<_> =
            replay(&file, file.events.clone()).into_iter().filter_map(|record| record.turn).collect();
        turns.sort_by_key(|turn| (turn.number, std::cmp::Reverse(turn.step)));
        turns.dedup_by_key(|turn| turn.number);
        assert_eq!(turns.len(), answers.len(), "{path:?}");
        for (turn, shown) in turns.iter().zip(answers) {
            let is_right = match (turn.first_text_ms, shown) {
                (Some(ms), Some(Span { from, to })) => (from - ROUNDING_MS..=to + ROUNDING_MS).contains(&ms),
                (measured, shown) => measured.is_none() && shown.is_none(),
            };
            assert!(is_right, "{path:?}: {:?}, but the page showed it in {shown:?}", turn.first_text_ms);
        }
    }
}

/// Sends the events to an engine in batches of random sizes. Whenever the engine is at rest, a new one may take over from it.
fn in_batches(file: &File, random: &mut fastrand::Rng) -> Vec<GaugeRecord> {
    let mut setup = serde_json::to_value(file.setup()).unwrap();
    let mut engine = Engine::new(&setup.to_string(), |_| {}).unwrap();
    let (mut records, mut rest) = (Vec::new(), &file.events[..]);
    while !rest.is_empty() {
        let events = rest.split_off(..random.usize(1..40).min(rest.len())).unwrap();
        let batch = json!({"ask": {"progress": random.bool(), "capture": false}, "events": events});
        let reply: Value = serde_json::from_str(&engine.step(&batch.to_string(), &[]).unwrap()).unwrap();
        let outputs = reply["outputs"].as_array().unwrap().iter().filter_map(|output| output.get("record"));
        records.extend(outputs.map(|record| serde_json::from_value(record.clone()).unwrap()));
        if let Some(memory) = reply.get("memory").filter(|_| !records.is_empty()) {
            setup["memory"] = memory.clone();
            engine = Engine::new(&setup.to_string(), |_| {}).unwrap();
        }
    }
    records
}

#[test]
fn any_batching_gives_the_same_records() {
    let mut random = fastrand::Rng::with_seed(1);
    for (path, file) in saved() {
        let records = replay(&file, file.events.clone());
        assert_eq!(in_batches(&file, &mut random), records, "{path:?}");
        // A page whose engine loads late, or never asks for a tick, has none but the last.
        let last = file.events.len() - 1;
        let unticked = file
            .events
            .iter()
            .enumerate()
            .filter(|(index, event)| !matches!(event.1, Input::Tick) || *index == last);
        assert_eq!(replay(&file, unticked.map(|(_, event)| event.clone())), records, "{path:?}");
    }
}

#[test]
fn no_beginning_of_a_capture_gives_a_false_complete() {
    let (mut random, mut aborted) = (fastrand::Rng::with_seed(2), 0);
    for (path, file) in saved() {
        let whole = replay(&file, file.events.clone());
        for _ in 0..6 {
            let events = &file.events[..random.usize(1..file.events.len())];
            let left_at = events.iter().map(|event| event.0).fold(0.0, f64::max);
            for record in replay(&file, events.iter().cloned().chain([(left_at, Input::PageHide)])) {
                aborted += usize::from(record.outcome == Outcome::Aborted);
                let is_whole = |full: &GaugeRecord| {
                    full.started_at == record.started_at && full.answer_chars == record.answer_chars
                };
                assert!(
                    record.outcome != Outcome::Complete || whole.iter().any(is_whole),
                    "{path:?} after {} events",
                    events.len()
                );
            }
        }
    }
    assert!(aborted > 10, "only {aborted} cuts fell inside an answer");
}

/// The same events on a page that is often too busy to paint, so that the frames of up to half a second become one.
fn with_skipped_frames(mut rest: &[(f64, Input)], random: &mut fastrand::Rng) -> Vec<(f64, Input)> {
    let mut all = Vec::new();
    while let Some(&(from, _)) = rest.first() {
        let until = from + random.f64().powi(2) * 500.0;
        let is_blocked = |(at, input): &&(f64, Input)| {
            *at <= until && !matches!(input, Input::Action(_) | Input::Screen(_))
        };
        let stretch = rest.split_off(..rest.iter().take_while(is_blocked).count().max(1)).unwrap();
        let last_frame = stretch.iter().rposition(|event| matches!(event.1, Input::Frame(_)));
        let mut merged = Frame::default();
        for (index, event) in stretch.iter().cloned().enumerate() {
            let (at, Input::Frame(frame)) = event else {
                all.push(event);
                continue;
            };
            merged.changes.extend(frame.changes);
            merged.gone.get_or_insert_default().extend(frame.gone.into_iter().flatten());
            merged.looks.get_or_insert_default().extend(frame.looks.into_iter().flatten());
            (merged.roots, merged.paint) = (frame.roots.or(merged.roots.take()), frame.paint);
            if Some(index) == last_frame {
                all.push((at, Input::Frame(std::mem::take(&mut merged).into())));
            }
        }
    }
    all
}

#[test]
fn a_page_that_skips_frames_gives_the_same_answers() {
    let account = |record: &GaugeRecord| {
        // How much of a stopped answer was shown does depend on the frames.
        let chars = Some(record.answer_chars).filter(|_| record.outcome != Outcome::Aborted);
        (record.outcome.clone(), chars, record.first_answer_ms)
    };
    for (path, file) in saved() {
        let smooth: Vec<_> = replay(&file, file.events.clone()).iter().map(account).collect();
        for seed in [1, 3, 16, 27, 36] {
            let events = with_skipped_frames(&file.events, &mut fastrand::Rng::with_seed(seed));
            let busy: Vec<_> = replay(&file, events).iter().map(account).collect();
            assert_eq!(busy, smooth, "{path:?}, seed {seed}");
        }
    }
}
