//! Properties that hold for any Markdown, cut anywhere, on any kind of page.

use crate::document::{Tree, Update, element, p};
use crate::markdown::{Writer, render};
use crate::session::{Session, first_frame, so_far};
use streamgauge::screen::align::skeleton;

const UPDATES: [Update; 4] = [Update::Patch, Update::Rebuild(2), Update::Rebuild(1), Update::Rebuild(0)];

fn chat(answer: Vec<Tree>) -> Vec<Tree> {
    vec![
        element("main", [p("What is new?"), element("answer", answer)]),
        element("footer", [p("Send message")]),
    ]
}

fn text_of(trees: &[Tree]) -> String {
    trees
        .iter()
        .map(|tree| match tree {
            Tree::Text(text) => text.clone(),
            Tree::Element("button", _) => String::new(),
            Tree::Element(_, children) => text_of(children),
        })
        .collect()
}

#[test]
fn progress_starts_with_the_first_text_only_grows_and_reaches_the_end() {
    let mut failures = Vec::new();
    for seed in 0..1000 {
        let mut writer = Writer::new(seed);
        let answer = writer.answer(4);
        let pieces = writer.cut(&answer);
        let (update, spans, lag) =
            (UPDATES[writer.rng.usize(..4)], writer.rng.bool(), writer.rng.usize(..2) * 7);
        let mut session = Session::new(update, &chat(Vec::new()));
        let id = session.screen.open();
        let (mut first_text, mut first_letter, mut given) = (None, None, Vec::new());
        for frame in 0..pieces.len() + lag {
            session.receive(id, pieces.get(frame).unwrap_or(&""));
            let markdown = so_far(&pieces, frame, lag);
            let trees = render(&markdown, spans);
            let text = text_of(&trees);
            session.paint(&chat(trees));
            first_text = first_text.or((!text.trim().is_empty()).then_some(session.now));
            first_letter = first_letter.or((!skeleton(&text).is_empty()).then_some(session.now));
            // White space that has been received goes with the text before it.
            let rest = answer[markdown.len()..].trim_start();
            given.push(answer[..answer.len() - rest.len()].chars().count() as u32);
        }
        session.screen.end(id, session.now);
        let whole = chat(render(&answer, spans));
        (0..20).for_each(|_| session.paint(&whole));
        let shown = session.close(id);
        let (_, before_last) = shown.frames.split_last().unwrap_or((&(0.0, 0), &[]));
        let checks = [
            ("is whole", shown.all && shown.frames.last().unwrap().1 as usize == answer.chars().count()),
            ("starts on time", (first_text..=first_letter).contains(&first_frame(&shown))),
            ("only grows", shown.frames.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1)),
            ("ends on time", shown.frames.last().is_some_and(|frame| frame.0 <= given.len() as f64)),
            (
                "is never ahead",
                before_last.iter().all(|(at, chars)| given.get(*at as usize - 1) >= Some(chars)),
            ),
        ];
        if let Some((name, _)) = checks.iter().find(|(_, holds)| !holds) {
            let how = format!("{update:?}, spans {spans}, lag {lag}, {} pieces", pieces.len());
            let frames = (
                shown.frames.first(),
                shown.frames.last().map(|frame| (frame, answer.chars().take(frame.1 as usize).count())),
            );
            failures.push((
                answer.len(),
                format!("seed {seed} ({how}) fails \"{name}\": {first_text:?} {frames:?}\n{answer}"),
            ));
        }
    }
    failures.sort();
    let shortest: Vec<_> = failures.iter().take(12).map(|(_, failure)| failure.as_str()).collect();
    assert!(failures.is_empty(), "{} failures, the shortest:\n{}", failures.len(), shortest.join("\n\n"));
}

#[test]
fn on_a_plain_page_each_frame_has_exactly_what_is_shown() {
    for seed in 0..300 {
        let mut writer = Writer::new(seed);
        let answer = writer.answer(4);
        let pieces = writer.cut(&answer);
        let mut session = Session::new(UPDATES[writer.rng.usize(..4)], &chat(Vec::new()));
        let id = session.screen.open();
        let mut expected = Vec::new();
        for (frame, piece) in pieces.iter().enumerate() {
            session.receive(id, piece);
            let text = so_far(&pieces, frame, 0);
            session.paint(&chat(vec![p(&text)]));
            expected.extend((!piece.trim().is_empty()).then(|| (session.now, text.chars().count() as u32)));
        }
        assert_eq!(session.close(id).frames, expected, "seed {seed}:\n{answer}");
    }
}

#[test]
fn a_frame_costs_no_more_late_in_a_long_answer() {
    for (update, is_markdown) in
        [(Update::Patch, true), (Update::Rebuild(1), true), (Update::Rebuild(2), false)]
    {
        let mut writer = Writer::new(1);
        let answer = (0..100).map(|_| writer.answer(3)).collect::<Vec<_>>().join("\n\n");
        let pieces: Vec<_> = answer.split_inclusive("e ").collect();
        let mut session = Session::new(update, &chat(Vec::new()));
        let id = session.screen.open();
        let mut costs = Vec::new();
        for (frame, piece) in pieces.iter().enumerate() {
            session.receive(id, piece);
            let text = so_far(&pieces, frame, 0);
            session.paint(&chat(if is_markdown { render(&text, false) } else { vec![p(&text)] }));
            costs.push(session.document.work.take());
        }
        let late = &costs[costs.len() * 3 / 4..];
        let mean = late.iter().sum::<usize>() / late.len();
        assert!(answer.len() > 15_000 && mean < 400, "{update:?}: {mean} a frame at {} bytes", answer.len());
        assert!(session.close(id).all);
    }
}

#[test]
fn no_text_and_no_page_makes_it_panic() {
    let alphabet: Vec<char> = "ab1 \n*`~$\\[]()!<>&;:.【】é😀\u{fffd}".chars().collect();
    for seed in 0..1500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut session = Session::new(UPDATES[rng.usize(..4)], &[]);
        let (ids, mut texts) =
            ([session.screen.open(), session.screen.open()], [String::new(), String::new()]);
        for _ in 0..20 {
            let piece: String = (0..rng.usize(..9)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
            for (id, text) in ids.iter().zip(&mut texts).filter(|_| rng.u8(..4) > 0) {
                session.receive(*id, &piece);
                text.push_str(&piece);
            }
            let shown = texts.iter().filter(|_| rng.u8(..6) > 0);
            session.paint(&shown.map(|text| element("div", render(text, seed % 2 == 0))).collect::<Vec<_>>());
        }
        for (id, text) in ids.iter().zip(&texts) {
            let frames = session.close(*id).frames;
            assert!(
                frames.is_sorted() && frames.iter().all(|frame| frame.1 as usize <= text.chars().count())
            );
        }
    }
}
