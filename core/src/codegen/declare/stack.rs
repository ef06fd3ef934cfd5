//! What belongs to the stack and not to a construct in it: settings, checks, and `moved`, `import` and `removed`.

use super::typed::Site;
use crate::codegen::express::Context;
use crate::codegen::generator::Generator;
use crate::codegen::program::{Element, Text, Value, Variable};
use crate::config::language::Reading;
use crate::config::{Body, Declaration, Kind, Reference};
use crate::json::spelling;
use crate::schema::Type;
use crate::source::Comments;

impl Generator<'_> {
    pub(super) fn settings(&mut self, declaration: &Declaration) {
        let body = &declaration.body;
        let state = body.all_blocks().find(|block| matches!(block.keyword.as_str(), "backend" | "cloud"));
        let declared = state.filter(|block| self.backend(block)).map(|block| block.keyword.as_str());
        if state.is_some() && declared.is_none() {
            // With no backend class, the library adds a local one.
            self.add_override("terraform.backend.local".to_owned(), Value::Absent, Comments::default());
        }
        let site = Site::library(&["terraform"], "terraform.");
        for (name, group) in &body.groups() {
            match (*name, group.blocks.as_slice()) {
                ("required_providers", blocks) => {
                    for block in blocks {
                        self.floating.absorb(&block.comments);
                        self.requirements(&block.body);
                    }
                }
                _ if declared == Some(name) => {}
                (_, blocks) if name == &"backend" || spelling::shares_object(name) => {
                    for block in blocks {
                        let (value, comments) = self.with_comments(&block.comments, |this| {
                            this.untyped_body(&block.body, &["terraform", name], None)
                        });
                        self.add_override(format!("terraform.{name}.{}", block.labels.concat()), value, comments);
                    }
                }
                _ => drop(self.property(name, group, None, &site)),
            }
        }
        if !body.sets("required_providers") {
            self.requirements(&Body::default());
        }
        self.apply_overrides(&Value::This);
    }

    pub(super) fn moved(&mut self, declaration: &Declaration) {
        match (self.own_target(declaration), declaration.body.value("from")) {
            (Some(resource), Some(from)) => {
                let from = self.spelled(from, Reading::Keyword);
                self.call_on(resource, "moveFromId", [from], Comments::default());
            }
            _ => self.append_to_stack("moved", declaration),
        }
    }

    pub(super) fn import(&mut self, declaration: &Declaration) {
        match (self.own_target(declaration), declaration.body.value("id")) {
            (Some(resource), Some(id)) => {
                let provider = declaration.body.value("provider").and_then(|name| self.provider_construct(name));
                let id = self.value(id, &Type::String, Context::Json);
                self.call_on(resource, "importFrom", [id].into_iter().chain(provider), Comments::default());
            }
            _ => self.append_to_stack("import", declaration),
        }
    }

    /// The construct that takes a `moved` or `import` block. Either each block of the kind has one, a different one and
    /// in the same order, or all stay together in the author's list.
    fn own_target(&mut self, declaration: &Declaration) -> Option<Value> {
        let keyword = declaration.keyword();
        let fits = self.fits_constructs.get(keyword).copied().unwrap_or_else(|| {
            let blocks = self.config.declarations.iter().filter(|other| other.kind == declaration.kind);
            let targets: Option<Vec<Variable>> = blocks.map(|block| self.target(block)).collect();
            targets.is_some_and(|targets| targets.is_sorted_by(|earlier, later| earlier < later))
        });
        self.fits_constructs.insert(keyword, fits);
        let target = self.target(declaration).filter(|_| fits)?;
        declaration.body.attributes().for_each(|attribute| self.floating.absorb(&attribute.comments));
        Some(Value::Variable(target))
    }

    /// The resource that a block names as a whole, if the block says no more than a construct's method can.
    fn target(&self, declaration: &Declaration) -> Option<Variable> {
        let body = &declaration.body;
        let Reference::Declared(address, []) = body.value("to")?.reference(&[])? else { return None };
        let has_provider = body.value("provider").and_then(|name| self.provider_construct(name)).is_some();
        let is_plain = body.items.len() == 2 + usize::from(has_provider) && (body.sets("from") || body.sets("id"));
        self.constructs.get(&address).copied().filter(|_| is_plain && address.keyword() == "resource")
    }

    pub(super) fn set_on_stack(&mut self, declaration: &Declaration) {
        let fields = self.providers.fields_of(declaration);
        let value = self.untyped_body(&declaration.body, &[declaration.keyword()], fields);
        let mut labels = declaration.labels();
        let name = labels.pop();
        let mut path = Text::literal(&[vec![declaration.keyword()], labels].concat().join("."));
        path.push_literal(if name.is_some() { "." } else { "" });
        // Each use of a reusable class adds a check of its own to the stack.
        if self.interface.is_some() && declaration.keyword() == "check" {
            path.push_value(Value::This.member("node").member("id"));
            path.push_literal("_");
        }
        path.push_literal(name.unwrap_or_default());
        let stack =
            if self.interface.is_some() { Value::library("TerraformStack", "of", [Value::This]) } else { Value::This };
        self.call_on(stack, "addOverride", [Value::Text(path), value], Comments::default());
    }

    /// A second override of a path would replace the first, so these blocks are gathered.
    pub(super) fn append_to_stack(&mut self, path: &str, declaration: &Declaration) {
        let fields = self.providers.fields_of(declaration);
        let value = self.untyped_body(&declaration.body, &[declaration.keyword()], fields);
        let comments = if matches!(declaration.kind, Kind::Provider(_)) {
            Comments::default()
        } else {
            std::mem::take(&mut self.floating)
        };
        self.stack_lists.entry(path.to_owned()).or_default().push(Element { comments, value });
    }

    pub(super) fn flush_stack_list(&mut self, path: &str) {
        if let Some(blocks) = self.stack_lists.shift_remove(path) {
            self.add_override(path.to_owned(), Value::List(blocks), Comments::default());
            self.apply_overrides(&Value::This);
        }
    }

    pub(super) fn flush_stack_lists(&mut self) {
        let paths: Vec<String> = self.stack_lists.keys().cloned().collect();
        paths.iter().for_each(|path| self.flush_stack_list(path));
    }
}
