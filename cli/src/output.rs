//! Writes results to standard output or into a folder.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use twinform_core::api::{self, Content, OutputFile, OutputFiles};

use crate::disk::Disk;
use crate::failure::Failure;
use crate::report;

pub fn print(text: &str) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Call(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes nothing at all if a file is in the way. `folder` is a path of the workspace.
pub fn write_folder(output: &OutputFiles, folder: &str, force: bool, disk: &Disk) -> Result<(), Failure> {
    let changes = api::changes(disk, output, folder, force)?;
    let top = disk.real_path(folder);
    let failure = |path: &Path, error: io::Error| Failure::Call(format!("cannot write {}: {error}", path.display()));
    for path in changes.removed.iter().map(|place| top.join(place)) {
        fs::remove_file(&path).map_err(|error| failure(&path, error))?;
        // Only an empty folder can be removed.
        path.ancestors().skip(1).take_while(|it| *it != top).try_for_each(fs::remove_dir).ok();
    }
    for file in &changes.written {
        let path = top.join(&file.path);
        write(file, &path, disk).map_err(|error| failure(&path, error))?;
    }
    report::problems(&changes.problems);
    Ok(())
}

fn write(file: &OutputFile, path: &Path, disk: &Disk) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Renaming a finished file into place is safe even where the old one is a link, or is the file being copied.
    let finished = tempfile::Builder::new().make_in(folder, |draft| match &file.content {
        Content::Text(text) => create(draft, file)?.write_all(text.as_bytes()),
        Content::Bytes(bytes) => create(draft, file)?.write_all(bytes),
        Content::Copy(source) => match disk.streamed(source) {
            Some(Ok(bytes)) => create(draft, file)?.write_all(bytes),
            _ => fs::copy(disk.real_path(source), draft).map(drop),
        },
    })?;
    finished.persist(path).map_err(|error| error.error)
}

/// A variable file may hold secrets, so only its owner can read it.
#[cfg(unix)]
fn create(path: &Path, file: &OutputFile) -> io::Result<fs::File> {
    use std::os::unix::fs::OpenOptionsExt;
    let mode = if api::files::is_variable_file(&file.path) { 0o600 } else { 0o666 };
    fs::File::options().write(true).create_new(true).mode(mode).open(path)
}

#[cfg(not(unix))]
fn create(path: &Path, _: &OutputFile) -> io::Result<fs::File> {
    fs::File::create_new(path)
}
