//! Encodings and hashes.

use std::collections::BTreeSet;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use sha2::{Digest, Sha256, Sha512};

use super::arguments::{Arguments, Function, known};
use super::yaml;
use crate::eval::{EvalError, MappingKind, Result, SequenceKind, Value, invalid, number};

/// A space becomes a plus sign afterwards.
const ESCAPED_IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "base64encode" => |call| call.texts().map(|[text]| to_base64(text.as_bytes())),
        "base64decode" => |call| call.texts().and_then(|[text]| from_utf8(from_base64(&text)?)),
        "textencodebase64" => |call| match call.texts()? {
            [text, encoding] if encoding.eq_ignore_ascii_case("UTF-8") => Ok(to_base64(text.as_bytes())),
            [text, encoding] if encoding.eq_ignore_ascii_case("UTF-16LE") => {
                Ok(to_base64(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()))
            }
            _ => Err(EvalError::Unknown),
        },
        "textdecodebase64" => |call| {
            let [text, name] = call.texts()?;
            let unicode = [encoding_rs::UTF_8, encoding_rs::UTF_16LE, encoding_rs::UTF_16BE];
            let encoding =
                unicode.iter().find(|each| each.name().eq_ignore_ascii_case(&name)).ok_or(EvalError::Unknown)?;
            let bytes = from_base64(&text)?;
            let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
            text.map_or_else(|| invalid("the bytes are not in this encoding"), |text| Ok(Value::text(text)))
        },
        "urlencode" => |call| {
            call.texts()
                .map(|[text]| Value::text(utf8_percent_encode(&text, ESCAPED_IN_QUERY).to_string().replace(' ', "+")))
        },
        "urldecode" => |call| call.texts().and_then(|[text]| from_query(&text)),
        "csvdecode" => from_csv,
        "jsonencode" => |call| to_json(call.only()?).map(Value::text),
        "jsondecode" => |call| match serde_json::from_str(&call.only()?.to_text()?) {
            Ok(json) => Ok(from_json(&json)),
            Err(_) => invalid("the text is not JSON"),
        },
        "yamldecode" => |call| yaml::decode(&call.only()?.to_text()?, call.budget),
        "yamlencode" => |call| yaml::encode(known(call.only()?)?).map(Value::text),
        "md5" => |call| call.texts().map(|[text]| to_hexadecimal(&md5::Md5::digest(text.as_bytes()))),
        "sha1" => |call| call.texts().map(|[text]| to_hexadecimal(&sha1::Sha1::digest(text.as_bytes()))),
        "sha256" => |call| call.texts().map(|[text]| to_hexadecimal(&Sha256::digest(text.as_bytes()))),
        "sha512" => |call| call.texts().map(|[text]| to_hexadecimal(&Sha512::digest(text.as_bytes()))),
        "base64sha256" => |call| call.texts().map(|[text]| to_base64(Sha256::digest(text.as_bytes()))),
        "base64sha512" => |call| call.texts().map(|[text]| to_base64(Sha512::digest(text.as_bytes()))),
        _ => return None,
    })
}

pub fn to_base64(bytes: impl AsRef<[u8]>) -> Value {
    Value::text(BASE64.encode(bytes))
}

fn from_base64(text: &str) -> Result<Vec<u8>> {
    BASE64.decode(text.replace(['\r', '\n'], "")).or_else(|_| invalid("the text is not Base64"))
}

pub fn from_utf8(bytes: Vec<u8>) -> Result<Value> {
    String::from_utf8(bytes).map(Value::text).or_else(|_| invalid("the bytes are not UTF-8"))
}

fn to_hexadecimal(bytes: &[u8]) -> Value {
    Value::text(hex::encode(bytes))
}

fn from_query(text: &str) -> Result<Value> {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    if !text.split('%').skip(1).all(is_escape) {
        return invalid("a percent sign starts no escape");
    }
    from_utf8(percent_decode_str(&text.replace('+', " ")).collect()).map_err(|_| EvalError::Unknown)
}

fn from_csv(arguments: &Arguments<'_>) -> Result<Value> {
    let text = arguments.only()?.to_text()?;
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let names: Vec<Rc<str>> = reader.headers().map_err(|_| EvalError::Unknown)?.iter().map(Rc::from).collect();
    if names.is_empty() || names.iter().collect::<BTreeSet<_>>().len() < names.len() {
        return invalid("the first line must name each column once");
    }
    let rows = reader.records().map(|record| {
        let record = record.or_else(|_| invalid("a line has the wrong number of fields"))?;
        Ok(Value::mapping(MappingKind::Object, names.iter().cloned().zip(record.iter().map(Value::text))))
    });
    Ok(Value::sequence(SequenceKind::List, rows.collect::<Result<Vec<_>>>()?))
}

pub fn from_json(json: &serde_json::Value) -> Value {
    match json {
        serde_json::Value::Null => Value::Null,
        serde_json::Value::Bool(flag) => Value::Bool(*flag),
        serde_json::Value::Number(number) => match number.as_i128() {
            Some(integer) => Value::Number(integer.into()),
            None => number
                .as_f64()
                .and_then(|double| number::from_double(double).ok())
                .map_or(Value::Unknown, Value::Number),
        },
        serde_json::Value::String(text) => Value::text(text),
        serde_json::Value::Array(items) => Value::sequence(SequenceKind::Tuple, items.iter().map(from_json)),
        serde_json::Value::Object(entries) => Value::mapping(
            MappingKind::Object,
            entries.iter().map(|(key, member)| (key.as_str().into(), from_json(member))),
        ),
    }
}

pub fn to_json(value: &Value) -> Result<String> {
    Ok(match value {
        Value::Null => "null".to_owned(),
        Value::Text(text) => quote(text),
        Value::Sequence(_, items) => {
            format!("[{}]", items.content.iter().map(to_json).collect::<Result<Vec<_>>>()?.join(","))
        }
        Value::Mapping(..) => {
            let members = value.entries()?.iter().map(|(key, value)| Ok(format!("{}:{}", quote(key), to_json(value)?)));
            format!("{{{}}}", members.collect::<Result<Vec<_>>>()?.join(","))
        }
        other => other.to_text()?.to_string(),
    })
}

/// Quotes a string as Go does, which also escapes the characters that are unsafe inside HTML.
fn quote(text: &str) -> String {
    let escape = |json: String, character: char| json.replace(character, &format!("\\u{:04x}", u32::from(character)));
    let unsafe_characters =
        ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().filter(|character| text.contains(*character));
    unsafe_characters.fold(serde_json::Value::from(text).to_string(), escape)
}
