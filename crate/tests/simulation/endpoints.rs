//! Twenty requests to one endpoint: one model, buffer and transport, with other lengths, networks and pages.

use crate::buffer::Buffer;
use crate::dice::Dice;
use crate::source::{Model, Source};
use crate::stream::Stream;
use crate::table::MIN_COST_MS;
use serde_json::json;
use streamgauge::diagnosis::diagnose;
use streamgauge::report::{BufferedFor, Options, Run};

const ENDPOINTS: u64 = 6000;
const REQUESTS: usize = 20;

struct Endpoint {
    is_unbuffered: bool,
    is_plain: bool,
    /// Its buffer held half of the answers or more for 300 ms.
    is_costly: bool,
    verdict: BufferedFor,
}

fn simulate(seed: u64) -> Endpoint {
    let dice = &mut Dice::new(seed);
    let (model, buffer, mut transport) = (Model::draw(dice), Buffer::draw(dice), None);
    let mut run = Run::new(&Options::default()).unwrap();
    let (mut costly, mut is_plain) = (0, false);
    for _ in 0..REQUESTS {
        let source = Source::draw(model.with_another_length(dice), dice);
        let Stream { trace, cost_ms, .. } = Stream::of(&source, buffer, &mut transport, dice);
        let diagnosis = diagnose(&trace);
        let texts = || trace.reads.iter().filter(|read| read.answer_chars > 0);
        let record = json!({
            "endpoint": "/chat",
            "outcome": "complete",
            "streamed": true,
            "first_token_ms": texts().next().unwrap().at,
            "last_answer_ms": texts().next_back().unwrap().at,
            "answer_chars": texts().map(|read| read.answer_chars).sum::<u32>(),
            "delivery": diagnosis.delivery,
            "findings": diagnosis.findings,
        });
        run.add_json(&record.to_string()).unwrap();
        is_plain = source.plain;
        costly += usize::from(cost_ms >= MIN_COST_MS);
    }
    let path = run.summarize().unwrap().remove(0).paths.remove(0);
    let endpoint = Endpoint {
        is_unbuffered: buffer.kind() == "none",
        is_plain,
        is_costly: costly * 2 >= REQUESTS,
        verdict: path.buffered_for,
    };
    if crate::is_tuning() && endpoint.is_wrong() {
        println!("{seed} {buffer:?}, {costly} costly, {model:?}, {transport:?}: {path:?}");
    }
    endpoint
}

impl Endpoint {
    fn is_blamed(&self) -> bool {
        matches!(self.verdict, BufferedFor::EveryReader | BufferedFor::SomeReaders)
    }

    fn is_wrong(&self) -> bool {
        if self.is_unbuffered {
            self.is_blamed()
        } else {
            self.is_costly && self.verdict != BufferedFor::EveryReader
        }
    }
}

#[test]
fn twenty_requests_judge_an_endpoint() {
    let first = crate::first_seed();
    let all: Vec<_> = (first..first + ENDPOINTS).map(simulate).collect();
    let costly: Vec<_> = all.iter().filter(|endpoint| endpoint.is_costly).collect();
    let (plain, framed): (Vec<_>, Vec<_>) = costly.iter().copied().partition(|endpoint| endpoint.is_plain);
    let unbuffered: Vec<_> = all.iter().filter(|endpoint| endpoint.is_unbuffered).collect();
    let share = |among: &[&Endpoint], counts: &dyn Fn(&Endpoint) -> bool| {
        among.iter().filter(|endpoint| counts(endpoint)).count() as f64 / among.len() as f64
    };

    let mut table =
        "| Endpoints | Count | Every reader | Some readers | Nobody | Unknown |\n|---|--:|--:|--:|--:|--:|"
            .to_owned();
    for (name, among) in [
        ("Half their answers held 300 ms or more", &costly),
        ("… as events", &framed),
        ("… as plain text", &plain),
        ("Unbuffered", &unbuffered),
    ] {
        table += &format!("\n| {name} | {} |", among.len());
        for verdict in
            [BufferedFor::EveryReader, BufferedFor::SomeReaders, BufferedFor::Nobody, BufferedFor::Unknown]
        {
            table += &format!(" {:.2}% |", share(among, &|endpoint| endpoint.verdict == verdict) * 100.0);
        }
    }
    println!("Seeds {first} to {}\n\n{table}\n", first + ENDPOINTS - 1);

    // Plain text that a timer or a filter gathers is just like plain text that was written in large pieces.
    assert!(share(&costly, &Endpoint::is_blamed) >= 0.98);
    assert!(share(&framed, &Endpoint::is_blamed) >= 0.99);
    assert!(share(&unbuffered, &|endpoint| endpoint.verdict == BufferedFor::EveryReader) <= 0.001);
    assert!(share(&unbuffered, &Endpoint::is_blamed) <= 0.002);
}
