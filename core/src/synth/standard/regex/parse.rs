//! Reads a pattern.

use super::pattern::{self, Anchor, Flags, Node, Part, Regex, Repeat, Set};
use crate::synth::machine::{Machine, Result, Unwind};
use crate::synth::standard::characters::{self, after, between, leading};

pub fn parse<'a>(m: &Machine<'a>, pattern: &str, flags: Flags) -> Result<'a, Regex> {
    m.spend(pattern.len() * 4)?;
    m.has_room_for(pattern.len().saturating_mul(128))?;
    let mut parser = Parser { m, pattern, rest: pattern, flags, group_count: 0, names: Vec::new() };
    let root = parser.choice()?;
    if !parser.rest.is_empty() {
        return Err(parser.refusal());
    }
    Ok(Regex { root, flags, group_count: parser.group_count, names: parser.names })
}

struct Parser<'p, 'a> {
    m: &'p Machine<'a>,
    pattern: &'p str,
    rest: &'p str,
    flags: Flags,
    group_count: usize,
    names: Vec<(String, usize)>,
}

impl<'p, 'a> Parser<'p, 'a> {
    fn choice(&mut self) -> Result<'a, Node> {
        let mut branches = vec![self.sequence()?];
        while self.takes("|") {
            branches.push(self.sequence()?);
        }
        Ok(match <[Node; 1]>::try_from(branches) {
            Ok([only]) => only,
            Err(branches) => Node::Choice(branches),
        })
    }

    fn sequence(&mut self) -> Result<'a, Node> {
        let mut nodes = Vec::new();
        self.skip_layout();
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let first_group = self.group_count + 1;
            let inner = self.m.nested(|| self.atom())?;
            self.skip_layout();
            nodes.push(match self.counts() {
                Some((least, most)) if least > most => return Err(self.refusal()),
                Some((least, most)) => {
                    let (is_lazy, groups) = (self.takes("?"), first_group..self.group_count + 1);
                    Node::Repeat(Box::new(Repeat { inner, least, most, is_lazy, groups }))
                }
                None => inner,
            });
            self.skip_layout();
        }
        Ok(Node::Sequence(nodes))
    }

    fn skip_layout(&mut self) {
        while self.flags.is_verbose
            && self.rest.starts_with(|character: char| character == '#' || character.is_ascii_whitespace())
        {
            let comment =
                if self.rest.starts_with('#') { leading(self.rest, |character| character != '\n') } else { "" };
            self.rest = after(self.rest, comment.len()).trim_ascii_start();
        }
    }

    /// The least and the most repetitions of a quantifier. Returns `None` if there is none, as for a literal brace.
    fn counts(&mut self) -> Option<(usize, usize)> {
        let marks = [("*", (0, usize::MAX)), ("+", (1, usize::MAX)), ("?", (0, 1))];
        if let Some((_, counts)) = marks.into_iter().find(|(mark, _)| self.takes(mark)) {
            return Some(counts);
        }
        let inside = leading(self.rest.strip_prefix('{')?, |character| character.is_ascii_digit() || character == ',');
        let rest = after(self.rest, 1 + inside.len()).strip_prefix('}')?;
        let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
        let least =
            if least.is_empty() && !inside.is_empty() && self.m.is_python() { 0 } else { least.parse().ok()? };
        let most = if most.is_empty() { usize::MAX } else { most.parse().ok()? };
        self.rest = rest;
        Some((least, most))
    }

    fn atom(&mut self) -> Result<'a, Node> {
        let set = |parts, is_negated| Node::Character(Set { parts, is_negated });
        Ok(match self.character()? {
            '(' => self.group()?,
            '[' => Node::Character(self.set()?),
            '^' => Node::Anchor(Anchor::LineStart),
            '$' => Node::Anchor(Anchor::LineEnd),
            '.' if self.flags.dot_takes_all => set(Vec::new(), true),
            '.' => set(
                pattern::line_breaks(self.m).iter().map(|character| Part::Range(*character, *character)).collect(),
                true,
            ),
            '*' | '+' | '?' => return Err(self.refusal()),
            '\\' if self.takes("b") => Node::Anchor(Anchor::Boundary),
            '\\' if self.takes("B") => Node::Anchor(Anchor::NoBoundary),
            '\\' if self.m.is_python() && self.takes("A") => Node::Anchor(Anchor::Start),
            '\\' if self.m.is_python() && self.takes("Z") => Node::Anchor(Anchor::End),
            '\\' if !self.m.is_python() && self.takes("k<") => self.named_reference('>')?,
            '\\' if self.rest.starts_with(|digit| ('1'..='9').contains(&digit)) => {
                let number = self.take(|digit| digit.is_ascii_digit()).parse().ok();
                Node::Reference(number.filter(|number| *number <= self.group_count).ok_or_else(|| self.refusal())?)
            }
            '\\' => set(vec![self.escape()?], false),
            character => set(vec![Part::Range(character, character)], false),
        })
    }

    fn group(&mut self) -> Result<'a, Node> {
        let is_python = self.m.is_python();
        let looks = [("?=", false, false), ("?!", false, true), ("?<=", true, false), ("?<!", true, true)];
        let node = if let Some((_, is_behind, is_negated)) = looks.into_iter().find(|(mark, ..)| self.takes(mark)) {
            let (groups_before, inner) = (self.group_count, Box::new(self.choice()?));
            // JavaScript would fill them from right to left.
            if is_behind && self.group_count > groups_before {
                return Err(self.refusal());
            }
            Node::Look { inner, is_behind, is_negated }
        } else if self.takes("?:") {
            self.choice()?
        } else if is_python && self.takes("?P=") {
            return self.named_reference(')');
        } else {
            self.group_count += 1;
            if self.takes(if is_python { "?P<" } else { "?<" }) {
                let name = self.name('>')?.to_owned();
                self.names.push((name, self.group_count));
            }
            Node::Group(self.group_count, Box::new(self.choice()?))
        };
        if self.takes(")") { Ok(node) } else { Err(self.refusal()) }
    }

    fn named_reference(&mut self, end: char) -> Result<'a, Node> {
        let name = self.name(end)?;
        self.m.spend(self.names.len())?;
        let known = self.names.iter().find(|(known, _)| known == name);
        known.map(|(_, number)| Node::Reference(*number)).ok_or_else(|| self.refusal())
    }

    fn name(&mut self, end: char) -> Result<'a, &'p str> {
        let name = self.take(|character| character.is_alphanumeric() || character == '_');
        if self.character()? == end { Ok(name) } else { Err(self.refusal()) }
    }

    fn set(&mut self) -> Result<'a, Set> {
        let (is_negated, mut parts) = (self.takes("^"), Vec::new());
        // Python reads a `]` at the start of a set as a literal character.
        while self.m.is_python() && parts.is_empty() || !self.takes("]") {
            let first = self.part()?;
            if self.rest.starts_with("-]") || !self.takes("-") {
                parts.push(first);
                continue;
            }
            match (first, self.part()?) {
                (Part::Range(low, _), Part::Range(high, _)) if low > high => return Err(self.refusal()),
                (Part::Range(low, _), Part::Range(high, _)) => parts.push(Part::Range(low, high)),
                (first, last) => parts.extend([first, Part::Range('-', '-'), last]),
            }
        }
        Ok(Set { parts, is_negated })
    }

    fn part(&mut self) -> Result<'a, Part> {
        match self.character()? {
            '\\' => self.escape(),
            character => Ok(Part::Range(character, character)),
        }
    }

    fn escape(&mut self) -> Result<'a, Part> {
        let character = match self.character()? {
            class @ ('d' | 'D' | 's' | 'S' | 'w' | 'W') => return Ok(Part::Class(class)),
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            '0' if !self.rest.starts_with(|digit: char| digit.is_ascii_digit()) => '\0',
            'x' => self.code(2)?,
            'u' => self.code(4)?,
            other if other.is_ascii_alphanumeric() => return Err(self.refusal()),
            other => other,
        };
        Ok(Part::Range(character, character))
    }

    fn code(&mut self, length: usize) -> Result<'a, char> {
        let code = u32::from_str_radix(between(self.rest, 0..length), 16).ok();
        self.rest = after(self.rest, length);
        code.and_then(char::from_u32).ok_or_else(|| self.refusal())
    }

    fn character(&mut self) -> Result<'a, char> {
        let character = self.rest.chars().next().ok_or_else(|| self.refusal())?;
        if character.len_utf16() > 1 && !self.flags.is_unicode && !self.m.is_python() {
            return Err(characters::lone_surrogate(self.m));
        }
        self.rest = after(self.rest, character.len_utf8());
        Ok(character)
    }

    fn take(&mut self, passes: fn(char) -> bool) -> &'p str {
        let taken = leading(self.rest, passes);
        self.rest = after(self.rest, taken.len());
        taken
    }

    fn takes(&mut self, mark: &str) -> bool {
        self.rest.strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    fn refusal(&self) -> Unwind<'a> {
        self.m.unsupported(format!("the regular expression {}", self.pattern.chars().take(200).collect::<String>()))
    }
}
