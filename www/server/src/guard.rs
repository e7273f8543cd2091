//! Keeps other sites' pages from using the upstream, and so from spending its key.

use crate::failure::Failure;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use std::net::IpAddr;

pub struct Guard {
    own_name: String,
    allowed_origins: Vec<String>,
}

impl Guard {
    pub fn new(own_name: &str, allowed_origins: Vec<String>) -> Self {
        let tidy = |origin: String| origin.trim_end_matches('/').to_ascii_lowercase();
        Self {
            own_name: own_name.to_ascii_lowercase(),
            allowed_origins: allowed_origins.into_iter().map(tidy).collect(),
        }
    }

    pub fn check(&self, headers: &HeaderMap) -> Result<(), Failure> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or("").to_ascii_lowercase());
        let host = text(header::HOST).unwrap_or_default();
        let trusted = match text(header::ORIGIN) {
            Some(origin) if self.allowed_origins.contains(&origin) => true,
            Some(origin) => origin == format!("http://{host}") && self.is_own(&host),
            // Browsers send Origin with every POST, so this is a program such as curl.
            None => self.is_own(&host),
        };
        if !trusted {
            let advice =
                "Only this server's own page may use the upstream. Behind a proxy, add --allow-origin.";
            return Err(Failure(StatusCode::FORBIDDEN, advice.into()));
        }
        // Another origin cannot send this type without a preflight, which is never granted.
        let content_type = text(header::CONTENT_TYPE).unwrap_or_default();
        if content_type.split(';').next().map(str::trim) != Some("application/json") {
            return Err(Failure(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "Send Content-Type: application/json.".into(),
            ));
        }
        Ok(())
    }

    /// A site can point its own name at this machine (DNS rebinding), and is then its own origin.
    /// It cannot do that with an address, or with localhost.
    fn is_own(&self, host: &str) -> bool {
        host.parse::<Authority>().is_ok_and(|authority| {
            let name = authority.host();
            name == "localhost"
                || name == self.own_name
                || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        })
    }
}
