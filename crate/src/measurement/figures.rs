//! A record's counts, rates and cadence, and the reason for each rate that it lacks.

use super::from_screen::Basis;
use super::{Context, Counted, Measurement};
use crate::diagnosis::HELD_IN_PAGE;
use crate::metrics::{Counts, Rate, Series, Source, Unavailable, cadence, per_second, render_lag, text_rate};
use crate::record::{GaugeRecord, Point};

const NO_ANSWER: Unavailable = "there was no answer text";
const ONE_BURST: Unavailable = "the text came in one burst";

impl Measurement {
    /// Cadence sorts every gap, so it waits for the `last` call.
    pub(super) fn fill_figures(&self, record: &mut GaugeRecord, context: &Context, last: bool) {
        let output = &self.output;
        let estimated = Counted {
            source: "estimate".into(),
            answer: output.answer.estimate.tokens(),
            other: output.reasoning.estimate.tokens().saturating_add(output.tools.estimate.tokens()),
        };
        let is_counted_apart = self.decoder.facts().usage.reasoning > Some(0);
        let uncounted_reasoning = if is_counted_apart { 0 } else { output.reasoning.most_tokens() };
        let source = Source {
            facts: self.decoder.facts(),
            has_answer: output.answer.bytes > 0,
            has_reasoning: output.first_reasoning.is_some(),
            has_tools: output.has_tools,
            has_asides: output.has_asides,
            most_tokens: output.answer.most_tokens() + output.tools.most_tokens() + uncounted_reasoning,
            deltas: output.arrival.len() as u64,
        };
        let counts = Counts::new(&source, context.counted.as_ref().unwrap_or(&estimated));
        let named =
            |count: Option<(u32, &str)>| count.map(|(count, source)| (count, source.to_owned())).unzip();
        (record.output_tokens, record.token_source) = named(counts.output);
        (record.answer_tokens, record.answer_token_source) = named(counts.answer);

        self.fill_rates(record, context, &counts);

        if last && let Ok(tokens_per_char) = self.per_char(record.answer_tokens) {
            let frames = context.screen.paced_frames();
            record.render = cadence(self.series(frames), tokens_per_char);
            if self.unfaithful().is_none() {
                record.arrival = cadence(self.series(&output.arrival), tokens_per_char);
                // A body that was held whole can still take several reads to come in.
                if let Some(arrival) = &mut record.arrival {
                    arrival
                        .fluidity
                        .take_if(|_| record.findings.iter().any(|found| found.kind == "whole-body"));
                }
                record.render_lag_ms = render_lag(&output.arrival, frames);
            }
        }
    }

    fn fill_rates(&self, record: &mut GaugeRecord, context: &Context, counts: &Counts) {
        let (output, hidden_output) = (&self.output, counts.hidden_output);
        let require = |holds: bool, otherwise: Unavailable| if holds { Ok(()) } else { Err(otherwise) };
        let is_borne_out = self.basis != Basis::DoubtedFormat;
        let live = require(!record.resumed, "the answer was resumed")
            .and(require(is_borne_out, "the format was guessed, and the screen did not show that text"));
        let found = |kind: &str| record.findings.iter().any(|finding| finding.kind == kind);
        let on_network = live
            .and(self.unfaithful().map_or(Ok(()), Err))
            .and(require(!found(HELD_IN_PAGE), "a script in the page held the response"));
        // A body that was held whole can still take several reads to come in.
        let paced = on_network.and(require(record.streamed && !found("whole-body"), ONE_BURST));
        let span = output.first_token.zip(output.last_token).ok_or("there was no output");
        let output_tokens = require(!counts.is_doubtful, "the provider's count does not fit the text")
            .and(record.output_tokens.map(f64::from).ok_or("no output was counted"));
        let answer_tokens = self.per_char(record.answer_tokens);

        let decode = |points: &[Point], per_char: Rate| paced.and(text_rate(self.series(points), per_char?));
        let normalized = || {
            let counted = context.counted.as_ref().ok_or("no tokenizer counted the answer")?;
            // What a model wrote while it reasoned unseen comes out in a rush, so the first fifth is left out.
            let from = if hidden_output { output.arrival.len() / 5 } else { 0 };
            decode(&output.arrival[from..], self.per_char(Some(counted.answer)))
        };
        let timed = require(self.knows_zero(), "the request for it was not seen");
        let e2e = || per_second(output_tokens?, on_network.and(timed).and(span)?.1);
        let prefill = || {
            let input = record.input_tokens.ok_or("the provider gave no input count")?;
            let (first, last) = paced.and(timed).and(span)?;
            // When many tokens come at once, the wait for the first includes the making of the others.
            require(last > first || output_tokens? <= 1.0, ONE_BURST)?;
            per_second(f64::from(input), first)
        };
        let itl = || {
            let (first, last) = paced.and(span)?;
            require(!output.has_asides, "the stream held text beside the answer")?;
            require(!hidden_output, "some counted tokens were not streamed")?;
            require(output_tokens? > 1.0 && last > first, ONE_BURST)?;
            Ok(1000.0 / per_second(output_tokens? - 1.0, last - first)?)
        };
        let visible = |per_char: Rate| {
            let frames = context.screen.paced_frames();
            live.and(per_char).and(require(!frames.is_empty(), "the answer was not seen"))?;
            text_rate(self.series(frames), per_char?)
        };

        for (name, field, rate) in [
            ("decode_tps", &mut record.decode_tps, decode(&output.arrival, answer_tokens)),
            ("normalized_tps", &mut record.normalized_tps, normalized()),
            ("e2e_tps", &mut record.e2e_tps, e2e()),
            ("prefill_tps", &mut record.prefill_tps, prefill()),
            ("itl_ms", &mut record.itl_ms, itl()),
            ("visible_tps", &mut record.visible_tps, visible(answer_tokens)),
            ("visible_wps", &mut record.visible_wps, visible(self.per_char(Some(record.answer_words)))),
        ] {
            match rate {
                Ok(rate) => *field = Some((rate * 100.0).round() / 100.0),
                Err(reason) => drop(record.unavailable.insert(name.into(), reason.into())),
            }
        }
    }

    /// Spreads a count of the answer evenly over its characters.
    fn per_char(&self, count: Option<u32>) -> Rate {
        let chars = self.output.answer.chars;
        count.filter(|_| chars > 0).map(|count| f64::from(count) / f64::from(chars)).ok_or(NO_ANSWER)
    }

    fn series<'a>(&'a self, points: &'a [Point]) -> Series<'a> {
        Series { points, tool_waits: &self.output.tool_waits }
    }
}

/// Such rates would be the page's, and would read as the model's.
pub(super) fn withdraw_network_rates(record: &mut GaugeRecord) {
    for (name, rate) in [
        ("decode_tps", &mut record.decode_tps),
        ("normalized_tps", &mut record.normalized_tps),
        ("e2e_tps", &mut record.e2e_tps),
        ("itl_ms", &mut record.itl_ms),
    ] {
        if rate.take().is_some() {
            record
                .unavailable
                .insert(name.into(), "the page was too busy to read the text as it came".into());
        }
    }
}
