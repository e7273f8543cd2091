//! When the page showed new words of any kind: a status line, reasoning, a tool's result or an answer.

use super::align::Page;
use super::discovery::Purpose;
use super::mirror::Mirror;
use crate::capture::{NodeId, Sight};
use std::collections::BTreeMap;

/// Over half an hour at 60 frames a second.
const MOST_MOMENTS: usize = 1 << 17;
/// A speaker's name or a time of day may stand beside the question's echo.
const LONGEST_LABEL: usize = 24;
/// A control this few levels from a text box is the composer's, such as Stop.
const COMPOSER_LEVELS: usize = 5;
const QUESTIONS_KEPT: usize = 4;

#[derive(Default)]
pub struct News {
    /// Each frame that had some, with the most new letters in one text.
    pub moments: Vec<(f64, usize)>,
    /// The text that shows the latest question.
    pub echo: Option<NodeId>,
    /// The letters of the latest questions.
    questions: Vec<String>,
    /// Of texts that cannot be seen yet, the letters that are new.
    unseen: BTreeMap<NodeId, String>,
}

/// Digits and punctuation are left out, since a clock or a spinner changes those.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).collect()
}

/// Both texts, less the beginning that they share.
fn ends<'a>(a: &'a str, b: &'a str) -> (&'a str, &'a str) {
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let shared = a.floor_char_boundary(shared);
    (&a[shared..], &b[shared..])
}

impl News {
    pub fn asked(&mut self, question: &str) {
        self.questions.drain(..self.questions.len().saturating_sub(QUESTIONS_KEPT - 1));
        self.questions.push(letters(question));
        self.echo = None;
    }

    pub fn forget_nodes(&mut self) {
        (self.echo, self.unseen) = Default::default();
    }

    pub fn note_frame(&mut self, mirror: &Mirror, at: f64) {
        let difference = &mirror.difference;
        let mut before: BTreeMap<NodeId, &str> =
            difference.went.iter().map(|(id, text)| (*id, &**text)).collect();
        let (mut went, mut came) = (String::new(), Vec::new());
        for &id in &difference.came {
            let text = mirror.text(id);
            let (old, new) = ends(before.remove(&id).unwrap_or(""), &text);
            went += &letters(old);
            came.push((id, letters(new)));
        }
        for (id, text) in difference.went.iter().filter(|(id, _)| before.contains_key(id)) {
            went += &letters(text);
            self.unseen.remove(id);
        }
        // Text that only moved to another node is no news.
        for (id, new) in came.into_iter().filter(|(_, new)| !went.contains(new)) {
            *self.unseen.entry(id).or_default() += &new;
        }

        let mut most = 0;
        for &id in difference.came.iter().chain(&difference.looked) {
            let is_visible = mirror.look(id).sight == Sight::Visible;
            let Some(new) = is_visible.then(|| self.unseen.remove(&id)).flatten() else { continue };
            if is_page_furniture(mirror, id) {
                continue;
            } else if self.questions.iter().any(|question| is_echo(question, &new)) {
                // A sidebar may show the question too, and comes first.
                let is_later =
                    self.echo.is_none_or(|echo| !mirror.is_attached(&echo) || mirror.precedes(echo, id));
                let is_whole = self
                    .questions
                    .last()
                    .is_some_and(|last| new.len() * 2 > last.len().min(4 * LONGEST_LABEL));
                self.echo = if is_later && is_whole { Some(id) } else { self.echo };
            } else {
                most = most.max(new.chars().count());
            }
        }
        if most > 0 {
            self.moments.drain(..if self.moments.len() == MOST_MOMENTS { MOST_MOMENTS / 2 } else { 0 });
            self.moments.push((at, most));
        }
    }
}

fn is_echo(question: &str, shown: &str) -> bool {
    let has_label = !question.is_empty() && shown.len() <= question.len() + LONGEST_LABEL;
    question.contains(shown) || has_label && shown.contains(question)
}

/// The composer with its buttons, and the page's navigation.
fn is_page_furniture(mirror: &Mirror, id: NodeId) -> bool {
    let is_near_box = || mirror.elements_around(id).take(COMPOSER_LEVELS).any(|element| element.holds_box);
    mirror.elements_around(id).any(|element| element.is_landmark())
        || matches!(mirror.purpose(id), Purpose::Control | Purpose::Editor) && is_near_box()
}
