//! The tree of constructs: `Construct`, its `node`, aspects and annotations.

use super::context;
use super::interop::{self, argument, name_argument, new_struct};
use crate::config::Mode;
use crate::source::{Code, limits};
use crate::synth::machine::{
    Binding, Builtin, Call, Class, Found, Lookup, Machine, Native, Node, NodeKind, Outcome, Result, TableKind, Value,
    is_unresolved, no_op, typescript_name,
};

pub const CONSTRUCT: &str = "<construct>";
const ASPECTS: &str = "<aspects>";

impl<'a> Node<'a> {
    /// This node, and then each scope around it.
    pub(super) fn outwards(&'a self) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), |node| node.scope)
    }

    pub(super) fn child(&self, id: &str) -> Option<&'a Self> {
        self.children.field(&id.replace('/', "--")).as_node()
    }

    pub(super) fn children(&self) -> Vec<&'a Self> {
        self.children.fields().into_iter().filter_map(|(_, child)| child.as_node()).collect()
    }

    /// This node and all below it, parents first. A child for which `enters` is false is skipped with its descendants.
    pub(super) fn walk(&'a self, m: &Machine<'a>, enters: fn(&Self) -> bool) -> Result<'a, Vec<&'a Self>> {
        let (mut pending, mut found) = (vec![self], Vec::new());
        while let Some(node) = pending.pop() {
            m.spend(2)?;
            pending.extend(node.children().into_iter().rev().filter(|child| enters(child)));
            found.push(node);
        }
        Ok(found)
    }

    pub(super) fn elements(&'a self, m: &Machine<'a>) -> Result<'a, Vec<&'a Self>> {
        Ok(self
            .walk(m, |node| node.kind != NodeKind::Stack)?
            .into_iter()
            .filter(|node| node.kind.is_element())
            .collect())
    }

    pub(super) fn stack(&'a self, m: &Machine<'a>) -> Result<'a, &'a Self> {
        let stack = self.outwards().find(|node| node.kind == NodeKind::Stack);
        stack.ok_or_else(|| {
            m.refuse(Code::ConstructOutsideStack, format!("The construct {} is not in a stack.", self.path))
        })
    }

    pub(super) fn context_value(&'a self, key: &str) -> Value<'a> {
        self.outwards().find_map(|node| node.context.get(key).filter(|value| !value.is_undefined())).into()
    }

    pub(super) fn binding(&self) -> Option<&'a Binding<'a>> {
        self.object.as_object()?.class.lineage().find_map(|class| class.builtin.binding)
    }

    pub(super) fn setting(&self, name: &str) -> &'a str {
        self.settings.field(name).as_text().unwrap_or_default()
    }

    /// Appends to the list in a setting, and makes the list if there is none.
    pub(super) fn add_to(&self, m: &Machine<'a>, name: &'a str, item: Value<'a>) {
        match self.settings.field(name) {
            Value::List(list) => list.push(item),
            _ => self.settings.set(name, m.list([item])),
        }
    }

    pub(super) fn listed(&self, name: &str) -> Vec<Value<'a>> {
        self.settings.field(name).as_list().map(|list| list.to_vec()).unwrap_or_default()
    }

    /// The result of a method that the program's class overrides. `names` are TypeScript's and Python's.
    pub(super) fn overridden(&self, m: &Machine<'a>, names: [&'static str; 2], arguments: &[Value<'a>]) -> Found<'a> {
        let [typescript, python] = names;
        let name = if m.is_python() { python } else { typescript };
        let mut classes = self.object.as_object().into_iter().flat_map(|object| object.class.lineage());
        let result = classes
            .any(|class| class.members.get(name).is_some())
            .then(|| m.call_method(self.object, name, arguments.to_vec()));
        result.transpose()?.map(|value| interop::received(m, value)).transpose()
    }
}

pub fn node_of<'a>(m: &Machine<'a>, construct: Value<'a>) -> Result<'a, &'a Node<'a>> {
    construct.as_node().ok_or_else(|| m.type_error("a construct", construct))
}

/// Starts a constructor that takes a scope and an ID. Python adds `_` to their names if an argument has the same name.
pub fn begin<'a>(m: &Machine<'a>, call: &Call<'a>, kind: NodeKind) -> Result<'a, &'a Node<'a>> {
    let given = |position: usize, names: [&str; 2]| {
        call.positional.get(position).copied().or_else(|| names.into_iter().find_map(|name| call.keyword(name)))
    };
    let scope = node_of(m, given(0, ["scope_", "scope"]).into())?;
    let id = given(1, ["id_", "id"]).or_else(|| call.keyword("name").filter(|_| kind == NodeKind::Import));
    let id = m.inlined_text(
        id.and_then(Value::given)
            .ok_or_else(|| m.refuse(Code::InvalidConstructId, "This construct has no ID."))?
            .primitive(),
    )?;
    if kind.is_element() && is_unresolved(m, id.into()) {
        return Err(
            m.refuse(Code::InvalidConstructId, "This construct's ID holds a value that only Terraform will know.")
        );
    }
    attach(m, call.this, Some(scope), id, kind)
}

pub fn attach<'a>(
    m: &Machine<'a>,
    object: Value<'a>,
    scope: Option<&'a Node<'a>>,
    id: &'a str,
    kind: NodeKind,
) -> Result<'a, &'a Node<'a>> {
    if m.library.nodes.borrow().len() >= limits::CONSTRUCTS {
        return Err(m.past_limit("makes more than", limits::CONSTRUCTS, "constructs"));
    }
    let id = if id.contains('/') { m.keep(id.replace('/', "--")) } else { id };
    let path = m.keep(crate::source::path::join(scope.map_or("", |scope| scope.path), id));
    m.spend(path.len())?;
    let (inputs, overrides) = (new_struct(m), m.table(TableKind::Object, []));
    let (settings, context, children, writers) = Default::default();
    let node = m.store(Node {
        object,
        kind,
        id,
        path,
        scope,
        span: m.span.get(),
        settings,
        inputs,
        overrides,
        context,
        children,
        writers,
    });
    m.heap.count(1024);
    if let Some(scope) = scope {
        if id.is_empty() || scope.children.get(id).is_some() {
            let code = if id.is_empty() { Code::InvalidConstructId } else { Code::DuplicateConstructId };
            return Err(m.refuse(
                code,
                format!("The ID \"{id}\" is empty, or is already used by another construct in the same scope."),
            ));
        }
        scope.children.set(id, object);
    }
    object.as_object().inspect(|object| object.node.set(Some(node)));
    m.library.nodes.borrow_mut().push(node);
    Ok(node)
}

/// Makes a construct on behalf of the library.
pub fn make<'a>(
    m: &Machine<'a>,
    class: &'a Class<'a>,
    arguments: impl IntoIterator<Item = Value<'a>>,
) -> Result<'a, &'a Node<'a>> {
    node_of(m, m.construct(class, Call::new(arguments, Vec::new()))?)
}

pub fn subclass<'a>(
    m: &Machine<'a>,
    name: &'a str,
    base: &'a Class<'a>,
    initialize: Native<'a>,
    member: Lookup<'a>,
) -> &'a Class<'a> {
    m.class(name, Some(base), Builtin { initialize: Some(initialize), member: Some(member), ..Builtin::default() })
}

pub fn class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    let initialize: Native = |m, call| begin(m, call, NodeKind::Construct).map(|_| Value::Undefined);
    m.class(
        "Construct",
        None,
        Builtin { initialize: Some(initialize), member: Some(member), statics: Some(statics), ..Builtin::default() },
    )
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    match typescript_name(m, spelled) {
        "node" => Ok(Some(m.object(node_class(m), [(CONSTRUCT, this)]).into())),
        "toString" => m.method(spelled, this, |m, call| {
            Ok(Some(node_of(m, call.this)?.path).filter(|path| !path.is_empty()).unwrap_or("<root>").into())
        }),
        _ => Ok(None),
    }
}

/// The static members of every construct class: tests of what something is, and `of`.
fn statics<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    fn test(name: &str) -> Option<fn(NodeKind) -> bool> {
        Some(match name {
            "isConstruct" => |_| true,
            "isApp" => |kind| kind == NodeKind::App,
            "isStack" => |kind| kind == NodeKind::Stack,
            "isBackend" => |kind| kind == NodeKind::Backend,
            "isTerraformElement" => NodeKind::is_element,
            "isTerraformOutput" => |kind| kind == NodeKind::Output,
            "isTerraformProvider" => |kind| kind == NodeKind::Provider,
            "isTerraformResource" => |kind| kind == NodeKind::Resource(Mode::Managed),
            "isTerraformDataSource" => |kind| kind == NodeKind::Resource(Mode::Data),
            "isTerraformEphemeralResource" => |kind| kind == NodeKind::Resource(Mode::Ephemeral),
            _ => return None,
        })
    }
    let name = typescript_name(m, spelled);
    let run: Native = match name {
        "of" => |m, call| {
            let node = node_of(m, call.named(0, "construct"))?;
            let wants_app = call.this.as_class().is_some_and(|class| class.is_a("App"));
            Ok(if wants_app { node.outwards().last().unwrap_or(node) } else { node.stack(m)? }.object)
        },
        _ if test(name).is_some() => |_, call| {
            Ok(call.named(0, "x").as_node().zip(test(call.name)).is_some_and(|(node, test)| test(node.kind)).into())
        },
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

fn subject<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, &'a Node<'a>> {
    node_of(m, call.this.field(CONSTRUCT))
}

pub fn objects<'a>(m: &Machine<'a>, nodes: impl IntoIterator<Item = &'a Node<'a>>) -> Value<'a> {
    m.list(nodes.into_iter().map(|node| node.object))
}

pub fn node_class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    m.class("Node", None, Builtin { member: Some(node_member), statics: Some(handle_statics), ..Builtin::default() })
}

fn node_member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let (node, name) = (node_of(m, this.field(CONSTRUCT))?, typescript_name(m, spelled));
    let scopes = || node.outwards().collect::<Vec<_>>().into_iter().rev();
    let run: Native = match name {
        "id" => return Ok(Some(node.id.into())),
        "path" => return Ok(Some(node.path.into())),
        "addr" => return Ok(Some(m.text(hashed_path(scopes().map(|scope| scope.id))))),
        "scope" => return Ok(Some(node.scope.map(|scope| scope.object).into())),
        "scopes" => return Ok(Some(objects(m, scopes()))),
        "root" => return Ok(scopes().next().map(|root| root.object)),
        "children" => return m.spend(node.children.len()).map(|()| Some(objects(m, node.children()))),
        "defaultChild" => return Ok(Some(node.children.get("Resource").or(node.children.get("Default")).into())),
        "findAll" => |m, call| match call.named(0, "order") {
            Value::Undefined => Ok(objects(m, subject(m, call)?.walk(m, |_| true)?)),
            _ => Err(m.unsupported("findAll in another order")),
        },
        "tryFindChild" => {
            |m, call| Ok(subject(m, call)?.child(name_argument(m, call, 0, "id")?).map(|child| child.object).into())
        }
        "findChild" => |m, call| {
            let id = name_argument(m, call, 0, "id")?;
            subject(m, call)?
                .child(id)
                .map(|child| child.object)
                .ok_or_else(|| m.throw("Error", format!("no child has the ID {id}")))
        },
        "tryRemoveChild" => {
            |m, call| Ok(subject(m, call)?.children.remove(name_argument(m, call, 0, "child_name")?).is_some().into())
        }
        "setContext" => |m, call| {
            subject(m, call)?.context.set(name_argument(m, call, 0, "key")?, argument(m, call, 1, "value")?);
            Ok(Value::Undefined)
        },
        "tryGetContext" => |m, call| context::lookup(m, subject(m, call)?, name_argument(m, call, 0, "key")?),
        "getContext" => |m, call| {
            let key = name_argument(m, call, 0, "key")?;
            context::lookup(m, subject(m, call)?, key)?
                .given()
                .ok_or_else(|| m.throw("Error", format!("the context has no {key}")))
        },
        // None of these reaches the configuration.
        "addDependency" | "addMetadata" | "addValidation" | "lock" => return Ok(Some(no_op(m))),
        _ if name.starts_with("__") || matches!(name, "toString" | "toJSON" | "then") => return Ok(None),
        _ => return Err(m.unsupported(format!("node.{spelled}"))),
    };
    m.method(name, this, run)
}

fn hashed_path<'a>(ids: impl Iterator<Item = &'a str>) -> String {
    use sha1::Digest;
    let lines: String = ids.filter(|id| *id != "Default").flat_map(|id| [id, "\n"]).collect();
    format!("c8{}", hex::encode(sha1::Sha1::digest(lines)))
}

/// `Aspects.of`, `Annotations.of` and `Node.of`.
pub fn handle_statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = |m, call| {
        let construct = [(
            CONSTRUCT,
            call.positional.first().copied().or(call.keyword("scope")).or(call.keyword("construct")).into(),
        )];
        let is_node = call.this.as_class().is_some_and(|class| class.name == "Node");
        Ok(if is_node {
            m.object(node_class(m), construct).into()
        } else {
            m.builtin_object("Handle", handle_member, construct)
        })
    };
    Ok((name == "of").then(|| m.native(name, this, run)))
}

fn handle_member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let name = typescript_name(m, spelled);
    let run: Native = match name {
        "add" => |m, call| {
            subject(m, call).map(|node| node.add_to(m, ASPECTS, call.named(0, "aspect"))).map(|()| Value::Undefined)
        },
        "all" => return Ok(Some(m.list(node_of(m, this.field(CONSTRUCT))?.listed(ASPECTS)))),
        "addInfo" | "addWarning" => return Ok(Some(no_op(m))),
        "addError" => |m, call| {
            Err(m.refuse(
                Code::ErrorAnnotation,
                format!(
                    "The program reports an error: {}.",
                    m.known_text(argument(m, call, 0, "message")?)?.trim_end_matches('.')
                ),
            ))
        },
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

/// As in the library, the aspects of the app are never applied.
pub fn apply_aspects<'a>(m: &Machine<'a>, node: &'a Node<'a>, inherited: &[Value<'a>]) -> Outcome<'a> {
    let mut aspects = inherited.to_vec();
    for aspect in node.listed(ASPECTS) {
        m.spend(aspects.len())?;
        if !aspects.iter().any(|other| other.is(aspect)) {
            aspects.push(aspect);
        }
    }
    for aspect in &aspects {
        m.call_method(*aspect, "visit", [node.object])?;
    }
    node.children().into_iter().try_fold(Value::Undefined, |_, child| m.nested(|| apply_aspects(m, child, &aspects)))
}
