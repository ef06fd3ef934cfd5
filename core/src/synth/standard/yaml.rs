//! Reads YAML. The packages agree on its structure, but not on what a plain word means.

use std::collections::BTreeMap;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::json::{integer, null};
use super::regex::{self, Regex};
use crate::source::Code;
use crate::synth::machine::{Machine, Outcome, Result, Table, Value};

/// Each document of a text, as the named package reads it: `PyYAML`, `js-yaml` or `yaml`.
pub fn documents<'a>(m: &Machine<'a>, text: &'a str, package: &'a str) -> Outcome<'a> {
    m.spend(text.len() * 10)?;
    let is_old = package == "PyYAML";
    let mut reader = Reader {
        m,
        events: Parser::new_from_str(text.trim_start_matches('\u{feff}')),
        anchors: BTreeMap::new(),
        is_old,
        merges: package != "yaml",
        scalar: Regex::new(m, if is_old { SCALAR_1_1 } else { SCALAR_1_2 }, "")?,
    };
    let mut documents = Vec::new();
    loop {
        match reader.event()? {
            Event::StreamEnd => return Ok(m.list(documents)),
            Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
            event => documents.push(reader.node(event)?),
        }
    }
}

/// The groups are a decimal, an octal and a hexadecimal integer, a float, and the unsupported forms. Those are dates,
/// infinities, base 60, base 2, and forms that the releases of a package read differently.
const SCALAR_1_1: &str = concat!(
    r"^(?:([-+]?(?:0|[1-9][0-9_]*))|0([0-7_]+)|0x([0-9a-fA-F_]+)",
    r"|((?:[-+]?[0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)(?:[eE][-+][0-9]+)?)",
    r"|([-+]?(?:0b[01_]+|0[0-7_]+|0x[0-9a-fA-F_]+|[1-9][0-9_]*(?::[0-5]?[0-9])+|[0-9][0-9_]*(?::[0-5]?[0-9])+\.[0-9_]*",
    r"|\.(?:inf|Inf|INF|nan|NaN|NAN))|[0-9]{4}-[0-9][0-9]?-[0-9][0-9]?(?:[Tt \t].*)?))$",
);
const SCALAR_1_2: &str = concat!(
    r"^(?:([-+]?[0-9]+)|0o([0-7]+)|0x([0-9a-fA-F]+)",
    r"|((?:[-+]?[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)",
    r"|([-+]?(?:0b[01_]+|0o[0-7_]+|0x[0-9a-fA-F_]+|[0-9][0-9_]*(?:\.[0-9_]*)?(?:[eE][-+]?[0-9]+)?|\.[0-9_]+(?:[eE][-+]?[0-9]+)?",
    r"|\.(?:inf|Inf|INF|nan|NaN|NAN))|[0-9]{4}-[0-9][0-9]?-[0-9][0-9]?(?:[Tt \t].*)?))$",
);

struct Reader<'r, 'a> {
    m: &'r Machine<'a>,
    events: Parser<'a, StrInput<'a>>,
    anchors: BTreeMap<usize, Value<'a>>,
    /// YAML 1.1, in which `no` is false and `010` is eight.
    is_old: bool,
    /// Whether the key `<<` brings in other mappings.
    merges: bool,
    scalar: Regex,
}

impl<'a> Reader<'_, 'a> {
    fn event(&mut self) -> Result<'a, Event<'a>> {
        match self.events.next() {
            Some(Ok((event, _))) => Ok(event),
            // Some packages accept text that is not quite valid, so the program must not catch this error.
            Some(Err(error)) => Err(self.m.stop(
                Code::InvalidData,
                format!("This call is given invalid YAML: {error}."),
                "Correct the YAML.",
            )),
            None => Ok(Event::StreamEnd),
        }
    }

    fn node(&mut self, start: Event<'a>) -> Outcome<'a> {
        let m = self.m;
        let (anchor, value) = m.nested(|| {
            Ok(match start {
                Event::Alias(anchor) => {
                    (0, *self.anchors.get(&anchor).ok_or_else(|| m.unsupported("YAML that refers to itself"))?)
                }
                Event::Scalar(text, ScalarStyle::Plain, anchor, None) => (anchor, self.plain(m.keep(text))?),
                Event::Scalar(text, _, anchor, tag)
                    if tag.as_ref().is_none_or(|tag| tag.is_yaml_core_schema() && tag.suffix == "str") =>
                {
                    (anchor, m.text(text))
                }
                Event::SequenceStart(anchor, None) => (anchor, m.list(self.until(&Event::SequenceEnd)?)),
                Event::MappingStart(anchor, None) => (anchor, self.mapping()?.into()),
                _ => return Err(m.unsupported("a tag in YAML")),
            })
        })?;
        self.anchors.insert(anchor, value);
        Ok(value)
    }

    fn until(&mut self, end: &Event<'a>) -> Result<'a, Vec<Value<'a>>> {
        let mut nodes = Vec::new();
        loop {
            match self.event()? {
                event if event == *end => return Ok(nodes),
                event => nodes.push(self.node(event)?),
            }
        }
    }

    fn mapping(&mut self) -> Result<'a, &'a Table<'a>> {
        let (m, nodes) = (self.m, self.until(&Event::MappingEnd)?);
        let mut pairs = nodes.as_chunks::<2>().0.to_vec();
        let is_merge = |key: Value<'a>| self.merges && key.is("<<".into());
        if self.is_old {
            pairs.sort_by_key(|[key, _]| !is_merge(*key));
        }
        let (table, own) = (m.record([]), Table::default());
        for [key, value] in pairs {
            if is_merge(key) {
                self.merge(table, value)?;
                continue;
            }
            let key = match key {
                _ if self.is_old => m.key(key)?,
                Value::Null | Value::List(_) | Value::Table(_) => return Err(m.unsupported("this key in YAML")),
                _ => m.to_text(key)?.into(),
            };
            if own.lookup(key).is_some() && !self.is_old {
                return Err(m.throw("Error", format!("the YAML has the key {} twice", m.to_text(key)?)));
            }
            own.insert(key, key);
            m.extend(table, [(key, value)]);
        }
        Ok(table)
    }

    /// The earlier of several sources wins. The packages differ in the order that the keys end in.
    fn merge(&self, table: &Table<'a>, sources: Value<'a>) -> Result<'a, ()> {
        let mut sources = sources.as_list().map_or_else(|| vec![sources], |list| list.to_vec());
        if self.is_old {
            sources.reverse();
        } else {
            let message = "The key << in YAML merges here, as in js-yaml 4. From release 5 on it is a plain key.";
            self.m.notice(Code::ReleaseDependentResult, message, "Check the release that you use.");
        }
        for source in sources {
            let source =
                source.as_table().ok_or_else(|| self.m.unsupported("a YAML merge of a value that is not a mapping"))?;
            let entries = self.m.entries(source.into())?.into_iter();
            self.m.extend(table, entries.filter(|(key, _)| self.is_old || table.lookup(*key).is_none()));
        }
        Ok(())
    }

    fn plain(&self, word: &'a str) -> Outcome<'a> {
        let m = self.m;
        match word {
            "" | "~" | "null" | "Null" | "NULL" => return Ok(null(m)),
            "true" | "True" | "TRUE" => return Ok(true.into()),
            "false" | "False" | "FALSE" => return Ok(false.into()),
            "yes" | "Yes" | "YES" | "on" | "On" | "ON" if self.is_old => return Ok(true.into()),
            "no" | "No" | "NO" | "off" | "Off" | "OFF" if self.is_old => return Ok(false.into()),
            _ if !word.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) => {
                return Ok(word.into());
            }
            _ => {}
        }
        let Some(found) = self.scalar.find(m, word, 0, regex::Anchoring::Start)? else { return Ok(word.into()) };
        match [1, 2, 3, 4].map(|group| found.group(group).map(|digits| digits.replace('_', ""))) {
            [Some(digits), ..] => integer(m, &digits, 10),
            [_, Some(digits), ..] => integer(m, &digits, 8),
            [_, _, Some(digits), _] => integer(m, &digits, 16),
            [.., Some(digits)] => Ok(digits.parse::<f64>().ok().into()),
            _ => Err(m.stop(
                Code::AmbiguousYamlValue,
                format!("Twinform cannot follow the value {word} in YAML."),
                "If it is text, put it in quotes.",
            )),
        }
    }
}
