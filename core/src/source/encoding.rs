//! Turns the bytes of a file into text.

/// Decodes UTF-8, or the encoding that a byte order mark names. `None` if the bytes are not such text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed && !text.contains('\0')).then(|| text.into_owned())
}
