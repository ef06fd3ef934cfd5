//! Finds the gaps of one version of a provider: what a module sets or reads, and that version does not have.

use super::{Field, Fields, Form, Presence, Provider, Type, as_body};
use crate::config::{
    Address, Body, Config, Expr, ExprKind, Group, Kind, Mode, Reference, ResourceAddress, Step, language,
};
use crate::source::Span;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    /// A type, or the dotted path of a field in it.
    pub subject: String,
    pub span: Span,
}

/// The gaps of the provider that the module calls `local_name`.
///
/// `expected` is the version that the module is taken to be written for. A field in use that has another shape there
/// is a gap too.
pub fn gaps(config: &Config, local_name: &str, provider: &Provider, expected: Option<&Provider>) -> Vec<Gap> {
    let mut finder = Finder { provider, expected, gaps: Vec::new() };
    for (address, body, span) in config.resources().filter(|(address, body, _)| address.provider(body) == local_name) {
        finder.resource(&address, body, span);
    }
    let index = config.index();
    for declaration in &config.declarations {
        if matches!(&declaration.kind, Kind::Provider(name) if name == local_name)
            && let Some(place) = finder.place(None)
        {
            finder.arguments(&declaration.body, &place, language::meta_arguments("provider"));
        }
        declaration.walk(&mut |expr, bound| {
            let (target, steps) = match expr.resource_reference(bound) {
                Some(Reference::Declared(address @ Address::Resource(_), steps)) => {
                    (index.get(&address).and_then(|&position| config.declarations.get(position)), steps)
                }
                Some(Reference::Itself(steps)) => (Some(declaration), steps),
                _ => return,
            };
            let resource = target.and_then(|it| it.resource().filter(|own| own.provider(&it.body) == local_name));
            if let Some(place) = resource.and_then(|resource| finder.place(Some(resource))) {
                finder.read(steps, &place, expr.span);
            }
        });
    }
    finder.gaps
}

/// Whether the provider takes a resource as it is written.
pub fn fits(provider: &Provider, address: &ResourceAddress, body: &Body, span: Span) -> bool {
    let mut finder = Finder { provider, expected: None, gaps: Vec::new() };
    finder.resource(address, body, span);
    finder.gaps.is_empty()
}

/// Whether the provider takes the body of a provider block as it is written.
pub fn fits_configuration(provider: &Provider, body: &Body) -> bool {
    let mut finder = Finder { provider, expected: None, gaps: Vec::new() };
    if let Some(place) = finder.place(None) {
        finder.arguments(body, &place, language::meta_arguments("provider"));
    }
    finder.gaps.is_empty()
}

struct Finder<'a> {
    provider: &'a Provider,
    expected: Option<&'a Provider>,
    gaps: Vec<Gap>,
}

/// A resource, or an object inside one.
struct Place<'a> {
    path: String,
    fields: &'a Fields,
    expected: Option<&'a Fields>,
}

impl<'a> Finder<'a> {
    fn place(&self, resource: Option<&ResourceAddress>) -> Option<Place<'a>> {
        Some(Place {
            path: resource.map_or_else(|| format!("provider.{}", self.provider.source.name()), type_path),
            fields: &self.provider.binding(resource)?.fields,
            expected: self.expected.and_then(|expected| expected.binding(resource)).map(|binding| &binding.fields),
        })
    }

    fn resource(&mut self, address: &ResourceAddress, body: &Body, span: Span) {
        let Some(place) = self.place(Some(address)) else {
            return self.gaps.push(Gap { subject: type_path(address), span });
        };
        self.arguments(body, &place, language::meta_arguments(address.mode.keyword()));
        self.omitted(body, &place, span, |field| field.presence == Presence::Required);

        let ignored = body.blocks("lifecycle").filter_map(|block| block.body.value("ignore_changes")?.as_elements());
        for element in ignored.flatten() {
            if let ExprKind::Name(name, steps) = &element.value.kind
                && let Some((_, Some(inner))) = self.enter(name, &place, element.value.span)
            {
                self.read(steps, &inner, element.value.span);
            }
        }
    }

    fn arguments(&mut self, body: &Body, place: &Place<'a>, meta: &[&str]) {
        for (name, group) in body.groups().iter().filter(|(name, _)| !meta.contains(name)) {
            let blocks = || group.blocks.iter().copied().chain(group.dynamics.iter().map(|dynamic| dynamic.block));
            let Some(span) = group.attribute.map(|it| it.span).or(blocks().next().map(|it| it.span)) else { continue };
            match self.enter(name, place, span) {
                Some((field, _)) if !takes(field, group) => self.add(place, name, span),
                Some((field, Some(inner))) => {
                    for block in blocks() {
                        self.arguments(block.content(), &inner, &[]);
                        self.omitted(block.content(), &inner, block.span, |it| it.presence == Presence::Required);
                    }
                    group.attribute.iter().for_each(|it| self.value(&it.value, &field.value, field.form, &inner));
                }
                _ => {}
            }
        }
    }

    /// Checks the object literals in an argument.
    fn value(&mut self, expr: &Expr, wanted: &Type, form: Form, place: &Place<'a>) {
        match (wanted, &expr.kind) {
            (Type::List(inner) | Type::Set(inner), ExprKind::Tuple(elements)) => {
                elements.iter().for_each(|element| self.value(&element.value, inner, form, place));
            }
            (Type::Map(inner), ExprKind::Object(entries)) => {
                entries.iter().for_each(|entry| self.value(&entry.value, inner, form, place));
            }
            (Type::Object, _) if let Some(body) = as_body(expr) => {
                self.arguments(&body, place, &[]);
                self.omitted(&body, place, expr.span, |field| {
                    form == Form::Attribute || field.presence == Presence::Required
                });
            }
            _ => {}
        }
    }

    fn omitted(&mut self, body: &Body, place: &Place<'a>, span: Span, is_needed: impl Fn(&Field) -> bool) {
        for field in place.fields.iter().filter(|field| is_needed(field) && !body.sets(&field.name)) {
            self.add(place, &field.name, span);
        }
    }

    fn read(&mut self, steps: &[Step], place: &Place<'a>, span: Span) {
        match steps {
            [] => {}
            [Step::Attribute(name), rest @ ..] => match self.enter(name, place, span) {
                // The step after a map is a key, however it is written.
                Some((Field { value: Type::Map(_), .. }, Some(inner))) => {
                    if let [_key, after_key @ ..] = rest {
                        self.read(after_key, &inner, span);
                    }
                }
                Some((_, Some(inner))) => self.read(rest, &inner, span),
                _ => {}
            },
            [Step::Index(_), rest @ ..] => self.read(rest, place, span),
            [Step::Splat(each), ..] => self.read(each, place, span),
        }
    }

    /// Looks up a field, and the fields of its objects if it has any. If it is a gap, this records it and returns
    /// `None`.
    fn enter(&mut self, name: &str, place: &Place<'a>, span: Span) -> Option<(&'a Field, Option<Place<'a>>)> {
        let expected = place.expected.and_then(|fields| fields.get(name));
        let Some(field) = place.fields.get(name).filter(|field| expected.is_none_or(|it| is_alike(field, it))) else {
            self.add(place, name, span);
            return None;
        };
        let inner = field.fields.iter().next().map(|_| Place {
            path: format!("{}.{name}", place.path),
            fields: &field.fields,
            expected: expected.map(|expected| &expected.fields),
        });
        Some((field, inner))
    }

    fn add(&mut self, place: &Place<'_>, name: &str, span: Span) {
        self.gaps.push(Gap { subject: format!("{}.{name}", place.path), span });
    }
}

fn type_path(address: &ResourceAddress) -> String {
    match address.mode {
        Mode::Managed => address.type_name.clone(),
        mode => format!("{}.{}", mode.keyword(), address.type_name),
    }
}

/// Whether a field can be set, and in the way that the group does it.
fn takes(field: &Field, group: &Group<'_>) -> bool {
    let has_right_form = match group.attribute {
        Some(_) => field.form != Form::Block || matches!(field.value, Type::Map(_)),
        None => field.form == Form::Block || field.is_attribute_as_blocks(),
    };
    let is_settable = field.presence != Presence::ReadOnly || group.attribute.is_some_and(|it| it.value.is_null());
    is_settable && has_right_form && (group.blocks.len() < 2 || !field.is_one_object())
}

/// A plain object must have exactly its type's fields, wherever its value comes from.
fn is_alike(field: &Field, expected: &Field) -> bool {
    let is_exact = field.form == Form::Attribute && field.presence != Presence::ReadOnly;
    let is_known = |inner: &Field| expected.fields.get(&inner.name).is_some();
    field.has_shape_of(expected) && (!is_exact || field.fields.iter().all(is_known))
}
