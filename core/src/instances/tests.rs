use super::*;
use crate::eval::{Operator, Value, to_json};
use crate::input;
use crate::source::MemoryWorkspace;

const ROOT: &str = r#"
variable "names" { type = set(string) }
locals { prefix = "app" }
resource "t" "seed" {}
module "m" {
  source   = "./m"
  for_each = var.names
  name     = "${local.prefix}-${each.key}"
  seed     = t.seed.id
}
"#;

const CHILD: &str = r#"
variable "name" {
  validation {
    condition     = var.name != "app-b"
    error_message = "No."
  }
}
variable "seed" {}
resource "t" "r" {
  count = 2
  name  = "${var.name}-${count.index}"
  seed  = var.seed
}
"#;

fn expanded(purpose: Purpose) -> Expansion {
    let workspace = MemoryWorkspace::from_iter([("main.tf", ROOT), ("m/main.tf", CHILD)]);
    let input = input::read(&workspace, "", None);
    let tree = ModuleTree::read(&workspace, &input, input.stacks.first().unwrap());
    let variables = [("names".to_owned(), r#"["a", "b"]"#.to_owned())];
    expand(&workspace, &tree, &Schemas::default(), Options { purpose, variables: &variables, ..Options::default() })
}

/// The instances of `t.r`, with their addresses.
fn instances(expansion: &Expansion) -> Vec<(String, &Instance)> {
    let (node, block) = expansion.nodes().find(|(_, block)| block.local == "t.r").unwrap();
    block
        .instances
        .iter()
        .map(|instance| (instance_address(&expansion.links, node, &instance.keys), instance))
        .collect()
}

#[test]
fn each_instance_has_its_address_and_each_argument_as_a_value_or_a_term() {
    let expansion = expanded(Purpose::Compare);
    let mut names = Vec::new();
    for (address, instance) in instances(&expansion) {
        let values = &instance.arguments.as_ref().unwrap().values;
        names.push(format!("{address} = {}", to_json(&values.attribute("name").unwrap()).unwrap()));

        let seed = values.attribute("seed").unwrap();
        let [resource, Value::Text(attribute)] = seed.term().unwrap().operands.as_slice() else { panic!("{seed:?}") };
        assert_eq!((&resource.term().unwrap().operator, &**attribute), (&Operator::Name("t.seed".into()), "id"));
    }
    let expected = [
        r#"module.m["a"].t.r[0] = "app-a-0""#,
        r#"module.m["a"].t.r[1] = "app-a-1""#,
        r#"module.m["b"].t.r[0] = "app-b-0""#,
        r#"module.m["b"].t.r[1] = "app-b-1""#,
    ];
    assert_eq!(names, expected);
}

#[test]
fn the_purpose_decides_on_arguments_and_validation_but_not_on_the_instances() {
    let [checked, compared] = [Purpose::Check, Purpose::Compare].map(expanded);
    let addresses = |expansion| Vec::from_iter(instances(expansion).into_iter().map(|(address, _)| address));
    assert_eq!(addresses(&checked), addresses(&compared));
    assert!(instances(&checked).iter().all(|(_, instance)| instance.arguments.is_none()));
    assert_eq!(Vec::from_iter(checked.diagnostics.iter().map(|found| found.code)), [Code::FailedValidation]);
    assert_eq!(compared.diagnostics, []);
}
