//! Pages that show an answer in a way of their own, or stop showing it.

use crate::document::{Tree, Update, element, p, text};
use crate::markdown::render;
use crate::session::{Session, first_frame, so_far, words};
use streamgauge::screen::align::Shown;

const ANSWER: &str =
    "The tide comes in twice a day, because the Moon pulls on the near and the far side unequally.";
const UPDATES: [Update; 3] = [Update::Patch, Update::Rebuild(1), Update::Rebuild(0)];

fn cut(text: &str, size: usize) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(size).map(String::from_iter).collect()
}

/// Streams an answer, `size` characters a frame, to a page that is given the text so far.
fn run(update: Update, answer: &str, size: usize, page: impl Fn(&str) -> Vec<Tree>) -> Shown {
    let mut session = Session::new(update, &page(""));
    let (id, mut received) = (session.screen.open(), String::new());
    for piece in cut(answer, size) {
        session.receive(id, &piece);
        received += &piece;
        session.paint(&page(&received));
    }
    session.close(id)
}

#[test]
fn an_answer_continues_an_earlier_one_inside_a_word() {
    for (earlier, answer) in [
        ("The tide comes in twice a day, bec", "ause the Moon pulls on both sides of the Earth."),
        ("潮の満ち引きは一日に二回起こ", "ります。月の引力が地球の両側に働くからです。"),
        ("น้ำขึ้นวันละสองครั้งเพราะ", "ดวงจันทร์ดึงดูดโลกทั้งสองด้าน"),
    ] {
        for (update, size) in UPDATES.into_iter().flat_map(|update| [1, 4, 99].map(|size| (update, size))) {
            let shown = run(update, answer, size, |due| vec![p(&format!("{earlier}{due}▍"))]);
            assert_eq!((first_frame(&shown), shown.all), (Some(1.0), true), "{answer} {update:?} {size}");
        }
    }
}

#[test]
fn the_end_of_a_new_word_is_no_answer() {
    let shown = run(Update::Patch, "ing", 3, |due| vec![p(if due.is_empty() { "" } else { "Thinking" })]);
    assert_eq!(shown.frames, []);
}

#[test]
fn a_page_shows_only_the_values_of_json() {
    let object = r#"{"kind": "fact_sheet", "id": 17, "title": "Spring tides", "sure": true,
        "points": [{"text": "They follow a full Moon.\nOr a new one."}, {"text": "They are the \"highest\"."}], "score": 0.9}"#;
    let values = ["Spring tides", r"They follow a full Moon.\nOr a new one.", r#"They are the \"highest\"."#];
    for answer in [object.to_owned(), format!("```json\n{object}\n```"), format!("[{object}]")] {
        let page = |due: &str| {
            let shown = values.map(|value| {
                let from = answer.find(value).unwrap();
                let value = due.get(from..due.len().min(from + value.len())).unwrap_or("");
                p(&value.replace(r"\n", "\n").replace('\\', ""))
            });
            vec![element("card", [element("h2", [text("Facts")])].into_iter().chain(shown))]
        };
        for (update, size) in UPDATES.into_iter().flat_map(|update| [1, 5, 999].map(|size| (update, size))) {
            let first = Some((answer.find("Spring").unwrap() / size + 1) as f64);
            let shown = run(update, &answer, size, page);
            assert_eq!((first_frame(&shown), shown.all), (first, true), "{update:?} {size} {answer}");
            let raw = run(update, &answer, size, |due| vec![p(due)]);
            assert_eq!((first_frame(&raw), raw.all), (Some(1.0), true), "raw: {update:?} {size} {answer}");
        }
    }
}

#[test]
fn a_closing_citation_or_diagram_may_be_drawn() {
    for (ending, is_drawn) in [
        (" [source: tides.pdf]", true),
        (" [[doc12]][doc13].", true),
        (" [Tide tables](https://example.com/tides)", true),
        (" \u{e200}cite\u{e202}turn0search3\u{e201}", true),
        (" <cite>Admiralty tables</cite>", true),
        (" {{ref:almanac}}", true),
        ("\n\n```mermaid\ngraph TD\n  Moon --> Tide\n```\n", true),
        ("\n\n~~~vega-lite\n{\"mark\": \"bar\"}\n~~~", true),
        ("\n\n```python\nprint(tides[today])\n```", false),
        (" [1] And there is more.", false),
        ("\n\n```mermaid\ngraph TD\n```\nAnd there is more.", false),
    ] {
        let page = |due: &str| vec![p(due.get(..ANSWER.len()).unwrap_or(due))];
        let shown = run(Update::Patch, &format!("{ANSWER}{ending}"), 4, page);
        assert_eq!(shown.all, is_drawn, "{ending}");
        assert!(
            shown.frames.last().unwrap().1 as usize <= ANSWER.len() + 2,
            "{ending} was not shown as text"
        );
    }
}

#[test]
fn another_chat_for_a_while_is_noted_and_the_rest_is_timed_on_return() {
    let aways: [fn(&str) -> Vec<Tree>; 3] = [
        |_| vec![element("main", [p("Soup needs salt.")])],
        |_| vec![element("nav", [])],
        |due| vec![element("absent", [p(due)])],
    ];
    let pieces = words(ANSWER);
    for (update, away) in UPDATES.into_iter().flat_map(|update| aways.map(|away| (update, away))) {
        for (frames_away, is_left) in [(2, false), (300, true)] {
            let mut session = Session::new(update, &[]);
            let id = session.screen.open();
            for frame in 0..400 {
                session.receive(id, pieces.get(frame).unwrap_or(&""));
                let due = so_far(&pieces, frame, 0);
                let is_away = (8..8 + frames_away).contains(&frame);
                session.paint(&if is_away { away(&due) } else { vec![element("main", [p(&due)])] });
            }
            let shown = session.close(id);
            let last = if is_left { 8 + frames_away + 1 } else { pieces.len() };
            assert_eq!(shown.left_at, is_left.then_some(9.0), "{update:?}");
            assert_eq!((shown.frames.last().unwrap().0, shown.all), (last as f64, true), "{update:?}");
        }
    }
}

#[test]
fn the_same_answer_in_two_columns_that_are_redrawn_on_timers() {
    let answer = "A day at the seaside always has **two high tides** in it:\n\n1. **Spring** tides follow a *full* Moon.\n2. **Neap** tides are weaker.\n\n\
        A tide table says when the water is high, and how high it comes.\n\n> A **gale** can change both.";
    let pieces = words(answer);
    let column = |due: String| element("div", render(&due, false));
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (update, period) = (UPDATES[rng.usize(..3)], rng.usize(2..40));
        // The second column's stream starts late, and may come in blocks.
        let (delay, block, pace) = (rng.usize(1..80), [1, 12, 99][rng.usize(..3)], rng.usize(1..4));
        let arrived = |column: usize, frame: usize| match column {
            0 => (frame / pace + 1).min(pieces.len()),
            _ => frame
                .checked_sub(delay)
                .map_or(0, |since| (since / pace / block + 1) * block)
                .min(pieces.len()),
        };
        let mut session = Session::new(update, &[]);
        let ids = [session.screen.open(), session.screen.open()];
        let (mut given, mut drawn, mut moments) = ([0, 0], [0, 0], [Vec::new(), Vec::new()]);
        for frame in 0..300 {
            for side in 0..2 {
                session.receive(ids[side], &pieces[given[side]..arrived(side, frame)].concat());
                given[side] = arrived(side, frame);
                if frame % period == period - 1 && drawn[side] < given[side] {
                    drawn[side] = given[side];
                    moments[side].push(frame as f64 + 1.0);
                }
            }
            session.paint(&drawn.map(|count| column(pieces[..count].concat())));
        }
        for (id, moments) in ids.into_iter().zip(moments) {
            let frames: Vec<_> = session.close(id).frames.iter().map(|frame| frame.0).collect();
            let ends = |moments: &[f64]| (moments.first().copied(), moments.last().copied());
            assert_eq!(
                ends(&frames),
                ends(&moments),
                "seed {seed}: {update:?} {:?}",
                (id, period, delay, block, pace)
            );
        }
    }
}

#[test]
fn a_chat_that_is_cleared_and_gets_the_same_answer_again() {
    let pieces = words(ANSWER);
    for update in UPDATES {
        for (cleared, pause, goes_on) in
            [(9, 0, false), (9, 3, false), (9, 3, true), (14, 0, true), (3, 2, false)]
        {
            let mut session = Session::new(update, &[]);
            let old = session.screen.open();
            for frame in 0..cleared {
                session.receive(old, pieces[frame]);
                session.paint(&[p(&so_far(&pieces, frame, 0))]);
            }
            // It had received more than the page came to show.
            session.receive(old, &pieces[cleared..if goes_on { pieces.len() } else { cleared + 1 }].concat());
            let new = session.screen.open();
            for frame in 0..pieces.len() + pause {
                session.receive(new, frame.checked_sub(pause).map_or("", |index| pieces[index]));
                session.paint(&[p(&so_far(&pieces, frame, pause))]);
            }
            let [old, new] = [old, new].map(|id| session.close(id));
            let how = format!("{update:?} {:?}", (cleared, pause, goes_on));
            assert_eq!(old.frames.last().map(|frame| frame.0), Some(cleared as f64), "{how}");
            assert_eq!((first_frame(&new), new.all), (Some((cleared + pause + 1) as f64), true), "{how}");
        }
    }
}

#[test]
fn a_passage_is_found_after_the_one_before_it_or_alone() {
    let first = "Let me look that up";
    type Layout = fn(&str, &str) -> Vec<Tree>;
    let pages: [(Layout, bool); 4] = [
        (|first, second| vec![p(first), p(second)], true),
        (|first, second| vec![p(first), element("below", [p(second)])], true),
        (|first, second| vec![p(&format!("{first}{second}"))], true),
        (|_, second| vec![p(second)], false),
    ];
    for (update, (page, shows_first)) in
        UPDATES.into_iter().flat_map(|update| pages.map(|page| (update, page)))
    {
        let mut session = Session::new(update, &[]);
        let (one, mut texts) = (session.screen.open(), [String::new(), String::new()]);
        let mut ids = vec![one];
        for (index, passage) in [first, ANSWER].into_iter().enumerate() {
            if index == 1 {
                ids.push(session.screen.open_passage(&ids));
            }
            for word in words(passage) {
                session.receive(ids[index], word);
                texts[index] += word;
                session.paint(&page(&texts[0], &texts[1]));
            }
        }
        let [one, two] = [ids[0], ids[1]].map(|id| session.close(id));
        assert_eq!((first_frame(&one), one.all), (shows_first.then_some(1.0), shows_first), "{update:?}");
        assert_eq!((first_frame(&two), two.all), (Some(6.0), true), "{update:?}");
    }
}
