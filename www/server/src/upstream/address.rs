//! From the URL that a user gives to the endpoint that streams.

use axum::http::Uri;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    OpenAi,
    /// JSON lines that carry Ollama's own timestamps.
    Ollama,
}

impl Dialect {
    pub fn path(self) -> &'static str {
        match self {
            Self::OpenAi => "/v1/chat/completions",
            Self::Ollama => "/api/chat",
        }
    }

    pub fn content_type(self) -> &'static str {
        match self {
            Self::OpenAi => "text/event-stream",
            Self::Ollama => "application/x-ndjson",
        }
    }
}

pub fn resolve(url: &str) -> Result<(Uri, Dialect), String> {
    let invalid = || "--upstream must be an http or https URL, such as http://localhost:11434.".to_owned();
    let uri: Uri = url.parse().map_err(|_| invalid())?;
    let (Some(scheme @ ("http" | "https")), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
        return Err(invalid());
    };
    if authority.as_str().contains('@') {
        return Err("--upstream must hold no password. Put the key in STREAMGAUGE_API_KEY.".into());
    }
    let path = uri.path().trim_end_matches('/');
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let (missing, dialect) = if path.ends_with(Dialect::Ollama.path()) {
        ("", Dialect::Ollama)
    } else if path.ends_with("/chat/completions") {
        ("", Dialect::OpenAi)
    } else if path.split('/').any(is_version) {
        ("/chat/completions", Dialect::OpenAi)
    } else {
        (Dialect::OpenAi.path(), Dialect::OpenAi)
    };
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    Ok((format!("{scheme}://{authority}{path}{missing}{query}").parse().map_err(|_| invalid())?, dialect))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base_urls_lead_to_the_endpoint() {
        for (given, endpoint) in [
            ("http://h:1", "http://h:1/v1/chat/completions"),
            ("http://h:1/v1/", "http://h:1/v1/chat/completions"),
            ("https://h/openai", "https://h/openai/v1/chat/completions"),
            ("https://h/v1beta/openai", "https://h/v1beta/openai/chat/completions"),
            ("https://h/vllm", "https://h/vllm/v1/chat/completions"),
            ("https://h/d/chat/completions?api-version=1", "https://h/d/chat/completions?api-version=1"),
        ] {
            assert_eq!(resolve(given), Ok((endpoint.parse().unwrap(), Dialect::OpenAi)));
        }
        assert_eq!(
            resolve("http://h/api/chat/"),
            Ok((Uri::from_static("http://h/api/chat"), Dialect::Ollama))
        );
        for bad in ["localhost:11434", "ftp://h", "", "http://user:pass@h"] {
            assert!(resolve(bad).is_err(), "{bad}");
        }
    }
}
