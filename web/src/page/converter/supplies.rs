//! What every worker is given before its first job: schemas, and the files that have no tab.

use std::collections::BTreeMap;

use web_sys::{Blob, File};

use crate::page::other_files::OtherFiles;
use crate::protocol::{Request, Stock};

/// A request and its attachment.
pub type Parcel = (Request, Option<Blob>);

#[derive(Default)]
pub struct Supplies {
    pub other_files: OtherFiles,
    /// The user's own.
    pub schema_files: Vec<File>,
    /// Those that were downloaded or given up on.
    bundled: BTreeMap<String, Option<Blob>>,
}

impl Supplies {
    pub fn all(&self) -> impl Iterator<Item = Parcel> {
        let bundled = self.bundled.iter().map(|(schema, blob)| bundled_parcel(schema.clone(), blob.clone()));
        bundled.chain(self.schema_files.iter().map(schema_file_parcel)).chain([self.other_files_parcel()])
    }

    pub fn add_bundled(&mut self, schema: String, blob: Option<Blob>) -> Parcel {
        self.bundled.insert(schema.clone(), blob.clone());
        bundled_parcel(schema, blob)
    }

    pub fn other_files_parcel(&self) -> Parcel {
        let (manifest, bytes) = self.other_files.bundle();
        (Request::Store(Stock::OtherFiles(manifest)), Some(gloo::file::Blob::new(bytes.as_slice()).into()))
    }
}

pub fn schema_file_parcel(file: &File) -> Parcel {
    (Request::Store(Stock::SchemaFile), Some(file.clone().into()))
}

fn bundled_parcel(schema: String, blob: Option<Blob>) -> Parcel {
    (Request::Store(if blob.is_some() { Stock::BundledSchema(schema) } else { Stock::NoSchema(schema) }), blob)
}

pub async fn fetch_schema(name: &str) -> Result<Blob, String> {
    let broken = |_| "the connection failed".to_owned();
    let response = gloo::net::http::Request::get(&format!("./schemas/{name}.bin")).send().await.map_err(broken)?;
    if !response.ok() {
        return Err(format!("the server answered {}", response.status()));
    }
    let bytes = response.binary().await.map_err(broken)?;
    Ok(gloo::file::Blob::new(bytes.as_slice()).into())
}
