//! Writes results to standard output or into a folder.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use twinform_core::{Content, OutputFile};

use crate::Failure;
use crate::disk::Disk;

pub fn print(text: &str) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Call(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes nothing at all if a file is in the way.
pub fn write_folder(files: &[OutputFile], folder: &Path, force: bool, disk: &Disk) -> Result<(), Failure> {
    let mut paths = files.iter().map(|file| folder.join(&file.path));
    if let Some(existing) = paths.find(|path| !force && path.symlink_metadata().is_ok()) {
        return Err(Failure::Call(format!("{} exists already; give --force to overwrite it", existing.display())));
    }
    for file in files {
        let path = folder.join(&file.path);
        write(&file.content, &path, disk)
            .map_err(|error| Failure::Call(format!("cannot write {}: {error}", path.display())))?;
    }
    Ok(())
}

fn write(content: &Content, path: &Path, disk: &Disk) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Renaming a finished file into place is safe even where the old one is a link, or is the file being copied.
    let finished = tempfile::Builder::new().make_in(folder, |draft| match content {
        Content::Text(text) => fs::File::create_new(draft)?.write_all(text.as_bytes()),
        Content::Bytes(bytes) => fs::File::create_new(draft)?.write_all(bytes),
        Content::Copy(source) => fs::copy(disk.real_path(source), draft).map(drop),
    })?;
    finished.persist(path).map_err(|error| error.error)
}
