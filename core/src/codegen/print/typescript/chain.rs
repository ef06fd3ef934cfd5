//! Chains of members and method calls: `cluster.kubeConfig.get(0).host`.

use super::escape::string_literal;
use super::key::{KeyForm, key_form};
use super::printer::{INDENT, Printer};
use super::syntax::uncast;
use crate::codegen::print::document::Document;
use crate::codegen::print::shape::literal;
use crate::codegen::program::{Name, Package, Piece, Symbol, Text, Value};

/// The syntax around an expression, as far as it affects the layout of a chain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parent {
    Statement,
    Declaration,
    Field,
    Property,
    Other,
}

pub struct Chain<'a> {
    /// The start of the chain, which is neither a member nor a method call.
    pub head: &'a Value,
    links: Vec<Link<'a>>,
}

#[derive(Clone, Copy)]
struct Link<'a> {
    name: &'a str,
    /// `None` unless the link is a method call.
    arguments: Option<&'a [Value]>,
}

/// How deeply a simple argument may nest.
const SIMPLE_DEPTH: usize = 2;

static JSON: Value = Value::Class(Symbol { package: Package::Here, name: Name::Borrowed("JSON") });

impl<'a> Chain<'a> {
    pub fn of(value: &'a Value) -> Self {
        let mut head = uncast(value);
        let mut links = Vec::new();
        loop {
            let (receiver, name, arguments) = match head {
                Value::Member(receiver, name) | Value::Index(receiver, name) => (&**receiver, &**name, None),
                Value::Call(receiver, name, arguments) => (&**receiver, &**name, Some(arguments.as_slice())),
                Value::ParseJson(text) => (&JSON, "parse", Some(std::slice::from_ref(&**text))),
                _ => break,
            };
            links.push(Link { name, arguments });
            head = uncast(receiver);
        }
        links.reverse();
        Self { head, links }
    }

    /// The arguments of each method call.
    pub fn calls(&self) -> impl Iterator<Item = &'a [Value]> {
        self.links.iter().filter_map(|link| link.arguments)
    }

    /// The members between the head and the first call that stay with the head when the chain breaks.
    fn members_of_head(&self) -> usize {
        if matches!(self.head, Value::Reference(_)) {
            return 0;
        }
        self.links.iter().take_while(|link| link.arguments.is_none()).count()
    }
}

impl<'a> Printer<'a> {
    pub(super) fn chain(self, value: &'a Value, parent: Parent) -> Document<'a> {
        let mut chain = Chain::of(value);

        // Calls form a chain only up to the last that has ordinary arguments. The rest is appended link by link.
        let is_ordinary_call = |link: &Link<'a>| link.arguments.is_some_and(|list| self.lone_template(list).is_none());
        let tail = chain.links.split_off(chain.links.iter().rposition(is_ordinary_call).map_or(0, |index| index + 1));
        let calls_parent = if tail.is_empty() { parent } else { Parent::Other };
        let mut is_long = self.is_long(&chain, calls_parent);
        let mut code = if is_long { self.long_chain(&chain, calls_parent) } else { self.short_chain(&chain) };

        let mut follows_name = chain.links.is_empty() && self.identifier(chain.head).is_some();
        let mut follows_arguments = match chain.links.last() {
            Some(link) => link.has_arguments(),
            None => matches!(chain.head, Value::Reference(_)),
        };
        let first_of_last_members = tail.iter().rposition(|link| link.arguments.is_some()).map_or(0, |index| index + 1);
        for (index, link) in tail.iter().enumerate() {
            let is_last = index + 1 == tail.len();
            let is_callee = link.arguments.is_some();
            let stays = link.is_computed()
                || (parent == Parent::Field && index >= first_of_last_members)
                || (follows_name && (is_last || is_callee))
                || (is_last && !is_callee && parent == Parent::Declaration && (follows_arguments || is_long));
            let member = self.member(link);
            code += if stays { member } else { (self.documents.soft_line() + member).indent(INDENT).group() };
            if let Some(template) = link.arguments.and_then(|arguments| self.lone_template(arguments)) {
                code = code + "(" + self.text(template) + ")";
                is_long = false;
            }
            follows_name = false;
            follows_arguments = link.has_arguments();
        }
        code
    }

    /// Whether the chain has enough calls to be broken into one call a line.
    pub(super) fn is_long(self, chain: &Chain<'a>, parent: Parent) -> bool {
        chain.calls().count() > 1 + usize::from(self.keeps_first_call(chain, parent))
    }

    /// Whether the first call stays on the line of the head. Prettier keeps it there after a class or a very short name.
    fn keeps_first_call(self, chain: &Chain<'a>, parent: Parent) -> bool {
        let is_class_like = |name: &str| {
            name.starts_with(|first: char| first.is_ascii_uppercase())
                || name.chars().all(|character| matches!(character, '$' | '_'))
        };
        match chain.links.iter().take(chain.members_of_head()).next_back() {
            Some(member) => is_class_like(member.name),
            None if matches!(chain.head, Value::This) => true,
            None => self
                .identifier(chain.head)
                .is_some_and(|name| is_class_like(name) || (parent == Parent::Statement && name.len() <= INDENT)),
        }
    }

    /// Breaks only inside its parentheses.
    fn short_chain(self, chain: &Chain<'a>) -> Document<'a> {
        chain.links.iter().fold(self.head(chain), |code, link| code + self.link(link))
    }

    fn long_chain(self, chain: &Chain<'a>, parent: Parent) -> Document<'a> {
        let documents = self.documents;
        let Some((last, earlier)) = chain.links.split_last() else { return self.value(chain.head) };
        let members_of_head = chain.members_of_head();
        let mut keeps_next_call = self.keeps_first_call(chain, parent);
        let mut has_left_first_line = false;

        // Both layouts are built up to the last argument list.
        let mut first_line = self.head(chain);
        let mut later_lines = documents.empty();
        let mut one_line = first_line;
        let mut starts_segment = true;
        let spelled = earlier.iter().map(|link| (link, self.link(link))).chain([(last, self.member(last))]);
        for (index, (link, code)) in spelled.enumerate() {
            if index >= members_of_head {
                if starts_segment && !std::mem::take(&mut keeps_next_call) {
                    has_left_first_line = true;
                    later_lines += documents.hard_line();
                }
                starts_segment = link.arguments.is_some();
            }
            *(if has_left_first_line { &mut later_lines } else { &mut first_line }) += code;
            one_line += code;
        }

        let arguments = self.at_end_of_long_chain().arguments(last.arguments.unwrap_or_default());
        let expanded = first_line + (later_lines + arguments.document()).indent(INDENT);
        if one_line.must_break() || self.is_complex(chain) {
            return expanded;
        }
        let one_line = one_line.flat() + arguments.preferred();
        if one_line.must_break() { one_line.or_if_too_wide(expanded) } else { expanded.or_flat(one_line).group() }
    }

    fn member(self, link: &Link<'a>) -> Document<'a> {
        let documents = self.documents;
        if !link.is_computed() {
            return documents.text(".") + link.name;
        }
        self.bracketed("[", documents.text(string_literal(link.name)), "]").group()
    }

    fn head(self, chain: &Chain<'a>) -> Document<'a> {
        let head = self.value(chain.head);
        if matches!(chain.head, Value::Data { .. }) { self.documents.text("(") + head + ")" } else { head }
    }

    fn link(self, link: &Link<'a>) -> Document<'a> {
        match link.arguments {
            Some(arguments) => self.member(link) + self.arguments(arguments).document(),
            None => self.member(link),
        }
    }

    /// Whether the chain breaks even if it would fit. It does if it has three or more calls, and an argument is not simple.
    fn is_complex(self, chain: &Chain<'a>) -> bool {
        let reference = match chain.head {
            Value::Reference(text) => Some(text),
            _ => None,
        };
        chain.calls().count() + usize::from(reference.is_some()) > 2
            && !(reference.is_none_or(|text| self.is_simple_text(text, SIMPLE_DEPTH))
                && chain.calls().flatten().all(|argument| self.is_simple(argument, SIMPLE_DEPTH)))
    }

    fn is_simple(self, value: &'a Value, depth: usize) -> bool {
        let Some(deeper) = depth.checked_sub(1) else { return false };
        let are_simple = |arguments: &'a [Value]| {
            arguments.len() <= depth && arguments.iter().all(|argument| self.is_simple(argument, deeper))
        };
        let is_simple_member = |key: &str, value: &'a Value| {
            key_form(key) != KeyForm::Computed && (self.is_shorthand(key, value) || self.is_simple(value, deeper))
        };
        match uncast(value) {
            Value::Text(text) => self.is_simple_text(text, depth),
            Value::List(elements) => elements.iter().all(|element| self.is_simple(&element.value, deeper)),
            Value::Data { .. } => false,
            Value::Map(entries) | Value::Record(_, entries) => {
                entries.iter().all(|entry| literal(&entry.key).is_some_and(|key| is_simple_member(&key, &entry.value)))
            }
            Value::Struct(fields) => {
                fields.properties.iter().all(|property| is_simple_member(&property.name, &property.value))
            }
            Value::Member(..) | Value::Call(..) | Value::Index(..) | Value::ParseJson(_) => {
                let chain = Chain::of(value);
                self.is_simple(chain.head, depth) && chain.calls().all(are_simple)
            }
            Value::New(_, arguments) => are_simple(arguments),
            Value::Reference(text) => deeper > 0 && self.is_simple_text(text, deeper),
            _ => true,
        }
    }

    fn is_simple_text(self, text: &'a Text, depth: usize) -> bool {
        !self.spans_lines(text)
            && text.pieces.iter().all(|piece| match piece {
                Piece::Literal(_) => true,
                Piece::Value(value) => self.inline().is_simple(value, depth.saturating_sub(1)),
            })
    }
}

impl Link<'_> {
    fn is_computed(&self) -> bool {
        key_form(self.name) != KeyForm::Bare
    }

    fn has_arguments(&self) -> bool {
        self.arguments.is_some_and(|arguments| !arguments.is_empty())
    }
}
