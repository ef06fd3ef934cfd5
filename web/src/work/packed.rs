//! The format of links, and of version 1 of saved work: a version, a colon, and deflated JSON in base64url.
//!
//! What a release wrote must open in every later one. `tests/browser/fixtures/stored/` has a sample of each version.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use twinform_core::api::files::Layout;
use twinform_core::api::{Target, path};

use super::workspace::default_view;
use super::{Choices, Content, File, Origin, Pane, StorageError, Workspace, examples};
use crate::protocol::Settings;

const VERSION: u32 = 1;
/// The size limit of the JSON. Compressing more would block the page.
const MOST_BYTES: usize = 8 << 20;
const COMPRESSION: u8 = 4;

#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Packed {
    pub source: Source,
    /// Only saved work has these. The oldest comes first.
    pub earlier: Vec<Source>,
    pub view: Target,
    pub pane: Pane,
    pub settings: Settings,
    /// Older saved work does not have this field.
    #[serde(default)]
    pub choices: Choices,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub folder: String,
    /// The files that have tabs, with paths from `folder`.
    pub tabs: Vec<(String, Bytes)>,
    pub active: String,
    /// The tabs that are not source files.
    pub visited: Vec<String>,
    /// The files without tabs, with workspace paths.
    pub others: Vec<(String, Bytes)>,
    /// The names of the files that were in use but are not included.
    pub left_out: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
pub struct Bytes(pub Content);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Written {
    Text(String),
    Base64(String),
}

impl Packed {
    /// Packs one text for the widget. Without a `view`, it picks the most likely one.
    pub fn of_text(text: &str, view: Option<Target>, pane: Pane) -> Self {
        let name = Layout::name_for(text).unwrap_or("main.tf").to_owned();
        let usual = Target::of_file(&name).map_or(Target::Hcl, default_view);
        let source = Source { tabs: vec![(name, Bytes(Content::new(text)))], ..Source::default() };
        Self { source, view: view.unwrap_or(usual), pane, ..Self::default() }
    }

    pub fn workspace(&self) -> Workspace {
        let (view, pane, settings, choices) = (self.view, self.pane, self.settings.clone(), self.choices.clone());
        Workspace { view, pane, settings, choices, ..self.source.workspace() }
    }

    /// Opens saved work. Unlike the reader of a link, its owner has the files that were left out, so the page asks for
    /// them.
    pub(super) fn saved_work(&self, source: &Source) -> Workspace {
        let mut workspace = match std::ptr::eq(source, &self.source) {
            true => self.workspace(),
            false => Workspace { settings: self.settings.for_other_files(), ..source.workspace() },
        };
        for name in &source.left_out {
            // A tab's name is relative to the source's folder. Any other name is a workspace path.
            let is_from_top = path::parts(name).next() == path::parts(&source.folder).next();
            let path = path::resolve(if is_from_top { "" } else { &source.folder }, name);
            if let Some(path) = path.filter(|path| !workspace.tree.is_taken(path)) {
                workspace.tree.set(&path, Some(File::missing()));
            }
        }
        workspace
    }

    pub fn pack(&self) -> Result<String, StorageError> {
        let files = self.sources().flat_map(Source::files);
        if files.map(|(_, content)| content.0.bytes().len()).sum::<usize>() > MOST_BYTES {
            return Err(StorageError::TooLarge);
        }
        let json =
            serde_json::to_vec(self).ok().filter(|json| json.len() <= MOST_BYTES).ok_or(StorageError::TooLarge)?;
        Ok(format!("{VERSION}:{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(&json, COMPRESSION))))
    }

    pub fn unpack(text: &str) -> Result<Self, StorageError> {
        match text.split_once(':').map(|(version, rest)| (version.parse(), rest)) {
            Some((Ok(VERSION), packed)) => Self::inflate(packed).ok_or(StorageError::Damaged),
            Some((Ok(version), _)) if version > VERSION => Err(StorageError::Newer),
            _ => Err(StorageError::Damaged),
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
    fn workspace(&self) -> Workspace {
        let path_of = |name: &str| path::resolve(&self.folder, name);
        let file = |path: String, Bytes(content): &Bytes| {
            let mut ours = examples::ALL.iter().flat_map(|example| example.files);
            let is_ours = ours.any(|(name, text)| path.ends_with(name) && text.as_bytes() == content.bytes());
            let origin = if is_ours { Origin::Example } else { Origin::Opened };
            let file = File { is_needed: true, ..File::new(&path, content.clone(), origin) };
            (path, file)
        };
        let others = self.others.iter().map(|(path, bytes)| file(path.clone(), bytes));
        let files = others.chain(self.tabs.iter().filter_map(|(name, bytes)| Some(file(path_of(name)?, bytes))));
        let mut workspace = Workspace::of_files(files.collect(), &self.folder);
        if !self.tabs.is_empty() {
            workspace.tabs.clear();
        }
        let names = self.tabs.iter().map(|(name, _)| name);
        // The first tab is opened again, so that it is active if `active` names no tab.
        for path in names.clone().chain(names.take(1)).chain([&self.active]).filter_map(|name| path_of(name)) {
            workspace.open_tab(&path);
        }
        workspace
    }

    pub fn files(&self) -> impl Iterator<Item = &(String, Bytes)> {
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

impl From<Bytes> for Written {
    fn from(Bytes(content): Bytes) -> Self {
        let bytes = content.bytes();
        str::from_utf8(bytes)
            .map_or_else(|_| Self::Base64(URL_SAFE_NO_PAD.encode(bytes)), |text| Self::Text(text.into()))
    }
}

impl TryFrom<Written> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        Ok(Self(Content::new(match written {
            Written::Text(text) => text.into_bytes(),
            Written::Base64(text) => URL_SAFE_NO_PAD.decode(text)?,
        })))
    }
}
