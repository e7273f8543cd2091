use crate::measurement::{Settings, labels_from_json};
use crate::record::SaltSource;
use crate::recorder::{Browser, Config, Memory};
use serde::{Deserialize, Serialize};

/// What the page says of the app's options and of the browser, before its first event.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    /// As JSON.
    pub labels: String,
    pub keep_text: bool,
    pub keep_capture: bool,
    #[cfg_attr(feature = "typescript", ts(optional, type = "[string, unknown]"))]
    pub salt: Option<(String, SaltSource)>,
    pub sample_rate: f64,
    pub timeline: bool,
    pub from_screen: bool,
    pub has_answer_root: bool,
    pub has_decoder: bool,
    pub debug: bool,
    pub tokenizer: Option<String>,
    pub seed: String,
    pub user_agent: String,
    pub has_long_frames: bool,
    pub has_interactions: bool,
    /// From an earlier engine on the same page, whose work this one takes over.
    #[serde(default, skip_serializing)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub memory: Option<Memory>,
}

impl Setup {
    pub fn config(&self) -> Config {
        Config {
            settings: Settings {
                labels: labels_from_json(&self.labels),
                keep_text: self.keep_text,
                salt: self.salt.clone(),
                sample_rate: self.sample_rate,
                timeline: self.timeline,
            },
            seed: self.seed.clone(),
            browser: Browser {
                name: browser_name(&self.user_agent),
                has_long_frames: self.has_long_frames,
                has_interactions: self.has_interactions,
            },
            from_screen: self.from_screen,
            has_answer_root: self.has_answer_root,
            tokenizer: self.tokenizer.clone(),
            debug: self.debug,
            ..Config::default()
        }
    }
}

/// The name and major version, as in `Chrome 156`. Each browser also names those that it imitates, so the order matters.
fn browser_name(user_agent: &str) -> Option<String> {
    const MARKS: [(&str, &str); 10] = [
        ("Edg/", "Edge"),
        ("EdgA/", "Edge"),
        ("EdgiOS/", "Edge"),
        ("OPR/", "Opera"),
        ("SamsungBrowser/", "Samsung Internet"),
        ("Firefox/", "Firefox"),
        ("FxiOS/", "Firefox"),
        ("Chrome/", "Chrome"),
        ("CriOS/", "Chrome"),
        ("Version/", "Safari"),
    ];
    MARKS.iter().find_map(|(mark, name)| {
        let version: u16 = user_agent.split_once(mark)?.1.split('.').next()?.parse().ok()?;
        Some(format!("{name} {version}"))
    })
}

#[cfg(test)]
mod tests {
    use super::browser_name;

    #[test]
    fn a_browser_is_not_named_after_those_that_it_imitates() {
        for (user_agent, name) in [
            (
                "Mozilla/5.0 (X11) AppleWebKit/537.36 HeadlessChrome/156.0.8078.73 Safari/537.36",
                Some("Chrome 156"),
            ),
            ("Mozilla/5.0 AppleWebKit/537.36 Chrome/150.0.0.0 Safari/537.36 Edg/150.0.1.2", Some("Edge 150")),
            ("Mozilla/5.0 (X11; rv:153.0) Gecko/20100101 Firefox/153.0", Some("Firefox 153")),
            (
                "Mozilla/5.0 (iPhone) AppleWebKit/605.1.15 Version/26.1 Mobile/15E148 Safari/604.1",
                Some("Safari 26"),
            ),
            ("Chrome/ada@example.test", None),
        ] {
            assert_eq!(browser_name(user_agent).as_deref(), name);
        }
    }
}
