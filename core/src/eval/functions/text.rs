//! Functions on strings. Terraform counts a string's length in grapheme clusters.

use regex_lite::{Captures, Regex};
use unicode_segmentation::UnicodeSegmentation;

use super::arguments::{Arguments, Function};
use super::format;
use crate::eval::budget::fits;
use crate::eval::{EvalError, MappingKind, Result, SequenceKind, Value, invalid};

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "chomp" => |call| call.texts().map(|[text]| Value::text(text.trim_end_matches(['\r', '\n']))),
        "endswith" => |call| call.texts().map(|[text, end]| Value::Bool(text.ends_with(&*end))),
        "startswith" => |call| call.texts().map(|[text, start]| Value::Bool(text.starts_with(&*start))),
        "strcontains" => |call| call.texts().map(|[text, part]| Value::Bool(text.contains(&*part))),
        "format" => |call| call.first_and_rest().and_then(|(pattern, values)| format::one(&pattern.to_text()?, values)),
        "formatlist" => format::list,
        "indent" => |call| {
            let [width, text] = call.exactly()?;
            let width = width.to_count()?;
            fits(width).and_then(|()| replace_all(&text.to_text()?, "\n", &format!("\n{}", " ".repeat(width))))
        },
        "join" => join,
        "lower" => |call| call.texts().map(|[text]| Value::text(text.chars().map(lower).collect::<String>())),
        "upper" => |call| call.texts().map(|[text]| Value::text(text.chars().map(upper).collect::<String>())),
        "title" => |call| call.texts().map(|[text]| title(&text)),
        "regex" => |call| matches(call, 1)?.pop().map_or_else(|| invalid("the pattern does not match"), Ok),
        "regexall" => |call| Ok(Value::sequence(SequenceKind::List, matches(call, usize::MAX)?)),
        "replace" => replace,
        "split" => |call| match call.texts()? {
            [separator, text] if separator.is_empty() => Ok(Value::texts(text.split_inclusive(|_| true))),
            [separator, text] => Ok(Value::texts(text.split(&*separator))),
        },
        "strrev" => |call| call.texts().map(|[text]| Value::text(text.graphemes(true).rev().collect::<String>())),
        "substr" => substring,
        "trim" => |call| call.texts().map(|[text, set]| Value::text(text.trim_matches(|end| set.contains(end)))),
        "trimprefix" => {
            |call| call.texts().map(|[text, start]| Value::text(text.strip_prefix(&*start).unwrap_or(&text)))
        }
        "trimsuffix" => |call| call.texts().map(|[text, end]| Value::text(text.strip_suffix(&*end).unwrap_or(&text))),
        "trimspace" => |call| call.texts().map(|[text]| Value::text(text.trim())),
        _ => return None,
    })
}

/// Go changes the case of one character at a time, and never into two.
fn upper(character: char) -> char {
    let mut upper = character.to_uppercase();
    upper.next().filter(|_| upper.len() == 0).unwrap_or(character)
}

fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

fn title(text: &str) -> Value {
    let ends_word = |character: char| {
        if character.is_ascii() { !character.is_alphanumeric() && character != '_' } else { character.is_whitespace() }
    };
    let with_previous = std::iter::once(' ').chain(text.chars()).zip(text.chars());
    Value::text(
        with_previous
            .map(|(previous, current)| if ends_word(previous) { upper(current) } else { current })
            .collect::<String>(),
    )
}

fn join(arguments: &Arguments<'_>) -> Result<Value> {
    let (separator, lists) = arguments.first_and_rest()?;
    let (separator, lists) = (separator.to_text()?, lists.iter().map(Value::items).collect::<Result<Vec<_>>>()?);
    let texts = lists.into_iter().flatten().map(Value::to_text).collect::<Result<Vec<_>>>()?;
    fits(texts.len().saturating_mul(separator.len())).map(|()| Value::text(texts.join(&separator)))
}

fn substring(arguments: &Arguments<'_>) -> Result<Value> {
    let [text, offset, length] = arguments.exactly()?;
    let (text, offset, length) = (text.to_text()?, offset.to_integer()?, length.to_integer()?);
    let skipped = if offset < 0 { (offset + text.graphemes(true).count() as i128).max(0) } else { offset };
    let [skipped, length] = [skipped, length].map(|count| usize::try_from(count).unwrap_or(usize::MAX));
    Ok(Value::text(text.graphemes(true).skip(skipped).take(length).collect::<String>()))
}

fn replace(arguments: &Arguments<'_>) -> Result<Value> {
    let [text, old, new] = arguments.texts()?;
    let Some(pattern) = old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        return replace_all(&text, &old, &new);
    };
    let regex = compile(pattern, &text, arguments)?;
    let growth = regex.find_iter(&text).map(|found| new.len().saturating_mul(1 + found.len()));
    fits(growth.fold(0, usize::saturating_add)).map(|()| Value::text(regex.replace_all(&text, &*new)))
}

fn replace_all(text: &str, old: &str, new: &str) -> Result<Value> {
    fits(text.matches(old).count().saturating_mul(new.len())).map(|()| Value::text(text.replace(old, new)))
}

/// A pattern that does not compile is unknown, because Go accepts some that this engine does not, such as `\pL`.
fn compile(pattern: &str, text: &str, arguments: &Arguments<'_>) -> Result<Regex> {
    arguments.budget.spend(100 + pattern.len().saturating_mul(8 + text.len()) / 4)?;
    // This engine can ignore case only in ASCII.
    let mut flags = pattern.split("(?").skip(1).flat_map(|group| group.chars().take_while(char::is_ascii_alphabetic));
    if flags.any(|flag| flag == 'i') && !(pattern.is_ascii() && text.is_ascii()) {
        return Err(EvalError::Unknown);
    }
    Regex::new(pattern).map_err(|_| EvalError::Unknown)
}

fn matches(arguments: &Arguments<'_>, most: usize) -> Result<Vec<Value>> {
    let [pattern, text] = arguments.texts()?;
    let regex = compile(&pattern, &text, arguments)?;
    let names: Vec<&str> = regex.capture_names().flatten().collect();
    if !names.is_empty() && names.len() + 1 != regex.captures_len() {
        return invalid("named and unnamed groups cannot be mixed");
    }
    let value = |captures: Captures<'_>| {
        let mut groups = captures.iter().map(|group| group.map_or(Value::Null, |group| Value::text(group.as_str())));
        match groups.next() {
            Some(whole) if captures.len() == 1 => whole,
            _ if names.is_empty() => Value::sequence(SequenceKind::Tuple, groups),
            _ => Value::mapping(MappingKind::Object, names.iter().map(|name| (*name).into()).zip(groups)),
        }
    };
    Ok(regex.captures_iter(&text).take(most).map(value).collect())
}
