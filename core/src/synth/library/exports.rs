//! What the packages `cdktn`, `cdktf` and `constructs` export.

use super::interop::options;
use super::{
    asset, backend, bindings, construct, element, functions, iterator, module, provider, resource, stack, token, values,
};
use crate::cdk::Library;
use crate::config::Mode;
use crate::schema;
use crate::synth::machine::{Binding, Bindings, Builtin, Class, Found, Lookup, Machine, Native, NodeKind, Value};

/// The library, or a provider's prebuilt bindings, by the name that it is imported under.
pub fn package<'a>(m: &Machine<'a>, name: &str) -> Option<Value<'a>> {
    let top = name.split_once("/lib").map_or(name, |(top, _)| top);
    let library = [Library::Cdktn, Library::Cdktf]
        .into_iter()
        .find(|library| top.trim_start_matches('@').starts_with(library.name()));
    let module = match top {
        "cdktn" | "cdktf" | "constructs" => m.built_in_module(top, |m, _, name| export(m, name)),
        _ => bindings::prebuilt(m, name)?,
    };
    m.library.library.set(m.library.library.get().or(library));
    Some(module)
}

pub fn export<'a>(m: &Machine<'a>, name: &'a str) -> Found<'a> {
    // Python reaches them through an instance too, as in `Token().as_list`.
    let with_statics = |statics: Lookup<'a>| {
        m.class(name, None, Builtin { statics: Some(statics), member: Some(statics), ..Builtin::default() })
    };
    let class = match name {
        "Construct" => construct::class(m),
        "App" => stack::app_class(m),
        "TerraformStack" => stack::class(m),
        "Resource" => {
            let initialize: Native = |m, call| {
                let stack = construct::begin(m, call, NodeKind::Construct)?.stack(m)?;
                m.set_member(call.this, "stack", stack.object).map(|()| Value::Undefined)
            };
            construct::subclass(m, name, construct::class(m), initialize, |_, _, _| Ok(None))
        }
        "TerraformElement" => element::class(m),
        "TerraformProvider" => provider::class(m),
        "TerraformResource" => resource::class(m, Mode::Managed),
        "TerraformDataSource" => resource::class(m, Mode::Data),
        "TerraformEphemeralResource" => resource::class(m, Mode::Ephemeral),
        "ImportableResource" => resource::importable_class(m),
        "DataResource" => return Ok(Some(m.singleton("terraform_data", || terraform_data(m).into()))),
        "TerraformVariable" => values::variable_class(m),
        "TerraformLocal" => values::local_class(m),
        "TerraformOutput" => values::output_class(m),
        "TerraformModule" => module::class(m),
        "TerraformHclModule" => module::hcl_class(m),
        "TerraformAsset" => asset::class(m),
        "TerraformIterator" | "ListTerraformIterator" | "MapTerraformIterator" => iterator::class(m),
        "TerraformCount" => m.class(
            name,
            None,
            Builtin {
                statics: Some(iterator::count_statics),
                member: Some(iterator::count_member),
                ..Builtin::default()
            },
        ),
        "MigrateIds" => m.class(name, None, Builtin { member: Some(resource::migration_member), ..Builtin::default() }),
        "Node" => construct::node_class(m),
        "Aspects" | "Annotations" => with_statics(construct::handle_statics),
        "AssetType" => with_statics(asset::type_statics),
        "VariableType" => with_statics(values::type_statics),
        "Token" | "Tokenization" => with_statics(token::token_statics),
        "Testing" => with_statics(stack::testing_statics),
        "Lazy" => with_statics(token::lazy_statics),
        "Fn" => with_statics(functions::function_statics),
        "Op" => with_statics(functions::operator_statics),
        "TerraformSelf" => with_statics(functions::self_statics),
        "TerraformProviderFunction" => with_statics(functions::provider_function_statics),
        _ => match backend::export(m, name).or_else(|| python_type(m, name)) {
            Some(class) => class,
            None => return Ok(functions::free_function(name).map(|run| m.native(name, Value::Undefined, run))),
        },
    };
    Ok(Some(class.into()))
}

fn terraform_data<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    let fields = Some(&schema::TERRAFORM_DATA.fields);
    let binding = Binding {
        bindings: Bindings { provider: "terraform", library: None },
        type_name: "terraform_data",
        mode: Some(Mode::Managed),
        fields,
    };
    bindings::class(m, "DataResource", binding)
}

/// A struct or an interface, which TypeScript has only as a type.
fn python_type<'a>(m: &Machine<'a>, name: &'a str) -> Option<&'a Class<'a>> {
    let endings = [
        "Config",
        "Options",
        "Props",
        "Lifecycle",
        "condition",
        "Provisioner",
        "Connection",
        "Metadata",
        "ModuleProvider",
    ];
    let is_interface = name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let make: Native = |m, call| options(m, call, 0).map(Value::from);
    let is_struct = name.contains("Backend") || endings.iter().any(|ending| name.ends_with(ending));
    let is_known = m.is_python() && (is_interface || is_struct);
    is_known.then(|| m.class(name, None, Builtin { make: (!is_interface).then_some(make), ..Builtin::default() }))
}
