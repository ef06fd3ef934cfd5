//! What counts as the same configuration, and what does not.

use crate::module::Module;

const VARIABLES: &str = "variable \"a\" {}\nvariable \"b\" {}\n";

fn subjects(first: &str, second: &str) -> Vec<String> {
    let module = |text: &str| {
        let name = if text.starts_with('{') { "main.tf.json" } else { "main.tf" };
        Module::of(&[(name, text.replace("; ", "\n")), ("variables.tf", VARIABLES.to_owned())])
    };
    let [forward, backward] = [(first, second), (second, first)].map(|(first, second)| {
        module(first).changes(&module(second)).into_iter().map(|difference| difference.subject).collect::<Vec<_>>()
    });
    assert_eq!(forward, backward, "{first}\n{second}");
    forward
}

fn local(value: &str) -> String {
    format!("locals {{; x = {value}; }}")
}

#[test]
fn spelling_makes_no_difference() {
    for (first, second) in [
        ("(var.a + (var.b * 2))", "var.a+var.b*2"),
        ("\"${var.a}\"", "var.a"),
        ("var.a[\"k\"].0", "(var.a.k)[0]"),
        ("var.a.*.id", "var.a[*].id"),
        ("{ a = 1, \"b\" : 2 }", "{ b = 2.0, a = 1 }"),
        ("[for x in var.a : x.id]", "[for key, val in var.a : val.id]"),
        ("\"n${1}${\"-${var.a}\"}\"", "\"n1-${var.a}\""),
        ("<<-E\n  one\n  E", "\"one\\n\""),
    ] {
        assert_eq!(subjects(&local(first), &local(second)), [""; 0], "{first}");
    }
}

#[test]
fn each_change_of_meaning_is_a_difference() {
    for (first, second, subject) in [
        ("(var.a + var.b) * 2", "var.a + var.b * 2", ""),
        ("\"${var.a}${\"\"}\"", "var.a", ""),
        ("\"$${var.a}\"", "\"${var.a}\"", ""),
        ("80", "\"80\"", ""),
        ("9007199254740993", "9007199254740992", ""),
        ("var.a.*.id[0]", "var.a[*].id[0]", ""),
        ("[for k, v in var.a : k]", "[for k, v in var.a : v]", ""),
        ("[for v in var.a : [for w in v : v]]", "[for v in var.a : [for v in v : v]]", ""),
        ("{ for v in var.a : v => v }", "{ for v in var.a : v => v... }", ""),
        ("max(var.a...)", "max(var.a)", ""),
        ("[{ a = 1 }]", "{ a = 1 }", ""),
        ("{ a = null }", "{}", ".a"),
        ("[1, 2, 3]", "[1, 3]", "[1]"),
        ("jsonencode({ a = [{ \"b c\" = 1 }] })", "jsonencode({ a = [{ \"b c\" = 2 }] })", ".a[0][\"b c\"]"),
    ] {
        assert_eq!(subjects(&local(first), &local(second)), [format!("local.x{subject}")], "{first}");
    }
}

#[test]
fn the_schema_decides_where_type_and_order_matter() {
    let instance = |body: &str| format!("resource \"aws_instance\" \"x\" {{; {body}; }}");
    let same = |first: &str, second: &str| subjects(&instance(first), &instance(second)).is_empty();
    assert!(same("tags = { a = 1 }; ami = null; provider = aws", "tags = { a = \"1\" }"));
    assert!(same("security_groups = [\"a\", \"b\"]", "security_groups = [\"b\", \"a\"]"));
    assert!(!same("ipv6_addresses = [\"a\", \"b\"]", "ipv6_addresses = [\"b\", \"a\"]"));
    assert!(!same("security_groups = []", ""));
    assert!(!same("tags = { a = null }", "tags = {}"));

    let [local, remote] = ["local-exec", "remote-exec"].map(|kind| format!("provisioner \"{kind}\" {{}}"));
    assert!(!same(&format!("{local}; {remote}"), &format!("{remote}; {local}")));
}

#[test]
fn the_order_of_static_and_dynamic_blocks_matters() {
    let (written, dynamic) = ("nic {; id = 1; }", "dynamic \"nic\" {; for_each = var.a; content { id = nic.key }; }");
    let server = |first: &str, second: &str| format!("resource \"acme_server\" \"x\" {{; {first}; {second}; }}");
    let json = r#"{"resource": {"acme_server": {"x": {"nic": {"id": 1},
        "dynamic": {"nic": {"for_each": "${var.a}", "iterator": "each", "content": {"id": "${each.key}"}}}}}}}"#;
    assert!(subjects(&server(written, dynamic), json).is_empty());
    assert!(!subjects(&server(dynamic, written), json).is_empty());
}

#[test]
fn only_the_librarys_own_additions_are_ignored() {
    let version =
        |text: &str| format!("terraform {{; required_providers {{; random = {{ version = \"{text}\" }}; }}; }}");
    assert!(subjects(&version("~> 3.0"), &version("3.9.0")).is_empty());
    for other in [version("4.0.0"), version("~> 3.1"), String::new()] {
        assert_eq!(subjects(&version("~> 3.0"), &other), ["terraform.required_providers.random.version"]);
    }
    let backend = |path: &str| format!("terraform {{; backend \"local\" {{; path = \"{path}\"; }}; }}");
    assert!(subjects("", &backend("/shop/terraform.dev.tfstate")).is_empty());
    assert_eq!(subjects("", &backend("/shop/state")), ["terraform.backend.local"]);
    assert!(!subjects(&backend("terraform.dev.tfstate"), &backend("terraform.prod.tfstate")).is_empty());
}

#[test]
fn a_default_of_null_is_a_default() {
    assert_eq!(subjects("variable \"x\" { default = null }", "variable \"x\" {}"), ["var.x.default"]);
}

#[test]
fn an_implied_value_is_shown_at_the_place_that_implies_it() {
    let typed = |constraint: &str| Module::of(&[("main.tf", format!("variable \"x\" {{\n  type = {constraint}\n}}"))]);
    let sides: Vec<_> =
        typed("list").changes(&typed("list(string)")).into_iter().filter_map(|difference| difference.first).collect();
    let shown: Vec<_> =
        sides.iter().map(|side| (&*side.text, side.location.as_ref().map(|location| location.start.line))).collect();
    assert_eq!(shown, [("any", Some(2))]);
}

#[test]
fn files_are_compared_too() {
    let module = |text: &str| Module::of(&[("main.tf", "locals { a = file(\"x/a.sh\") }"), ("x/a.sh", text)]);
    let found = module("# a\n# b\n").changes(&module("# a\n# c\n"));
    assert_eq!(found.iter().map(|difference| difference.subject.as_str()).collect::<Vec<_>>(), ["file x/a.sh, line 2"]);
}
