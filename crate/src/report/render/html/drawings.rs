//! The blocks that are pictures: bars, timelines, charts and filmstrips.

use crate::report::text::{duration, printable};
use crate::report::timeline::{Activity, Span};
use crate::report::view::{Chart, Shape};
use crate::report::{Bound, Picture, Stage, Wait};
use maud::{Markup, html};

/// The side of the square that lines are drawn in. It is stretched to the plot, so labels lie outside it.
const SIDE: f64 = 1000.0;
/// A moment still shows on a timeline at this share of its width.
const THINNEST: f64 = 0.004;

fn percent(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

fn stage_class(stage: Stage) -> &'static str {
    match stage {
        Stage::BeforeRequest => "in-submit",
        Stage::Source | Stage::SourceAndPath => "in-source",
        Stage::Reasoning => "in-reasoning",
        Stage::Path => "in-path",
        Stage::AfterArrival => "in-page",
        Stage::Undivided => "in-all",
    }
}

pub(super) fn stages(wait: &Wait, scale_ms: f64) -> Markup {
    html! {
        div.stages {
            (bar(wait, scale_ms))
            ul { @for part in &wait.parts {
                li class=(stage_class(part.stage)) {
                    span { (part.stage.name()) } " " b { (part.figure()) } " " small { (part.stage.meaning()) }
                }
            } }
        }
    }
}

/// The bar's full width stands for `scale_ms`, or for the wait if that is longer.
pub(super) fn bar(wait: &Wait, scale_ms: f64) -> Markup {
    let scale = wait.parts.iter().map(|part| part.ms).sum::<f64>().max(scale_ms);
    let parts = wait.parts.iter().filter(|part| part.ms > 0.0);
    let placed =
        parts.scan(0.0, |elapsed, part| Some((std::mem::replace(elapsed, *elapsed + part.ms), part)));
    html! {
        svg.bar aria-hidden="true" { @for (from, part) in placed {
            rect.(stage_class(part.stage)).at-most[part.bound == Bound::AtMost]
                x=(percent(from / scale)) width=(percent(part.ms / scale)) height="100%" {}
        } }
    }
}

pub(super) fn timeline(spans: &[Span]) -> Markup {
    let total = spans.iter().map(|span| span.to_ms).fold(1.0, f64::max);
    let class = |span: &Span| match span.activity {
        Activity::Page => "in-submit",
        Activity::Request => "in-source",
        Activity::FailedRequest => "bad",
        Activity::Tool => "in-reasoning",
        Activity::BackOff => "in-path",
        Activity::Text => "in-page",
        Activity::Silence => "in-all",
    };
    html! {
        ol.timeline { @for it in spans {
            li class=(class(it)) {
                span { (it.name) } " "
                svg.bar aria-hidden="true" {
                    rect x=(percent(it.from_ms / total)) height="100%"
                        width=(percent(((it.to_ms - it.from_ms) / total).max(THINNEST))) {}
                }
                " " small { (duration(it.from_ms)) " to " (duration(it.to_ms)) }
            }
        } }
    }
}

pub(super) fn chart(chart: &Chart) -> Markup {
    // The first line is drawn last, being the thinnest.
    let lines = chart.lines.iter().cycle().skip(1).take(chart.lines.len());
    html! {
        figure.chart {
            figcaption {
                span.unit { (printable(&chart.unit)) }
                @for line in &chart.lines { span.key.(line.class) { (printable(&line.name)) } }
            }
            svg role="img" aria-label=(printable(&chart.summary)) {
                @for (share, label) in &chart.y_ticks {
                    @let y = percent(1.0 - share);
                    line x2="100%" y1=(y) y2=(y) {}
                    text.y x="-7" y=(y) dy=".35em" { (label) }
                }
                @for (share, label) in &chart.x_ticks { text.x x=(percent(*share)) y="100%" dy="1.5em" { (label) } }
                @for share in &chart.marks { line.moved x1=(percent(*share)) x2=(percent(*share)) y2="100%" {} }
                svg viewBox={ "0 0 " (SIDE) " " (SIDE) } preserveAspectRatio="none" {
                    @for line in lines {
                        @if line.shape == Shape::Steps {
                            path class=(line.class) d={ "M0 " (SIDE) (path(&line.pieces, |_, x, y| format!("H{x}V{y}"))) } {}
                        } @else {
                            path class=(line.class) d=(path(&line.pieces, |pen, x, y| format!("{pen}{x} {y}"))) {}
                            path.(line.class).dots d=(path(&line.pieces, |_, x, y| format!("M{x} {y}h0"))) {}
                        }
                    }
                }
            }
        }
    }
}

/// `draw` gets `M` for the first point of each piece, and `L` for the others.
fn path(pieces: &[Vec<(f64, f64)>], draw: fn(char, String, String) -> String) -> String {
    let point = |(index, (x, y)): (usize, &(f64, f64))| {
        draw(
            if index == 0 { 'M' } else { 'L' },
            format!("{:.1}", x * SIDE),
            format!("{:.1}", (1.0 - y) * SIDE),
        )
    };
    pieces.iter().flat_map(|piece| piece.iter().enumerate().map(point)).collect()
}

pub(super) fn film(pictures: &[Picture]) -> Markup {
    html! {
        ol.film { @for (index, it) in pictures.iter().enumerate() {
            li.first[is_first_text(it)] { (picture(it, &format!("picture-{index}"), &duration(it.ms))) }
        } }
    }
}

pub(super) fn films_in_step(names: &[String; 2], moments: &[(f64, [Picture; 2])]) -> Markup {
    html! {
        ol.film.in-step { @for (index, (ms, pair)) in moments.iter().enumerate() {
            li {
                b.moment { (duration(*ms)) }
                @for (side, it) in pair.iter().enumerate() {
                    div.first[is_first_text(it)] { (picture(it, &format!("picture-{index}-{side}"), &names[side])) }
                }
            }
        } }
    }
}

fn is_first_text(picture: &Picture) -> bool {
    picture.mark.as_deref() == Some("first")
}

/// The image is a popover that the style sheet also shows in place while it is closed. So a click enlarges it and
/// Escape closes it, with no script and no second copy.
fn picture(picture: &Picture, id: &str, caption: &str) -> Markup {
    let name = match picture.mark.as_deref() {
        Some("enter") => "Enter",
        Some("first") => "First text",
        Some("last") => "Last text",
        _ => "",
    };
    html! {
        p { b { (caption) } " " (name) }
        button type="button" popovertarget=(id) {
            img id=(id) popover src={ "data:image/jpeg;base64," (picture.jpeg) } alt={ "The page after " (duration(picture.ms)) };
        }
    }
}
