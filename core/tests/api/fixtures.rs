//! What the fixtures' code looks like. `tests/conformance/` checks that it is right.

use twinform_core::internals::Target;

use crate::module::Module;

#[test]
fn as_typescript() {
    for (name, module) in Module::fixtures() {
        module.assert_snapshot(&format!("typescript-{name}"), Target::TypeScript);
    }
}

#[test]
fn as_python() {
    let fixtures = Module::fixtures();
    for name in [
        "applied-comments",
        "applied-name-clashes",
        "applied-object-keys",
        "applied-strings",
        "applied-templates",
        "realistic-aws-service",
        "validated-binding-names",
    ] {
        fixtures[name].assert_snapshot(&format!("python-{name}"), Target::Python);
    }
}

#[test]
fn as_json() {
    let fixtures = Module::fixtures();
    for name in
        ["applied-local-modules", "applied-refactoring", "synthesized-no-schema", "validated-attributes-as-blocks"]
    {
        fixtures[name].assert_snapshot(&format!("json-{name}"), Target::Json);
    }
}
