//! The methods of strings and bytes.

use super::format;
use crate::synth::machine::{Call, Machine, Native, Outcome, Result, Value, is_printable};
use crate::synth::standard::characters::{self, after, between, classified, is_space};
use crate::synth::standard::define::is_among;
use crate::synth::standard::encoding::{bytes_of, content, encoding_named, text_of};

const LINE_BREAKS: [char; 10] = ['\n', '\r', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}'];

pub fn method<'a>(name: &str) -> Option<Native<'a>> {
    cutting(name).or_else(|| searching(name)).or_else(|| making(name)).or_else(|| testing(name))
}

pub fn bytes_method<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "decode" => |m, call| {
            // `errors` makes no difference for valid bytes, and invalid bytes are refused.
            let is_strict = call.named(1, "errors").given().is_none_or(|errors| errors.is("strict".into()));
            match text_of(m, content(m, call.this)?, encoding_named(m, call.named(0, "encoding"))?) {
                Err(_) if !is_strict => Err(m.unsupported("bytes that cannot be decoded")),
                text => text.map(Value::Text),
            }
        },
        "hex" => |m, call| match call.positional.is_empty() {
            true => text_of(m, content(m, call.this)?, "hex").map(Value::Text),
            false => Err(m.unsupported("a separator in hex()")),
        },
        _ if is_among(
            name,
            "count endswith find join lower lstrip replace rstrip split splitlines startswith strip upper",
        ) =>
        {
            as_text
        }
        _ => return None,
    })
}

/// On ASCII, a method of bytes does what that of strings does.
fn as_text<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let deeply = |value: Value<'a>, change: &dyn Fn(Value<'a>) -> Outcome<'a>| match value {
        Value::List(list) => {
            Ok(m.sequence(list.kind, m.items(value)?.into_iter().map(change).collect::<Result<Vec<_>>>()?).into())
        }
        _ => change(value),
    };
    let decoded = |value| {
        if let Value::Bytes(_) = value { text_of(m, content(m, value)?, "ascii").map(Value::Text) } else { Ok(value) }
    };
    let arguments: Result<Vec<_>> = call.positional.iter().map(|value| deeply(*value, &decoded)).collect();
    let result = m.call_method(decoded(call.this)?, call.name, arguments?)?;
    deeply(result, &|value| Ok(value.as_text().map_or(value, |text| Value::Bytes(text.as_bytes()))))
}

fn cutting<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "strip" | "lstrip" | "rstrip" => |m, call| {
            if call.name == "strip"
                && call.positional.is_empty()
                && let Some(trimmed) = m.outside_trimmed(call.this)
            {
                return Ok(trimmed);
            }
            let (text, marks) = (own(m, call)?, call.at(0).given().map(|marks| m.string(marks)).transpose()?);
            m.spend(text.len().saturating_mul(marks.map_or(0, str::len) / 64) / 4)?;
            let is_cut = |character| marks.map_or_else(|| is_space(m, character), |marks| marks.contains(character));
            let text = if call.name == "rstrip" { text } else { text.trim_start_matches(is_cut) };
            Ok(if call.name == "lstrip" { text } else { text.trim_end_matches(is_cut) }.into())
        },
        "removeprefix" => {
            |m, call| Ok(own(m, call)?.strip_prefix(m.string(call.at(0))?).map_or(call.this, Value::Text))
        }
        "removesuffix" => {
            |m, call| Ok(own(m, call)?.strip_suffix(m.string(call.at(0))?).map_or(call.this, Value::Text))
        }
        "partition" => |m, call| {
            let (text, mark) = (own(m, call)?, separator(m, call.at(0))?);
            Ok(m.tuple(
                text.split_once(mark).map_or([text, "", ""], |(head, tail)| [head, mark, tail]).map(Value::Text),
            ))
        },
        "rpartition" => |m, call| {
            let (text, mark) = (own(m, call)?, separator(m, call.at(0))?);
            Ok(m.tuple(
                text.rsplit_once(mark).map_or(["", "", text], |(head, tail)| [head, mark, tail]).map(Value::Text),
            ))
        },
        "split" | "rsplit" => split as Native,
        "splitlines" => |m, call| {
            let (mut rest, keeps_ends) = (own(m, call)?, m.truthy(call.named(0, "keepends"))?);
            let lines = std::iter::from_fn(|| {
                let end = rest.find(LINE_BREAKS).or((!rest.is_empty()).then_some(rest.len()))?;
                let next =
                    if after(rest, end).starts_with("\r\n") { end + 2 } else { rest.ceil_char_boundary(end + 1) };
                let line = between(rest, 0..if keeps_ends { next } else { end });
                rest = after(rest, next);
                Some(line.into())
            });
            Ok(m.list(m.gather(lines)?))
        },
        _ => return None,
    })
}

fn searching<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "startswith" | "endswith" => |m, call| {
            let Some((_, text)) = window(m, call)? else { return Ok(false.into()) };
            let choices = if call.at(0).as_list().is_some() { call.at(0) } else { m.tuple([call.at(0)]) };
            let fits = |choice| {
                m.string(choice).map(|affix| {
                    if call.name == "startswith" { text.starts_with(affix) } else { text.ends_with(affix) }
                })
            };
            Ok(m.find(choices, fits)?.is_some().into())
        },
        "count" => |m, call| {
            let sought = m.string(call.at(0))?;
            let count = window(m, call)?.map_or(0, |(_, text)| text.matches(sought).count());
            m.spend(count).map(|()| count.into())
        },
        "find" | "rfind" | "index" | "rindex" => |m, call| {
            let sought = m.string(call.at(0))?;
            let offset = |text: &str| if call.name.starts_with('r') { text.rfind(sought) } else { text.find(sought) };
            match window(m, call)?.and_then(|(start, text)| Some((start, text, offset(text)?))) {
                Some((start, text, offset)) => Ok((start + characters::index(m, text, offset)?).into()),
                None if call.name.ends_with("find") => Ok(Value::Integer(-1)),
                None => Err(m.throw("ValueError", "substring not found")),
            }
        },
        _ => return None,
    })
}

fn making<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "lower" => |m, call| characters::recased(m, own(m, call)?, str::to_lowercase),
        "upper" => |m, call| characters::recased(m, own(m, call)?, str::to_uppercase),
        "casefold" => |m, call| recased(m, call, |_, _| false),
        "swapcase" => |m, call| recased(m, call, |_, character| character.is_lowercase()),
        "capitalize" => |m, call| recased(m, call, |before, _| before.is_none()),
        "title" => |m, call| recased(m, call, |before, _| !before.is_some_and(is_cased)),
        "ljust" | "rjust" | "center" | "zfill" => pad as Native,
        "join" => |m, call| {
            let items = m.items(call.at(0))?;
            match items
                .iter()
                .find(|item| item.as_text().is_none() && !matches!(item, Value::Unknown(_) | Value::Token(_)))
            {
                Some(other) => Err(m.type_error("a string", *other)),
                None => m.join(items, m.to_text(call.this)?).map(Value::Text),
            }
        },
        "replace" => |m, call| {
            let (text, old) = (own(m, call)?, m.string(call.at(0))?);
            let new =
                if let Value::Unknown(unknown) = call.at(1) { m.unknown_text(unknown)?.into() } else { call.at(1) };
            let parts = m.gather(text.splitn(most_parts(m, call.named(2, "count"))?, old).map(Value::Text))?;
            m.join(parts, new.as_text().ok_or_else(|| m.type_error("a string", new))?).map(Value::Text)
        },
        "translate" => |m, call| {
            let translated = |character: Value<'a>| {
                let code = character
                    .as_text()
                    .and_then(|text| text.chars().next())
                    .map(|character| i64::from(u32::from(character)));
                match call.at(0).as_table().and_then(|table| table.lookup(code.into())) {
                    Some(code @ Value::Integer(_)) => m.apply(m.standard().global(m, "chr")?.into(), [code]),
                    other => Ok(other.map_or(character, |text| text.given().unwrap_or("".into()))),
                }
            };
            m.join(m.items(own(m, call)?.into())?.into_iter().map(translated).collect::<Result<Vec<_>>>()?, "")
                .map(Value::Text)
        },
        "encode" => |m, call| {
            call.keyword("errors");
            bytes_of(m, own(m, call)?, encoding_named(m, call.named(0, "encoding"))?).map(Value::Bytes)
        },
        "format" => |m, call| format::fill(m, call.this, &call.positional, m.record(call.other_keywords()).into()),
        "format_map" => |m, call| format::fill(m, call.this, &[], call.at(0)),
        _ => return None,
    })
}

fn testing<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "isascii" => |m, call| Ok(own(m, call)?.is_ascii().into()),
        "isspace" => |m, call| {
            own(m, call).map(|text| (!text.is_empty() && text.chars().all(|character| is_space(m, character))).into())
        },
        "isprintable" => |m, call| Ok(characters_of(m, call)?.into_iter().all(is_printable).into()),
        "isalpha" => |m, call| are_all(characters_of(m, call)?, char::is_alphabetic),
        "isalnum" => |m, call| are_all(characters_of(m, call)?, char::is_alphanumeric),
        "isdigit" | "isdecimal" | "isnumeric" => {
            |m, call| are_all(characters_of(m, call)?, |character| character.is_ascii_digit())
        }
        "islower" => |m, call| {
            are_all(
                characters_of(m, call)?.into_iter().filter(|character| is_cased(*character)).collect(),
                char::is_lowercase,
            )
        },
        "isupper" => |m, call| {
            are_all(
                characters_of(m, call)?.into_iter().filter(|character| is_cased(*character)).collect(),
                char::is_uppercase,
            )
        },
        "istitle" => |m, call| {
            Ok((own(m, call)?.contains(is_cased) && m.call_method(call.this, "title", [])?.is(call.this)).into())
        },
        "isidentifier" => |m, call| match own(m, call)?.starts_with(|first: char| first.is_ascii_digit()) {
            true => Ok(false.into()),
            false => are_all(characters_of(m, call)?, |character| character == '_' || character.is_alphanumeric()),
        },
        _ => return None,
    })
}

/// `str.maketrans`
pub fn translation<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let code = |it: Value<'a>| {
        it.as_text().and_then(|text| text.chars().next()).map_or(it, |character| i64::from(u32::from(character)).into())
    };
    let entries = match call.positional.as_slice() {
        [table] => m.entries(*table)?,
        _ => {
            let removed = call.at(2).given().map_or(Ok(Vec::new()), |removed| m.items(removed))?;
            let swapped = m.items(call.at(0))?.into_iter().zip(m.items(call.at(1))?.into_iter().map(code));
            swapped.chain(removed.into_iter().map(|character| (character, Value::Undefined))).collect()
        }
    };
    let table = m.record([]);
    m.extend(table, entries.into_iter().map(|(character, value)| (code(character), value)));
    Ok(table.into())
}

fn own<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, &'a str> {
    m.string(call.this)
}

fn characters_of<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, Vec<char>> {
    let text = own(m, call)?;
    m.spend(text.len() * 4)?;
    text.chars().map(|character| classified(m, character)).collect()
}

/// An empty list gives false.
fn are_all<'a>(characters: Vec<char>, passes: fn(char) -> bool) -> Outcome<'a> {
    Ok((!characters.is_empty() && characters.into_iter().all(passes)).into())
}

fn is_cased(character: char) -> bool {
    character.is_lowercase() || character.is_uppercase()
}

/// `is_upper` gets the previous character and the current one, and says whether the current one becomes upper case.
fn recased<'a>(m: &Machine<'a>, call: &Call<'a>, is_upper: fn(Option<char>, char) -> bool) -> Outcome<'a> {
    let (mut text, mut before) = (String::new(), None);
    for character in characters_of(m, call)? {
        if is_upper(before.replace(character), character) {
            text.extend(character.to_uppercase())
        } else {
            text.extend(character.to_lowercase())
        }
    }
    Ok(m.text(text))
}

/// The part between the second and third arguments, and its index. `None` if it starts after its end.
fn window<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, Option<(usize, &'a str)>> {
    let text = own(m, call)?;
    let length = characters::length(m, text)?;
    let (start, end) = (m.bound(call.at(1), length, 0)?, m.bound(call.at(2), length, length)?);
    if start > end || call.at(1).as_number().is_some_and(|start| start > length as f64) {
        return Ok(None);
    }
    Ok(Some((start, characters::part(m, text, start..end)?)))
}

fn separator<'a>(m: &Machine<'a>, given: Value<'a>) -> Result<'a, &'a str> {
    Some(m.string(given)?).filter(|mark| !mark.is_empty()).ok_or_else(|| m.throw("ValueError", "empty separator"))
}

/// The largest number of parts for a largest number of splits. A negative number means no limit.
fn most_parts<'a>(m: &Machine<'a>, cuts: Value<'a>) -> Result<'a, usize> {
    let cuts = cuts.given().map_or(Ok(-1), |cuts| m.integer(cuts))?;
    Ok(usize::try_from(cuts).map_or(usize::MAX, |cuts| cuts.saturating_add(1)))
}

fn split<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let (mut rest, is_forward) = (own(m, call)?, call.name == "split");
    let (mark, mut most) = (call.named(0, "sep").given(), most_parts(m, call.named(1, "maxsplit"))?);
    let is_gap = |character| is_space(m, character);
    let mut parts = match mark.map(|mark| separator(m, mark)).transpose()? {
        Some(mark) if is_forward => m.gather(rest.splitn(most, mark).map(Value::Text))?,
        Some(mark) => m.gather(rest.rsplitn(most, mark).map(Value::Text))?,
        None => m.gather(std::iter::from_fn(|| {
            let text = if is_forward { rest.trim_start_matches(is_gap) } else { rest.trim_end_matches(is_gap) };
            most = most.saturating_sub(1);
            let cut = if is_forward {
                text.split_once(is_gap)
            } else {
                text.rsplit_once(is_gap).map(|(rest, word)| (word, rest))
            };
            let word;
            (word, rest) = cut.filter(|_| most > 0).unwrap_or((text, ""));
            (!word.is_empty()).then_some(word.into())
        }))?,
    };
    if !is_forward {
        parts.reverse();
    }
    Ok(m.list(parts))
}

fn pad<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let (text, width) = (own(m, call)?, m.count(call.at(0))?);
    let lacking = width.saturating_sub(characters::length(m, text)?);
    let (filler, signs) = match call.name {
        "zfill" => ("0", usize::from(text.starts_with(['+', '-']))),
        _ => (call.at(1).given().map_or(Ok(" "), |filler| m.string(filler))?, 0),
    };
    let before = match call.name {
        "ljust" => 0,
        "center" => lacking / 2 + (lacking & width & 1),
        _ => lacking,
    };
    let parts = [
        between(text, 0..signs),
        m.repeated(filler, before)?,
        after(text, signs),
        m.repeated(filler, lacking - before)?,
    ];
    m.join(parts.map(Value::Text), "").map(Value::Text)
}
