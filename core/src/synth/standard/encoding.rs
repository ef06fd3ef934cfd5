//! Bytes as text and back, and hashes of them.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use sha2::Digest;

use crate::synth::machine::{Machine, Outcome, Result, Value};

/// Encodes a text. Invalid input is an error, because Node and Python treat it differently.
pub fn bytes_of<'a>(m: &Machine<'a>, text: &'a str, encoding: &str) -> Result<'a, &'a [u8]> {
    let bytes: Option<Vec<u8>> = match normal_name(encoding).as_str() {
        "utf8" => return Ok(text.as_bytes()),
        "ascii" if text.is_ascii() => return Ok(text.as_bytes()),
        "latin1" => text.chars().map(|character| u8::try_from(character).ok()).collect(),
        "base64" | "base64url" => {
            let standard = text.replace(['\n', '\r', ' '], "").replace('-', "+").replace('_', "/");
            STANDARD_NO_PAD.decode(standard.trim_end_matches('=')).ok()
        }
        "hex" => {
            let digit = |byte: &u8| char::from(*byte).to_digit(16);
            text.as_bytes()
                .chunks(2)
                .map(|pair| u8::try_from(digit(pair.first()?)? * 16 + digit(pair.get(1)?)?).ok())
                .collect()
        }
        _ => None,
    };
    match bytes.map(|bytes| m.bytes(&bytes)) {
        Some(Value::Bytes(bytes)) => Ok(bytes),
        _ => Err(m.unsupported(format!("this text in the encoding {encoding}"))),
    }
}

pub fn text_of<'a>(m: &Machine<'a>, bytes: &'a [u8], encoding: &str) -> Result<'a, &'a str> {
    let text = match (normal_name(encoding).as_str(), std::str::from_utf8(bytes)) {
        ("utf8", Ok(text)) => return Ok(text),
        ("utf8sig", Ok(text)) => return Ok(text.strip_prefix('\u{feff}').unwrap_or(text)),
        ("ascii", Ok(text)) if text.is_ascii() => return Ok(text),
        ("utf8", Err(_)) if m.is_python() => return Err(m.throw("UnicodeDecodeError", "the bytes are not UTF-8")),
        ("utf8", Err(_)) => String::from_utf8_lossy(bytes).into_owned(),
        ("latin1", _) => bytes.iter().copied().map(char::from).collect(),
        ("base64", _) => STANDARD.encode(bytes),
        ("base64url", _) => URL_SAFE_NO_PAD.encode(bytes),
        ("hex", _) => hex::encode(bytes),
        _ => return Err(m.unsupported(format!("these bytes in the encoding {encoding}"))),
    };
    m.spend(text.len() / 4)?;
    m.fits_in_text(text.len()).map(|()| m.keep(text))
}

/// The bytes of a value. A string is encoded as UTF-8.
pub fn content<'a>(m: &Machine<'a>, value: Value<'a>) -> Result<'a, &'a [u8]> {
    match m.revealed(value)? {
        Value::Bytes(bytes) => Ok(bytes),
        revealed => m.string(revealed).map(str::as_bytes),
    }
}

/// The name of the encoding that a program passes. The default is UTF-8.
pub fn encoding_named<'a>(m: &Machine<'a>, name: Value<'a>) -> Result<'a, &'a str> {
    name.given().map_or(Ok("utf8"), |name| m.string(name))
}

pub fn digest<'a>(m: &Machine<'a>, algorithm: &str, bytes: &[u8]) -> Outcome<'a> {
    m.spend(bytes.len() / 8)?;
    Ok(match normal_name(algorithm).as_str() {
        "md5" => m.bytes(&md5::Md5::digest(bytes)),
        "sha1" => m.bytes(&sha1::Sha1::digest(bytes)),
        "sha224" => m.bytes(&sha2::Sha224::digest(bytes)),
        "sha256" => m.bytes(&sha2::Sha256::digest(bytes)),
        "sha384" => m.bytes(&sha2::Sha384::digest(bytes)),
        "sha512" => m.bytes(&sha2::Sha512::digest(bytes)),
        _ => return Err(m.unsupported(format!("the hash {algorithm}"))),
    })
}

/// Percent-encodes bytes. Letters, digits and the characters in `kept` stay as they are.
pub fn percent_encoded<'a>(m: &Machine<'a>, bytes: &[u8], kept: &str) -> Outcome<'a> {
    let mut text = String::new();
    for &byte in bytes {
        m.spend(1 + kept.len() / 32)?;
        if byte.is_ascii_alphanumeric() || byte.is_ascii() && kept.as_bytes().contains(&byte) {
            text.push(byte.into());
        } else {
            m.append(&mut text, percent_encoding::percent_encode_byte(byte))?;
            m.spend(4)?;
        }
    }
    Ok(m.text(text))
}

pub fn percent_decoded<'a>(m: &Machine<'a>, text: &'a str) -> Outcome<'a> {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        m.spend(8)?;
        let (digits, rest) = part.split_at_checked(2).ok_or_else(|| m.unsupported("a % without two digits"))?;
        bytes.extend([bytes_of(m, digits, "hex")?, rest.as_bytes()].concat());
    }
    String::from_utf8(bytes).map(|text| m.text(text)).map_err(|_| m.unsupported("escapes that are not UTF-8"))
}

fn normal_name(name: &str) -> String {
    match name.to_ascii_lowercase().replace(['-', '_'], "").as_str() {
        "binary" | "iso88591" => "latin1".to_owned(),
        other => other.to_owned(),
    }
}
