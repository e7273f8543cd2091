//! The parts of a report that draw single turns.

use super::{Block, Cell, Chart, Section};
use crate::record::GaugeRecord;
use crate::report::text::{duration, or_dash, rate};
use crate::report::{Assessment, Picture, Portrait, Sent, Tone, Wait, timeline};

/// Rows that are worth reading one by one.
const MOST_LISTED: usize = 25;
/// Of two builds' pictures, moments closer together than this are one.
const SAME_MOMENT_MS: f64 = 40.0;

const HOLDS_PICTURES: &str = "This report holds pictures of a conversation. They show one more answer, which was \
    filmed apart and is not counted. Select one to enlarge it.";

/// The stages are those of one request, so they add up to the reader's wait only if the turn's first showed text.
fn stages(turn: &[GaugeRecord]) -> Option<Wait> {
    let first = turn.first().filter(|first| first.turn.as_ref().is_none_or(|turn| turn.step <= 1))?;
    Some(Wait::of(first, &Sent::default())).filter(|wait| wait.total_ms.is_some())
}

pub(super) fn typical(portrait: &Portrait) -> [Section; 2] {
    let turn = portrait.typical().unwrap_or_default();
    let wait = stages(turn);
    let note = wait.as_ref().map(|wait| format!("{}, in the answer nearest the median.", wait.title()));
    [
        Section::new("Where the wait goes", wait.map(Block::Stages)).noting(note.unwrap_or_default()),
        Section::new("A turn with tools or retries", [Block::Timeline(timeline::spans(portrait.typical_with_steps()))]).noting(
            "Of such turns, the one nearest the median. From Enter: its requests, what came between them, and its text.",
        ),
    ]
}

pub(super) fn text_over_time(portrait: &Portrait) -> Section {
    let chart = portrait.typical().and_then(|turn| Chart::of_text(turn.last()?, &Sent::default()));
    Section::new("Text over time", chart.map(Block::Chart))
        .noting("The answer nearest the median. A gap between two lines is time that text spent waiting.")
        .for_page()
}

pub(super) fn film(portrait: &Portrait) -> Section {
    let pictures = portrait.pictures.iter().filter(|picture| !picture.spare).cloned().collect();
    Section::new("What the reader sees", [Block::Film(pictures)]).noting(HOLDS_PICTURES).for_page()
}

/// Two builds' typical turns, and their pictures at the same moments.
pub(super) fn side_by_side(portraits: [&Portrait; 2], roles: [&str; 2]) -> [Section; 2] {
    let names = [0, 1].map(|side| format!("{}: {}", roles[side], portraits[side].title));
    let waits = portraits.map(|portrait| stages(portrait.typical()?));
    let longest = waits.iter().flatten().filter_map(|wait| wait.total_ms).fold(0.0, f64::max);
    let column = |side: usize| {
        let spans = timeline::spans(portraits[side].typical_with_steps());
        let stages = waits[side].clone().map(|wait| Block::ScaledStages(wait, longest));
        (
            names[side].clone(),
            stages.into_iter().chain((!spans.is_empty()).then_some(Block::Timeline(spans))).collect(),
        )
    };
    let moments = in_step(portraits.map(|portrait| &portrait.pictures[..]));
    [
        Section::new("Side by side", [Block::Columns(vec![column(0), column(1)])])
            .noting("The answer nearest the median of each, to the same scale.")
            .for_page(),
        Section::new(
            "What the reader sees, in step",
            [Block::FilmsInStep { names: roles.map(String::from), moments }],
        )
        .noting(HOLDS_PICTURES)
        .for_page(),
    ]
}

/// What each build showed whenever either reached a mark, and halfway between those moments.
fn in_step(films: [&[Picture]; 2]) -> Vec<(f64, [Picture; 2])> {
    let mut marks: Vec<f64> =
        films.iter().copied().flatten().filter(|it| it.mark.is_some()).map(|it| it.ms).collect();
    marks.sort_by(f64::total_cmp);
    // Of two close marks the later is kept, since by then both builds have reached theirs.
    marks.reverse();
    marks.dedup_by(|earlier, later| *later - *earlier < SAME_MOMENT_MS);
    marks.reverse();
    let gaps = marks.windows(2).filter(|pair| pair[1] - pair[0] > 10.0 * SAME_MOMENT_MS);
    let mut moments: Vec<f64> =
        gaps.map(|pair| pair[0].midpoint(pair[1])).chain(marks.iter().copied()).collect();
    moments.sort_by(f64::total_cmp);
    let shown = |film: &[Picture], ms: f64| {
        let past = || film.iter().filter(|picture| picture.ms <= ms);
        let marked = past().rfind(|picture| picture.mark.is_some() && ms - picture.ms < SAME_MOMENT_MS);
        let latest = || Some(Picture { mark: None, ..past().max_by(|a, b| a.ms.total_cmp(&b.ms))?.clone() });
        marked.cloned().or_else(latest)
    };
    moments.into_iter().filter_map(|ms| Some((ms, [shown(films[0], ms)?, shown(films[1], ms)?]))).collect()
}

/// Empty for a log too long to list.
pub(super) fn runs(portrait: &Portrait, in_warmup: bool) -> Section {
    let name = |index: usize| if in_warmup { "Warm-up".to_owned() } else { (index + 1).to_string() };
    let turns = if portrait.readers.turns <= MOST_LISTED { &portrait.sample[..] } else { &[] };
    let judged: Vec<_> =
        turns.iter().filter_map(|turn| Some((turn, turn.last()?, Assessment::of_turn(turn)?))).collect();
    let longest = turns.iter().filter_map(|turn| stages(turn)?.total_ms).fold(0.0, f64::max);
    let rows = judged.iter().enumerate().map(|(index, (records, last, assessment))| {
        let turn = last.turn.clone().unwrap_or_default();
        let from_action = turn.first_text_ms.or(last.perceived());
        let wait = if portrait.readers.is_from_action() { from_action } else { last.first_visible_ms };
        let pause = turn.longest_silence_ms.or(last.render.as_ref().and_then(|render| render.gap_max_ms));
        [
            Cell::Text(name(index)),
            Cell::Text(or_dash(wait, duration)),
            stages(records).map_or(Cell::Text(String::new()), |wait| Cell::Bar(wait, longest)),
            Cell::Text(or_dash(last.visible_tps.or(last.decode_tps), rate)),
            Cell::Text(or_dash(pause, duration)),
            Cell::Badge(assessment.tone, assessment.word),
        ]
    });
    let header = ["Run", "First text", "Stages", "Tokens/s", "Longest pause", "Verdict"];
    let lead = if in_warmup { "" } else { "Run " };
    let failures = judged.iter().enumerate().filter(|(_, (.., assessment))| assessment.tone == Tone::Bad);
    let failures =
        failures.map(|(index, (.., it))| Block::Note(format!("{lead}{}: {}", name(index), it.sentence)));
    Section::new("The runs", [Block::table("runs", header, 1..6, rows)].into_iter().chain(failures))
        .for_page()
}
