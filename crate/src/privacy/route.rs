//! A URL as the route that it stands for. A path may hold a name, an address, a token or the question itself.

use super::{Conversation, is_listed, looks_random, words};

const HIDDEN: &str = ":id";
const MOST_WORDS: usize = 5;
const LONGEST_OWN_WORD: usize = 16;
const LONGEST_MODEL_NAME: usize = 64;

/// Segments that come before a route's first real word.
const PREFIXES: &str = "api app apps backend internal public rest rpc trpc";

/// Words that routes are commonly made of. None of them says anything about a person or a topic.
const ROUTE_WORDS: &str = "
    a about account accounts action actions admin agent agents ai analysis analytics analyze answer answers anthropic api app apps
    article articles ask asp aspx assist assistant assistants audio auth azure backend bedrock beta billing blog bot
    bots c call calls canvas cart case cases channel channels chat chatbot chats checkout code cohere compare complete
    completion completions compose console contact content continue conversation conversations converse copilot core create
    d dashboard data default demo deployments detail details dev doc docs document documents draft edit editor embed
    engine engines event events execute explain explore faq feed feedback file files flow flows functions g gateway gemini
    generate generation generations get getting google gpt gradio graph graphql guide guides help history home htm html hub
    hubs id inbox index inference interactions internal invoke io issues item items job jobs join json knowledge lab library
    list live llm login main me message messages model models my new next note notebook notes ollama onboarding openai order
    orders org orgs overview p page pages php playground poll post posts predict prediction predictions preview
    pricing product products profile project projects prompt prompts proxy public q query question questions queue rag
    realtime regenerate relay reply report reports request research respond response responses rest resume retry review
    rewrite room rooms route rpc run runs s search send server service services session sessions settings share shared
    shop site socket space spaces sse start started status stream streaming streams studio submit suggest suggestions
    summaries summarise summarize summary support t talk task tasks team teams test text thread threads ticket tickets
    title to tool tools translate trpc turn turns u ui user users view web webhook websocket widget with workflow workflows
    workspace workspaces write ws";

/// The origin and path of a URL, or a path alone, with `:id` for each segment that is not known to be part of a route.
///
/// A segment is kept if it is made of common route words. So that an app's own routes stay apart, the first one
/// may also have one other plain word, unless the conversation or the query has it.
pub fn route(url: &str, conversation: &Conversation) -> String {
    let (address, query) = url.split_once(['?', '#']).unwrap_or((url, ""));
    let (origin, path) = match address.split_once(':') {
        // Their path is the content itself, or a random name.
        Some((scheme @ ("data" | "blob"), _)) => return format!("{scheme}:"),
        Some((scheme, rest)) if !scheme.contains('/') && rest.starts_with("//") => {
            let (authority, path) = rest[2..].split_at(rest[2..].find('/').unwrap_or(rest.len() - 2));
            (format!("{scheme}://{}", authority.rsplit('@').next().unwrap_or(authority)), path)
        }
        _ => (String::new(), address),
    };
    let query = Conversation::new([query]);
    let is_own_word = |word: &str| {
        (2..=LONGEST_OWN_WORD).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && !conversation.has_word(word)
            && !query.has_word(word)
    };

    let (mut previous, mut is_first) = ("", true);
    let segments = path.split('/').map(|segment| {
        let is_prefix = is_first && is_prefix(segment, previous);
        let (name, action) = segment.split_once(':').unwrap_or((segment, ""));
        let is_kept = if is_listed("models model deployments", previous) && is_model_name(name) {
            is_worded(action, |_| false) && conversation.allows_name(&name.replace("%3A", ":"))
        } else {
            (is_prefix || is_worded(segment, |word| is_first && is_own_word(word)))
                && !conversation.has_message(segment)
        };
        (previous, is_first) = (segment, is_prefix);
        if is_kept { segment } else { HIDDEN }
    });
    origin + &segments.collect::<Vec<_>>().join("/")
}

/// What the app gave as a request's endpoint. An address is reduced to its route, and a name is the app's own choice.
pub fn named_endpoint(name: &str, conversation: &Conversation) -> String {
    if name.contains(['/', '?', '#']) { route(name, conversation) } else { name.to_owned() }
}

/// Whether all of a segment's words are route words, but for at most one that `is_allowed`.
fn is_worded(segment: &str, is_allowed: impl Fn(&str) -> bool) -> bool {
    let mut others = words(segment).filter(|word| !is_listed(ROUTE_WORDS, word) && !is_version(word));
    words(segment).count() <= MOST_WORDS && others.next().is_none_or(is_allowed) && others.next().is_none()
}

fn is_prefix(segment: &str, previous: &str) -> bool {
    let (language, region) = segment.split_once('-').unwrap_or((segment, "US"));
    let is_code = |code: &str| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_locale = previous.is_empty() && is_code(language) && is_code(region);
    segment.is_empty() || is_locale || is_listed(PREFIXES, segment) || is_version(segment)
}

/// As in `v1`, `v1beta1` and `s3`.
fn is_version(word: &str) -> bool {
    let is_number = |digits: &str| digits.len() <= 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
    let (major, minor) = word.split_once("beta").or(word.split_once("alpha")).unwrap_or((word, ""));
    let major = major.strip_prefix(|letter: char| letter.is_ascii_lowercase());
    major.is_some_and(|major| !major.is_empty() && is_number(major)) && is_number(minor)
}

/// Some providers name the model in the path. Such a name has a version, and no random part.
fn is_model_name(name: &str) -> bool {
    let is_random =
        |part: &str| looks_random(part, 8) || part.len() >= 8 && part.bytes().all(|b| b.is_ascii_hexdigit());
    name.len() <= LONGEST_MODEL_NAME
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.contains(|c: char| c.is_ascii_digit())
        && name.replace("%3A", "").bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte))
        && !name.split(['-', '.']).any(|part| is_random(part) && !(part.len() == 8 && part.starts_with("20")))
}
