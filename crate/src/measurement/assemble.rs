//! Puts a record together.

use super::from_screen::Basis;
use super::output::MOST_ENTRIES;
use super::{Counted, Measurement};
use crate::diagnosis::diagnosis_and_clock_offset;
use crate::metrics::{first_sentence_end, tenth, thin};
use crate::record::{
    FoundBy, GaugeRecord, Labels, Outcome, Point, SCHEMA, SaltSource, Texts, Timeline, Transport, Visibility,
};
use crate::trace::{PageEvidence, Span, Trace};

/// The options that shape every record.
#[derive(Clone, Debug)]
pub struct Settings {
    pub labels: Labels,
    pub keep_text: bool,
    /// Without one, a record has no `prompt_hash`.
    pub salt: Option<(String, SaltSource)>,
    pub sample_rate: f64,
    pub timeline: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { labels: Labels::new(), keep_text: false, salt: None, sample_rate: 1.0, timeline: true }
    }
}

/// What the screen showed of the answer.
#[derive(Clone, Debug, Default)]
pub struct Screen {
    pub frames: Vec<Point>,
    pub all_shown: bool,
    pub hidden_tab: bool,
    /// The watching stopped while the page may still have been showing more.
    pub interrupted: bool,
    /// When the page began to show something else for a while, such as another chat.
    pub left_at: Option<f64>,
}

impl Screen {
    /// The frames that tell of the page's pace. While it showed something else, it was not behind.
    pub(super) fn paced_frames(&self) -> &[Point] {
        &self.frames[..self.frames.partition_point(|frame| self.left_at.is_none_or(|left| frame.0 <= left))]
    }
}

/// What a record needs from outside its own request.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub id: String,
    pub started_at: String,
    pub concurrent: u32,
    pub screen: Screen,
    pub page: PageEvidence,
    /// The tokenizer's counts of [`Measurement::texts`].
    pub counted: Option<Counted>,
    /// The request's credentials, to be kept out of its error.
    pub secrets: Vec<String>,
}

impl Measurement {
    /// The figures that are cheap enough to give on every frame. The rest keep their defaults.
    pub fn so_far(&self, settings: &Settings, context: &Context) -> GaugeRecord {
        let mut record = self.describe(settings, context);
        self.fill_figures(&mut record, context, false);
        record
    }

    /// The final record, and the trace that its diagnosis rests on.
    pub fn record(&self, settings: &Settings, context: &Context) -> (GaugeRecord, Trace) {
        let mut record = self.describe(settings, context);
        record.outcome = self.outcome().0;
        self.make_private(&mut record, settings, &context.secrets);
        record.background = self.is_background(record.visibility == Visibility::NotFound);
        record.end_ms = tenth(self.stopped_at().unwrap_or(0.0));
        record.text = settings.keep_text.then(|| Texts {
            prompt: self.prompt().map(str::to_owned),
            reasoning: self.output.reasoning.text.clone(),
            answer: self.output.answer.text.clone(),
        });

        let trace = self.trace(&record, context);
        let mut paced_by_page = false;
        if !record.resumed && self.unfaithful().is_none() {
            let mut clues = self.quotable_clues();
            clues.asked_for_no_stream = self.asked.no_stream;
            clues.written_before_answer = self.decoder.written_before_answer(self.output.answer.chars);
            let (diagnosis, clock_offset) = diagnosis_and_clock_offset(&trace, &clues);
            paced_by_page = diagnosis.paced_by_page;
            (record.delivery, record.findings) = (diagnosis.delivery, diagnosis.findings);
            if settings.timeline {
                record.timeline.sent = clock_offset.and_then(|offset| self.sent(offset));
            }
        }
        self.fill_figures(&mut record, context, true);
        if paced_by_page {
            super::figures::withdraw_network_rates(&mut record);
        }
        (record, trace)
    }

    fn sent(&self, clock_offset: f64) -> Option<Vec<Point>> {
        let mut points = self.decoder.written(self.output.answer.chars);
        if points.is_empty() {
            return None;
        }
        points.iter_mut().for_each(|point| point.0 = (point.0 + clock_offset).max(0.0));
        Some(thin(&points))
    }

    /// Why the moments of the reads do not describe the network, if they do not.
    pub(super) fn unfaithful(&self) -> Option<&'static str> {
        if self.basis == Basis::ScreenOnly {
            Some("the text's arrival was not seen")
        } else if self.held_since.is_some_and(|held| self.output.last_token.is_none_or(|last| last > held)) {
            Some("the app left over 1 MiB unread, so reads kept its pace")
        } else {
            (self.reads.len() == MOST_ENTRIES).then_some("the body came in too many reads to keep")
        }
    }

    fn describe(&self, settings: &Settings, context: &Context) -> GaugeRecord {
        let (facts, about, output) = (self.decoder.facts(), &self.request.about, &self.output);
        let on_network =
            |at: Option<f64>| at.filter(|&at| self.held_since.is_none_or(|held| at <= held)).map(tenth);
        // In a replay the first text was generated long before it was asked for.
        let first = |at: Option<f64>| at.filter(|_| !self.is_resumed() && self.knows_zero());
        let Screen { frames, all_shown, hidden_tab, interrupted, .. } = &context.screen;
        let mut labels = settings.labels.clone();
        labels.extend(about.labels.clone().unwrap_or_default());
        let is_handed_over = matches!(self.request.transport, Transport::Manual | Transport::Stream);

        let record = GaugeRecord {
            schema: SCHEMA,
            id: context.id.clone(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
            responsiveness: Some(Default::default()),
            stability: Some(Default::default()),
            started_at: context.started_at.clone(),
            endpoint: self.endpoint(),
            request_id: facts.id.clone().or(self.header_id.clone()),
            page: self.page(),
            trace: self.trace_context.clone(),
            found_by: Some(match () {
                () if self.is_from_screen() => FoundBy::Screen,
                () if is_handed_over => FoundBy::App,
                () => FoundBy::Format,
            }),
            server_timing: Some(self.clues.server_timing.clone()),
            transport: self.request.transport.clone(),
            format: facts.format.clone().filter(|_| !self.refused() && !self.is_from_screen()),
            model: [&output.model, &facts.model, &about.model, &self.asked.model]
                .into_iter()
                .find_map(Option::clone),
            streamed: self.is_streamed(),
            background: self.is_background(false),
            resumed: self.is_resumed(),
            sample_rate: settings.sample_rate,
            status: self.status,
            skipped_events: facts.skipped_events,
            finish_reason: facts.finish_reason.clone(),
            labels,
            concurrent: context.concurrent,
            input_delay_ms: self.request.input_delay.map(tenth),
            stream_request_ms: self.request.stream_request.map(tenth),
            headers_ms: self.headers_at.map(tenth),
            first_byte_ms: on_network(
                self.reads
                    .first()
                    .map(|read| read.at)
                    .filter(|_| self.request.transport != Transport::Manual && self.knows_zero())
                    // Only the messages that held the text are known, and others may have come before them.
                    .filter(|_| !self.is_from_screen()),
            ),
            first_token_ms: on_network(first(output.first_token)),
            first_reasoning_ms: on_network(first(output.first_reasoning)),
            first_tool_call_ms: on_network(first(output.first_tool_call)),
            first_answer_ms: on_network(first(output.arrival.first().map(|point| point.0))),
            last_answer_ms: on_network(output.last_answer),
            tool_wait_ms: tenth(output.tool_waits.iter().fold(0.0, |sum, wait| sum + wait.ms)),
            visibility: match () {
                () if output.answer.chars == 0 => Visibility::NoAnswer,
                () if *hidden_tab => Visibility::HiddenTab,
                () if frames.is_empty() => Visibility::NotFound,
                () => Visibility::Seen,
            },
            first_visible_ms: first(frames.first().map(|frame| tenth(frame.0))),
            first_sentence_ms: first(self.first_sentence(&context.screen).map(tenth)),
            last_visible_ms: frames
                .last()
                .filter(|_| *all_shown || !(*hidden_tab || *interrupted))
                .map(|frame| tenth(frame.0)),
            input_tokens: facts.usage.input,
            cached_tokens: facts.usage.cached,
            reasoning_tokens: facts.usage.reasoning,
            answer_chars: output.answer.chars,
            answer_words: output.answer.words.count,
            tool_calls: facts.tool_calls,
            server: facts.server.clone(),
            timeline: match settings.timeline {
                true if self.unfaithful().is_none() => {
                    Timeline { arrival: thin(&output.arrival), visible: thin(frames), sent: None }
                }
                true => Timeline { visible: thin(frames), ..Timeline::default() },
                false => Timeline::default(),
            },
            ..GaugeRecord::default()
        };
        GaugeRecord { perceived_ms: record.perceived(), ..record }
    }

    fn first_sentence(&self, screen: &Screen) -> Option<f64> {
        let pause = self.output.tool_waits.first().map(|wait| wait.after_chars);
        let end = first_sentence_end(&self.output.answer.text, pause);
        let frame = end.and_then(|end| screen.frames.iter().find(|frame| frame.1 >= end));
        // A complete answer is a whole line, even without a full stop.
        let is_whole = screen.all_shown && self.stop.is_some() && self.outcome().0 == Outcome::Complete;
        frame.or(screen.frames.last().filter(|_| is_whole)).map(|frame| frame.0)
    }

    fn trace(&self, record: &GaugeRecord, context: &Context) -> Trace {
        let end_at = self.stopped_at().unwrap_or(0.0);
        let mut tool_waits = self.output.tool_spans.clone();
        tool_waits.extend(self.output.tool_since.map(|from| Span { from, to: end_at }));
        Trace {
            transport: record.transport.clone(),
            streamed: record.streamed,
            outcome: record.outcome.clone(),
            headers_at: self.headers_at,
            end_at,
            hints: self.hints.clone(),
            reads: self.reads.clone(),
            stamps: self.stamps.clone(),
            tool_waits,
            page: context.page.clone(),
            visibility: record.visibility.clone(),
            visible: context.screen.paced_frames().to_vec(),
            // What the page had no time to show is not missing from it.
            all_shown: context.screen.all_shown
                || context.screen.interrupted
                || context.screen.left_at.is_some(),
        }
    }
}
