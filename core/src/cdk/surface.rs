//! The library's own functions and structs. `./dev schemas` reads them out of its package.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::Library;
use crate::config::Block;
use crate::schema::naming::pascal_case;
use crate::schema::{Field, Fields, Form, Presence, StructName, Type};

/// A method of `Fn` that writes a call with just the arguments that it is given.
#[derive(Debug, Clone, Deserialize)]
pub struct Function {
    pub method: String,
    pub parameters: Vec<Type>,
    /// Those of the parameters.
    pub names: Vec<String>,
    /// The last parameter is a list of all remaining arguments.
    pub is_variadic: bool,
    pub returns: Type,
}

#[derive(Default, Deserialize)]
struct Surface {
    functions: BTreeMap<String, Function>,
    structs: Vec<Struct>,
    /// The functions that cdktf types differently.
    cdktf_functions: BTreeMap<String, Function>,
    /// Classes, `Fn.<function>` and `<struct>.<field>`, with Terraform's names for functions and fields.
    missing_from_cdktf: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Struct {
    class: String,
    fields: Vec<StructField>,
}

#[derive(Deserialize)]
struct StructField {
    name: String,
    r#type: Type,
    required: bool,
    r#struct: Option<Struct>,
}

static SURFACE: LazyLock<Surface> =
    LazyLock::new(|| serde_json::from_str(twinform_assets::LIBRARY).unwrap_or_default());

/// Whether the library has one of cdktn's classes, or a member of one.
pub fn has(library: Library, name: &str) -> bool {
    library == Library::Cdktn || !SURFACE.missing_from_cdktf.contains(name)
}

/// The method for a Terraform function with this many arguments.
pub fn function(library: Library, name: &str, arguments: usize) -> Option<Function> {
    let retyped = SURFACE.cdktf_functions.get(name).filter(|_| library == Library::Cdktf);
    let generated = retyped.or(SURFACE.functions.get(name)).filter(|_| has(library, &format!("Fn.{name}")));
    let by_hand = |parameters: &[Type], returns| Function {
        method: name.to_owned(),
        parameters: parameters.to_vec(),
        names: Vec::new(),
        is_variadic: false,
        returns,
    };
    match (name, arguments) {
        // With other counts, these four write something else: `range(a, b)` gains a step, and `lookup(m, k)` is `m[k]`.
        ("join", 2) => Some(by_hand(&[Type::String, Type::list(Type::String)], Type::String)),
        ("lookup", 3) => Some(by_hand(&[Type::Any, Type::String, Type::Any], Type::Any)),
        ("range", 3) => Some(by_hand(&[Type::Number, Type::Number, Type::Number], Type::list(Type::String))),
        ("bcrypt", 1) => Some(by_hand(&[Type::String], Type::String)),
        // Its second argument is a type, which no value stands for.
        ("convert", _) => None,
        _ => generated.cloned().filter(|function| match function.is_variadic {
            true => arguments + 1 >= function.parameters.len(),
            false => arguments == function.parameters.len(),
        }),
    }
}

/// The Terraform function behind a generated method of `Fn`.
pub fn method(library: Library, method: &str) -> Option<(&'static str, &'static Function)> {
    let retyped = SURFACE.cdktf_functions.iter().filter(|_| library == Library::Cdktf);
    let (name, function) = retyped.chain(&SURFACE.functions).find(|(_, function)| function.method == method)?;
    Some((name, function))
}

/// The library does not generate these.
const WRITTEN_FUNCTIONS: [&str; 4] = ["bcrypt", "join", "lookup", "range"];

/// Every function of Terraform and OpenTofu.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    SURFACE.functions.keys().map(String::as_str).chain(WRITTEN_FUNCTIONS)
}

pub fn is_function(name: &str) -> bool {
    SURFACE.functions.contains_key(name) || WRITTEN_FUNCTIONS.contains(&name)
}

/// The fields of one of the library's structs.
pub fn fields(class: &str) -> Option<Fields> {
    SURFACE.structs.iter().find(|candidate| candidate.class == class).map(fields_of)
}

fn fields_of(source: &Struct) -> Fields {
    let field = |source: &StructField| {
        let field = Field::new(
            &source.name,
            source.r#type.clone(),
            if source.required { Presence::Required } else { Presence::Optional },
        );
        match &source.r#struct {
            Some(inner) => Field {
                form: Form::NestedAttribute,
                struct_name: StructName::Given(inner.class.clone()),
                fields: fields_of(inner),
                ..field
            },
            None => field,
        }
    };
    source.fields.iter().map(field).collect()
}

/// The fields that the library types for a provisioner, connection or backend block.
pub fn block_fields(block: &Block) -> Option<Fields> {
    let label = pascal_case(&block.labels.concat());
    match block.keyword.as_str() {
        "provisioner" => fields(&format!("{label}Provisioner")),
        "backend" => fields(&format!("{label}BackendConfig")),
        "connection" if block.body.text("type") == Some("winrm") => fields("WinrmProvisionerConnection"),
        "connection" => fields("SSHProvisionerConnection"),
        _ => None,
    }
}

/// The classes for one kind of backend.
pub struct Backend {
    pub class: String,
    pub remote_state_class: String,
    pub fields: Fields,
}

pub fn backend(library: Library, name: &str) -> Option<Backend> {
    let stem = pascal_case(name);
    let config = format!("{stem}BackendConfig");
    let all = fields(&config).filter(|_| stem.to_lowercase() == name)?;
    let fields = all.iter().filter(|field| has(library, &format!("{config}.{}", field.name))).cloned().collect();
    let remote_state_class = format!("DataTerraformRemoteState{}", if name == "remote" { "" } else { &stem });
    Some(Backend { class: format!("{stem}Backend"), remote_state_class, fields })
}

/// A list of `condition` and `error_message` blocks.
pub fn conditions(name: &str, class: &str) -> Field {
    let fields = [
        Field::new("condition", Type::Any, Presence::Required),
        Field::new("error_message", Type::String, Presence::Required),
    ];
    Field {
        form: Form::Block,
        struct_name: StructName::Given(class.to_owned()),
        fields: fields.into_iter().collect(),
        ..Field::new(name, Type::list(Type::Object), Presence::Optional)
    }
}

pub fn lifecycle(class: &str) -> Field {
    let fields = [
        Field::new("create_before_destroy", Type::Bool, Presence::Optional),
        Field::new("prevent_destroy", Type::Bool, Presence::Optional),
        Field::new("ignore_changes", Type::list(Type::String), Presence::Optional),
        Field::new("replace_triggered_by", Type::list(Type::String), Presence::Optional),
        conditions("precondition", "Precondition"),
        conditions("postcondition", "Postcondition"),
    ];
    Field {
        form: Form::Block,
        struct_name: StructName::Given(class.to_owned()),
        fields: fields.into_iter().collect(),
        ..Field::new("lifecycle", Type::Object, Presence::Optional)
    }
}

/// The library snake-cases the keys of some objects at every depth. Whether that leaves this key, and what is under it, alone.
pub fn survives_snake_casing(key: &str) -> bool {
    key.split('_')
        .all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()))
}

/// The keys under which it stops doing so.
pub fn stops_snake_casing(key: &str) -> bool {
    matches!(key, "tags" | "environment")
}
