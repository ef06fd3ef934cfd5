//! `Buffer`, for reading only.

use crate::synth::machine::{Call, Found, Machine, Native, Outcome, Result, Value};
use crate::synth::standard::encoding::{bytes_of, content, encoding_named, text_of};

pub fn from<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    match call.at(0) {
        bytes @ Value::Bytes(_) => Ok(bytes),
        numbers @ Value::List(_) => {
            let bytes: Result<Vec<u8>> = m.items(numbers)?.into_iter().map(|item| Ok(m.integer(item)? as u8)).collect();
            Ok(m.bytes(&bytes?))
        }
        text => bytes_of(m, m.string(text)?, encoding_named(m, call.at(1))?).map(Value::Bytes),
    }
}

pub fn statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match name {
        "from" => from as Native,
        "isBuffer" => |_, call| Ok(matches!(call.at(0), Value::Bytes(_)).into()),
        "byteLength" => |m, call| Ok(content(m, from(m, call)?)?.len().into()),
        "concat" => |m, call| {
            let parts: Vec<&[u8]> =
                m.items(call.at(0))?.into_iter().map(|item| content(m, item)).collect::<Result<_>>()?;
            m.fits_in_text(parts.iter().map(|part| part.len()).fold(0, usize::saturating_add))?;
            Ok(m.bytes(&parts.concat()))
        },
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

pub fn member<'a>(m: &Machine<'a>, bytes: &'a [u8], name: &'a str) -> Found<'a> {
    let run: Native = match name {
        "length" | "byteLength" => return Ok(Some(bytes.len().into())),
        "toString" => |m, call| text_of(m, part(m, call, 1)?, encoding_named(m, call.at(0))?).map(Value::Text),
        "slice" | "subarray" => |m, call| part(m, call, 0).map(Value::Bytes),
        "equals" => |_, call| Ok(call.this.is(call.at(0)).into()),
        _ => return Ok(None),
    };
    m.method(name, Value::Bytes(bytes), run)
}

/// The bytes between the offsets in the argument at `position` and in the next one.
fn part<'a>(m: &Machine<'a>, call: &Call<'a>, position: usize) -> Result<'a, &'a [u8]> {
    let bytes = content(m, call.this)?;
    let (start, end) =
        (m.bound(call.at(position), bytes.len(), 0)?, m.bound(call.at(position + 1), bytes.len(), bytes.len())?);
    Ok(bytes.get(start..end).unwrap_or_default())
}
