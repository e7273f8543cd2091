//! A record's `error`: our own words, the status, and the provider's code if it is made of known words.

use super::credentials::without_credentials;
use super::{Conversation, is_listed, words};

/// The cause that is given for an answer which the app ended with a word that is no outcome.
pub const NOT_AN_OUTCOME: &str = "`end` takes 'complete', 'truncated', 'aborted' or 'error'";

const MOST_CODE_WORDS: usize = 6;

/// The words of which model providers, gateways and web frameworks make their error codes and types.
const CODE_WORDS: &str = "
    aborted access account agent allowed already api argument auth authentication authorization authorized available
    backend bad balance billing blocked blocklist body budget busy call cancel canceled cancelled capacity chat client
    closed completion concurrency concurrent conflict connect connection content context credentials credit credits
    daily data deactivated deadline denied dependency deployment disabled down empty engine entity err error
    exceed exceeded exception execution exhausted exists expired failed failure fault field file filter filtered flagged
    forbidden format found function funds gateway generation graph guardrail hard header http image implemented
    incomplete input insufficient internal invalid invocation json key large length limit limited limits load loading
    long loss maintenance malformed many max maximum message messages method missing model moderation monthly network no
    not of offline out output overload overloaded param parameter parse parsing payload payment permission plan policy
    precondition processing prohibited prompt provider proxy queue quota range rate ratelimit reached ready recitation
    recursion refused region request requests required reset resource response retry run runtime safety schema server
    service session size slow status stream terminated throttled throttling time timed timeout token tokens too tool
    type unauthenticated unauthorized unavailable unexpected unimplemented unknown unprocessable unreachable
    unsupported upstream url usage user validation value violation window";

/// Whether this can be kept as an error's code: an HTTP error status, or an identifier made of known words.
pub fn is_error_code(code: &str) -> bool {
    let is_status = code.len() == 3 && code.parse().is_ok_and(|status: u16| (400..600).contains(&status));
    let is_worded = (1..=MOST_CODE_WORDS).contains(&words(code).count())
        && words(code).all(|word| is_listed(CODE_WORDS, word));
    is_status || is_worded && !code.eq_ignore_ascii_case("error")
}

/// Why a request failed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// An HTTP status of 400 or more.
    Status(u16),
    /// An error in the body of a response that began well.
    InStream,
    /// The app ended an answer that it hands over itself with an error.
    InApp,
    NoResponse,
    TimedOut,
    ConnectionBroke,
}

impl Failure {
    /// The text for a record, as in `HTTP 429 (rate_limit_exceeded)`. It never holds a colon.
    pub fn describe(self, code: Option<&str>, conversation: &Conversation) -> String {
        let summary = match self {
            Self::Status(status) => &format!("HTTP {status}"),
            Self::InStream => "The stream reported an error",
            Self::InApp => "The app reported an error",
            Self::NoResponse => "The request got no response",
            Self::TimedOut => "The request timed out",
            Self::ConnectionBroke => "The connection broke",
        };
        let is_kept =
            |code: &&str| is_error_code(code) && !summary.ends_with(code) && !conversation.has_message(code);
        code.filter(is_kept).map_or_else(|| summary.to_owned(), |code| format!("{summary} ({code})"))
    }

    /// For `keepText`: a description, a colon, and the message as it came but for credentials.
    pub fn with_message(description: String, message: &str, secrets: &[String]) -> String {
        match without_credentials(message, secrets) {
            message if description.contains(&message) => description,
            message => format!("{description}: {message}"),
        }
    }
}
