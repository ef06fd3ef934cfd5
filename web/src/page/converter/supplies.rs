//! What every worker is given before its first job: schemas, and the files that no job has.

use std::collections::BTreeMap;

use web_sys::{Blob, File};

use crate::protocol::{Request, Stock};
use crate::work::Content;

/// Paths, each with its content unless storage has not kept that.
pub type OtherFiles = Vec<(String, Option<Content>)>;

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
        bundled.chain(self.schema_files.iter().map(schema_file_parcel)).chain(self.other_files_parcels())
    }

    pub fn add_bundled(&mut self, schema: String, blob: Option<Blob>) -> Parcel {
        self.bundled.insert(schema.clone(), blob.clone());
        bundled_parcel(schema, blob)
    }

    pub fn other_files_parcels(&self) -> [Parcel; 2] {
        let (mut manifest, mut bytes, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        for (place, content) in self.other_files.iter().cloned() {
            match content {
                Some(content) => {
                    manifest.push((place, content.bytes().len()));
                    bytes.extend_from_slice(content.bytes());
                }
                None => missing.push(place),
            }
        }
        let bundle = gloo::file::Blob::new(bytes.as_slice()).into();
        [(Request::Store(Stock::OtherFiles(manifest)), Some(bundle)), (Request::Store(Stock::Missing(missing)), None)]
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
