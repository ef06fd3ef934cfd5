//! Override files. The cases that OpenTofu can apply are in the fixture `applied/override-files`.

use twinform_core::internals::source::Code;

use crate::module::Module;
use crate::reports::warning;

#[test]
fn encryption_is_merged_and_never_dropped() {
    let settings = |passphrase: &str, rest: &str| {
        let provider = format!("key_provider \"pbkdf2\" \"k\" {{ passphrase = \"{passphrase}\" }}");
        format!("terraform {{\n encryption {{\n {provider}\n {rest}\n }}\n}}")
    };
    let rest = "method \"aes_gcm\" \"m\" { keys = key_provider.pbkdf2.k }\n\
                state {\n method = method.aes_gcm.m\n enforced = true\n}";
    let merged =
        Module::of(&[("main.tf", settings("a", rest)), ("override.tf", settings("b", "state { enforced = false }"))]);
    assert_eq!(merged.changes(&Module::of(&[("main.tf", settings("b", rest))])), []);
}

#[test]
fn a_default_that_terraform_converts_twice_gets_a_warning() {
    let base = ("main.tf", "variable \"a\" {\n type = set(string)\n default = [\"b\", \"a\"]\n}");
    let module = Module::of(&[base, ("override.tf", "variable \"a\" { type = list(string) }")]);
    module.reports().assert_first(warning(Code::DefaultConvertedTwice));
}
