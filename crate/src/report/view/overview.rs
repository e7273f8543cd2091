//! A run at a glance: a probe's result, and the HTML report of a log.

use super::{Block, Document, Section, comparison, facts, fleet, summary, turns};
use crate::report::text::{count, counted, out_of};
use crate::report::{Overview, PathVerdict};
use std::collections::BTreeSet;

/// More endpoints or models than this are counted, not named.
const MOST_NAMED: usize = 5;
/// Of endpoints and kinds of finding, both of which a browser can invent. JSON has them all.
const MOST_LISTED: usize = 50;

impl Document {
    pub fn of_overview(overview: &Overview) -> Self {
        let Overview { portrait, groups, .. } = overview;
        let ratios = overview.baseline.as_ref().map_or(&[][..], |(_, comparison)| &comparison.budgets);
        let mut sections = vec![facts::targets(groups, ratios)];
        sections.extend(overview.periods.as_ref().map(fleet::changes));
        sections.extend(
            overview.baseline.as_ref().map(|(_, it)| comparison::checks(it, ["Baseline", "This run"])),
        );
        sections.push(facts::failures(portrait));
        let mut has_film_in_step = false;
        if let Some((baseline, _)) = &overview.baseline {
            let [stages, films] = turns::side_by_side([baseline, portrait], ["Baseline", "This run"]);
            has_film_in_step = !films.blocks.is_empty();
            sections.extend([stages, films]);
        }
        sections.extend(
            turns::typical(portrait).map(|it| Section { is_for_text: overview.baseline.is_some(), ..it }),
        );
        sections.push(fleet::days(&portrait.days));
        sections.extend((!has_film_in_step).then(|| turns::film(portrait)));
        let among = |requests| portrait.readers.among_requests(requests);
        let advice =
            portrait.costs.iter().take(MOST_LISTED).map(|cost| facts::finding(cost, &among(cost.requests)));
        sections.push(
            Section::new("What to change", advice)
                .noting("What costs readers most comes first, with the evidence from its worst case."),
        );
        sections.push(fleet::growth(&overview.growth));
        sections.extend(overview.splits.iter().map(fleet::split));
        let paths = PathVerdict::of_groups(groups)
            .into_iter()
            .take(MOST_LISTED)
            .map(|it| format!("{}: {}", it.endpoint, it.sentences()));
        sections.extend([
            Section::new("The path to each endpoint", [Block::bullets(paths)])
                .noting("Judged from all its requests.")
                .for_page(),
            turns::text_over_time(portrait),
            turns::runs(portrait, overview.about.ending.as_ref().is_some_and(|ending| ending.in_warmup)),
            summary::groups_at_a_glance(groups, portrait.readers.wait).for_page(),
            Section::new("How this was measured", [conditions(overview)]).for_page(),
        ]);
        Self { figures: portrait.readers.figures.clone(), sections, ..Self::headed_by(overview) }
    }

    /// With its title and its verdict, and nothing under them.
    pub(super) fn headed_by(overview: &Overview) -> Self {
        Self {
            title: overview.about.title.clone(),
            selection: overview.selection.clone(),
            verdict: overview.verdict().clone(),
            figures: Vec::new(),
            sections: Vec::new(),
        }
    }
}

fn conditions(overview: &Overview) -> Block {
    let readers = &overview.portrait.readers;
    let all = || overview.groups.iter().map(|group| &group.conditions);
    let named = |names: BTreeSet<&String>| match names.len() {
        ..=MOST_NAMED => names.into_iter().map(String::as_str).collect::<Vec<_>>().join(", "),
        many => format!("{} different ones", count(many as f64)),
    };
    let minute = |moment: &String| moment.get(..16).unwrap_or(moment).replace('T', " ");
    let (from, to) = (all().flat_map(|it| &it.from).min(), all().flat_map(|it| &it.to).max());
    let period = from.zip(to).map(|(from, to)| match (minute(from), minute(to)) {
        (from, to) if from == to => format!("{from} UTC"),
        (from, to) => format!("{from} to {to} UTC"),
    });
    // Backwards, so that what was set aside comes before the smaller notes.
    let mut notes: Vec<&str> =
        overview.groups.iter().flat_map(|it| it.notes.iter().rev()).map(String::as_str).collect();
    let mut said = BTreeSet::new();
    notes.retain(|note| said.len() < MOST_NAMED && said.insert(*note));
    let method = format!(
        "A turn is one question, with all the requests that answer it. Figures are medians unless they name a \
         percentile, and leave out failed turns. First text is {}: it ends when the browser paints the answer's first \
         character. A stage marked ≤ or ≥ is a bound, because a buffer hides when the text was written.",
        readers.wait.name()
    );
    let own = [
        ("Requests", format!("{}, in {}", count(readers.requests as f64), counted(readers.turns, "turn"))),
        ("Measured", facts::measured(readers.showed_text, readers.turns)),
        ("Failed", out_of(readers.failed, readers.turns, "turn")),
        ("Period", period.unwrap_or_default()),
        ("Endpoint", named(all().flat_map(|it| it.workload.endpoints.keys()).collect())),
        ("Model", named(all().flat_map(|it| it.workload.models.keys()).collect())),
        ("Tokens counted by", named(all().flat_map(|it| it.answer_token_sources.keys()).collect())),
        ("Notes", notes.join(" ")),
        ("Method", method),
    ];
    Block::facts(
        overview.about.conditions.iter().map(|(name, value)| (name.as_str(), value.clone())).chain(own),
    )
}
