//! The library's own functions and structs. `./dev schemas` reads them out of its package.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;

use super::Library;
use crate::config::{Block, Mode};
use crate::schema::naming::pascal_case;
use crate::schema::{Field, Fields, Form, Presence, StructName, Type};

/// A method of `Fn` that writes a call with just the arguments that it is given.
#[derive(Debug, Clone, Deserialize)]
pub struct Function {
    pub method: String,
    pub parameters: Vec<Type>,
    /// The names of the parameters.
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
    /// The same fields in the form of a schema. They are converted on first use.
    #[serde(skip)]
    converted: OnceLock<Fields>,
}

#[derive(Deserialize)]
struct StructField {
    name: String,
    r#type: Type,
    required: bool,
    r#struct: Option<Struct>,
}

/// A unit test checks that the built-in table parses.
static SURFACE: LazyLock<Surface> =
    LazyLock::new(|| serde_json::from_str(twinform_assets::LIBRARY).unwrap_or_default());

/// Whether the library has one of cdktn's classes, or a member of one.
pub fn has(library: Library, name: &str) -> bool {
    library == Library::Cdktn || !SURFACE.missing_from_cdktf.contains(name)
}

/// The methods that the library writes by hand, each with the only parameters for which it writes a plain call.
/// For example, `range(a, b)` gains a step, and `lookup(m, k)` becomes `m[k]`.
static HANDWRITTEN: LazyLock<[Function; 4]> = LazyLock::new(|| {
    let function = |method: &str, parameters: &[Type], returns| Function {
        method: method.to_owned(),
        parameters: parameters.to_vec(),
        names: Vec::new(),
        is_variadic: false,
        returns,
    };
    [
        function("bcrypt", &[Type::String], Type::String),
        function("join", &[Type::String, Type::list(Type::String)], Type::String),
        function("lookup", &[Type::Any, Type::String, Type::Any], Type::Any),
        function("range", &[Type::Number, Type::Number, Type::Number], Type::list(Type::String)),
    ]
});

/// The method for a Terraform function with this many arguments.
pub fn function(library: Library, name: &str, arguments: usize) -> Option<&'static Function> {
    let fits = |function: &&Function| match function.is_variadic {
        true => arguments + 1 >= function.parameters.len(),
        false => arguments == function.parameters.len(),
    };
    let generated = || match library {
        // The second argument of `convert` is a type, and no value stands for a type.
        _ if name == "convert" => None,
        Library::Cdktn => SURFACE.functions.get(name),
        Library::Cdktf if !has(library, &format!("Fn.{name}")) => None,
        Library::Cdktf => SURFACE.cdktf_functions.get(name).or_else(|| SURFACE.functions.get(name)),
    };
    HANDWRITTEN.iter().find(|function| function.method == name).filter(fits).or_else(|| generated().filter(fits))
}

/// The Terraform function behind a generated method of `Fn`.
pub fn method(library: Library, method: &str) -> Option<(&'static str, &'static Function)> {
    let retyped = SURFACE.cdktf_functions.iter().filter(|_| library == Library::Cdktf);
    let (name, function) = retyped.chain(&SURFACE.functions).find(|(_, function)| function.method == method)?;
    Some((name, function))
}

/// The functions whose methods the library writes by hand, so the table lacks them.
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
    SURFACE
        .structs
        .iter()
        .find(|candidate| candidate.class == class)
        .map(|found| found.converted.get_or_init(|| fields_of(found)).clone())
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

/// The fields of a validation, a precondition or a postcondition.
pub fn condition_fields() -> &'static Fields {
    static FIELDS: LazyLock<Fields> = LazyLock::new(|| {
        Fields::from_iter([
            Field::new("condition", Type::Any, Presence::Required),
            Field::new("error_message", Type::String, Presence::Required),
        ])
    });
    &FIELDS
}

/// The `lifecycle` block of a resource.
pub fn lifecycle(mode: Mode) -> &'static Field {
    static ORDINARY: LazyLock<Field> = LazyLock::new(|| lifecycle_of("TerraformResourceLifecycle"));
    static EPHEMERAL: LazyLock<Field> = LazyLock::new(|| lifecycle_of("TerraformEphemeralResourceLifecycle"));
    if mode == Mode::Ephemeral { &EPHEMERAL } else { &ORDINARY }
}

fn lifecycle_of(class: &str) -> Field {
    let block = |name: &str, value: Type, class: &str, fields: Fields| Field {
        form: Form::Block,
        struct_name: StructName::Given(class.to_owned()),
        fields,
        ..Field::new(name, value, Presence::Optional)
    };
    let conditions = |name, class| block(name, Type::list(Type::Object), class, condition_fields().clone());
    let fields = [
        Field::new("create_before_destroy", Type::Bool, Presence::Optional),
        Field::new("prevent_destroy", Type::Bool, Presence::Optional),
        Field::new("ignore_changes", Type::list(Type::String), Presence::Optional),
        Field::new("replace_triggered_by", Type::list(Type::String), Presence::Optional),
        conditions("precondition", "Precondition"),
        conditions("postcondition", "Postcondition"),
    ];
    block("lifecycle", Type::Object, class, fields.into_iter().collect())
}

/// The library snake-cases the keys of some objects, at every depth. This says whether a key stays the same.
pub fn survives_snake_casing(key: &str) -> bool {
    key.split('_')
        .all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()))
}

/// Whether the library leaves everything under this key as it is.
pub fn stops_snake_casing(key: &str) -> bool {
    matches!(key, "tags" | "environment")
}

#[cfg(test)]
mod tests {
    use super::Surface;

    #[test]
    fn the_built_in_table_parses() {
        let surface: Surface = serde_json::from_str(twinform_assets::LIBRARY).unwrap();
        assert!(surface.functions.contains_key("concat"));
    }
}
