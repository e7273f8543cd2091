//! The command line.

use crate::guard::Guard;
use crate::upstream::Upstream;
use pico_args::Arguments;
use std::path::PathBuf;

pub const USAGE: &str = "\
Serves the streamgauge demo and prints its URL.

Usage: streamgauge-server [OPTIONS]

  --port N            0 takes any free port (default 8787)
  --host ADDRESS      default 127.0.0.1
  --site DIR          the built site (default dist/site, if it exists)
  --upstream URL      relay an OpenAI-compatible server: its base URL, with or without /v1.
                      A URL that ends in /api/chat relays Ollama's own format
  --model NAME        the model to ask the upstream for
  --allow-origin URL  a proxy's origin from which the page may use the upstream; repeatable

The upstream's key is read from STREAMGAUGE_API_KEY.
";

const DEFAULT_PORT: u16 = 8787;
const DEFAULT_SITE: &str = "dist/site";

pub struct Options {
    pub host: String,
    pub port: u16,
    pub site: Option<PathBuf>,
    pub upstream: Option<Upstream>,
    pub guard: Guard,
}

impl Options {
    pub fn parse(mut arguments: Arguments) -> Result<Self, String> {
        let mut value =
            |flag| arguments.opt_value_from_str::<_, String>(flag).map_err(|error| error.to_string());
        let (host, port, site) = (value("--host")?, value("--port")?, value("--site")?);
        let (url, model) = (value("--upstream")?, value("--model")?);
        let origins = arguments.values_from_str("--allow-origin").map_err(|error| error.to_string())?;
        if let Some(unknown) = arguments.finish().first() {
            return Err(format!("unexpected argument {}. See --help.", unknown.display()));
        }

        let port = port.map_or(Ok(DEFAULT_PORT), |port| {
            port.parse().map_err(|_| format!("--port must be a number from 0 to 65535, not {port}."))
        })?;
        let has_site = |directory: &PathBuf| directory.join("index.html").is_file();
        let site = match site.map(PathBuf::from) {
            Some(site) if !has_site(&site) => {
                return Err(format!("{} has no index.html. `./dev build` makes the site.", site.display()));
            }
            site => site.or(Some(DEFAULT_SITE.into()).filter(has_site)),
        };
        let upstream = match (url, model) {
            (Some(url), Some(model)) => Some(Upstream::new(&url, model)?),
            (None, None) => None,
            _ => return Err("--upstream and --model go together.".into()),
        };
        let host = host.unwrap_or_else(|| "127.0.0.1".into());
        Ok(Self { guard: Guard::new(&host, origins), host, port, site, upstream })
    }
}
