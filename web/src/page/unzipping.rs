//! Opens a zip as the folder that it holds.

use std::io::{Cursor, Read};

use twinform_core::api::files::{Layout, is_record};
use twinform_core::api::path;
use zip::ZipArchive;

use super::opening::{MOST_BYTES, Opened, check_count};
use super::selection::Selection;
use crate::work::{Arrival, Content};

/// A zip with no source is searched for a state or a plan only if it has at most this many files.
const MOST_IN_ARTIFACT: usize = 16;

/// `None` if the zip holds nothing to convert or to draw. It is then a file like any other, such as a function's code.
pub fn open(name: &str, bytes: &[u8]) -> Result<Option<Opened>, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| "it is not a zip, or is cut short")?;
    let mut places = places(name, &mut archive);
    let mut selection = Selection::default();
    places.iter().for_each(|(_, place)| selection.note_project(place));
    places.retain(|(_, place)| selection.admits(place));
    if places.len() > MOST_IN_ARTIFACT && !places.iter().any(|(_, place)| Layout::of_file(place).is_some()) {
        return Ok(None);
    }
    check_count(places.len())?;

    let (mut files, mut room) = (Vec::new(), MOST_BYTES);
    for (index, place) in places {
        let mut content = Vec::new();
        let read = archive.by_index(index).and_then(|file| Ok(file.take(room as u64 + 1).read_to_end(&mut content)?));
        read.map_err(|error| format!("{place} cannot be unpacked ({error})"))?;
        room = room.checked_sub(content.len()).ok_or(format!("it unpacks to more than {} MiB", MOST_BYTES >> 20))?;
        files.push((place, Content::new(content)));
    }
    if Layout::find(Vec::from_iter(files.iter().map(|(place, it)| (place.as_str(), it.bytes()))).into_iter()).is_empty()
    {
        files.retain(|(place, content)| is_record(place, content.bytes()));
        // A CI job often keeps a plan as JSON, as text and in binary, and only the first can be drawn.
        let is_json = |(place, _): &(String, Content)| place.to_lowercase().ends_with(".json");
        files = files.iter().find(|it| is_json(it)).or(files.first()).cloned().into_iter().collect();
        files.iter_mut().for_each(|(place, _)| *place = path::file_name(place).to_owned());
    }
    Ok((!files.is_empty()).then(|| Opened {
        arrival: Arrival(files),
        refusals: selection.refusals,
        ..Opened::default()
    }))
}

/// Each file's index and path. If they share no folder, they get one that is named after the zip.
fn places(name: &str, archive: &mut ZipArchive<Cursor<&[u8]>>) -> Vec<(usize, String)> {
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
        Some(_) => places,
        None => {
            let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            let folder = if stem.trim_matches('.').is_empty() { "zip" } else { stem };
            places.into_iter().map(|(index, place)| (index, path::join(folder, &place))).collect()
        }
    }
}
