//! The one format of saved work and of links: a version, a colon, and deflated JSON in base64url.
//!
//! What a release wrote must open in every later one. `tests/browser/fixtures/stored/` has a sample of each version.

use std::fmt;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use twinform_core::Target;
use twinform_core::graph::View;
use twinform_core::source::path;

use crate::page::views::Pane;
use crate::protocol::{Proposal, Settings};

const VERSION: u32 = 1;
/// Of the JSON. A browser stores about 5 MB for a site, and packing more would hold up the page.
const MOST_BYTES: usize = 8 << 20;
const COMPRESSION: u8 = 4;

#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub source: Source,
    /// The shelf, oldest first.
    pub earlier: Vec<Source>,
    pub view: Target,
    pub pane: Pane,
    pub settings: Settings,
    /// Stored work may lack them.
    #[serde(default)]
    pub choices: Choices,
}

/// Those of the graph and the migration.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub variable_file: Option<String>,
    pub workspace: String,
    pub graph: View,
    pub proposal: Proposal,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub folder: String,
    /// By their paths from the folder.
    pub tabs: Vec<(String, Content)>,
    pub active: String,
    /// The tabs that belong to the other files.
    pub visited: Vec<String>,
    /// By their paths in the workspace.
    pub others: Vec<(String, Content)>,
    /// The names of states and plans, which hold secrets and are never written.
    pub left_out: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
pub struct Content(pub Rc<[u8]>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Written {
    Text(String),
    Base64(String),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    Damaged,
    Newer,
    TooLarge,
    /// The browser's storage is full or switched off.
    Refused,
}

impl Work {
    pub fn pack(&self) -> Result<String, Fault> {
        let files = self.sources().flat_map(Source::files);
        if files.map(|(_, content)| content.0.len()).sum::<usize>() > MOST_BYTES {
            return Err(Fault::TooLarge);
        }
        let json = serde_json::to_vec(self).ok().filter(|json| json.len() <= MOST_BYTES).ok_or(Fault::TooLarge)?;
        Ok(format!("{VERSION}:{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(&json, COMPRESSION))))
    }

    pub fn unpack(text: &str) -> Result<Self, Fault> {
        match text.split_once(':').map(|(version, rest)| (version.parse(), rest)) {
            Some((Ok(VERSION), packed)) => Self::inflate(packed).ok_or(Fault::Damaged),
            Some((Ok(version), _)) if version > VERSION => Err(Fault::Newer),
            _ => Err(Fault::Damaged),
        }
    }

    fn inflate(packed: &str) -> Option<Self> {
        let deflated = URL_SAFE_NO_PAD.decode(packed).ok()?;
        let json = miniz_oxide::inflate::decompress_to_vec_with_limit(&deflated, MOST_BYTES).ok()?;
        serde_json::from_slice(&json).ok().filter(|work: &Self| work.sources().all(Source::stays_inside))
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.earlier.iter().chain([&self.source])
    }
}

impl Source {
    pub fn files(&self) -> impl Iterator<Item = &(String, Content)> {
        self.tabs.iter().chain(&self.others)
    }

    /// Anyone can write a link, and its paths end up in a download.
    fn stays_inside(&self) -> bool {
        let is_plain = |file: &str| path::resolve("", file).as_deref() == Some(file);
        (self.folder.is_empty() || is_plain(&self.folder))
            && self.tabs.iter().all(|(name, _)| path::resolve(&self.folder, name).is_some())
            && self.others.iter().all(|(file, _)| is_plain(file))
    }
}

impl From<Content> for Written {
    fn from(Content(bytes): Content) -> Self {
        str::from_utf8(&bytes).map_or_else(|_| Self::Base64(URL_SAFE_NO_PAD.encode(&bytes)), |it| Self::Text(it.into()))
    }
}

impl TryFrom<Written> for Content {
    type Error = base64::DecodeError;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        Ok(Self(match written {
            Written::Text(text) => text.into_bytes().into(),
            Written::Base64(text) => URL_SAFE_NO_PAD.decode(text)?.into(),
        }))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Damaged => "it is cut short or damaged",
            Self::Newer => "a newer release of Twinform wrote it",
            Self::TooLarge => "the files are too large",
            Self::Refused => "the browser's storage is full or switched off",
        })
    }
}
