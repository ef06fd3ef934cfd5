//! A string of which only parts are known, and the files that it can name.

use crate::source::path;

#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern(Vec<Piece>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    Text(String),
    /// `path.module`, in the module with this index. For the root, this is also the folder that Terraform runs in.
    Folder(usize),
    /// One of the files that `fileset` finds with this pattern.
    Glob(String),
    Unknown,
}

/// The files that a pattern can name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PathGlob {
    /// The index of the module from whose folder the path starts.
    pub anchor: usize,
    /// The whole path, or else the folder that `glob` starts in.
    pub fixed: String,
    pub glob: Option<String>,
    /// Whether anything is known about the path. If not, it could name any file.
    pub is_bounded: bool,
}

/// A longer text is not treated as a path.
const MAX_PATH_BYTES: usize = 1_024;

impl Pattern {
    pub fn text(text: &str) -> Self {
        Piece::Text(text.to_owned()).into()
    }

    /// The text before the first part that is not known.
    pub fn start(&self) -> &str {
        if let Some(Piece::Text(text)) = self.0.first() { text } else { "" }
    }

    pub fn is_anchored(&self) -> bool {
        matches!(self.0.first(), Some(Piece::Folder(_)))
    }

    pub fn len(&self) -> usize {
        let length = |piece: &Piece| if let Piece::Text(text) | Piece::Glob(text) = piece { text.len() } else { 1 };
        self.0.iter().map(length).sum()
    }

    pub fn followed_by(&self, other: &Self) -> Self {
        let mut joined = self.clone();
        other.0.iter().cloned().for_each(|piece| joined.push(piece));
        joined
    }

    /// Puts `folder` before this path, if the path is relative.
    pub fn inside(&self, folder: &Self) -> Self {
        let is_whole = self.is_anchored() || !is_relative(self.start());
        if is_whole { self.clone() } else { folder.followed_by(&Self::text("/")).followed_by(self) }
    }

    /// Treats the text as a glob, as `fileset` does.
    pub fn as_glob(&self) -> Self {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => Piece::Glob(text.trim_start_matches("./").to_owned()),
            other => other.clone(),
        };
        Self(self.0.iter().map(piece).collect())
    }

    /// Splits the pattern at white space and at the punctuation of a shell.
    pub fn words(&self) -> Vec<Self> {
        let ends_word = |character: char| character.is_whitespace() || "\"';&|<>=,()`".contains(character);
        let (mut words, mut word) = (Vec::new(), Self::default());
        for piece in &self.0 {
            let Piece::Text(text) = piece else {
                // A folder starts a new word, as in `file://${path.module}/a.json`.
                words.extend(matches!(piece, Piece::Folder(_)).then(|| std::mem::take(&mut word)));
                word.push(piece.clone());
                continue;
            };
            for (position, part) in text.split(ends_word).enumerate() {
                words.extend((position > 0).then(|| std::mem::take(&mut word)));
                word.push(if part.contains('*') { Piece::Glob(part.to_owned()) } else { Piece::Text(part.to_owned()) });
            }
        }
        words.push(word);
        words.retain(|word| !word.0.is_empty());
        words
    }

    /// The result is `None` unless this is a relative path. An absolute path means the same from any folder.
    pub fn as_path(&self) -> Option<PathGlob> {
        let (anchor, pieces) = match self.0.as_slice() {
            [Piece::Folder(module), rest @ ..] => (*module, rest),
            pieces if is_relative(self.start()) && !pieces.is_empty() => (0, pieces),
            _ => return None,
        };
        if self.len() > MAX_PATH_BYTES {
            return None;
        }
        let (start, rest) = match pieces {
            [Piece::Text(start), rest @ ..] => (start.as_str(), rest),
            _ => ("", pieces),
        };
        if rest.is_empty() {
            return Some(PathGlob { anchor, fixed: start.trim_matches('/').to_owned(), glob: None, is_bounded: true });
        }
        let (folder, name) = start.rsplit_once('/').unwrap_or(("", start));
        let fixed = folder.trim_matches('/').to_owned();
        let has_folder = path::parts(&fixed).any(|part| !matches!(part, "." | ".."));
        let (mut glob, mut is_bounded) = (escaped(name), has_folder || name.contains(char::is_alphanumeric));
        // A pattern of `fileset` is exact, but not if its folder is unknown.
        let mut is_exact = true;
        for piece in rest {
            match piece {
                Piece::Text(text) => glob += &escaped(text),
                Piece::Glob(text) => glob += text,
                Piece::Folder(_) => return None,
                // Inside a folder that is named, a value may name any file below it.
                Piece::Unknown if has_folder && (glob.is_empty() || glob.ends_with('/')) => glob += "**/*",
                Piece::Unknown => glob += if glob.ends_with('*') { "" } else { "*" },
            }
            is_exact &= *piece != Piece::Unknown;
            is_bounded |= matches!(piece, Piece::Text(text) if text.contains(char::is_alphanumeric));
        }
        let glob = glob.trim_start_matches('/').replace("//", "/").replace("/./", "/");
        Some(PathGlob { anchor, fixed, glob: Some(glob), is_bounded: is_bounded || is_exact })
    }

    fn push(&mut self, piece: Piece) {
        match (self.0.last_mut(), piece) {
            (_, Piece::Text(text)) if text.is_empty() => {}
            (Some(Piece::Text(last)), Piece::Text(text)) => last.push_str(&text),
            (Some(Piece::Unknown), Piece::Unknown) => {}
            (_, piece) => self.0.push(piece),
        }
    }
}

impl From<Piece> for Pattern {
    fn from(piece: Piece) -> Self {
        let mut pattern = Self::default();
        pattern.push(piece);
        pattern
    }
}

fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|character| "*?[]{}!\\".contains(character).then_some('\\').into_iter().chain([character]))
        .collect()
}

pub fn is_relative(path: &str) -> bool {
    !path.starts_with(['/', '~', '\\']) && !path.contains([':', '\n'])
}
