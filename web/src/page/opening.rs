//! Sorts picked or dropped files into sources, schemas and those that cannot be opened.

use twinform_core::is_configuration_file;
use twinform_core::source::{decode, limits};
use web_sys::{File, FileList};

#[derive(Default)]
pub struct Opened {
    /// Names and their text.
    pub sources: Vec<(String, String)>,
    /// Left unread: they are large, and only the worker needs their bytes.
    pub schemas: Vec<File>,
    /// Names, each with the reason.
    pub refusals: Vec<(String, String)>,
}

pub async fn read(files: Vec<File>) -> Opened {
    let mut opened = Opened::default();
    for file in files {
        let name = file.name();
        let outcome = if is_configuration_file(&name) {
            read_text(file).await.map(|text| opened.sources.push((name.clone(), text)))
        } else if name.ends_with(".json") {
            check_size(&file, limits::SCHEMA_BYTES).map(|()| opened.schemas.push(file))
        } else {
            Err("it is neither a configuration file nor a provider schema in JSON".to_owned())
        };
        opened.refusals.extend(outcome.err().map(|reason| (name, reason)));
    }
    opened
}

pub fn files_in(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect()
}

async fn read_text(file: File) -> Result<String, String> {
    check_size(&file, limits::MODULE_BYTES)?;
    let bytes = gloo::file::futures::read_as_bytes(&gloo::file::File::from(file))
        .await
        .map_err(|_| "the browser cannot read it")?;
    decode(&bytes).ok_or_else(|| "it is not UTF-8 text".to_owned())
}

fn check_size(file: &File, limit: usize) -> Result<(), String> {
    if file.size() > limit as f64 { Err(format!("it is larger than {} MiB", limit >> 20)) } else { Ok(()) }
}
