/// The origin and path of a URL, with `:id` for each segment that identifies something.
pub fn endpoint(url: &str) -> String {
    let url = url.split(['?', '#']).next().unwrap_or(url);
    let (scheme, rest) = url.split_once(':').unwrap_or(("", url));
    let mut endpoint = String::new();
    let mut path = url;
    if let Some(rest) = rest.strip_prefix("//") {
        let (authority, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        endpoint = [scheme, "://", authority.rsplit('@').next().unwrap_or(authority)].concat();
        path = rest;
    } else if matches!(scheme, "data" | "blob") {
        // Their path is the content itself, or a random name.
        return [scheme, ":"].concat();
    }
    for (index, segment) in path.split('/').enumerate() {
        endpoint.push_str(if index > 0 { "/" } else { "" });
        endpoint.push_str(if is_identifier(segment) { ":id" } else { segment });
    }
    endpoint
}

fn is_identifier(segment: &str) -> bool {
    let all = |text: &str, test: fn(&u8) -> bool| !text.is_empty() && text.as_bytes().iter().all(test);
    let is_hex = segment.len() >= 16 && all(segment, |byte| byte.is_ascii_hexdigit() || *byte == b'-');
    let is_numbered = segment.split_once(['-', '_']).is_some_and(|(_, number)| {
        // Fewer digits are a version, as in `gpt-4`.
        number.len() >= 4 && all(number, u8::is_ascii_digit)
    });
    let is_address =
        segment.contains("%40") || segment.find('@').is_some_and(|at| at > 0 && segment[at..].contains('.'));
    all(segment, u8::is_ascii_digit)
        || is_hex
        || is_numbered
        || is_address
        // A dot marks a versioned name, such as a model's.
        || (!segment.contains('.') && looks_random(segment, 8))
        || segment.split(['.', '-', '_', ':', '~']).any(|run| looks_random(run, 12))
}

/// Random text keeps switching between digits and letters, and from lower case to upper. Names seldom do.
pub fn looks_random(text: &str, shortest: usize) -> bool {
    let switches = |pair: &&[u8]| {
        pair.iter().all(u8::is_ascii_alphanumeric)
            && (pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
                || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()))
    };
    let count = text.as_bytes().windows(2).filter(switches).count();
    let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
    // Camel case switches too, about once in five characters.
    text.len() >= shortest && count >= 3 && count * if has_digit { 5 } else { 4 } >= text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drops_what_is_private() {
        assert_eq!(
            endpoint("https://me:secret@a.test:8443/v1/chat?key=k#top"),
            "https://a.test:8443/v1/chat"
        );
        assert_eq!(endpoint("data:text/event-stream,data: the answer"), "data:");
        assert_eq!(endpoint("socket"), "socket");
    }

    #[test]
    fn replaces_identifiers() {
        for id in [
            "3f2b8c1e-9d4a-4e7b-a1c5-0f6e2d8b7a90",
            "00000000-0000-4000-8000-000000000000",
            "65f1c2aa9b3e4d0012ab34cd",
            "42",
            "thread_Ab3dE9fGh1JkL2mN",
            "V1StGXR8_Z5jdHi6B-myT",
            "01ARZ3NDEKTSV4RRFFQ69G5FAV",
            "conv-20481",
            "a1b2c3d4",
            "ada%40example.test",
        ] {
            assert_eq!(
                endpoint(&format!("http://a.test/c/{id}/stream")),
                "http://a.test/c/:id/stream",
                "{id}"
            );
        }
    }

    #[test]
    fn keeps_names() {
        for path in [
            "/v1beta/models/gemini-2.5-flash:streamGenerateContent",
            "/openai/deployments/gpt-4o-mini-2024-07-18/chat/completions",
            "/models/mistralai/Mixtral-8x7B-Instruct-v0.1",
            "/model/anthropic.claude-3-5-sonnet-20240620-v1%3A0/converse-stream",
            "/api/v2/sendMessageToMyBot/",
        ] {
            let url = format!("https://a.test{path}");
            assert_eq!(endpoint(&url), url);
        }
    }
}
