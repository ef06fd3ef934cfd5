//! Reads `.tf.json`. Whether an object in a provider's body is a block is left to [`crate::schema::conform`].

use super::backend;
use super::document::{self, Member, Node, Value};
use super::metadata::{ConstructPaths, construct_paths};
use crate::config::language::{self, Reading, TOP_LEVEL};
use crate::config::{Attribute, Block, Body, Element, Entry, Expr, ExprKind, Item, ParsedFile};
use crate::hcl;
use crate::source::{Code, CommentLine, Comments, Diagnostic, FileId, Span};

pub fn read(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> ParsedFile {
    Reader { diagnostics }.file(document::parse(file, text).as_ref())
}

/// Reads a `cdk.tf.json`, with the library's metadata.
pub fn read_synthesized(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> (ParsedFile, ConstructPaths) {
    let document = document::parse(file, text);
    (Reader { diagnostics }.file(document.as_ref()), document.as_ref().map_or(ConstructPaths::new(), construct_paths))
}

struct Reader<'a> {
    diagnostics: &'a mut Vec<Diagnostic>,
}

/// What the strings in a value mean.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Strings {
    Argument(Reading),
    BackendSetting,
}

/// The part of a block's header that has been read.
struct Header<'a> {
    keyword: &'a str,
    labels: Vec<&'a str>,
    label_count: usize,
}

impl Reader<'_> {
    fn file(&mut self, document: Result<&Node<'_>, &Diagnostic>) -> ParsedFile {
        let document = match document {
            Ok(document) => document,
            Err(error) => {
                self.diagnostics.push(error.clone());
                return ParsedFile::unreadable();
            }
        };
        let mut parsed = ParsedFile::default();
        for member in self.members(document) {
            let keyword = &*member.key;
            if keyword == "//" {
                parsed.comments.extend(comment(&member.node));
                continue;
            }
            // An unknown keyword is reported when the module is assembled.
            let label_count = TOP_LEVEL.iter().find(|(known, _)| *known == keyword).map_or(0, |(_, count)| *count);
            let mut header = Header { keyword, labels: Vec::new(), label_count };
            self.blocks(&mut vec![keyword], &mut header, member, &mut parsed.body.items);
        }
        parsed
    }

    /// The members of an object, or of a list of objects.
    fn members<'n>(&mut self, node: &'n Node<'n>) -> Vec<&'n Member<'n>> {
        match &node.value {
            Value::Object(members) => members.iter().collect(),
            Value::Array(items) => items.iter().flat_map(|item| self.members(item)).collect(),
            Value::Null => Vec::new(),
            _ => {
                let (message, remedy) =
                    ("An object is expected here.", "In JSON, each label and each block body is an object.");
                self.diagnostics.push(Diagnostic::error(Code::ExpectedJsonObject, node.span, message, remedy));
                Vec::new()
            }
        }
    }

    /// Reads the blocks under a member, whose key is the last part of the header so far.
    fn blocks<'n>(
        &mut self,
        place: &mut Vec<&'n str>,
        header: &mut Header<'n>,
        member: &'n Member<'n>,
        out: &mut Vec<Item>,
    ) {
        if header.labels.len() < header.label_count {
            for labelled in self.members(&member.node).into_iter().filter(|labelled| labelled.key != "//") {
                header.labels.push(&labelled.key);
                self.blocks(place, header, labelled, out);
                header.labels.pop();
            }
            return;
        }
        let bodies = match &member.node.value {
            Value::Array(bodies) => bodies,
            _ => std::slice::from_ref(&member.node),
        };
        for body in bodies.iter().filter(|body| !matches!(body.value, Value::Null)) {
            let labels = header.labels.iter().map(|label| (*label).to_owned()).collect();
            let mut block = Block::new(header.keyword, labels, Vec::new(), member.key_span);
            block.body = self.body(body, place, &mut block.comments);
            block.comments.blank_line_before = place.len() == 1;
            out.push(Item::Block(block));
        }
    }

    fn body<'n>(&mut self, object: &'n Node<'n>, place: &mut Vec<&'n str>, comments: &mut Comments) -> Body {
        let members = self.members(object);
        let mut items = Vec::with_capacity(members.iter().filter(|member| member.key != "//").count());
        let may_be_block = !matches!(place.as_slice(), ["locals" | "module" | "variable" | "output" | "terraform", ..]);
        for member in members {
            let (name, node) = (&*member.key, &member.node);
            let label_count = match name {
                "//" => {
                    comments.above.extend(comment(node));
                    continue;
                }
                "dynamic" if may_be_block && is_dynamic(node) => Some(1),
                _ => language::nested_block(place, name).or_else(|| (may_be_block && holds_dynamic(node)).then_some(0)),
            };
            if let Some(label_count) = label_count {
                place.push(name);
                self.blocks(place, &mut Header { keyword: name, labels: Vec::new(), label_count }, member, &mut items);
                place.pop();
            } else {
                let value = self.value(node, Strings::at(place, name, node));
                items.push(Item::Attribute(Attribute {
                    span: member.key_span,
                    may_be_block,
                    ..Attribute::new(name, value)
                }));
            }
        }
        items.shrink_to_fit();
        Body { items }
    }

    fn value(&mut self, node: &Node<'_>, strings: Strings) -> Expr {
        let kind = match &node.value {
            Value::Null => ExprKind::Null,
            Value::Bool(flag) => ExprKind::Bool(*flag),
            Value::Number(number) => ExprKind::Number(number.clone()),
            Value::Text(text) => return self.string(text, node.span, strings),
            Value::Array(items) => {
                ExprKind::Tuple(items.iter().map(|item| Element::new(self.value(item, strings))).collect())
            }
            Value::Object(members) => {
                ExprKind::Object(members.iter().map(|member| self.entry(member, strings)).collect())
            }
        };
        Expr::new(kind, node.span)
    }

    fn entry(&mut self, member: &Member<'_>, strings: Strings) -> Entry {
        let (in_key, in_value) = match strings {
            Strings::BackendSetting | Strings::Argument(Reading::Value) => (strings, strings),
            Strings::Argument(Reading::Requirement) if member.key == "configuration_aliases" => {
                (Strings::Argument(Reading::Literal), Strings::Argument(Reading::Keyword))
            }
            Strings::Argument(_) => (Strings::Argument(Reading::Literal), strings),
        };
        let key = self.string(&member.key, member.key_span, in_key);
        Entry { key, value: self.value(&member.node, in_value), comments: Comments::default() }
    }

    /// A string that cannot be read is reported, and becomes `null`.
    fn string(&mut self, text: &str, span: Span, strings: Strings) -> Expr {
        let read = match strings {
            Strings::BackendSetting => backend::read(text, span),
            Strings::Argument(reading) => match reading {
                Reading::Literal | Reading::Requirement => Ok(Expr::text(text, span)),
                Reading::Value => hcl::read_template(text, span),
                Reading::Keyword | Reading::Dependency if text.starts_with("${") => hcl::read_template(text, span),
                Reading::Keyword | Reading::Dependency | Reading::Type => hcl::read_expression(text, span),
            },
        };
        read.unwrap_or_else(|error| {
            self.diagnostics.push(error);
            Expr::new(ExprKind::Null, span)
        })
    }
}

impl Strings {
    fn at(place: &[&str], argument: &str, value: &Node<'_>) -> Self {
        // OpenTofu takes a reference to a key provider with or without `${ }` around it.
        let names_key_provider = matches!((place, argument), (["terraform", "encryption", _], "keys" | "chain"))
            && value.as_text().is_some_and(|text| text.starts_with("key_provider."));
        if backend::is_in_backend(place) {
            Self::BackendSetting
        } else if names_key_provider {
            Self::Argument(Reading::Keyword)
        } else {
            Self::Argument(language::reading(place, argument))
        }
    }
}

fn comment(node: &Node<'_>) -> impl Iterator<Item = CommentLine> {
    node.as_text().into_iter().flat_map(str::lines).map(|line| CommentLine::Text(line.to_owned()))
}

/// Whether the value of a `dynamic` key has the shape of dynamic blocks.
fn is_dynamic(node: &Node<'_>) -> bool {
    node.contains(|inner| inner.get("for_each").is_some() && inner.get("content").is_some())
}

/// Only a block can hold a dynamic block, so this tells a block from an object even without a schema.
fn holds_dynamic(node: &Node<'_>) -> bool {
    node.contains(|inner| inner.get("dynamic").is_some_and(is_dynamic))
}
