//! The texts that lanes race. A token holds more of some than of others.

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sample {
    #[default]
    Prose,
    Code,
    German,
    Japanese,
}

impl Sample {
    pub const ALL: [Self; 4] = [Self::Prose, Self::Code, Self::German, Self::Japanese];

    pub fn parse(name: &str) -> Result<Self, String> {
        let sample = Self::ALL.into_iter().find(|sample| sample.name() == name);
        sample.ok_or_else(|| format!("`text` must be one of {}.", Self::ALL.map(Self::name).join(", ")))
    }

    pub fn name(self) -> String {
        self.title().to_ascii_lowercase()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Prose => "Prose",
            Self::Code => "Code",
            Self::German => "German",
            Self::Japanese => "Japanese",
        }
    }

    pub fn language(self) -> &'static str {
        match self {
            Self::Prose | Self::Code => "en",
            Self::German => "de",
            Self::Japanese => "ja",
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            Self::Prose => include_str!("samples/prose.txt"),
            Self::Code => include_str!("samples/code.txt"),
            Self::German => include_str!("samples/german.txt"),
            Self::Japanese => include_str!("samples/japanese.txt"),
        }
    }
}
