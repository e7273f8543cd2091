//! What a prompt asks of the model, as in `simulate table tokens=800 rate=100`.
//!
//! An order is plain words, since a chat's text box may escape brackets or open a menu at a slash.

use super::question;
use crate::{Failure, Settings};

const KEYWORD: &str = "simulate";
const SETTINGS: [&str; 7] = ["tokens", "rate", "delay", "reasoning", "pause", "jitter", "seed"];
const REASONING_TOKENS: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workload {
    Prose,
    Code,
    Table,
    Formulas,
    Cjk,
    Unbroken,
    Mixed,
    Reasoning,
    Tool,
    Failure,
    RateLimit,
    Retry,
    StreamError,
    Cut,
}

impl Workload {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "prose" => Self::Prose,
            "code" => Self::Code,
            "table" => Self::Table,
            "formulas" => Self::Formulas,
            "cjk" => Self::Cjk,
            "unbroken" => Self::Unbroken,
            "mixed" => Self::Mixed,
            "reasoning" => Self::Reasoning,
            "tool" => Self::Tool,
            "failure" => Self::Failure,
            "rate-limit" => Self::RateLimit,
            "retry" => Self::Retry,
            "stream-error" => Self::StreamError,
            "cut" => Self::Cut,
            _ => return None,
        })
    }

    fn usual_tokens(self) -> u32 {
        match self {
            Self::Code | Self::Table | Self::Unbroken => 600,
            Self::Formulas | Self::Cjk | Self::Mixed => 300,
            _ => 120,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    pub workload: Workload,
    pub settings: Settings,
    /// The whole answer is written at once.
    pub instant: bool,
    /// Chooses the words. It has no effect on their number or their times.
    pub wording: u64,
}

impl Order {
    /// An ordinary question gets prose, in words that differ from another question's.
    pub fn plain(defaults: Settings, question: &str) -> Self {
        let settings = Settings { tokens: Workload::Prose.usual_tokens(), ..defaults };
        Self { workload: Workload::Prose, settings, instant: false, wording: hash(question) }
    }

    pub fn read(defaults: Settings, prompt: &str) -> Result<Self, String> {
        let prompt = prompt.to_lowercase();
        let latest = question::latest_turn(&prompt);
        let Some((workload, words)) = latest.lines().rev().find_map(order_in) else {
            return Ok(Self::plain(defaults, &question::key(latest)));
        };

        let mut settings = defaults;
        match workload {
            Workload::Reasoning => settings.reasoning_tokens = REASONING_TOKENS,
            Workload::StreamError => settings.failure = Failure::StreamError,
            Workload::Cut => settings.failure = Failure::Cut,
            _ => {}
        }
        let mut instant = false;
        for &word in &words[1..] {
            match word.split_once('=') {
                Some((name, value)) if SETTINGS.contains(&name) => settings.set(name, value)?,
                Some((name, _)) => {
                    let known = SETTINGS.join(", ");
                    return Err(format!("The prompt sets `{name}`, which is not one of {known}."));
                }
                None if word == "instant" => instant = true,
                None => break,
            }
        }
        if settings.tokens == 0 {
            settings.tokens = workload.usual_tokens();
        }
        let wording = hash(&format!("{} {} {}", words[0], settings.tokens, settings.seed));
        Ok(Self { workload, settings, instant, wording })
    }
}

/// The last workload that a line asks for, with the words from its name on.
fn order_in(line: &str) -> Option<(Workload, Vec<&str>)> {
    let mut words: Vec<&str> = line
        .split(|character: char| !character.is_ascii_alphanumeric() && !"=-.".contains(character))
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| !word.is_empty())
        .collect();
    let (index, workload) =
        words.windows(2).enumerate().rev().find_map(|(index, pair)| {
            Some((index, Workload::named(pair[1]).filter(|_| pair[0] == KEYWORD)?))
        })?;
    Some((workload, words.split_off(index + 1)))
}

/// FNV-1a. The standard library's hash may change between releases of Rust, and the words must not.
fn hash(text: &str) -> u64 {
    text.bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
