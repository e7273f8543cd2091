//! The fields of a record that are made from text which could quote the conversation.

use super::{Measurement, Settings, Stop};
use crate::privacy::{Conversation, Failure, NOT_AN_OUTCOME, hash, named_endpoint, route};
use crate::record::{GaugeRecord, Transport};
use crate::request::Asked;
use crate::trace::Clues;

impl Measurement {
    /// What the app sent. A body in which no prompt was found may have one anywhere.
    fn conversation(&self) -> Conversation<'_> {
        let prompts = [self.request.about.prompt.as_deref(), self.asked.prompt.as_deref()];
        Conversation::new(prompts.into_iter().flatten().chain([self.opaque_body.as_str()]))
    }

    pub(super) fn endpoint(&self) -> String {
        match &self.request.about.endpoint {
            Some(name) => named_endpoint(name, &self.conversation()),
            None => route(&self.request.url, &self.conversation()),
        }
    }

    pub(super) fn page(&self) -> Option<String> {
        self.page_name.clone().or_else(|| Some(route(self.page.as_ref()?, &self.conversation())))
    }

    /// The clues, without what a finding must not quote.
    pub(super) fn quotable_clues(&self) -> Clues {
        let (mut clues, conversation) = (self.clues.clone(), self.conversation());
        clues.server_timing.retain(|name, _| conversation.allows_name(name));
        clues.earlier_requests.iter_mut().for_each(|(url, _)| *url = route(url, &conversation));
        clues
    }

    /// Sets a final record's `error` and `prompt_hash`, and drops each name of the server's that quotes the prompt.
    pub(super) fn make_private(&self, record: &mut GaugeRecord, settings: &Settings, secrets: &[String]) {
        let conversation = self.conversation();
        let is_allowed = |name: &String| conversation.allows_name(name) && !secrets.contains(name);
        // The app chose the model in its request's body, but a router may have written the path.
        let in_path = Asked::read(&self.request.url, None).model;
        let asked_model =
            self.asked.model.as_ref().filter(|&model| in_path.as_ref() != Some(model) || is_allowed(model));
        let asked_model = self.request.about.model.as_ref().or(asked_model);
        record.model = record.model.take().filter(is_allowed).or(asked_model.cloned());
        record.request_id = record.request_id.take().filter(is_allowed);
        record.finish_reason = record.finish_reason.take().filter(is_allowed);
        record.server_timing.iter_mut().for_each(|timings| timings.retain(|name, _| is_allowed(name)));

        record.error = self.outcome().1.map(|message| {
            let description =
                self.failure().describe(self.decoder.facts().error_code.as_deref(), &conversation);
            if settings.keep_text || message == NOT_AN_OUTCOME {
                Failure::with_message(description, &message, secrets)
            } else {
                description
            }
        });

        let questions = self.request.about.prompt.as_ref().or(self.asked.questions.as_ref());
        if let (Some(questions), Some((salt, source))) = (questions, &settings.salt) {
            (record.prompt_hash, record.salt_source) = (Some(hash(salt, questions)), Some(source.clone()));
        }
    }

    fn failure(&self) -> Failure {
        let has_broken =
            matches!(self.stop, Some((Stop::Failed(_), _))) && self.decoder.facts().error.is_none();
        match self.status {
            Some(status) if self.refused() => Failure::Status(status),
            _ if self.request.transport == Transport::Manual => Failure::InApp,
            _ if !has_broken => Failure::InStream,
            _ if self.clues.timed_out => Failure::TimedOut,
            _ if self.headers_at.is_none() && !self.has_joined() && !self.has_output() => Failure::NoResponse,
            _ => Failure::ConnectionBroke,
        }
    }
}
