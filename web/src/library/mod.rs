//! The functions of the npm package. Each turns JSON into a request of the core's `api`, and the response into JSON.

mod link;
mod source;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;
use serde_json::{Value, json};
use twinform_core::api::{self, DiffRequest, Error, GraphRequest, MemoryWorkspace, OutputFiles, Request, Session};

pub use source::Source;
use source::locate;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    /// If there are any, nothing was done: add these bundled schemas, and call again.
    needs: Vec<&'static str>,
    /// Nothing was done: set the Python parser, and call again.
    needs_python: bool,
    json: String,
    files: Option<Vec<(String, ByteBuf)>>,
}

type Result<T> = std::result::Result<T, Error>;

/// `schemas` are the call's own, and `options` is JSON. The error is about the call, and never about the source.
pub fn call(
    shared: &mut Session,
    function: &str,
    sources: Vec<Source>,
    schemas: &[String],
    options: &str,
) -> std::result::Result<Answer, String> {
    // A call's own schemas must not outlast it.
    let mut own = (!schemas.is_empty()).then(|| shared.clone());
    let session = own.as_mut().unwrap_or(shared);
    for schema in schemas {
        session.add_schema_json(schema.as_bytes()).map_err(|cause| format!("cannot use a schema: {cause}"))?;
    }
    match run(session, function, sources, options) {
        Ok(answer) => Ok(answer),
        Err(Error::MissingSchemas(needs)) => Ok(Answer { needs, ..Answer::default() }),
        Err(Error::MissingPythonParser) => Ok(Answer { needs_python: true, ..Answer::default() }),
        Err(Error::WrongCall(message)) => Err(message),
    }
}

fn run(session: &mut Session, function: &str, sources: Vec<Source>, options: &str) -> Result<Answer> {
    if let ("link", [Source::Text(text)]) = (function, sources.as_slice()) {
        return Ok(answer(&link::fragment(text, &parse(options)?)?));
    }
    let workspaces = sources.into_iter().map(Source::into_workspace).collect::<Result<Vec<_>>>()?;
    match (function, workspaces.as_slice()) {
        ("convert", [files]) => {
            let response = api::convert(session, files, &request(files, options)?)?;
            with_files(answer(&response), &response.output, files)
        }
        ("diff", [first, second]) => {
            let mut request: DiffRequest = parse(options)?;
            let [first_paths, second_paths] = request.paths_mut();
            locate(first, first_paths).and(locate(second, second_paths))?;
            Ok(answer(&api::diff(session, [first, second], &request)?))
        }
        ("graph", [files]) => {
            let mut request: GraphRequest = request(files, options)?;
            source::default_to_record(files, &mut request.input.path);
            Ok(answer(&api::graph(session, files, &request)?))
        }
        ("check", [files]) => Ok(answer(&api::check(session, files, &request(files, options)?)?)),
        ("migrate", [files]) => {
            let response = api::migrate(session, files, &request(files, options)?)?;
            with_files(answer(&response), &response.output, files)
        }
        ("verify", [files]) => Ok(answer(&api::verify(files, &request(files, options)?)?)),
        _ => Err(Error::WrongCall(format!("{function} takes a string"))),
    }
}

fn request<T: DeserializeOwned + Request>(files: &MemoryWorkspace, options: &str) -> Result<T> {
    let mut request: T = parse(options)?;
    locate(files, request.paths_mut())?;
    Ok(request)
}

fn parse<T: DeserializeOwned>(options: &str) -> Result<T> {
    // It goes through a value, because the line and the column in an error would be of JSON that the caller never saw.
    let parsed = serde_json::from_str::<Value>(options).and_then(T::deserialize);
    parsed.map_err(|error| Error::WrongCall(error.to_string()))
}

fn answer(response: &impl Serialize) -> Answer {
    Answer { json: json!(response).to_string(), ..Answer::default() }
}

fn with_files(answer: Answer, output: &OutputFiles, workspace: &MemoryWorkspace) -> Result<Answer> {
    let files = output.with_bytes(workspace).map_err(Error::WrongCall)?;
    Ok(Answer { files: Some(files.into_iter().map(|(file, bytes)| (file, bytes.into())).collect()), ..answer })
}
