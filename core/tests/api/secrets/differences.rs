//! No difference shows a secret, in `twinform diff` or in the round-trip check.

use twinform_core::internals::{Content, Difference, Options, RoundTrip, Target};

use super::{CHILD, SECRET_PLACES, module};

/// The differences between two versions of the files. Each `#` is 1 in the first version, and 2 in the second.
fn differences(files: &[(&str, &str)]) -> Vec<Difference> {
    let [first, second] = ["1", "2"].map(|digit| {
        let texts = Vec::from_iter(files.iter().map(|(name, text)| (*name, text.replace('#', digit))));
        module(&Vec::from_iter(texts.iter().map(|(name, text)| (*name, text.as_str()))))
    });
    first.changes(&second)
}

fn rows(files: &[(&str, &str)]) -> Vec<String> {
    let row = |Difference { subject, first, second, .. }| {
        let [first, second] = [first, second].map(|side| side.map_or("absent".to_owned(), |excerpt| excerpt.text));
        format!("{subject}: {first} to {second}")
    };
    differences(files).into_iter().map(row).collect()
}

#[track_caller]
fn assert_hidden(files: &[(&str, &str)]) {
    let found = format!("{:?}", differences(files));
    assert!(found.contains("(sensitive)") && !found.contains("hunter"), "{files:?}\n{found}");
}

#[test]
fn a_secret_is_hidden_where_it_is_used_and_in_the_values_that_lead_there() {
    for place in SECRET_PLACES {
        assert_hidden(&[("main.tf", &place.replace('@', "\"hunter#\"")), CHILD]);
        let way = r#"variable "v" { default = "hunter#" }; locals { l = trimspace(var.v) }; "#.to_owned();
        assert_hidden(&[("main.tf", &(way + &place.replace('@', "local.l"))), CHILD]);
    }
}

#[test]
fn a_secret_is_hidden_in_every_kind_of_file() {
    assert_hidden(&[("main.tf.json", r#"{"resource": {"aws_iot_certificate": {"a": {"ca_pem": "hunter#"}}}}"#)]);
    assert_hidden(&[("main.tf", r#"locals { a = file("a.txt") }"#), ("a.txt", "hunter#")]);
    assert_hidden(&[("main.tf", r#"terraform {; backend "pg" { conn_str = "hunter#" }; }"#)]);
    assert_hidden(&[("main.tf", r#"module "a" { source = "git::https://hunter#@example.com/a.git" }"#)]);
    assert_hidden(&[(
        "main.tf",
        r#"import {; to = random_password.a; id = "hunter#"; }; resource "random_password" "a" {}"#,
    )]);
    assert_hidden(&[
        ("main.tf", r#"module "a" { source = "./a" }; resource "aws_iot_certificate" "a" { ca_pem = module.a.text }"#),
        ("a/main.tf", r#"output "text" { value = "hunter#" }"#),
    ]);
    let program = r#"import { App, TerraformStack, TerraformLocal, TerraformVariable } from "cdktf"
        const app = new App(), stack = new TerraformStack(app, "s"), text = "hunter#"
        new TerraformVariable(stack, "a", { default: text, sensitive: true })
        new TerraformLocal(stack, "b", text)"#;
    assert_hidden(&[("main.ts", program)]);
}

#[test]
fn a_given_schema_says_which_arguments_are_sensitive() {
    let schema = r#"{"provider_schemas": {"hashicorp/acme": {"resource_schemas": {"acme_thing": {"block": {"attributes": {
        "colour": {"type": "string", "optional": true},
        "pin": {"type": "number", "optional": true, "sensitive": true}}}}}}}}"#;
    assert_eq!(
        rows(&[("main.tf", r#"resource "acme_thing" "a" {; colour = "red#"; pin = 123#; }"#), ("schema.json", schema)]),
        [r#"acme_thing.a.colour: "red1" to "red2""#, "acme_thing.a.pin: (sensitive) to (sensitive)"]
    );
}

#[test]
fn the_keys_of_a_sensitive_value_are_hidden_too() {
    let variable = r#"variable "a" {; sensitive = true; default = { hunter# = 1 }; }"#;
    assert_eq!(rows(&[("main.tf", variable)]), ["var.a.default: (sensitive) to (sensitive)"]);
}

#[test]
fn a_value_that_is_sensitive_on_one_side_is_hidden_on_both() {
    let side = |text: &str| module(&[("main.tf", text)]);
    let found = side(r#"variable "a" { default = "hunter1" }"#)
        .changes(&side(r#"variable "a" {; default = "hunter2"; sensitive = true; }"#));
    assert!(found.len() == 2 && !format!("{found:?}").contains("hunter"), "{found:?}");
}

#[test]
fn other_values_are_shown() {
    let stack = r#"variable "a1" {}; variable "a2" {}; variable "stage" { default = "s#" }
        locals { db = { size = "t#", login = "hunter" } }
        resource "aws_db_instance" "a" {; instance_class = local.db.size; password = var.a#; port = 543#; }
        resource "aws_iot_certificate" "a" { ca_pem = var.stage == "s1" ? local.db.login : "" }
        resource "acme_thing" "a" { cores = # }
        terraform {; backend "s3" { key = "k#" }; }"#;
    let expected = [
        "acme_thing.a.cores: 1 to 2",
        "aws_db_instance.a.password: var.a1 to var.a2",
        "aws_db_instance.a.port: 5431 to 5432",
        r#"local.db.size: "t1" to "t2""#,
        r#"terraform.backend.s3.key: "k1" to "k2""#,
        r#"var.stage.default: "s1" to "s2""#,
    ];
    assert_eq!(rows(&[("main.tf", stack)]), expected);
}

#[test]
fn a_failed_round_trip_shows_no_secret() {
    let source =
        module(&[("main.tf", r#"resource "aws_iot_certificate" "a" {; active = true; ca_pem = "hunter1"; }"#)]);
    let ((workspace, input), options) = (source.read(), Options { target: Target::Hcl, ..Options::default() });
    let mut output = source.convert_with(&options).1.output.unwrap();
    output.files.iter_mut().for_each(|file| file.content = Content::Text(source.text().replace("r1", "r2")));
    let result = twinform_core::internals::round_trip(&workspace, &input, &source.schemas(), &options, &output);
    assert!(matches!(result, RoundTrip::Differs(_)) && !format!("{result:?}").contains("hunter"), "{result:?}");
}
