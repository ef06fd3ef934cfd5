//! Names that Python spells differently, or that clash.

use super::*;
use crate::cdk::Bindings;
use crate::codegen::print::python::is_reserved;
use crate::codegen::print::python::names::{binding_module, member};

#[test]
fn members_and_modules_are_named_as_the_bindings_name_them() {
    let members = ["addressLine1", "enableK8SBetaApis", "sizeInMiB", "lambda", "type"].map(member);
    assert_eq!(members, ["address_line1", "enable_k8_s_beta_apis", "size_in_mib", "lambda_", "type"]);
    assert_eq!(["s3-bucket", "ec2-host"].map(binding_module), ["s3_bucket", "ec2_host"]);
}

#[test]
fn keywords_built_ins_and_names_in_use_are_reserved() {
    for name in ["class", "lambda", "type", "id", "self", "scope", "ref", "orNull", "isDataclass", "json"] {
        assert!(is_reserved(name), "{name}");
    }
    for name in ["name", "default", "classPart"] {
        assert!(!is_reserved(name), "{name}");
    }
}

#[test]
fn clashing_classes_get_unique_aliases() {
    let classes = [
        binding("aws", "instance", "Instance", Bindings::Prebuilt),
        binding("google-beta", "instance", "Instance", Bindings::Generated),
        binding("kubernetes", "token", "Token", Bindings::Prebuilt),
        binding("pg", "sequence", "Sequence", Bindings::Generated),
    ];
    check_file(
        &file(classes.map(|class| run(Value::New(class, vec![Value::Null])))),
        r#"
from cdktn import Token
from cdktn_provider_aws.instance import Instance as AwsInstance
from cdktn_provider_kubernetes.token import Token as KubernetesToken

from imports.google_beta.instance import Instance as GoogleBetaInstance
from imports.pg.sequence import Sequence as PgSequence

if __name__ == "__main__":
    AwsInstance(Token.null_value())
    GoogleBetaInstance(Token.null_value())
    KubernetesToken(Token.null_value())
    PgSequence(Token.null_value())
"#,
    );
}

#[test]
fn a_renamed_field_remembers_its_key() {
    let keys = ["a-b", "a_b", "class", "str", "1st", "__x", "größe", "sizeGb"];
    let value = record_value("Disk", [("a-b", string("x")), ("class", string("y"))]);
    check_file(
        &File { records: vec![record("Disk", &keys)], ..file([declare("name", value)]) },
        r#"
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Disk:
    a_b_2: str = field(metadata={"key": "a-b"})
    a_b: str
    class_: str = field(metadata={"key": "class"})
    str_: str = field(metadata={"key": "str"})
    key_1st: str = field(metadata={"key": "1st"})
    x: str = field(metadata={"key": "__x"})
    gr_e: str = field(metadata={"key": "größe"})
    sizeGb: str


if __name__ == "__main__":
    name = Disk(a_b_2="x", class_="y")
"#,
    );
}

#[test]
fn no_test_hides_another() {
    let long = "word ".repeat(20);
    let tests = ["has a.b-c", "has a.b_c", &long, &long].map(|name| Test { name: name.to_owned(), body: vec![] });
    let source = print(&File { tests: tests.into(), ..file([]) });
    let names = source.lines().filter_map(|line| line.strip_prefix("def ")?.strip_suffix("() -> None:"));
    let cut = format!("test{}", "_word".repeat(12));
    assert_eq!(names.collect::<Vec<_>>(), ["test_has_a_b_c", "test_has_a_b_c_2", &cut, &format!("{cut}_2")]);
}
