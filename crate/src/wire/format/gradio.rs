//! Gradio's queue. One stream carries every job of a session: a generator's first outputs whole, then patches.
//! Only a job that streams an assistant's message into a chat history is taken for an answer.

use super::chat_state::ChatState;
use super::{Event, Reader, Reply};
use crate::json::Json;
use crate::record::{Format, Outcome};
use crate::wire::error;

#[derive(Default)]
pub struct Gradio {
    /// The last job to generate, until one has given output.
    job: String,
    chat: ChatState,
    /// Which of the job's outputs is the chat. An app may give a copy of it to a second component.
    output: Option<usize>,
}

impl Reader for Gradio {
    fn format(&self) -> Format {
        Format::Gradio
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let (json, output) = (event.json, &event.json["output"]);
        let job = json["event_id"].text();
        match json["msg"].text() {
            "" => return false,
            "process_generating" if self.output.is_none() || job == self.job => {
                if job != self.job {
                    *self = Self { job: job.to_owned(), ..Self::default() };
                }
                self.read_outputs(output["data"].items(), reply);
            }
            _ if self.output.is_none() => {}
            "process_completed" if job == self.job => match json["success"].is_true() {
                // A job that was cancelled succeeds, with no outputs.
                true => reply.end(if output["data"].exists() { Outcome::Complete } else { Outcome::Aborted }),
                false => reply.fail(output["error"].word().unwrap_or(error::UNEXPLAINED)),
            },
            "unexpected_error" => reply.fail(json["message"].word().unwrap_or(error::UNEXPLAINED)),
            _ => {}
        }
        self.output.is_some()
    }

    fn awaits_answer(&self, event: &Event) -> bool {
        matches!(event.json["msg"].text(), "heartbeat" | "estimation" | "progress" | "process_starts")
    }
}

impl Gradio {
    fn read_outputs(&mut self, outputs: &[Json], reply: &mut Reply) {
        for (index, value) in outputs.iter().enumerate() {
            if self.output.is_some_and(|chat| chat != index) {
                continue;
            }
            let (root, before) = (index.to_string() + "/", reply.outputs);
            for patch in value.items() {
                if let [action, path @ Json::Array(_), value] = patch.items() {
                    self.chat.patch(&root, path, action.text() == "append", value, reply);
                }
            }
            if !value.items().first().is_some_and(Json::is_array) {
                self.chat.patch(&root, &Json::Null, false, value, reply);
            }
            if reply.outputs > before {
                self.output = Some(index);
                reply.id(Some(&self.job));
            }
        }
    }
}
