//! Text that looks like the answer and is not, and an answer that is there and cannot be seen.

use crate::document::{Tree, Update, element, p, text};
use crate::session::{Session, first_frame, so_far, words};
use streamgauge::screen::align::{Miss, Shown};

const ANSWER: &str =
    "The tide comes in twice a day, because the Moon pulls on the near and the far side unequally.";
const LAG: usize = 6;
const UPDATES: [Update; 3] = [Update::Patch, Update::Rebuild(1), Update::Rebuild(0)];

/// Streams the pieces, one a frame, to a page that is given the frame and the text that is due by then.
fn run(
    update: Update,
    other_text: &str,
    pieces: &[&str],
    page: impl Fn(Option<usize>, &str) -> Vec<Tree>,
) -> Shown {
    let mut session = Session::new(update, &page(None, ""));
    let id = session.screen.open();
    session.screen.add_other_text(id, other_text);
    for frame in 0..pieces.len() + LAG + 20 {
        session.receive(id, pieces.get(frame).unwrap_or(&""));
        session.paint(&page(Some(frame), &so_far(pieces, frame, LAG)));
    }
    session.close(id)
}

/// However the answer is cut and the page updated, its frames are those of its own element.
fn assert_ignores(other_text: &str, answer: &str, decoy: impl Fn(Option<usize>) -> Tree) {
    let letters: Vec<_> = answer.split_inclusive(|_| true).collect();
    for update in UPDATES {
        for pieces in [words(answer), letters.clone(), vec![answer]] {
            let shown = run(update, other_text, &pieces, |frame, due| vec![decoy(frame), p(due)]);
            let ends = (first_frame(&shown), shown.frames.last().map(|frame| frame.0), shown.all);
            let expected = (Some(LAG as f64 + 1.0), Some((LAG + pieces.len()) as f64), true);
            assert_eq!(ends, expected, "{update:?}, {} pieces", pieces.len());
        }
    }
}

fn spans(content: &str) -> Tree {
    element("p", words(content).into_iter().map(|word| element("span", [text(word)])))
}

#[test]
fn an_older_equal_answer() {
    assert_ignores("", ANSWER, |_| p(ANSWER));
    assert_ignores("", ANSWER, |_| spans(ANSWER));
    assert_ignores("", "Yes", |_| p("Yes"));
}

#[test]
fn an_older_equal_answer_beside_copies_that_cannot_be_seen() {
    for update in UPDATES {
        let copies = |due: &str| ["absent", "absent", "below"].map(|name| element(name, [p(due)]));
        let shown = run(update, "", &words(ANSWER), |_, due| [&[p(ANSWER)], &copies(due)[..]].concat());
        assert_eq!(shown.frames, [], "{update:?}");
    }
}

#[test]
fn a_status_word_that_goes_does_not_make_the_answer_new() {
    for update in UPDATES {
        let mut session = Session::new(update, &[]);
        let (id, pieces) = (session.screen.open(), words(ANSWER));
        for frame in 0..pieces.len() {
            session.receive(id, pieces[frame]);
            session.paint(&[p(&format!("{} (typing)", so_far(&pieces, frame, 0)))]);
        }
        session.paint(&[p(ANSWER)]);
        assert_eq!(session.close(id).miss, Some(Miss::FoundLate), "{update:?}");
    }
}

#[test]
fn the_prompt_even_if_its_bubble_comes_late() {
    for (prompt, answer) in [(&*format!("Repeat: {ANSWER}"), ANSWER), (ANSWER, ANSWER), ("Hi", "Hi")] {
        assert_ignores(prompt, answer, |frame| p(frame.map_or("", |_| prompt)));
    }
}

#[test]
fn a_thinking_panel_that_is_still_typing_a_draft() {
    for draft in [ANSWER, "The tide comes in twice a day, I think. Let me check."] {
        assert_ignores(draft, ANSWER, |frame| {
            p(&frame.map_or(String::new(), |frame| so_far(&words(draft), frame * 3 + 1, 0)))
        });
    }
}

#[test]
fn a_counter_and_a_spinner() {
    for answer in ["1", "1. Open the lid. 2. Pour the water in.", "12 is the number of months in a year."] {
        assert_ignores("", answer, |frame| p(&frame.map_or(0, |frame| frame + 1).to_string()));
        assert_ignores("", answer, |frame| p(&".".repeat(frame.unwrap_or(0) % 4)));
    }
}

#[test]
fn what_is_marked_to_be_ignored_or_is_for_screen_readers() {
    for name in ["ignored", "absent"] {
        assert_ignores("", ANSWER, |frame| {
            element(name, frame.map(|frame| p(&so_far(&words(ANSWER), frame, 0))))
        });
    }
}

#[test]
fn a_decoy_alone_is_not_found() {
    for update in UPDATES {
        for decoy in [p(ANSWER), spans(ANSWER), p("The"), p("Thinking")] {
            let shown = run(update, "", &words(ANSWER), |_, _| vec![decoy.clone()]);
            assert_eq!((shown.frames, shown.miss), (Vec::new(), Some(Miss::NoMatch)));
        }
    }
}

#[test]
fn an_equal_answer_below_does_not_finish_one_that_stops() {
    for older in [p(ANSWER), spans(ANSWER)] {
        let page = |_, due: &str| vec![p(due.get(..35).unwrap_or(due)), older.clone()];
        let shown = run(Update::Patch, "", &words(ANSWER), page);
        assert_eq!((shown.frames.last().unwrap().1, shown.all), (35, false));
    }
}

#[test]
fn text_counts_once_it_can_be_seen() {
    for name in ["faint", "absent", "below"] {
        let page = |until| {
            move |frame, due: &str| vec![element(if frame < Some(until) { name } else { "div" }, [p(due)])]
        };
        assert_eq!(first_frame(&run(Update::Patch, "", &words(ANSWER), page(15))), Some(16.0), "{name}");
        assert_eq!(
            run(Update::Patch, "", &words(ANSWER), page(999)).miss,
            Some(Miss::NeverVisible),
            "{name}"
        );
    }
}

#[test]
fn an_answer_is_followed_after_a_label_past_a_gap_and_into_another_element() {
    let pages: [fn(&str) -> Vec<Tree>; 4] = [
        |due| vec![p(&format!("You: why?\nAssistant: {due}▍"))],
        |due| vec![p(&due.replace("because", ""))],
        |due| vec![p(&due.replace("side", "🌙"))],
        |due| {
            if due.len() < 50 {
                vec![element("a", []), element("b", [p(due)])]
            } else {
                vec![element("a", [p(due)]), element("b", [])]
            }
        },
    ];
    for (index, page) in pages.iter().enumerate() {
        let shown = run(Update::Patch, "", &words(ANSWER), |_, due| page(due));
        assert_eq!((first_frame(&shown), shown.all), (Some(LAG as f64 + 1.0), true), "page {index}");
    }
}

#[test]
fn answers_that_begin_alike_each_get_their_own_frames() {
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let answers: Vec<_> = (0..rng.u8(2..7))
            .map(|index| {
                format!(
                    "Sure, here is what you asked me for: {} and that is all of it.",
                    format!("{index}x ").repeat(6)
                )
            })
            .collect();
        let pieces: Vec<_> = answers.iter().map(|answer| words(answer)).collect();
        let delays: Vec<_> = answers.iter().map(|_| (rng.usize(..5), rng.usize(..9))).collect();
        let update = UPDATES[rng.usize(..3)];
        let mut session = Session::new(update, &[]);
        let ids: Vec<_> = answers.iter().map(|_| session.screen.open()).collect();
        for frame in 0..50_usize {
            let mut body = Vec::new();
            for ((id, pieces), (start, lag)) in ids.iter().zip(&pieces).zip(&delays) {
                session.receive(
                    *id,
                    frame.checked_sub(*start).and_then(|index| pieces.get(index)).unwrap_or(&""),
                );
                body.push(p(&so_far(pieces, frame, start + lag)));
            }
            session.paint(&body);
        }
        for (id, (start, lag)) in ids.iter().zip(&delays) {
            let shown = session.close(*id);
            let expected = (Some((start + lag + 1) as f64), true);
            assert_eq!((first_frame(&shown), shown.all), expected, "seed {seed}: {update:?} {delays:?}");
        }
    }
}

#[test]
fn an_answer_past_the_limit_keeps_its_first_frame() {
    let mut session = Session::new(Update::Patch, &[]);
    let id = session.screen.open();
    session.receive(id, ANSWER);
    session.paint(&[p(ANSWER)]);
    session.receive(id, &"more ".repeat(200_000));
    let shown = session.close(id);
    assert_eq!((first_frame(&shown), shown.all, shown.is_cut_off), (Some(1.0), false, true));
}
