//! Connections, submits, aborts, tasks and page unloads, interleaved at random.

use crate::page::*;
use fastrand::Rng;
use std::collections::BTreeSet;
use streamgauge::capture::{Action, ConnectionId, Event, Input, Sign, Submit, TaskEvent};

/// The server's side of a connection.
struct Peer {
    id: ConnectionId,
    has_head: bool,
    is_shared: bool,
    /// Each answer repeats a number of its own, and ends only once.
    answer: Option<u32>,
    has_answered: bool,
}

fn step(page: &mut Page, random: &mut Rng, peers: &mut Vec<Peer>, answers: &mut u32) {
    match random.u8(..40) {
        0..4 => {
            let request = random
                .choice([post("/chat", ASK), post("/chat", ASK), get("/stream"), event_source("/events")])
                .unwrap();
            let is_shared = request.method == "GET";
            let id = page.send(request);
            peers.push(Peer { id, has_head: false, is_shared, answer: None, has_answered: false });
        }
        4 => page.give(Input::Action(Action::Control)),
        5 => page.give(Input::Task(random.u8(..3).to_string(), TaskEvent::Start(Default::default()))),
        6 => page.give(Input::Task(random.u8(..3).to_string(), TaskEvent::End(None))),
        7 if random.u8(..4) == 0 => page.give(Input::PageHide),
        8 => page.uncounted.pop().into_iter().for_each(|id| page.give(Input::Counted(id, Some((3, 0))))),
        9 => {
            let composer = random.bool().then(|| "box".into());
            let submit = Submit { text: "A private question".into(), composer, ..Submit::default() };
            page.give(Input::Submit(submit.into()));
            page.give(Input::Sign(
                random.choice([Sign::Emptied, Sign::Busy, Sign::Idle, Sign::Stopped]).unwrap(),
            ));
        }
        10..13 => page.wait(random.choice([0.0, 30.0, 700.0, 8000.0]).unwrap()),
        _ if peers.is_empty() => {}
        13 | 14 => {
            let endings = [Event::Closed, Event::Aborted, Event::Failed("lost".into()), Event::Lost];
            page.on(peers.swap_remove(random.usize(..peers.len())).id, random.choice(endings).unwrap());
        }
        roll => {
            let index = random.usize(..peers.len());
            let peer = &mut peers[index];
            if !std::mem::replace(&mut peer.has_head, true) {
                page.head(peer.id, 200, EVENTS);
            } else if roll < 20 && peer.answer.take().is_some() {
                page.chunk(peer.id, &sse(finish()));
            } else if roll < 23 || peer.answer.is_none() && peer.has_answered && !peer.is_shared {
                page.chunk(peer.id, ": ping\n\n");
            } else {
                *answers += 1;
                peer.has_answered = true;
                page.chunk(peer.id, &sse(delta(&format!("{} ", peer.answer.get_or_insert(*answers)))));
            }
        }
    }
}

#[test]
fn every_answer_gives_at_most_one_record_and_nothing_stays_running() {
    let mut logged = 0;
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let mut page = Page::with(|config| {
            config.tokenizer = random.bool().then(|| "own".into());
        });
        page.shows_answers = random.bool();
        let (mut peers, mut answers) = (Vec::new(), 0);
        (0..200).for_each(|_| step(&mut page, &mut random, &mut peers, &mut answers));
        if random.bool() {
            page.give(Input::Uninstall);
        } else {
            peers.iter().for_each(|peer| page.on(peer.id, Event::Closed));
            page.wait(600_000.0);
        }
        assert!(page.recorder.is_idle(), "seed {seed}");

        let (mut ids, mut numbers) = (BTreeSet::new(), BTreeSet::new());
        for record in page.end() {
            let own = BTreeSet::from_iter(record.text.unwrap().answer.split_whitespace().map(str::to_owned));
            assert!(own.len() <= 1, "seed {seed}: a record holds the answers {own:?}");
            assert!(
                ids.insert(record.id) && own.into_iter().all(|number| numbers.insert(number)),
                "seed {seed}"
            );
        }
        logged += numbers.len();
    }
    assert!(logged > 1000, "only {logged} answers were logged");
}
