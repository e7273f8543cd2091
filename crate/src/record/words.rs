//! The record's fields that hold one word of a list.

use super::{Shape, Shaped};
use serde::{Deserialize, Serialize};

/// Declares a list of words. Later releases may add to it, so a word that this one
/// does not know is kept as `Other`.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* #[cfg_attr(feature = "typescript", ts(rename = $word))] $variant,)+
            #[cfg_attr(feature = "typescript", ts(skip))]
            Other(String),
        }

        impl $name {
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $word,)+
                    Self::Other(word) => word,
                }
            }
        }

        impl Shaped for $name {
            const SHAPE: Shape = Shape::Word;
        }

        impl From<&str> for $name {
            fn from(word: &str) -> Self {
                match word {
                    $($word => Self::$variant,)+
                    _ => Self::Other(word.to_owned()),
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str(self.as_str())
            }
        }

        impl Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer).map(|word| word.as_str().into())
            }
        }
    };
}

words! {
    #[derive(Default)]
    Transport {
        #[default]
        Fetch = "fetch",
        Xhr = "xhr",
        EventSource = "eventsource",
        Stream = "stream",
        Manual = "manual",
        WebSocket = "websocket",
        /// What carried the text was not seen, as with a Worker, so the network's times and rates are null.
        Screen = "screen",
    }
}

words! {
    FoundBy {
        /// Decoded from a known stream format.
        Format = "format",
        /// Read from the page. Amounts are of the text as shown.
        Screen = "screen",
        /// Handed over by the app.
        App = "app",
    }
}

words! {
    #[derive(Default)]
    SaltSource {
        /// The app's `salt` option. The same prompt has the same hash on every page.
        App = "app",
        /// Made for one page load, so the hash can be compared only with others from that load.
        #[default]
        Random = "random",
    }
}

words! {
    Format {
        OpenAiChat = "openai-chat",
        OpenAiResponses = "openai-responses",
        Anthropic = "anthropic",
        Gemini = "gemini",
        Ollama = "ollama",
        Cohere = "cohere",
        Bedrock = "bedrock",
        Tgi = "tgi",
        AiSdk = "ai-sdk",
        AgUi = "ag-ui",
        LangGraph = "langgraph",
        GeminiInteractions = "gemini-interactions",
        Adk = "adk",
        AssistantUi = "assistant-ui",
        Gradio = "gradio",
        N8n = "n8n",
        Mastra = "mastra",
        Generic = "generic",
        Text = "text",
        Custom = "custom",
    }
}

words! {
    #[derive(Default)]
    Outcome {
        #[default]
        Complete = "complete",
        /// Closed without its format's ending.
        Truncated = "truncated",
        /// Stopped by the app or the user.
        Aborted = "aborted",
        Error = "error",
        /// The text stopped growing and nothing said how it ended. Summaries count it as complete.
        Settled = "settled",
    }
}

words! {
    #[derive(Default)]
    Visibility {
        Seen = "seen",
        #[default]
        NoAnswer = "no-answer",
        NotFound = "not-found",
        HiddenTab = "hidden-tab",
    }
}

words! {
    #[derive(Default)]
    Delivery {
        Smooth = "smooth",
        Buffered = "buffered",
        #[default]
        Unknown = "unknown",
    }
}

words! {
    /// Who made the reader wait.
    Place {
        Source = "source",
        Path = "path",
        Page = "page",
        /// Nothing came, and a silent backend cannot be told from a buffer that held what it wrote.
        SourceOrPath = "source-or-path",
    }
}

words! {
    Basis {
        /// Proved by the server's own timestamps or the browser's own entries.
        Measured = "measured",
        Inferred = "inferred",
    }
}
