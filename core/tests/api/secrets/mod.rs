//! What messages, differences and graphs may show. Every secret here has the word `hunter` in it.

mod differences;
mod graphs;
mod lines;
mod refusals;
mod suspects;

use crate::module::Module;

/// A semicolon and a space stand for a line break.
fn module(files: &[(&str, &str)]) -> Module {
    Module::of(&Vec::from_iter(files.iter().map(|(name, text)| (*name, text.replace("; ", "\n")))))
}

/// In each configuration, the value `@` ends up in a place where it counts as a secret.
const SECRET_PLACES: [&str; 17] = [
    r#"resource "aws_ssm_parameter" "a" {; value = @; }"#,
    r#"resource "local_file" "a" { sensitive_content = "x-${@}" }"#,
    r#"resource "aws_iot_certificate" "a" { ca_pem = base64encode(@) }"#,
    r#"resource "aws_directory_service_radius_settings" "a" { shared_secret = @ }"#,
    r#"resource "aws_elasticache_user" "a" {; authentication_mode { passwords = [@] }; }"#,
    r#"resource "aws_vpn_connection" "a" {; for_each = { a = @ }; tunnel1_preshared_key = each.value; }"#,
    r#"resource "aws_mq_broker" "a" {; dynamic "user" {; for_each = [@]; content { password = user.value }; }; }"#,
    r#"resource "terraform_data" "a" { input = @ }; resource "aws_iot_certificate" "a" { ca_pem = terraform_data.a.output }"#,
    r#"locals { all = { a = @ } }; resource "aws_iot_certificate" "a" { ca_pem = local.all.a }"#,
    r#"output "a" {; value = @; sensitive = true; }"#,
    r#"resource "aws_instance" "a" { ami = sensitive(@) }"#,
    r#"resource "aws_instance" "a" { user_data = "login ${@}" }"#,
    r#"resource "acme_thing" "a" { colour = @ }"#,
    r#"module "a" {; source = "acme/thing/aws"; colour = @; }"#,
    r#"module "a" {; source = "./child"; marked = @; }"#,
    r#"module "a" {; source = "./child"; passed = @; }"#,
    r#"provider "aws" { secret_key = @ }"#,
];

const CHILD: (&str, &str) = (
    "child/main.tf",
    r#"variable "marked" {; sensitive = true; default = ""; }; variable "passed" { default = "" }
       resource "aws_iot_certificate" "a" { ca_pem = var.passed }"#,
);
