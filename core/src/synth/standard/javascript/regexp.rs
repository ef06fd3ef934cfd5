//! `RegExp`, and the methods of strings that take one.

use super::index::index_of;
use crate::synth::machine::{Builtin, Call, Class, Found, Machine, Native, Outcome, Result, Value};
use crate::synth::standard::characters::{self, after, between};
use crate::synth::standard::define::{made_by, partial_class};
use crate::synth::standard::regex::{Anchoring, Match, Regex};
use crate::synth::syntax::Collection;

const SOURCE: &str = "<source>";
const FLAGS: &str = "<flags>";
const LAST_INDEX: &str = "lastIndex";

pub fn class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    partial_class(m, "RegExp", Builtin { member: Some(member), ..made_by(|m, call| make(m, call.at(0), call.at(1))) })
}

pub fn is_regexp(value: Value<'_>) -> bool {
    value.as_object().is_some_and(|object| object.class.is_a("RegExp"))
}

fn make<'a>(m: &Machine<'a>, source: Value<'a>, flags: Value<'a>) -> Outcome<'a> {
    let mut flags: Vec<char> =
        flags.given().or(source.field(FLAGS).given()).map_or(Ok(""), |flags| m.string(flags))?.chars().collect();
    flags.sort_unstable();
    if let Some(flag) = flags.iter().find(|flag| !"gimsu".contains(**flag)) {
        return Err(m.unsupported(format!("the flag {flag} of a regular expression")));
    }
    let source = if is_regexp(source) { source.field(SOURCE) } else { m.revealed_text(source)?.into() };
    Ok(m.object(class(m), [(SOURCE, source), (FLAGS, m.text(String::from_iter(flags))), (LAST_INDEX, 0.0.into())])
        .into())
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match name {
        "source" => return Ok(Some(this.field(SOURCE))),
        "flags" => return Ok(Some(this.field(FLAGS))),
        "global" => return Ok(Some(is_global(this).into())),
        "exec" => |m, call| execute(m, call.this, m.revealed_text(call.at(0))?),
        "test" => |m, call| Ok((!execute(m, call.this, m.revealed_text(call.at(0))?)?.is_nullish()).into()),
        "toString" => {
            |m, call| m.join(["".into(), call.this.field(SOURCE), call.this.field(FLAGS)], "/").map(Value::Text)
        }
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

fn is_global(regexp: Value<'_>) -> bool {
    regexp.field(FLAGS).as_text().is_some_and(|flags| flags.contains('g'))
}

/// A string is taken as a pattern.
fn compiled<'a>(m: &Machine<'a>, regexp: Value<'a>) -> Result<'a, Regex> {
    let source = if is_regexp(regexp) { regexp.field(SOURCE) } else { regexp };
    Regex::new(m, m.string(source)?, regexp.field(FLAGS).as_text().unwrap_or_default())
}

fn execute<'a>(m: &Machine<'a>, regexp: Value<'a>, text: &'a str) -> Outcome<'a> {
    let (regex, index) = (compiled(m, regexp)?, if is_global(regexp) { m.count(regexp.field(LAST_INDEX))? } else { 0 });
    let found = regex.find(m, text, characters::offset(m, text, index)?, Anchoring::Anywhere)?;
    let found = if index > characters::length(m, text)? { None } else { found };
    if is_global(regexp) {
        m.set_field(
            regexp,
            LAST_INDEX,
            characters::index(m, text, found.as_ref().map_or(0, |found| found.span().end))?.into(),
        )?;
    }
    found.map_or(Ok(Value::Null), |found| match_array(m, &regex, &found))
}

fn match_array<'a>(m: &Machine<'a>, regex: &Regex, found: &Match<'a>) -> Outcome<'a> {
    let array = m.sequence(Collection::List, found.groups().map(Value::from));
    let index = characters::index(m, found.text, found.span().start)?.into();
    let groups = named_groups(m, &regex.names, found).into();
    array.members.set(Some(m.record([("index", index), ("input", found.text.into()), ("groups", groups)])));
    Ok(array.into())
}

fn named_groups<'a>(m: &Machine<'a>, names: &[(String, usize)], found: &Match<'a>) -> Option<Value<'a>> {
    (!names.is_empty())
        .then(|| m.record(names.iter().map(|(name, number)| (m.keep(name), found.group(*number).into()))).into())
}

pub fn match_text<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let text = m.string(call.this)?;
    if !is_global(call.at(0)) {
        return execute(m, call.at(0), text);
    }
    let matches = compiled(m, call.at(0))?.find_all(m, text, usize::MAX)?;
    m.set_field(call.at(0), LAST_INDEX, 0.0.into())?;
    Ok(if matches.is_empty() { Value::Null } else { m.list(matches.iter().map(|found| found.group(0).into())) })
}

pub fn match_all<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    if m.truthy(call.at(0).field(LAST_INDEX))? {
        return Err(m.unsupported("matchAll from the middle of a text"));
    }
    let regex = compiled(m, call.at(0))?;
    let matches = regex.find_all(m, m.string(call.this)?, usize::MAX)?;
    Ok(m.iterator(matches.iter().map(|found| match_array(m, &regex, found)).collect::<Result<Vec<_>>>()?))
}

pub fn search<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let text = m.string(call.this)?;
    index_of(m, text, compiled(m, call.at(0))?.find(m, text, 0, Anchoring::Anywhere)?.map(|found| found.span().start))
}

pub fn split<'a>(m: &Machine<'a>, text: &'a str, regexp: Value<'a>) -> Result<'a, Vec<Value<'a>>> {
    let matches = compiled(m, regexp)?.find_all(m, text, usize::MAX)?;
    if text.is_empty() && !matches.is_empty() {
        return Ok(Vec::new());
    }
    let (mut parts, mut start) = (Vec::new(), 0);
    for found in matches {
        if found.span().end > start && found.span().start < text.len() {
            parts.push(between(text, start..found.span().start).into());
            parts.extend(found.groups().skip(1).map(Value::from));
            start = found.span().end;
        }
    }
    parts.push(after(text, start).into());
    Ok(parts)
}

/// `replace` and `replaceAll`. An outside value in the replacement is passed on.
pub fn replace<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let (text, pattern) = (m.string(call.this)?, call.at(0));
    let most = if call.name == "replaceAll" || is_global(pattern) { usize::MAX } else { 1 };
    let (matches, names) = if is_regexp(pattern) {
        let regex = compiled(m, pattern)?;
        (regex.find_all(m, text, most)?, regex.names)
    } else {
        (occurrences(m, text, m.revealed_text(pattern)?, most)?, Vec::new())
    };
    if is_global(pattern) {
        m.set_field(pattern, LAST_INDEX, 0.0.into())?;
    }
    let (mut replaced, mut start) = (String::new(), 0);
    for found in matches {
        m.append(&mut replaced, between(text, start..found.span().start))?;
        start = found.span().end;
        let named = named_groups(m, &names, &found);
        if let Value::Function(_) | Value::Class(_) = call.at(1) {
            let place = [characters::index(m, text, found.span().start)?.into(), text.into()];
            let answer = m.apply(call.at(1), found.groups().map(Value::from).chain(place).chain(named))?;
            m.append(&mut replaced, m.to_text(answer)?)?;
        } else {
            expand(m, m.to_text(call.at(1))?, &found, named, &mut replaced)?;
        }
    }
    m.append(&mut replaced, after(text, start)).map(|()| m.text(replaced))
}

fn occurrences<'a>(m: &Machine<'a>, text: &'a str, sought: &str, most: usize) -> Result<'a, Vec<Match<'a>>> {
    let found = |(start, _)| {
        m.heap.count(size_of::<Match>() * 2);
        let whole = start..start + sought.len();
        m.spend(4).map(|()| Match { text, spans: vec![Some(whole.clone())], whole })
    };
    text.match_indices(sought).take(most).map(found).collect()
}

/// Expands `$1`, `$&` and the other patterns of a replacement.
fn expand<'a>(
    m: &Machine<'a>,
    mut rest: &str,
    found: &Match<'a>,
    named: Option<Value<'a>>,
    into: &mut String,
) -> Result<'a, ()> {
    while let Some((plain, code)) = rest.split_once('$') {
        let numbered = |digits: usize| {
            let number = code.get(..digits).filter(|digits| !digits.starts_with('+'))?.parse().ok()?;
            (1..found.spans.len()).contains(&number).then(|| (found.group(number).unwrap_or_default(), digits))
        };
        let by_name = || {
            let (groups, (name, _)) = (named?, code.strip_prefix('<')?.split_once('>')?);
            Some((groups.field(name).as_text().unwrap_or_default(), name.len() + 2))
        };
        let (filled, length) = match between(code, 0..1) {
            "$" => ("$", 1),
            "&" => (between(found.text, found.span()), 1),
            "`" => (between(found.text, 0..found.span().start), 1),
            "'" => (after(found.text, found.span().end), 1),
            "<" if named.is_some() => m.spend(code.len() / 32).map(|()| by_name().unwrap_or(("$", 0)))?,
            _ => numbered(2).or_else(|| numbered(1)).unwrap_or(("$", 0)),
        };
        m.append(into, plain)?;
        m.append(into, filled)?;
        rest = after(code, length);
    }
    m.append(into, rest)
}
