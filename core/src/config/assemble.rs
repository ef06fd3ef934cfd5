//! Joins a module's files into one [`Config`], merging override files as Terraform does.

use std::collections::BTreeMap;

use super::language::{TOP_LEVEL, invalid_name};
use super::overrides::setting_name;
use super::{Address, Attribute, Block, Body, Config, Declaration, Expr, Item, Kind, Mode, overrides};
use crate::source::{Code, CommentLine, Diagnostic, Sources, Span, closest, limits};

/// One file as a reader returns it.
#[derive(Debug, Default)]
pub struct ParsedFile {
    pub body: Body,
    /// The comments of a file that holds nothing else.
    pub comments: Vec<CommentLine>,
    /// The keyword and labels of each block that had a syntax error.
    pub unreadable: Vec<Vec<String>>,
    pub is_override: bool,
}

impl ParsedFile {
    /// A file that could not be read at all, and so may have declared anything.
    pub(crate) fn unreadable() -> Self {
        let unreadable = TOP_LEVEL.map(|(keyword, _)| vec![keyword.to_owned()]).into();
        Self { unreadable, ..Self::default() }
    }
}

pub fn assemble(mut files: Vec<ParsedFile>, sources: &Sources, diagnostics: &mut Vec<Diagnostic>) -> Config {
    files.sort_by_key(|file| file.is_override);
    let mut assembly = Assembly { config: Config::default(), positions: BTreeMap::new(), sources, diagnostics };
    let mut headers = Vec::new();
    let is_one_file = files.len() == 1;
    for mut file in files {
        let header = take_header(&mut file.body, is_one_file).unwrap_or(file.comments);
        if !header.is_empty() && !headers.contains(&header) {
            headers.push(header);
        }
        assembly.config.unreadable.append(&mut file.unreadable);
        for item in file.body.items {
            assembly.add_item(item, file.is_override);
        }
    }
    if assembly.config.declarations.len() > limits::DECLARATIONS {
        let message = format!("This module has more than {} blocks and local values.", limits::DECLARATIONS);
        assembly.diagnostics.push(Diagnostic::error(
            Code::ModuleTooLarge,
            None,
            message,
            "Split it into several modules.",
        ));
        return Config { unreadable: ParsedFile::unreadable().unreadable, ..Config::default() };
    }
    assembly.config.header = headers.join(&CommentLine::Blank);
    assembly.config
}

/// An opening comment that belongs to no block: a licence, or the introduction to a module of one file.
fn take_header(body: &mut Body, is_one_file: bool) -> Option<Vec<CommentLine>> {
    let above = &mut body.items.first_mut()?.comments_mut().above;
    let length = above.iter().position(|line| *line == CommentLine::Blank)?;
    let is_legal = |line: &CommentLine| match line {
        CommentLine::Text(text) => ["Copyright", "License", "Licence"].iter().any(|word| text.contains(word)),
        CommentLine::Blank => false,
    };
    let is_banner = matches!(above.first(), Some(CommentLine::Text(text)) if !text.contains(char::is_alphanumeric));
    (above.iter().take(length).any(is_legal) || is_one_file && !is_banner)
        .then(|| above.drain(..=length).take(length).collect())
}

struct Assembly<'a> {
    config: Config,
    /// The position of each declaration that must be unique, by the name that messages give it.
    positions: BTreeMap<String, usize>,
    sources: &'a Sources,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Assembly<'_> {
    fn add_item(&mut self, item: Item, is_override: bool) {
        let block = match item {
            Item::Block(block) => block,
            Item::Attribute(attribute) => {
                let message = format!("The argument \"{}\" is outside any block.", attribute.name);
                let remedy = "Move it into a block. Values for variables belong in a .tfvars file.";
                self.diagnostics.push(Diagnostic::error(Code::ArgumentOutsideBlock, attribute.span, message, remedy));
                return;
            }
        };
        match kind(&block) {
            Ok(Some(kind)) => {
                self.add(
                    Declaration { kind, body: block.body, span: block.span, comments: block.comments },
                    is_override,
                );
            }
            Ok(None) => self.locals(block).into_iter().for_each(|local| self.add(local, is_override)),
            Err(error) => self.diagnostics.push(error),
        }
    }

    fn locals(&mut self, block: Block) -> Vec<Declaration> {
        let mut locals = Vec::new();
        for item in block.body.items {
            match item {
                Item::Attribute(Attribute { name, value, span, comments, .. }) => {
                    let body = Body { items: vec![Item::Attribute(Attribute::new("value", value))] };
                    locals.push(Declaration { kind: Kind::Named(Address::Local(name)), body, span, comments });
                }
                Item::Block(inner) => {
                    let remedy = format!("Write \"{} = {{\" to make it an object.", inner.keyword);
                    self.diagnostics.push(Diagnostic::error(
                        Code::BlockInsteadOfArgument,
                        inner.span,
                        "A locals block cannot hold a block.",
                        remedy,
                    ));
                }
            }
        }
        if let Some(first) = locals.first_mut() {
            first.comments.above.splice(..0, block.comments.above);
            first.comments.blank_line_before = true;
        }
        if let Some(last) = locals.last_mut() {
            last.comments.below.extend(block.comments.beside.map(CommentLine::Text));
            last.comments.below.extend(block.comments.below);
        }
        locals
    }

    fn add(&mut self, declaration: Declaration, is_override: bool) {
        let name = unique_name(&declaration);
        let earlier = name.as_ref().and_then(|name| self.config.declarations.get_mut(*self.positions.get(name)?));
        let (Some(earlier), Some(name)) = (earlier, &name) else {
            let stands_alone = matches!(declaration.kind, Kind::Settings)
                || matches!(declaration.kind, Kind::Provider(_)) && !declaration.body.sets("alias");
            if is_override && !stands_alone && self.config.unreadable.is_empty() {
                let message = format!("There is no {} to override.", name.as_deref().unwrap_or("such block"));
                let remedy = "Declare it in a file that is not an override file.";
                self.diagnostics.push(Diagnostic::error(Code::NothingToOverride, declaration.span, message, remedy));
            }
            self.positions.extend(name.map(|name| (name, self.config.declarations.len())));
            self.config.declarations.push(declaration);
            return;
        };

        earlier.comments.absorb(&declaration.comments);
        if is_override {
            self.diagnostics.extend(overrides::converted_twice(earlier, &declaration.body));
            overrides::apply(&mut earlier.body, declaration.body);
        } else if declaration.kind == Kind::Settings {
            for (name, span, first) in merge_settings(&mut earlier.body, declaration.body) {
                self.report_duplicate(&name, span, first);
            }
        } else {
            let first = earlier.span;
            self.report_duplicate(name, declaration.span, first);
        }
    }

    fn report_duplicate(&mut self, name: &str, span: Span, first: Span) {
        let place = self.sources.describe(first);
        let remedy = format!("Rename or remove one of them. The other is at {place}.");
        self.diagnostics.push(Diagnostic::error(
            Code::DuplicateDeclaration,
            span,
            format!("{name} is declared twice."),
            remedy,
        ));
    }
}

/// The result is `None` for a `locals` block, which declares several things.
fn kind(block: &Block) -> Result<Option<Kind>, Diagnostic> {
    let Some(&(keyword, label_count)) = TOP_LEVEL.iter().find(|(keyword, _)| *keyword == block.keyword) else {
        let message = format!("Terraform has no \"{}\" block.", block.keyword);
        let remedy = "A file holds blocks such as resource, data, variable, locals, module and output.";
        let suggestion = closest(&block.keyword, TOP_LEVEL.map(|(keyword, _)| keyword));
        return Err(Diagnostic::error(Code::UnknownBlockType, block.span, message, remedy).suggesting(suggestion));
    };
    if block.labels.len() != label_count {
        let labels = match label_count {
            0 => "",
            1 => " \"name\"",
            _ => " \"type\" \"name\"",
        };
        let message = format!("This {keyword} block has the wrong number of labels.");
        return Err(Diagnostic::error(
            Code::WrongLabelCount,
            block.span,
            message,
            format!("Write it as: {keyword}{labels} {{"),
        ));
    }
    if let Some(error) = block.labels.iter().find_map(|label| invalid_name(label, block.span)) {
        return Err(error);
    }

    Ok(Some(match (keyword, block.labels.as_slice()) {
        ("locals", _) => return Ok(None),
        ("terraform", _) => Kind::Settings,
        ("moved", _) => Kind::Moved,
        ("import", _) => Kind::Import,
        ("removed", _) => Kind::Removed,
        ("provider", [name]) => Kind::Provider(name.clone()),
        ("variable", [name]) => Kind::Named(Address::Variable(name.clone())),
        ("module", [name]) => Kind::Named(Address::Module(name.clone())),
        ("output", [name]) => Kind::Named(Address::Output(name.clone())),
        ("check", [name]) => Kind::Named(Address::Check(name.clone())),
        ("resource", [type_name, name]) => Kind::Named(Address::resource(Mode::Managed, type_name, name)),
        ("data", [type_name, name]) => Kind::Named(Address::resource(Mode::Data, type_name, name)),
        ("ephemeral", [type_name, name]) => Kind::Named(Address::resource(Mode::Ephemeral, type_name, name)),
        (_, labels) => Kind::Other { keyword, labels: labels.to_vec() },
    }))
}

fn unique_name(declaration: &Declaration) -> Option<String> {
    match &declaration.kind {
        Kind::Named(address) => Some(address.to_string()),
        Kind::Provider(_) => declaration.provider_name().map(|name| format!("provider {name}")),
        Kind::Settings | Kind::Other { .. } => {
            Some([vec![declaration.keyword()], declaration.labels()].concat().join("."))
        }
        Kind::Moved | Kind::Import | Kind::Removed => None,
    }
}

/// Merges another `terraform` block in. For each setting that both have, it returns the name, the later place and the
/// earlier place.
fn merge_settings(settings: &mut Body, more: Body) -> Vec<(String, Span, Span)> {
    let mut duplicates = Vec::new();
    for item in more.items {
        let earlier = settings
            .items
            .iter_mut()
            .find(|earlier| setting_name(earlier) == setting_name(&item) && setting_name(&item) != "provider_meta");
        match (earlier, item) {
            (None, item) => settings.items.push(item),
            (Some(Item::Block(earlier)), Item::Block(block)) if block.keyword == "required_providers" => {
                earlier.comments.absorb(&block.comments);
                duplicates.extend(merge_settings(&mut earlier.body, block.body));
            }
            (Some(Item::Attribute(earlier)), Item::Attribute(attribute)) if attribute.name == "required_version" => {
                if let (Some(first), Some(second)) = (earlier.value.as_text(), attribute.value.as_text())
                    && first != second
                {
                    earlier.value = Expr::text(format!("{first}, {second}"), earlier.value.span);
                }
                earlier.comments.absorb(&attribute.comments);
            }
            (Some(earlier), item) => duplicates.push((setting_name(&item).to_owned(), item.span(), earlier.span())),
        }
    }
    duplicates
}
