//! Packs a project as a zip with one top folder.

use std::io::{Cursor, Write};

use twinform_core::api::path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub fn pack(top: &str, files: &[(String, Vec<u8>)]) -> Result<Vec<u8>, String> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (file, bytes) in files {
        add(&mut archive, &path::join(top, file), bytes)
            .map_err(|cause| format!("{file} cannot be packed: {cause}."))?;
    }
    archive.finish().map(Cursor::into_inner).map_err(|cause| format!("The zip cannot be written: {cause}."))
}

fn add(archive: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str, bytes: &[u8]) -> Result<(), String> {
    // On Windows a backslash also separates folders, so a name that is harmless here could lead out of the folder
    // there.
    if path::resolve("", name).as_deref() != Some(name) {
        return Err("its path is not the same on every system".to_owned());
    }
    // A browser does not tell which files are executable.
    let permissions = if bytes.starts_with(b"#!") { 0o755 } else { 0o644 };
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    archive.start_file(name, options.unix_permissions(permissions)).map_err(|cause| cause.to_string())?;
    archive.write_all(bytes).map_err(|cause| cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_could_leave_the_top_folder_is_refused() {
        let packs = |path: &str| pack("top", &[(path.to_owned(), Vec::new())]).is_ok();
        assert!(packs("a/b..c"));
        for path in ["../a", "a/../../b", "..\\a", "/a"] {
            assert!(!packs(path), "{path}");
        }
    }
}
