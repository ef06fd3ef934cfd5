//! Follows the blocks of HCL that is still being typed, which the parser would refuse.

/// A block's keyword and labels.
pub type Header<'a> = Vec<&'a str>;

pub struct Outline<'a> {
    /// The top-level blocks, and `["locals", name]` for each local value.
    pub declared: Vec<Header<'a>>,
    /// The place of the word at the end of the text.
    pub place: Place<'a>,
}

pub enum Place<'a> {
    /// A comment, a string or a name of the user's choice.
    Text,
    /// The first label of a top-level block with this keyword.
    Label(&'a str),
    /// The start of a line in these blocks.
    Body(Vec<Header<'a>>),
    /// In an expression, after these names and their dots.
    Value(Vec<&'a str>),
}

enum Frame<'a> {
    Block(Header<'a>),
    /// It keeps the names before the bracket, because a reference continues after an index.
    Bracket(Vec<&'a str>),
    /// It keeps the text that ends the template: a quote, or a heredoc's marker.
    Template(&'a str),
}

#[derive(Default)]
struct Scanner<'a> {
    frames: Vec<Frame<'a>>,
    declared: Vec<Header<'a>>,
    /// The words of the statement so far, until it turns out to be an argument.
    words: Header<'a>,
    is_in_value: bool,
    steps: Vec<&'a str>,
    follows_dot: bool,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let (mut scanner, mut rest) = (Scanner::default(), text.trim_end_matches(is_in_name));
        let place = loop {
            let outcome = match scanner.frames.last() {
                _ if rest.is_empty() => Err(scanner.place()),
                Some(&Frame::Template(end)) => Ok(scanner.template(rest, end)),
                _ => scanner.code(rest),
            };
            match outcome {
                Ok(after) => rest = after,
                Err(place) => break place,
            }
        };
        Self { declared: scanner.declared, place }
    }
}

impl<'a> Scanner<'a> {
    /// Consumes one token and gives the rest. If the text ends inside the token, the error is the place of that end.
    fn code(&mut self, text: &'a str) -> Result<&'a str, Place<'a>> {
        let (first, rest) = split_first(text).ok_or_else(|| self.place())?;
        let followed_dot = std::mem::replace(&mut self.follows_dot, first == '.');
        match first {
            _ if first == '#' || text.starts_with("//") => {
                return text.find('\n').and_then(|end| text.get(end..)).ok_or(Place::Text);
            }
            '/' if rest.starts_with('*') => return rest.split_once("*/").map(|(_, after)| after).ok_or(Place::Text),
            '<' if rest.starts_with('<') => {
                let (marker, after) = name(rest.trim_start_matches(['<', '-']));
                self.frames.extend((!marker.is_empty()).then_some(Frame::Template(marker)));
                return Ok(after);
            }
            '"' if !self.is_in_value => return self.label(rest),
            '"' => self.frames.push(Frame::Template("\"")),
            '=' if !self.is_in_value => {
                if matches!(self.frames.as_slice(), [Frame::Block(header)] if *header == ["locals"]) {
                    self.declared.extend(self.words.first().map(|name| vec!["locals", name]));
                }
                self.is_in_value = true;
            }
            '{' if !self.is_in_value => {
                self.declared.extend(self.frames.is_empty().then(|| self.words.clone()));
                self.frames.push(Frame::Block(std::mem::take(&mut self.words)));
            }
            '{' | '[' | '(' => self.frames.push(Frame::Bracket(std::mem::take(&mut self.steps))),
            '}' | ']' | ')' => match self.frames.pop() {
                Some(Frame::Bracket(steps)) => self.steps = steps,
                _ => self.end_statement(),
            },
            '\n' if !matches!(self.frames.last(), Some(Frame::Bracket(_))) => self.end_statement(),
            _ if is_in_name(first) => {
                let (word, after) = name(text);
                if !followed_dot {
                    self.steps.clear();
                }
                if self.is_in_value { &mut self.steps } else { &mut self.words }.push(word);
                return Ok(after);
            }
            _ => {}
        }
        Ok(rest)
    }

    fn label(&mut self, text: &'a str) -> Result<&'a str, Place<'a>> {
        let Some((label, after)) = text.split_once(['"', '\n']) else {
            let is_type = self.frames.is_empty() && self.words.len() == 1;
            return Err(self.words.first().filter(|_| is_type).map_or(Place::Text, |keyword| Place::Label(keyword)));
        };
        self.words.push(label);
        Ok(after)
    }

    /// Consumes one character, one escape or the opening of an interpolation, and gives the rest.
    fn template(&mut self, text: &'a str, end: &'a str) -> &'a str {
        let is_quoted = end == "\"";
        let escapes: &[&str] = if is_quoted { &["$${", "%%{", "\\\\", "\\\""] } else { &["$${", "%%{"] };
        if let Some(after) = escapes.iter().find_map(|escape| text.strip_prefix(escape)) {
            return after;
        }
        if let Some(after) = text.strip_prefix("${").or(text.strip_prefix("%{")) {
            self.frames.push(Frame::Bracket(Vec::new()));
            return after;
        }
        let closed = match text.strip_prefix('\n') {
            // A string that was left open ends with its line.
            Some(_) if is_quoted => Some(text),
            Some(next) => {
                let (marker, after) = name(next.trim_start_matches([' ', '\t']));
                (marker == end).then_some(after)
            }
            None => text.strip_prefix('"').filter(|_| is_quoted),
        };
        if closed.is_some() {
            self.frames.pop();
        }
        closed.unwrap_or_else(|| split_first(text).map_or("", |(_, rest)| rest))
    }

    fn end_statement(&mut self) {
        (self.words, self.is_in_value) = (Vec::new(), false);
    }

    fn place(&self) -> Place<'a> {
        let header = |frame: &Frame<'a>| if let Frame::Block(header) = frame { Some(header.clone()) } else { None };
        match self.frames.last() {
            Some(Frame::Template(_)) => Place::Text,
            _ if self.is_in_value => Place::Value(if self.follows_dot { self.steps.clone() } else { Vec::new() }),
            _ if self.words.is_empty() => Place::Body(self.frames.iter().filter_map(header).collect()),
            _ => Place::Text,
        }
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '-'
}

/// The name that the text starts with, and the rest.
fn name(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(is_in_name).len())
}

fn split_first(text: &str) -> Option<(char, &str)> {
    let mut characters = text.chars();
    Some((characters.next()?, characters.as_str()))
}
