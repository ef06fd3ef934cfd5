//! Terraform converts a variable's value to the variable's type, but nothing converts an option. Where the difference
//! would show, a local value does the conversion. That is so for sets, collections of any type, defaults in place of
//! null, and sensitive values.

use std::collections::{BTreeMap, BTreeSet};

use super::types::conformed;
use crate::config::{
    Address, Attribute, BinaryOperator, Body, Config, Declaration, Element, Entry, Expr, ExprKind, ForExpr, Item, Kind,
    Loop, Number, ObjectAttribute, Reference, Step, VariableType,
};
use crate::source::Comments;

/// The functions that give the same result for a tuple as for a list, and for an object as for a map.
const INDIFFERENT_FUNCTIONS: [&str; 9] =
    ["contains", "element", "join", "jsonencode", "length", "lookup", "tolist", "tomap", "toset"];

/// Adds a local value for each variable that needs a conversion, and makes the references read that local value.
pub fn convert_variables(config: &mut Config) {
    let exposed = exposed_variables(config);
    let mut locals: BTreeMap<String, String> = BTreeMap::new();
    let mut added = Vec::new();
    for variable in &config.declarations {
        let Some(Address::Variable(name)) = variable.address() else { continue };
        let Some(value) = converted(variable, name, exposed.contains(name)) else { continue };
        let local = config.unused_name(&format!("{name}_value"), Address::Local);
        locals.insert(name.clone(), local.clone());
        let (body, comments) =
            (Body { items: vec![Item::Attribute(Attribute::new("value", value))] }, Comments::default());
        added.push(Declaration { kind: Kind::Named(Address::Local(local)), body, span: variable.span, comments });
    }

    let mut used = BTreeSet::new();
    for declaration in &mut config.declarations {
        declaration.body.rewrite(&mut |expr| {
            if let ExprKind::Name(root, steps) = &mut expr.kind
                && root == "var"
                && let Some(Step::Attribute(name)) = steps.first_mut()
                && let Some(local) = locals.get(name)
            {
                (*root, *name) = ("local".to_owned(), local.clone());
                used.insert(Address::Local(local.clone()));
            }
        });
    }
    added.retain(|local| local.address().is_some_and(|address| used.contains(address)));
    config.declarations.splice(..0, added);
}

/// The variables whose whole value is used in a place where a tuple and a list give different results.
fn exposed_variables(config: &Config) -> BTreeSet<String> {
    let mut exposed = BTreeSet::new();
    for declaration in &config.declarations {
        let mut indifferent: BTreeSet<*const Expr> = BTreeSet::new();
        // A provider converts its arguments, unless it takes them with whatever type they have.
        if declaration
            .resource()
            .is_some_and(|resource| !matches!(resource.type_name.as_str(), "terraform_data" | "kubernetes_manifest"))
        {
            collect_arguments(&declaration.body, &mut indifferent);
        }
        declaration.walk(&mut |expr, bound| match (&expr.kind, expr.reference(bound)) {
            (ExprKind::Call(call), _) if INDIFFERENT_FUNCTIONS.contains(&call.name.as_str()) => {
                indifferent.extend(call.arguments.iter().take(2).map(|argument| std::ptr::from_ref(&argument.value)));
            }
            (ExprKind::For(each), _) => _ = indifferent.insert(&raw const each.head.collection),
            (_, Some(Reference::Declared(Address::Variable(name), [])))
                if !indifferent.contains(&std::ptr::from_ref(expr)) =>
            {
                exposed.insert(name);
            }
            _ => {}
        });
    }
    exposed
}

fn collect_arguments(body: &Body, found: &mut BTreeSet<*const Expr>) {
    found.extend(body.attributes().map(|attribute| std::ptr::from_ref(&attribute.value)));
    body.all_blocks().for_each(|block| collect_arguments(&block.body, found));
}

/// The expression that converts a variable's option, or `None` if it needs no conversion.
fn converted(variable: &Declaration, name: &str, is_exposed: bool) -> Option<Expr> {
    let given = Expr::name("var", [name], variable.span);
    let wanted = variable.body.value("type").map_or(VariableType::Any, VariableType::read);
    let is_plain_collection =
        matches!(&wanted, VariableType::List(element) | VariableType::Map(element) if element.is_primitive());
    let default = variable.body.value("default");
    let value = (changes_shape(&wanted) || is_exposed && is_plain_collection)
        .then(|| convert(&given, &wanted, default.filter(|default| default.is_null()).map(|_| &given), 0));
    let refuses_null = variable.body.value("nullable").is_some() && !variable.body.flag("nullable");
    let value = match default.filter(|_| refuses_null) {
        Some(default) => Some(convert(&or_default(&given, &given, default, &wanted), &wanted, None, 0)),
        None => value,
    };
    if variable.body.flag("sensitive") { Some(Expr::call("sensitive", [value.unwrap_or(given)])) } else { value }
}

fn changes_shape(wanted: &VariableType) -> bool {
    wanted.contains(&|inner| match inner {
        VariableType::Object(attributes) => attributes.iter().any(|attribute| attribute.is_optional),
        VariableType::List(element) | VariableType::Map(element) => matches!(**element, VariableType::Any),
        other => matches!(other, VariableType::Set(_)),
    })
}

/// `guarded` is given if the value may be null or missing, and then reads it safely. `depth` counts the loops around it.
fn convert(value: &Expr, wanted: &VariableType, guarded: Option<&Expr>, depth: usize) -> Expr {
    let safe = || guarded.unwrap_or(value).clone();
    let expr = |kind| Expr::new(kind, value.span);
    let each = |element: &VariableType, is_map: bool| {
        let [key, item] =
            ["key", "item"].map(|name| if depth == 0 { name.to_owned() } else { format!("{name}{depth}") });
        let named = |name: &str| Expr::name(name, [], value.span);
        expr(ExprKind::For(Box::new(ForExpr {
            key: is_map.then(|| named(&key)),
            value: convert(&named(&item), element, None, depth + 1),
            head: Loop { key_name: is_map.then_some(key), value_name: item, collection: value.clone() },
            groups: false,
            condition: None,
        })))
    };
    let is_plain = |element: &VariableType| element.is_primitive() || matches!(element, VariableType::Any);
    let converted = match wanted {
        VariableType::Set(element) if changes_shape(element) => Expr::call("toset", [each(element, false)]),
        VariableType::List(element) if changes_shape(element) => each(element, false),
        VariableType::Map(element) if changes_shape(element) => each(element, true),
        VariableType::Object(attributes) if changes_shape(wanted) => {
            let entry = |attribute: &ObjectAttribute| Entry {
                key: Expr::text(&attribute.name, value.span),
                value: convert_attribute(value, attribute, depth),
                comments: Comments::default(),
            };
            expr(ExprKind::Object(attributes.iter().map(entry).collect()))
        }
        VariableType::Set(_) => return Expr::call("toset", [safe()]),
        VariableType::List(element) if is_plain(element) => return Expr::call("tolist", [safe()]),
        VariableType::Map(element) if is_plain(element) => return Expr::call("tomap", [safe()]),
        // A null has a type too, and the objects in a list must agree on it.
        VariableType::String if guarded.is_some() => return Expr::call("tostring", [safe()]),
        VariableType::Number if guarded.is_some() => return Expr::call("tonumber", [safe()]),
        VariableType::Bool if guarded.is_some() => return Expr::call("tobool", [safe()]),
        _ => return safe(),
    };
    if guarded.is_none() {
        return converted;
    }
    let null = || Box::new(expr(ExprKind::Null));
    let condition = Box::new(expr(ExprKind::Binary(Box::new(safe()), BinaryOperator::Eq, null())));
    expr(ExprKind::Conditional { condition, then: null(), otherwise: Box::new(converted) })
}

fn convert_attribute(object: &Expr, attribute: &ObjectAttribute, depth: usize) -> Expr {
    let step = Step::Attribute(attribute.name.clone());
    let read = Expr::new(
        match &object.kind {
            ExprKind::Name(root, steps) => ExprKind::Name(root.clone(), steps.iter().cloned().chain([step]).collect()),
            _ => ExprKind::Traversal(Box::new(object.clone()), vec![step]),
        },
        object.span,
    );
    let guarded = Expr::call("try", [read.clone(), Expr::new(ExprKind::Null, object.span)]);
    match &attribute.default {
        _ if !attribute.is_optional => convert(&read, &attribute.value, None, depth),
        Some(default) => {
            convert(&or_default(&read, &guarded, default, &attribute.value), &attribute.value, None, depth)
        }
        None => convert(&read, &attribute.value, Some(&guarded), depth),
    }
}

/// The value, or the default if the value is null. `guarded` reads the value safely.
fn or_default(value: &Expr, guarded: &Expr, default: &Expr, wanted: &VariableType) -> Expr {
    let (expr, default) = (|kind| Expr::new(kind, value.span), conformed(default, wanted));
    let is_given =
        |tested: Expr| expr(ExprKind::Binary(tested.into(), BinaryOperator::NotEq, expr(ExprKind::Null).into()));
    if wanted.is_primitive() {
        let (condition, then) = (is_given(guarded.clone()).into(), value.clone().into());
        return expr(ExprKind::Conditional { condition, then, otherwise: default.into() });
    }
    // A conditional needs two results of the same type, so a loop picks the first one that is not null.
    let (candidate, candidates) = (Expr::name("given", [], value.span), [guarded.clone(), default].map(Element::new));
    let present = expr(ExprKind::For(Box::new(ForExpr {
        key: None,
        value: candidate.clone(),
        head: Loop {
            key_name: None,
            value_name: "given".to_owned(),
            collection: expr(ExprKind::Tuple(candidates.into())),
        },
        groups: false,
        condition: Some(is_given(candidate)),
    })));
    let first = Expr::new(ExprKind::Number(Number::from(0)), value.span);
    expr(ExprKind::Traversal(present.into(), vec![Step::Index(first)]))
}
