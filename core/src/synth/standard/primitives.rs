//! The module `twinform`, which only built-in modules can import. It does what they cannot do in their own language.

use super::define::bound;
use super::encoding::{bytes_of, content, digest, encoding_named, percent_decoded, percent_encoded, text_of};
use super::{characters, dotenv, environment, glob, python, toml, yaml};
use crate::schema::naming::snake_case;
use crate::source::{Code, EntryKind, limits, path};
use crate::synth::machine::{Call, Found, Machine, Native, Outcome, Unwind, Value, no_op};

pub fn member<'a>(m: &Machine<'a>, _: Value<'a>, name: &'a str) -> Found<'a> {
    match snake_case(name).as_str() {
        "environment" => Ok(Some(environment::environment(m))),
        "ignore" => Ok(Some(no_op(m))),
        "entry_arguments" => Ok(Some(m.texts(m.context.project.command.arguments.iter().cloned()))),
        "entry_file" => Ok(Some(m.text(format!("/{}", m.context.project.entry)))),
        name => {
            let run = control(name).or_else(|| files(name)).or_else(|| data(name)).or_else(|| python::primitive(name));
            bound(m, Value::Undefined, m.keep(name), run)
        }
    }
}

fn control<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "unsupported" => |m, call| Err(m.unsupported(m.to_text(call.at(0))?)),
        "unknown" => |m, call| Ok(m.unknown(m.string(call.at(0))?)),
        "exit" => |m, call| Err(Unwind::Exit { has_failed: m.truthy(call.at(0))? }),
        "supply" => supply as Native,
        _ => return None,
    })
}

/// Sets variables of the environment from a table. Unless the second argument says so, those that are set stay.
fn supply<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let overrides = m.truthy(call.at(1))?;
    for (name, value) in m.entries(call.at(0))? {
        if let Value::Text(value) = value {
            m.load_variable(m.known_text(name)?, value, overrides)?;
        }
    }
    Ok(Value::Undefined)
}

fn files<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "working_folder" => |m, _| Ok(m.working_folder().into()),
        "calling_folder" => |m, _| {
            let sources = m.sources.borrow();
            Ok(sources.file(m.span.get().file).map(|file| m.text(format!("/{}", path::parent(&file.path)))).into())
        },
        "kind_at" => |m, call| {
            let kind = m.entry_kind(&m.locate(call.at(0))?).filter(|_| !call.at(0).is("".into()));
            Ok(kind.map(|kind| if kind == EntryKind::File { "file" } else { "folder" }).into())
        },
        "missing" => |m, call| Err(m.missing(&m.locate(call.at(0))?)),
        "list_folder" => |m, call| Ok(m.texts(m.list_folder(&m.locate(call.at(0))?)?)),
        "read_file" => |m, call| {
            let file = m.locate(call.at(0))?;
            let bytes = m.bytes(&m.read_file(&file, limits::CODE_TEXT_BYTES)?);
            if m.is_private(&file) || m.is_ignored(&file) { m.conceal_file(&file, bytes) } else { Ok(bytes) }
        },
        "write_file" => |m, call| {
            let file = m.locate(call.at(0))?;
            if m.entry_kind(path::parent(&file)) != Some(EntryKind::Folder) {
                return Err(m.missing(path::parent(&file)));
            }
            m.write_bytes(file, content(m, call.at(1))?, m.is_concealed(call.at(1)));
            Ok(Value::Undefined)
        },
        "copy_files" => {
            |m, call| m.copy_files(&m.locate(call.at(0))?, &m.locate(call.at(1))?).map(|()| Value::Undefined)
        }
        "make_folder" => |m, call| m.make_folder(&m.locate(call.at(0))?).map(|()| Value::Undefined),
        "remove_files" => |m, call| m.remove_files(&m.locate(call.at(0))?).map(|()| Value::Undefined),
        "find_files" => |m, call| {
            Ok(m.texts(glob::find(m, m.known_text(call.at(0))?, m.known_text(call.at(1))?, m.truthy(call.at(2))?)?))
        },
        "fits_pattern" => |m, call| glob::matches(m, m.string(call.at(0))?, m.string(call.at(1))?).map(Value::Bool),
        _ => return None,
    })
}

fn data<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "bytes_of" => |m, call| bytes_of(m, m.string(call.at(0))?, encoding_named(m, call.at(1))?).map(Value::Bytes),
        "text_of" => |m, call| text_of(m, content(m, call.at(0))?, encoding_named(m, call.at(1))?).map(Value::Text),
        "digest_of" => |m, call| digest(m, m.string(call.at(0))?, content(m, call.at(1))?),
        "percent_encoded" => |m, call| percent_encoded(m, content(m, call.at(0))?, m.string(call.at(1))?),
        "percent_decoded" => |m, call| percent_decoded(m, m.string(call.at(0))?),
        "index_at" => |m, call| characters::index(m, m.string(call.at(0))?, m.count(call.at(1))?).map(Value::from),
        "media_type" => |m, call| media_type(m, m.string(call.at(0))?),
        "parse_dotenv" => |m, call| match m.known(call.at(0))? {
            // Each value is concealed under its own name.
            Value::Bytes(bytes) => dotenv::parse(m, text_of(m, bytes, "utf8")?),
            text => dotenv::parse(m, m.string(text)?),
        },
        "parse_toml" => |m, call| toml::parse(m, text_of(m, content(m, call.at(0))?, "utf8")?),
        "parse_yaml" => {
            |m, call| yaml::documents(m, text_of(m, content(m, call.at(0))?, "utf8")?, m.string(call.at(1))?)
        }
        _ => return None,
    })
}

/// Python reads its table from the computer that it runs on, so for Python only the types that are the same everywhere
/// are supported.
fn media_type<'a>(m: &Machine<'a>, extension: &str) -> Outcome<'a> {
    Ok(Value::Text(match extension.to_ascii_lowercase().as_str() {
        "css" => "text/css",
        "csv" => "text/csv",
        "gif" => "image/gif",
        "htm" | "html" => "text/html",
        "jpeg" | "jpg" => "image/jpeg",
        "json" => "application/json",
        "pdf" => "application/pdf",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "txt" => "text/plain",
        "webmanifest" => "application/manifest+json",
        "zip" => "application/zip",
        "ico" => "image/vnd.microsoft.icon",
        script @ ("js" | "mjs") => {
            m.warn(
                Code::ReleaseDependentResult,
                format!("The media type of .{script} files is taken as text/javascript. Older releases have application/javascript."),
                "Check it against the objects that are deployed.",
            );
            "text/javascript"
        }
        _ if m.is_python() => return Err(m.unsupported(format!("the media type of .{extension} files"))),
        "avif" => "image/avif",
        "eot" => "application/vnd.ms-fontobject",
        "map" => "application/json",
        "md" => "text/markdown",
        "otf" => "font/otf",
        "ttf" => "font/ttf",
        "wasm" => "application/wasm",
        "webp" => "image/webp",
        "woff" => "font/woff",
        "woff2" => "font/woff2",
        "xml" => "application/xml",
        "yaml" | "yml" => "text/yaml",
        _ => return Err(m.unsupported(format!("the media type of .{extension} files"))),
    }))
}
