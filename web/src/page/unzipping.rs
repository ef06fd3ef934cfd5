//! Opens a zip as the folder that it holds.

use std::io::{Cursor, Read};

use twinform_core::Layout;
use twinform_core::source::path;
use zip::ZipArchive;

use super::opening::{MOST_BYTES, Opened, check_count};
use super::other_files::OtherFiles;
use super::selection::Selection;

/// `None` if the zip holds nothing to convert. It is then a file like any other, such as a function's code.
pub fn open(name: &str, bytes: &[u8]) -> Result<Option<Opened>, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| "it is not a zip, or is cut short")?;
    let (folder, places) = places(name, &mut archive);
    let mut selection = Selection::default();
    places.iter().for_each(|(_, place)| selection.note_project(place));
    let places: Vec<_> = places.into_iter().filter(|(_, place)| selection.admits(place)).collect();
    if !places.iter().any(|(_, place)| Layout::of_file(place).is_some()) {
        return Ok(None);
    }
    check_count(places.len())?;

    let (mut others, mut room) = (OtherFiles::default(), MOST_BYTES);
    for (index, place) in places {
        let mut content = Vec::new();
        let read = archive.by_index(index).and_then(|file| Ok(file.take(room as u64 + 1).read_to_end(&mut content)?));
        read.map_err(|error| format!("{place} cannot be unpacked ({error})"))?;
        room = room.checked_sub(content.len()).ok_or(format!("it unpacks to more than {} MiB", MOST_BYTES >> 20))?;
        others.insert(place, content.into());
    }
    let has_input = !others.inputs().is_empty();
    Ok(has_input.then(|| Opened { folder: Some(folder), others, refusals: selection.refusals, ..Opened::default() }))
}

/// The folder that all files lie in, which is named after the zip if they share none, and each file's index and path.
fn places(name: &str, archive: &mut ZipArchive<Cursor<&[u8]>>) -> (String, Vec<(usize, String)>) {
    let count = archive.len();
    let place = |index| {
        let file = archive.by_index_raw(index).ok().filter(|file| file.is_file())?;
        let place = path::resolve("", &file.enclosed_name()?.to_str()?.replace('\\', "/"))?;
        // macOS adds a shadow of each file.
        (!place.starts_with("__MACOSX/")).then_some((index, place))
    };
    let places: Vec<(usize, String)> = (0..count).filter_map(place).collect();
    let top = places.first().and_then(|(_, place)| place.split_once('/')).map(|(top, _)| top.to_owned());
    match top.filter(|top| places.iter().all(|(_, place)| path::below(place, top).is_some())) {
        Some(top) => (top, places),
        None => {
            let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            let folder = if stem.trim_matches('.').is_empty() { "zip" } else { stem };
            (folder.to_owned(), places.into_iter().map(|(index, place)| (index, path::join(folder, &place))).collect())
        }
    }
}
