//! Looks for a text from the screen on the tape, to learn when each part of it arrived.

use super::outline::Letter;
use super::tape::{Asides, CONTEXT, Tape};
use super::{common_prefix, find};

/// So many letters in a row are no coincidence.
const ANCHOR: usize = 12;
/// After text that is only on screen, a field is looked for this far ahead, if it has a few letters.
const LOOK_AHEAD: usize = 48;
const FEW: usize = 3;
/// A delta that begins with so many of the next letters holds them, whatever syntax follows.
const SURE_START: usize = 6;
/// The share of a text, in tenths, that must be found.
const FOUND_TENTHS: usize = 7;
const LONGEST_INSERTION: usize = 16;
const MOST_STARTS: usize = 256;
/// A letter or two this long before the rest, and not shown meanwhile, may be a tag of a binary format.
const STRAY_MS: f64 = 200.0;
/// Messages this close together arrived at the same moment, for all that a record can say.
const SAME_MS: f64 = 10.0;
/// An event's own time and the page's clock are rounded apart.
const CLOCK_STEP_MS: f64 = 2.0;

/// The messages that carried a text.
#[derive(Clone, Default)]
pub struct Arrival {
    /// Each one's place on the tape, and the text's letters so far.
    pub steps: Vec<(usize, usize)>,
    /// Other messages fit as well, so the moments are unknown.
    pub is_ambiguous: bool,
    found: usize,
    has_stray_start: bool,
}

impl Arrival {
    pub fn reach(&self) -> usize {
        self.steps.last().map_or(0, |step| step.1)
    }

    /// A stray start is worth less than none.
    fn merit(&self) -> usize {
        2 * self.steps.len() - if self.has_stray_start { 3 } else { 0 }
    }

    /// The steps that end among these letters.
    pub fn within(&self, from: usize, to: usize) -> &[(usize, usize)] {
        let after = |letters: usize| self.steps.partition_point(|step| step.1 <= letters);
        &self.steps[after(from)..after(to)]
    }

    /// The first letters came in pieces, at most `pace` apart. A label comes in one, though a busy page shows both alike.
    pub fn opens_stream(&self, tape: &Tape, letters: usize, pace: f64) -> bool {
        let at = |step: (usize, usize)| tape.messages[step.0].at;
        self.within(0, letters).windows(2).any(|pair| at(pair[1]) - at(pair[0]) < pace)
    }

    /// The mark may be a token of its own, just before the first letters.
    pub fn has_heading_mark(&self, tape: &Tape) -> bool {
        let start = self.steps[0].0;
        tape.messages[start.saturating_sub(1)..=start].iter().any(|message| message.has_heading_mark)
    }

    /// What all the messages that carried these letters say of themselves.
    pub fn asides(&self, tape: &Tape, from: usize, to: usize) -> Asides {
        let first = self.steps.partition_point(|step| step.1 <= from);
        let steps = &self.steps
            [first..self.steps.len().min(self.steps.partition_point(|step| step.1 < to) + 1).max(first)];
        steps.iter().fold(Asides::ALL, |all, step| all.and(tape.messages[step.0].asides))
    }
}

/// Apps resend their history, so an answer that repeats an earlier one is there too early. The run of messages that
/// grows in the most steps is the true one.
pub fn arrival(tape: &Tape, shown: &str, letters: &[Letter], since: f64) -> Option<Arrival> {
    let text: Vec<char> = letters.iter().map(|letter| letter.char).collect();
    let starts_line = |index: &usize| shown[letters[index - 1].offset..letters[*index].offset].contains('\n');
    let changes_style = |index: &usize| letters[index - 1].is_styled_apart != letters[*index].is_styled_apart;
    let seams: Vec<usize> =
        (1..letters.len()).filter(|index| starts_line(index) || changes_style(index)).collect();
    let shown_at = letters.first()?.seen.at + CLOCK_STEP_MS;
    let mut runs: Vec<Arrival> = Vec::new();
    let mut tries = 0;
    for (start, message) in tape.messages.iter().enumerate() {
        // Each message that repeats the text so far could begin a run, but only a shorter one.
        let is_in_best = |best: &Arrival| best.steps.iter().skip(2).any(|step| step.0 == start);
        let is_start = (since..=shown_at).contains(&message.at)
            && !runs.first().is_some_and(is_in_best)
            && message.fields().any(|field| advance(&text, 0, field, false) > 0);
        tries += usize::from(is_start);
        if tries > MOST_STARTS {
            // The true run may be among those not tried.
            return runs.pop().map(|run| Arrival { is_ambiguous: true, ..run });
        }
        if is_start {
            let run = follow(tape, start, &text, letters, &seams);
            if runs.first().is_none_or(|best| run.merit() >= best.merit()) && is_enough(&run, letters) {
                runs.retain(|other| other.merit() == run.merit());
                runs.push(run);
            }
        }
    }
    // A history comes before the prompt's echo, or in one message with it.
    let start = |run: &Arrival| run.steps[0].0;
    let latest = runs.iter().map(start).rfind(|&index| !tape.messages[index].holds_prompt);
    if let Some(latest) = latest {
        let echo = tape.messages[..latest].iter().rposition(|message| message.holds_prompt);
        return runs.into_iter().find(|run| Some(start(run)) > echo);
    }
    let spread = tape.messages[start(runs.last()?)].at - tape.messages[start(&runs[0])].at;
    Some(Arrival { is_ambiguous: spread > SAME_MS, ..runs.swap_remove(0) })
}

/// What is left after the last message may be a caption, which is trimmed later.
fn is_enough(run: &Arrival, letters: &[Letter]) -> bool {
    run.found * 10 >= run.reach() * FOUND_TENTHS && run.found * 2 > letters.len().min(2 * LOOK_AHEAD) - 1
}

/// `seams` are the letters that begin a line or another style.
fn follow(tape: &Tape, start: usize, text: &[char], letters: &[Letter], seams: &[usize]) -> Arrival {
    let (mut run, mut place, mut is_lost) = (Arrival::default(), 0, false);
    for (index, message) in tape.messages.iter().enumerate().skip(start) {
        // What was on screen before a message came did not come in it.
        while letters.get(place).is_some_and(|letter| letter.seen.at + CLOCK_STEP_MS < message.at) {
            (place, is_lost) = (place + 1, true);
        }
        if place == text.len() {
            break;
        }
        let before = run.found;
        for field in message.fields() {
            let next = advance(text, place, field, is_lost);
            if next > place {
                run.found += (next - place).min(field.len());
                (place, is_lost) = (next, false);
            }
        }
        let resumes_at = |next: usize| {
            let field = message.fields().find(|field| field.len() > 1 && text[next..].starts_with(field))?;
            Some((next, field.len()))
        };
        if run.found == before
            && let Some((next, length)) = after_insertions(seams, place).find_map(resumes_at)
        {
            (place, run.found) = (next + length, before + length);
        }
        run.steps.extend((run.found > before).then_some((index, place)));
    }
    if let [(first, reach), (second, _), ..] = run.steps[..] {
        let (first_at, second_at) = (tape.messages[first].at, tape.messages[second].at);
        run.has_stray_start =
            reach < FEW && second_at - first_at > STRAY_MS && letters[0].seen.at > second_at;
    }
    run
}

/// The next seams, if this place is one. What lies between may be the page's own: a code block's language or its lines'
/// numbers, or a formula as it is drawn.
fn after_insertions(seams: &[usize], place: usize) -> impl Iterator<Item = usize> {
    let later = seams.binary_search(&place).map_or(&[][..], |index| &seams[index + 1..]);
    later.iter().copied().take_while(move |next| next - place <= LONGEST_INSERTION)
}

/// How far a field takes the text from this place.
fn advance(text: &[char], mut place: usize, field: &[char], is_lost: bool) -> usize {
    // A renderer draws a list's numbers itself.
    let digits = field.iter().take_while(|char| char.is_ascii_digit()).count();
    let unnumbered = field[digits..].strip_prefix(&['.']).filter(|_| digits > 0);
    // A delta, or the text so far.
    let reach = |part: &[char]| {
        let fits = |back: &usize| *back < part.len() && text[place - back..].starts_with(part);
        (0..=place.min(CONTEXT)).find(fits).map(|back| place - back + part.len())
    };
    if let Some(reached) = reach(field).or_else(|| unnumbered.and_then(reach)) {
        return reached;
    }
    // A renderer hides a link's address.
    let item = unnumbered.unwrap_or(field);
    let same = common_prefix(item, &text[place..]);
    if place > 0 && same >= SURE_START && item.len() < LOOK_AHEAD {
        return place + same;
    }
    let before = place;
    let mut rest = field;
    // A long field, with syntax or other text in it.
    while rest.len() >= ANCHOR && place < text.len() {
        let gaps = (0..LOOK_AHEAD).step_by(4).take(if place > 0 && rest.len() > LOOK_AHEAD {
            usize::MAX
        } else {
            1
        });
        let mut anchors = place.checked_sub(ANCHOR).into_iter().chain(gaps.map(|gap| place + gap));
        let found = anchors.find_map(|from| {
            let ahead =
                text.get(from..).filter(|ahead| ahead.len() >= if place > 0 { FEW } else { ANCHOR })?;
            let at = find(rest, &ahead[..ahead.len().min(ANCHOR)])?;
            let same = common_prefix(&rest[at..], ahead);
            (from + same > place).then_some((from + same, at + same))
        });
        let Some((reached, used)) = found else { break };
        (place, rest) = (reached, &rest[used..]);
    }
    if place == before && place > 0 && field.len() >= if is_lost { FEW } else { ANCHOR } {
        let ahead = &text[place..text.len().min(place + LOOK_AHEAD + field.len())];
        place += find(ahead, field).map_or(0, |at| at + field.len());
    }
    place
}
