//! Looks for private files in an archive, because an asset may be an archive of a whole folder.

use std::io::{Cursor, Read};

use crate::input::is_variable_file;
use crate::source::limits;
use crate::source::private::is_private;

/// How much of each entry is searched for a key.
const OPENING_BYTES: u64 = 8 << 10;
const ZIP: &[u8] = b"PK";
const GZIP: &[u8] = b"\x1f\x8b";

/// Whether a file that starts with these bytes is a zip, a tar or a gzipped tar.
pub fn is_archive(opening: &[u8]) -> bool {
    opening.starts_with(ZIP) || opening.starts_with(GZIP) || opening.get(257..262) == Some(b"ustar")
}

pub fn is_archive_with_secrets(bytes: &[u8]) -> bool {
    if bytes.starts_with(ZIP) {
        is_zip_with_secrets(bytes)
    } else if bytes.starts_with(GZIP) {
        is_tar_with_secrets(&mut flate2::read::MultiGzDecoder::new(bytes).take(limits::ASSET_BYTES as u64))
    } else {
        is_archive(bytes) && is_tar_with_secrets(&mut &*bytes)
    }
}

fn is_zip_with_secrets(bytes: &[u8]) -> bool {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return false };
    (0..archive.len().min(limits::CARRIED_FILES)).any(|position| {
        let Ok(mut entry) = archive.by_index(position) else { return false };
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        entry.is_file() && is_secret(&name, &mut entry)
    })
}

fn is_tar_with_secrets(bytes: &mut dyn Read) -> bool {
    let mut archive = tar::Archive::new(bytes);
    let entries = archive.entries().into_iter().flatten().map_while(Result::ok);
    entries.take(limits::CARRIED_FILES).any(|mut entry| {
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        entry.header().entry_type().is_file() && is_secret(&name, &mut entry)
    })
}

fn is_secret(name: &str, content: &mut dyn Read) -> bool {
    let mut opening = Vec::new();
    content.take(OPENING_BYTES).read_to_end(&mut opening).is_ok()
        && (is_private(name, &opening) || is_variable_file(name))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::is_archive_with_secrets;

    #[test]
    fn a_private_file_is_found_in_a_tar_with_or_without_gzip() {
        for (name, is_private) in [("app/.env", true), ("app/prod.tfvars", true), ("app/index.js", false)] {
            let mut builder = tar::Builder::new(Vec::new());
            for name in ["app/README", name] {
                let mut header = tar::Header::new_gnu();
                header.set_size(3);
                builder.append_data(&mut header, name, &b"A=b"[..]).unwrap();
            }
            let plain = builder.into_inner().unwrap();
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            encoder.write_all(&plain).unwrap();
            let found = [plain, encoder.finish().unwrap()].map(|bytes| is_archive_with_secrets(&bytes));
            assert_eq!(found, [is_private; 2], "{name}");
        }
    }
}
