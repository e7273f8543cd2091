//! What a request says of itself.

use crate::json::{Json, Surrogates};

const SYSTEM_KEYS: &[&str] = &["system", "instructions", "systemInstruction", "system_instruction"];
const CONVERSATION_KEYS: &[&str] = &["messages", "contents", "input"];
/// Where a request that is not a conversation keeps its one prompt.
const PROMPT_KEYS: &[&str] = &["prompt", "inputs", "message", "text", "question", "query"];
/// Where a message says who wrote it.
const AUTHOR_KEYS: &[&str] = &["role", "type", "sender", "author", "from"];
const REPLIERS: &[&str] =
    &["assistant", "model", "ai", "bot", "chatbot", "agent", "reasoning", "tool", "function", "tool_result"];
/// Endings of paths that only generate.
const GENERATING_PATHS: &[&str] = &[
    "/completions",
    "/v1/responses",
    ":streamGenerateContent",
    ":generateContent",
    "/converse-stream",
    "/invoke-with-response-stream",
    "/generate_stream",
    "/runs/stream",
];
/// Last segments of paths that take a model and a text, and give no answer to read. An action may follow a colon.
const OTHER_ACTIONS: &[&str] = &[
    "embed",
    "embedding",
    "embeddings",
    "embedContent",
    "moderations",
    "rerank",
    "count_tokens",
    "countTokens",
    "tokenize",
];
/// The same for the segment before the last.
const OTHER_KINDS: &[&str] = &["audio", "images"];
/// Words of a path's last two segments that name a chat with a model.
const CHAT_WORDS: &[&str] =
    &["chat", "completion", "completions", "generate", "ask", "converse", "assistant"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Asked {
    pub model: Option<String>,
    /// The text of the system prompt and every message, joined by LF.
    pub prompt: Option<String>,
    /// The same without earlier answers and tools' results, which differ each time that the questions are asked.
    pub questions: Option<String>,
    /// It plainly asks a model for an answer, so its failure belongs in the log.
    pub model_call: bool,
    /// It has roles, a prompt or a stream flag, which no ordinary form has.
    pub is_plainly_chat: bool,
    /// It has `stream: false`.
    pub no_stream: bool,
    /// It has a `query`, as GraphQL and searches do.
    pub is_query: bool,
}

impl Asked {
    pub fn read(url: &str, body: Option<&str>) -> Self {
        let path = url.split(['?', '#']).next().unwrap_or(url);
        let body = Surrogates::default().mend(body.unwrap_or(""));
        let body = Json::parse(&body).unwrap_or(Json::Null);
        let model = body["model"].word().map(str::to_owned).or_else(|| model_in_path(path));

        let mut texts = Vec::new();
        gather(body.any(SYSTEM_KEYS), false, &mut texts);
        let system_texts = texts.len();
        let conversation = body.any(CONVERSATION_KEYS);
        gather(conversation, false, &mut texts);
        for &key in PROMPT_KEYS {
            if texts.len() == system_texts {
                gather(&body[key], false, &mut texts);
            }
        }

        let messages = if conversation.is_object() { &conversation["messages"] } else { conversation };
        let has_roles =
            messages.items().iter().chain([&body["message"]]).any(|message| message["role"].exists());
        let prompts_a_model = texts.len() > system_texts
            && (model.is_some() || body["prompt"].exists() && body["stream"].is_true());
        let generates = body.exists() && GENERATING_PATHS.iter().any(|&ending| path.ends_with(ending));
        Self {
            model,
            prompt: joined(texts.iter()),
            questions: joined(texts.iter().filter(|text| !text.is_reply)),
            no_stream: matches!(body["stream"], Json::Bool(false)),
            is_query: body["query"].exists(),
            is_plainly_chat: has_roles || generates || body.any(&["prompt", "stream", "input"]).exists(),
            model_call: (has_roles || prompts_a_model || generates) && !does_other_work(path),
        }
    }
}

/// A path's segments from the last, without the origin.
fn segments(url: &str) -> impl Iterator<Item = &str> {
    let address = url.split(['?', '#']).next().unwrap_or(url);
    let path = address
        .split_once("://")
        .map_or(address, |(_, rest)| rest.split_once('/').map_or("", |(_, path)| path));
    path.split('/').rev().filter(|segment| !segment.is_empty())
}

fn does_other_work(url: &str) -> bool {
    let mut segments = segments(url);
    let action = segments.next().and_then(|last| last.split(':').next_back()).unwrap_or("");
    OTHER_ACTIONS.contains(&action) || segments.next().is_some_and(|kind| OTHER_KINDS.contains(&kind))
}

pub(crate) fn is_chat_route(url: &str) -> bool {
    let mut words = segments(url).take(2).flat_map(|segment| segment.split(['-', '_', '.', ':']));
    words.any(|word| CHAT_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known))) && !does_other_work(url)
}

struct Text<'a> {
    text: &'a str,
    /// A model or a tool wrote it.
    is_reply: bool,
}

fn joined<'a>(texts: impl Iterator<Item = &'a Text<'a>>) -> Option<String> {
    let lines: Vec<&str> = texts.map(|text| text.text).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// Collects the text of a string, a message, a part, or a list of any of them.
fn gather<'a>(json: &'a Json, in_reply: bool, texts: &mut Vec<Text<'a>>) {
    texts.extend(json.word().map(|text| Text { text, is_reply: in_reply }));
    for item in json.items() {
        gather(item, in_reply, texts);
    }
    if json.is_object() {
        let names_replier =
            |key: &&str| REPLIERS.iter().any(|name| json[*key].text().eq_ignore_ascii_case(name));
        let is_reply = in_reply || AUTHOR_KEYS.iter().any(names_replier);
        // The AI SDK sends a message's text in `parts`, and its version 4 again in `content`.
        gather(json.any(&["parts", "content", "text", "messages"]), is_reply, texts);
    }
}

/// Gemini has `/models/NAME:action`; Bedrock has `/model/NAME/action`, with the name percent-encoded.
fn model_in_path(path: &str) -> Option<String> {
    let mut segments = path.rsplit('/');
    let (last, parent) = (segments.next()?, segments.next()?);
    if parent == "models" {
        return last.split_once(':').map(|(model, _)| model.to_owned());
    }
    (segments.next()? == "model" && (last.starts_with("converse") || last.starts_with("invoke")))
        .then(|| parent.replace("%3A", ":").replace("%2F", "/"))
}
