//! Opens a zip as the folder that it holds.

use std::io::{Cursor, Read};

use twinform_core::api::files::{Layout, is_record};
use twinform_core::api::path;
use zip::ZipArchive;

use super::file_selection::{FileSelection, MOST_BYTES, check_count};
use crate::work::{Content, OpenedFiles};

/// A zip with no source is searched for a state or a plan only if it has at most this many files.
const MOST_IN_ARTIFACT: usize = 16;

pub struct Unzipped {
    pub files: OpenedFiles,
    /// The paths that were skipped, each with the reason.
    pub refusals: Vec<(String, String)>,
}

/// `None` if the zip holds nothing to convert or to draw. It is then a file like any other, such as a function's code.
pub fn open(name: &str, bytes: &[u8]) -> Result<Option<Unzipped>, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| "it is not a zip, or is cut short")?;
    let mut paths = paths(name, &mut archive);
    let mut selection = FileSelection::default();
    paths.iter().for_each(|(_, path)| selection.note_project(path));
    paths.retain(|(_, path)| selection.admits(path));
    if paths.len() > MOST_IN_ARTIFACT && !paths.iter().any(|(_, path)| Layout::of_file(path).is_some()) {
        return Ok(None);
    }
    check_count(paths.len())?;

    let (mut files, mut room) = (Vec::new(), MOST_BYTES);
    for (index, path) in paths {
        let mut content = Vec::new();
        let read = archive.by_index(index).and_then(|file| Ok(file.take(room as u64 + 1).read_to_end(&mut content)?));
        read.map_err(|error| format!("{path} cannot be unpacked ({error})"))?;
        room = room.checked_sub(content.len()).ok_or(format!("it unpacks to more than {} MiB", MOST_BYTES >> 20))?;
        files.push((path, Content::new(content)));
    }
    if Layout::find(Vec::from_iter(files.iter().map(|(path, content)| (path.as_str(), content.bytes()))).into_iter())
        .is_empty()
    {
        files.retain(|(path, content)| is_record(path, content.bytes()));
        // A CI job often keeps a plan as JSON, as text and in binary, and only the first can be drawn.
        let is_json = |(path, _): &(String, Content)| path.to_lowercase().ends_with(".json");
        files = files.iter().find(|file| is_json(file)).or(files.first()).cloned().into_iter().collect();
        files.iter_mut().for_each(|(path, _)| *path = path::file_name(path).to_owned());
    }
    Ok((!files.is_empty()).then_some(Unzipped { files: OpenedFiles(files), refusals: selection.refusals }))
}

/// Each file's index and path. If they share no folder, they get one that is named after the zip.
fn paths(name: &str, archive: &mut ZipArchive<Cursor<&[u8]>>) -> Vec<(usize, String)> {
    let count = archive.len();
    let path = |index| {
        let file = archive.by_index_raw(index).ok().filter(|file| file.is_file())?;
        let path = path::resolve("", &file.enclosed_name()?.to_str()?.replace('\\', "/"))?;
        // macOS adds a metadata file for each file.
        (!path.starts_with("__MACOSX/")).then_some((index, path))
    };
    let paths: Vec<(usize, String)> = (0..count).filter_map(path).collect();
    let top = paths.first().and_then(|(_, path)| path.split_once('/')).map(|(top, _)| top.to_owned());
    match top.filter(|top| paths.iter().all(|(_, path)| path::below(path, top).is_some())) {
        Some(_) => paths,
        None => {
            let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            let folder = if stem.trim_matches('.').is_empty() { "zip" } else { stem };
            paths.into_iter().map(|(index, path)| (index, path::join(folder, &path))).collect()
        }
    }
}
