//! Whole files: imports, classes and their layout.

use super::*;
use crate::cdk::{Bindings, Library};

#[test]
fn an_empty_file_has_no_text() {
    assert_eq!(print(&File::default()), "");
}

#[test]
fn a_nested_struct_is_built_by_its_class_and_the_last_gives_keywords() {
    let class = |name| binding("aws", "instance", name, Bindings::Prebuilt);
    let of_class = |class, value| match value {
        Value::Struct(fields) => Value::Struct(Struct { class, ..fields }),
        other => other,
    };
    let disk = of_class(Some(class("InstanceEbsBlockDevice")), structure([("volumeSize", number(8))]));
    let ami = Value::RuntimeCast("asString", Box::new(path("db.value")));
    let arguments = of_class(None, structure([("ami", ami), ("ebsBlockDevice", list([disk]))]));
    let body = vec![run(Value::New(class("Instance"), vec![Value::This, string("web"), arguments]))];
    check_file(
        &File { library: Library::Cdktf, classes: vec![stack("MainStack", body)], ..file([]) },
        r#"
from cdktf import TerraformStack, Token
from cdktf_cdktf_provider_aws.instance import Instance, InstanceEbsBlockDevice
from constructs import Construct


class MainStack(TerraformStack):
    def __init__(self, scope: Construct, id: str) -> None:
        super().__init__(scope, id)

        Instance(
            self,
            "web",
            ami=Token.as_string(db.value),
            ebs_block_device=[InstanceEbsBlockDevice(volume_size=8)],
        )
"#,
    );
}

#[test]
fn options_are_keywords_and_a_default_that_is_built_is_a_constant() {
    let disk = Type::Named(Symbol::new(Package::Here, "Disk"));
    let options = vec![
        Parameter { description: "What it is called.".to_owned(), ..option("name", Type::String, None) },
        option("web", Type::Bool, Some(Value::Absent)),
        option("cluster", Type::List(Box::new(Type::Number)), Some(list([number(1)]))),
        option("db", disk, Some(record_value("Disk", [("kind", string("ssd"))]))),
    ];
    let class = Class { options, ..stack("Machine", vec![]) };
    check_file(
        &File { records: vec![record("Disk", &["kind"])], classes: vec![class], ..file([]) },
        r#"
from collections.abc import Sequence
from dataclasses import dataclass

from cdktn import IResolvable, TerraformStack
from constructs import Construct


@dataclass(frozen=True, kw_only=True)
class Disk:
    kind: str


DEFAULT_DB: Disk = Disk(kind="ssd")


class Machine(TerraformStack):
    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        name: str,
        web: bool | IResolvable | None = None,
        cluster: Sequence[float] = [1],
        db: Disk = DEFAULT_DB,
    ) -> None:
        """
        Args:
            name: What it is called.
        """
        super().__init__(scope, id)
"#,
    );
}

#[test]
fn a_value_moves_into_parentheses_only_if_it_then_fits() {
    check(
        [string(&"a".repeat(30)), string(&"a".repeat(80))].map(|value| declare("aVariable", value)),
        &format!(
            "\n{name} = (\n    \"{}\"\n)\n{name} = \"{}\"\n",
            "a".repeat(30),
            "a".repeat(80),
            name = "a_variable_with_a_very_long_name_that_leaves_little_room_on_its_line"
        ),
    );
}
