//! Supplies what a snippet leaves out: its imports, its stack, its app and the call of `synth`.

use super::construct::{make, node_of};
use super::{asset, bindings, exports, parameters, stack, synthesize};
use crate::cdk::STACK_NAME;
use crate::schema::BUNDLED;
use crate::schema::naming::{pascal_case, snake_case};
use crate::source::{Code, Diagnostic, Sources, path};
use crate::synth::evaluation::Synthesized;
use crate::synth::machine::{Class, Found, Machine, Node, NodeKind, Result, Value};

/// The value of a name that a snippet uses and does not define.
pub fn implied<'a>(m: &Machine<'a>, name: &'a str) -> Found<'a> {
    match name {
        _ if !m.context.project.is_snippet => Ok(None),
        "app" => Ok(Some(app(m)?.object)),
        "this" | "self" | "scope" | "stack" => Ok(Some(stack(m)?.object)),
        "props" | "config" => Ok(Some(parameters::properties(m, Vec::new()))),
        "cdktf" | "cdktn" => Ok(exports::package(m, name)),
        // Both the library and the null provider have a class of this name.
        "Resource" => bindings::guess(m, "null", name),
        _ if name.starts_with(char::is_uppercase) => {
            exports::export(m, name)?.map_or_else(|| binding(m, name), |found| Ok(Some(found)))
        }
        _ => Ok(None),
    }
}

/// Guesses the binding for a class name. Providers that the name or the program mentions are tried first, and then AWS.
fn binding<'a>(m: &Machine<'a>, name: &'a str) -> Found<'a> {
    let in_use: Vec<&str> =
        m.library.nodes.borrow().iter().filter_map(|node| Some(node.binding()?.bindings.provider)).collect();
    let mut providers = BUNDLED.map(path::file_name);
    let is_named = |provider: &str| name.trim_start_matches("Data").starts_with(&pascal_case(provider));
    providers.sort_by_key(|provider| (!is_named(provider), !in_use.contains(provider), *provider != "aws"));
    for provider in providers {
        if let Some(class) = bindings::guess(m, provider, name)? {
            m.notice(
                Code::GuessedImport,
                format!("{name} is not imported, so it is assumed to be a class of the {provider} provider."),
                "Import it to be sure.",
            );
            return Ok(Some(class));
        }
    }
    Ok(None)
}

fn first<'a>(m: &Machine<'a>, kind: NodeKind) -> Option<&'a Node<'a>> {
    m.library.nodes.borrow().iter().copied().find(|node| node.kind == kind)
}

fn app<'a>(m: &Machine<'a>) -> Result<'a, &'a Node<'a>> {
    first(m, NodeKind::App).map_or_else(|| make(m, stack::app_class(m), []), Ok)
}

fn stack<'a>(m: &Machine<'a>) -> Result<'a, &'a Node<'a>> {
    let app = app(m)?;
    app.child(STACK_NAME).map_or_else(|| make(m, stack::class(m), [app.object, STACK_NAME.into()]), Ok)
}

/// The stacks of a program that has been evaluated to its end. `entry` is its first module.
pub fn finish<'a>(m: &Machine<'a>, entry: Option<Value<'a>>) -> Result<'a, Vec<Synthesized>> {
    if m.library.synthesized.borrow().is_empty() {
        if first(m, NodeKind::Stack).is_none() {
            make_unused_classes(m, entry)?;
        }
        let apps: Vec<&Node> =
            m.library.nodes.borrow().iter().copied().filter(|node| node.kind == NodeKind::App).collect();
        // Without a call of `synth`, all async work has ended by now.
        m.unawaited.set(None);
        apps.into_iter().try_for_each(|app| synthesize::app(m, app))?;
    }
    let mut stacks = m.library.synthesized.take();
    // A program may put files of its own where Terraform will run.
    for stack in &mut stacks {
        let written = Vec::from_iter(m.written.borrow().keys().cloned());
        for (file, place) in written.iter().filter_map(|file| Some((file, path::below(file, &stack.folder)?))) {
            // Git ignores a variable file.
            if ![".tfvars", ".tfvars.json"].iter().any(|ending| place.ends_with(ending)) {
                asset::refuse_given(m, file)?;
            }
            stack.files.insert(place.to_owned(), m.content_of(file));
        }
    }
    if stacks.is_empty() {
        m.report(no_stack(&m.sources.borrow()));
    }
    Ok(stacks)
}

fn no_stack(sources: &Sources) -> Diagnostic {
    let others = [("aws-cdk", "the AWS CDK"), ("aws_cdk", "the AWS CDK"), ("pulumi", "Pulumi"), ("cdk8s", "cdk8s")];
    let uses = |word: &str| sources.files().any(|file| file.text.contains(word));
    match others.into_iter().find(|(package, _)| uses(package) && !uses("cdktf") && !uses("cdktn")) {
        Some((_, tool)) => Diagnostic::error(
            Code::UnsupportedFramework,
            None,
            format!("This program is for {tool}."),
            "Twinform reads only programs for CDKTF and CDK Terrain.",
        ),
        None => Diagnostic::error(
            Code::NoStack,
            None,
            "This program makes no stack.",
            "Give the file that makes the app, or the project's folder.",
        ),
    }
}

/// For a file that only defines classes, instantiates each stack class, or else the last construct class.
fn make_unused_classes<'a>(m: &Machine<'a>, entry: Option<Value<'a>>) -> Result<'a, ()> {
    let Some(Value::Module(module)) = entry else { return Ok(()) };
    let defined = module.scope.variables.entries().into_iter().filter_map(|(_, value)| value.as_class());
    let classes: Vec<&Class> = defined.filter(|class| class.syntax.is_some() && class.is_a("Construct")).collect();
    let is_base = |class: &&Class<'a>| {
        classes.iter().any(|other| other.ancestors.iter().any(|ancestor| std::ptr::eq(*ancestor, *class)))
    };
    let stacks: Vec<&Class> =
        classes.iter().copied().filter(|class| class.is_a("TerraformStack") && !is_base(class)).collect();
    let chosen = if stacks.is_empty() { classes.last().copied().into_iter().collect() } else { stacks };
    for class in chosen {
        let id = snake_case(class.name).replace('_', "-");
        let message = format!("The program never makes a {}, so Twinform makes one with the ID \"{id}\".", class.name);
        m.report(Diagnostic::warning(
            Code::GuessedStackId,
            None,
            message,
            "Names may depend on that ID. To be sure, add the line that makes it.",
        ));
        let scope = if class.is_a("TerraformStack") { app(m)? } else { stack(m)? };
        node_of(m, m.construct(class, parameters::call_of(m, class, vec![scope.object, m.text(id)])?)?)?;
    }
    Ok(())
}
