//! Every fixture survives the round trip, and the round-trip check fails for output that has been tampered with.

use twinform_core::internals::{Content, RoundTrip, Target};

use crate::module::{Module, project};
use crate::reports::mentions;

/// Converts the module to each form and back to HCL. Every step must pass the round-trip check.
#[track_caller]
pub fn assert_round_trips(module: &Module) {
    let direct = module.converted(&project(Target::Hcl));
    let (once, twice) = (direct.text(), direct.converted(&project(Target::Hcl)).text());
    assert!(once == twice, "written again,\n{once}\nbecame\n{twice}");
    for target in [Target::Json, Target::TypeScript, Target::Python] {
        let returned = module.converted(&project(target)).converted(&project(Target::Hcl));
        assert_eq!(
            module.changes(&returned),
            [],
            "through {target:?},\n{}\nbecame\n{}",
            module.text(),
            returned.text()
        );
    }
}

#[test]
fn every_fixture_survives_the_round_trip() {
    Module::fixtures().values().for_each(assert_round_trips);
}

const SOURCE: &str = r#"
variable "ports" {
  type    = list(number)
  default = [80, 443]
}

resource "aws_security_group" "web" {
  name = "web-${(length(var.ports) + 1) * 2}"

  ingress {
    from_port = 22
    to_port   = 2222
    protocol  = "tcp"
    self      = false
  }

  lifecycle {
    ignore_changes = [tags]
  }
}
"#;

/// The result of the round-trip check after `old` is replaced with `new` in the output.
fn tampered(target: Target, old: &str, new: &str) -> RoundTrip {
    let (module, options) = (Module::of(&[("main.tf", SOURCE)]), project(target));
    let (workspace, _) = module.read();
    let (input, conversion) = module.convert(target);
    assert_eq!(conversion.round_trip, RoundTrip::Verified);
    let mut output = conversion.output.unwrap();
    let mut texts = output.files.iter_mut().filter_map(|file| match &mut file.content {
        Content::Text(text) if text.contains(old) => Some(text),
        _ => None,
    });
    let text = texts.next().unwrap_or_else(|| panic!("{old} is not in the {target:?} output"));
    *text = text.replacen(old, new, 1);
    twinform_core::internals::round_trip(&workspace, &input, &module.schemas(), &options, &output)
}

#[test]
fn tampered_output_fails_the_check() {
    let ingress = "aws_security_group.web.ingress[*]";
    for (target, old, new, subject) in [
        (Target::Hcl, "443", "444", "var.ports.default[1]"),
        (Target::Hcl, "list(", "set(", "var.ports.type"),
        (Target::Hcl, "(length(var.ports) + 1)", "length(var.ports) + 1", "aws_security_group.web.name"),
        (Target::Hcl, "= false", "= null", &format!("{ingress}.self")),
        (Target::Hcl, "[tags]", "all", "aws_security_group.web.lifecycle.ignore_changes"),
        (Target::TypeScript, "toPort: 2222", "toPort: 22", &format!("{ingress}.to_port")),
        (Target::TypeScript, "Op.mul", "Op.add", "aws_security_group.web.name"),
        (Target::Python, "self_attribute=False", "self_attribute=True", &format!("{ingress}.self")),
        (Target::Python, "\"web\",", "\"www\",", "aws_security_group.web"),
        (Target::Json, "2222", "22", &format!("{ingress}.to_port")),
        (Target::Json, "web-${", "web-$${", "aws_security_group.web.name"),
        (Target::Json, "\"web\": {", "\"www\": {", "aws_security_group.web"),
    ] {
        let RoundTrip::Differs(found) = tampered(target, old, new) else { panic!("{new} went unnoticed") };
        assert_eq!(found[0].subject, subject);
    }
}

#[test]
fn a_difference_has_a_place_on_each_side() {
    let RoundTrip::Differs(found) = tampered(Target::Hcl, "443", "444") else { panic!("it went unnoticed") };
    let sides = [&found[0].first, &found[0].second].map(|side| {
        let (text, at) = side.as_ref().map(|excerpt| (&excerpt.text, excerpt.location.as_ref().unwrap())).unwrap();
        format!("{text} at {}:{}", at.path, at.start.line)
    });
    assert_eq!(sides, ["443 at main.tf:4", "444 at variables.tf:3"]);
}

#[test]
fn broken_output_fails_the_check() {
    let RoundTrip::Unreadable(error) = tampered(Target::Hcl, "var.ports", "var.gone") else { panic!("it was read") };
    assert!(mentions(&error, "main.tf:2") && mentions(&error, "var.gone"), "{error}");
}
