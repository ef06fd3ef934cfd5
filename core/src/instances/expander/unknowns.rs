//! Tells a `count` that no plan can know from one that is unknown only here, for example because a variable is unset.

use std::collections::BTreeSet;

use super::environment::Environment;
use super::frames::{FrameId, Site};
use crate::config::{Address, Attribute, Expr, ExprKind, Mode, Reference, Step};
use crate::eval::Value;
use crate::instances::key::Key;
use crate::instances::outline::output_name;
use crate::schema::Presence;
use crate::source::{Code, Diagnostic};

/// At most this many expressions are followed for one `count`.
const MOST_FOLLOWED: usize = 64;

/// Providers compute these read-only attributes during the plan already.
const KNOWN_IN_PLAN: [&str; 2] = ["domain_validation_options", "tags_all"];

/// Warns of an unknown `count` or `for_each` if attributes that only an apply can know are its only unknown parts.
///
/// It is not an error, because Terraform accepts it once the resource is in the state.
pub fn warning(environment: &Environment<'_>, frame: FrameId, argument: &Attribute) -> Option<Diagnostic> {
    let mut search = Search { environment, pending: Vec::new(), computed: None };
    let mut seen = BTreeSet::new();
    search.follow(&argument.value, &frame.site())?;
    while let Some((expr, site)) = search.pending.pop() {
        if seen.insert((std::ptr::from_ref(expr), site.frame)) {
            if seen.len() > MOST_FOLLOWED {
                return None;
            }
            search.follow(expr, &site)?;
        }
    }
    let message = format!("This {} depends on {}, which only an apply can know.", argument.name, search.computed?);
    let remedy = "Terraform refuses to plan it until that resource exists. Make it from variables or arguments, \
                  or apply the resource first with -target.";
    Some(Diagnostic::warning(Code::InstancesUnknownUntilApply, argument.value.span, message, remedy))
}

struct Search<'s, 'a> {
    environment: &'s Environment<'a>,
    /// The expressions that give unknown references their values, and that have not been followed yet.
    pending: Vec<(&'a Expr, Site)>,
    /// The first attribute found that only an apply can know.
    computed: Option<String>,
}

/// Why a reference has the value that it has.
enum Origin<'a> {
    /// The reference adds nothing unknown by itself.
    Harmless,
    /// It reads this attribute, which only an apply can know.
    Computed(String),
    /// It gets its value from this expression.
    Expression(&'a Expr, Site),
}

impl<'a> Search<'_, 'a> {
    /// Gives `None` if a part of the expression is unknown for another reason than a computed attribute.
    fn follow(&mut self, expr: &Expr, site: &Site) -> Option<()> {
        let (environment, mut is_explained) = (self.environment, true);
        expr.walk(&mut Vec::new(), &mut |inner, bound| match (inner.reference(bound), &inner.kind) {
            (Some(_), _) if environment.evaluate(inner, site).is_ok_and(|value| value.is_known()) => {}
            (Some(Reference::Declared(address, steps)), _) => match origin(environment, site.frame, &address, steps) {
                Some(Origin::Harmless) => {}
                Some(Origin::Computed(attribute)) => _ = self.computed.get_or_insert(attribute),
                Some(Origin::Expression(expr, site)) => self.pending.push((expr, site)),
                None => is_explained = false,
            },
            (Some(_), _) => is_explained = false,
            // This is a loop's variable, as in `for subnet in aws_subnet.all : subnet.id`.
            (None, ExprKind::Name(root, steps)) => {
                let is_whole_resource =
                    |part: &Expr| matches!(part.reference(bound), Some(Reference::Declared(Address::Resource(_), [])));
                if let [Step::Attribute(name)] = steps.as_slice()
                    && matches!(name.as_str(), "id" | "arn")
                    && self.computed.is_none()
                    && expr.contains(is_whole_resource)
                {
                    self.computed = Some(format!("{root}.{name}"));
                }
            }
            // A plan can read files and call providers, which is not possible here.
            (None, ExprKind::Call(call)) => {
                is_explained &= !call.name.contains("file") && !call.name.contains("provider::")
            }
            _ => {}
        });
        is_explained.then_some(())
    }
}

/// `None` if the reference is unknown for a reason that a plan may not share.
fn origin<'a>(environment: &Environment<'a>, id: FrameId, address: &Address, steps: &[Step]) -> Option<Origin<'a>> {
    let (outline, frame) = (environment.outline, &environment.frames[id]);
    let value = frame.values.get(address);
    match address {
        _ if value.is_some_and(Value::is_known) => Some(Origin::Harmless),
        Address::Resource(resource) if resource.mode == Mode::Managed && !value?.is_unknown() => {
            let Some(name) = attribute_name(steps) else { return Some(Origin::Harmless) };
            let body = outline.body(frame.call, address)?;
            let field = environment.binding(frame.call, address, body).and_then(|binding| binding.fields.get(name));
            let is_read_only = field.is_some_and(|field| field.presence == Presence::ReadOnly);
            let is_computed = (matches!(name, "id" | "arn") || is_read_only) && !body.sets(name);
            (is_computed && !KNOWN_IN_PLAN.contains(&name)).then(|| Origin::Computed(format!("{address}.{name}")))
        }
        Address::Local(_) => Some(Origin::Expression(outline.body(frame.call, address)?.value("value")?, id.site())),
        Address::Variable(name) => {
            Some(Origin::Expression(environment.call(id).arguments.get(name.as_str())?, frame.caller.clone()?))
        }
        Address::Module(_) => {
            let child = environment.call(id).child(address)?;
            let key = match steps.first() {
                Some(index @ Step::Index(_)) => Key::of_step(index)?,
                _ => Key::None,
            };
            let output = outline.body(child, &Address::Output(output_name(steps)?.to_owned()))?;
            Some(Origin::Expression(output.value("value")?, environment.frames.child(id, child, &key)?.site()))
        }
        _ => None,
    }
}

/// The attribute that these steps read from a resource, after the key of its instance if there is one.
fn attribute_name(steps: &[Step]) -> Option<&str> {
    match steps {
        [Step::Splat(each), ..] => attribute_name(each),
        _ => steps.iter().take(2).find_map(Step::as_attribute),
    }
}
