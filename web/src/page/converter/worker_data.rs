//! The data that every new worker gets before its first job: the schemas, and the files that are not part of a job.

use std::collections::BTreeMap;

use web_sys::{Blob, File};

use crate::protocol::{Request, Upload};
use crate::work::Content;

/// Paths, each with its content if the browser has it.
pub type OtherFiles = Vec<(String, Option<Content>)>;

/// A request and its attachment.
pub type Envelope = (Request, Option<Blob>);

#[derive(Default)]
pub struct WorkerData {
    pub other_files: OtherFiles,
    /// The schema files that the user has opened.
    pub schema_files: Vec<File>,
    /// The bundled schemas by name. A failed download is `None`.
    bundled: BTreeMap<String, Option<Blob>>,
}

impl WorkerData {
    pub fn all(&self) -> impl Iterator<Item = Envelope> {
        let bundled = self.bundled.iter().map(|(schema, blob)| bundled_envelope(schema.clone(), blob.clone()));
        bundled.chain(self.schema_files.iter().map(schema_file_envelope)).chain(self.other_files_envelopes())
    }

    pub fn add_bundled(&mut self, schema: String, blob: Option<Blob>) -> Envelope {
        self.bundled.insert(schema.clone(), blob.clone());
        bundled_envelope(schema, blob)
    }

    pub fn other_files_envelopes(&self) -> [Envelope; 2] {
        let (mut manifest, mut bytes, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        for (path, content) in self.other_files.iter().cloned() {
            match content {
                Some(content) => {
                    manifest.push((path, content.bytes().len()));
                    bytes.extend_from_slice(content.bytes());
                }
                None => missing.push(path),
            }
        }
        let bundle = gloo::file::Blob::new(bytes.as_slice()).into();
        [
            (Request::Upload(Upload::OtherFiles(manifest)), Some(bundle)),
            (Request::Upload(Upload::Missing(missing)), None),
        ]
    }
}

pub fn schema_file_envelope(file: &File) -> Envelope {
    (Request::Upload(Upload::SchemaFile), Some(file.clone().into()))
}

fn bundled_envelope(schema: String, blob: Option<Blob>) -> Envelope {
    (Request::Upload(if blob.is_some() { Upload::BundledSchema(schema) } else { Upload::NoSchema(schema) }), blob)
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
