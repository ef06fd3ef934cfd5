//! Blocks that have no construct, such as `check` and `removed`. They become overrides on the stack.

use indexmap::IndexMap;

use crate::codegen::body::untyped;
use crate::codegen::emitter::Emitter;
use crate::codegen::express::Expressions;
use crate::codegen::program::{Element, Text, Value};
use crate::config::{Body, Declaration};
use crate::schema::Fields;
use crate::source::Comments;

/// Sets a block at the path that its keyword and labels form.
pub fn set(mut expressions: Expressions<'_>, declaration: &Declaration, fields: Option<&Fields>) {
    let (keyword, is_in_class) = (declaration.keyword(), expressions.symbols.is_in_class());
    let value = untyped::body(&mut expressions, &declaration.body, &[keyword], fields);
    let mut path = Text::literal(keyword);
    for label in declaration.labels() {
        path.push_literal(".");
        // Each use of a reusable class adds a check of its own to the stack.
        if is_in_class && keyword == "check" {
            path.push_value(Value::This.member("node").member("id"));
            path.push_literal("_");
        }
        path.push_literal(label);
    }
    let stack = if is_in_class { Value::library("TerraformStack", "of", [Value::This]) } else { Value::This };
    expressions.emitter.run(stack.call("addOverride", [Value::Text(path), value]));
}

/// The blocks that share a path. A second override of a path would replace the first, so each path gets one list.
#[derive(Default)]
pub struct StackLists {
    by_path: IndexMap<String, Vec<Element>>,
}

impl StackLists {
    /// Adds a block that has no labels. Its list is set at the end of the constructor.
    pub fn add_block(&mut self, mut expressions: Expressions<'_>, declaration: &Declaration, fields: Option<&Fields>) {
        let keyword = declaration.keyword();
        let value = untyped::body(&mut expressions, &declaration.body, &[keyword], fields);
        let comments = expressions.emitter.take_comments();
        self.by_path.entry(keyword.to_owned()).or_default().push(Element { comments, value });
    }

    /// Adds a block of a provider that has no class. The list is set as soon as it has all `count` blocks.
    pub fn add_provider(
        &mut self,
        mut expressions: Expressions<'_>,
        name: &str,
        body: &Body,
        fields: Option<&Fields>,
        count: usize,
    ) {
        let path = format!("provider.{name}");
        let value = untyped::body(&mut expressions, body, &["provider"], fields);
        let blocks = self.by_path.entry(path.clone()).or_default();
        blocks.push(Element { comments: Comments::default(), value });
        if blocks.len() == count
            && let Some(blocks) = self.by_path.shift_remove(&path)
        {
            set_list(expressions.emitter, path, blocks);
        }
    }

    pub fn finish(self, emitter: &mut Emitter) {
        for (path, blocks) in self.by_path {
            set_list(emitter, path, blocks);
        }
    }
}

fn set_list(emitter: &mut Emitter, path: String, blocks: Vec<Element>) {
    emitter.run(Value::This.call("addOverride", [Value::text(path), Value::List(blocks)]));
}
