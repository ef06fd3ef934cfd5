//! Where lines break.

use super::*;

const SENTENCE: &str = "A sentence that is much too long to share its line with anything else";

#[test]
fn objects_expand_when_they_hold_much() {
    let one = || number(1);
    check(
        [
            run(new("TerraformOutput", "one", structure([("value", one())]))),
            run(new("TerraformOutput", "two", structure([("value", one()), ("sensitive", Value::Bool(true))]))),
            declare("web", map([("a", one()), ("b", map([])), ("c", list([]))])),
            declare("web", map([("a", one()), ("b", one()), ("c", one()), ("d", one())])),
            declare("web", map([("a", one()), ("b", map([("c", one())]))])),
        ],
        r#"
new TerraformOutput(this, "one", { value: 1 });
new TerraformOutput(this, "two", {
  value: 1,
  sensitive: true,
});
const web = { a: 1, b: {}, c: [] };
const web = {
  a: 1,
  b: 1,
  c: 1,
  d: 1,
};
const web = {
  a: 1,
  b: { c: 1 },
};
"#,
    );
}

#[test]
fn the_last_argument_hugs_if_it_can_open_on_the_first_line() {
    let value = || structure([("value", path("aVariable"))]);
    check(
        [
            run(method(new("TerraformOutput", "id_output", value()), "overrideLogicalId", [string("id")])),
            run(new("TerraformOutput", SENTENCE, value())),
            run(call("Fn.zipmap", [list([string("a")]), list([string(SENTENCE)])])),
        ],
        r#"
new TerraformOutput(this, "id_output", {
  value: aVariableWithAVeryLongNameThatLeavesLittleRoomOnItsLine,
}).overrideLogicalId("id");
new TerraformOutput(
  this,
  "A sentence that is much too long to share its line with anything else",
  { value: aVariableWithAVeryLongNameThatLeavesLittleRoomOnItsLine },
);
Fn.zipmap(
  ["a"],
  ["A sentence that is much too long to share its line with anything else"],
);
"#,
    );
}

#[test]
fn a_value_moves_below_its_key_when_it_cannot_break() {
    let properties = [
        ("description", string(SENTENCE)),
        ("name", string(SENTENCE)),
        ("template", Value::Text(text([literal(SENTENCE), Piece::Value(path("name"))]))),
        ("shortArgument", call("aVariable.lookup", [string("key")])),
        ("longArgument", call("Fn.upper", [string(SENTENCE)])),
    ];
    check(
        [declare("web", structure(properties)), declare("aVariable", new("TerraformVariable", "a", map([])))],
        r#"
const web = {
  description:
    "A sentence that is much too long to share its line with anything else",
  name: "A sentence that is much too long to share its line with anything else",
  template: `A sentence that is much too long to share its line with anything else${name}`,
  shortArgument:
    aVariableWithAVeryLongNameThatLeavesLittleRoomOnItsLine.lookup("key"),
  longArgument: Fn.upper(
    "A sentence that is much too long to share its line with anything else",
  ),
};
const aVariableWithAVeryLongNameThatLeavesLittleRoomOnItsLine =
  new TerraformVariable(this, "a", {});
"#,
    );
}

#[test]
fn chains_break_into_one_call_a_line() {
    let first = |owner, name| method(member(owner, name), "get", [number(0)]);
    let nested = |head| first(first(path(head), "kubeConfig"), "exec");
    let iterator = || call("TerraformIterator.fromMap", [path("aVariable")]);
    let complex = call("Fn.element", [path("name"), number(0), number(1)]);
    check(
        [
            declare("name", member(nested("cluster"), "host")),
            declare("name", member(nested("aVariable"), "host")),
            run(method(nested("db"), "lookup", [complex])),
            run(method(method(iterator(), "keys", []), "sorted", [])),
            run(method(nested("cluster"), "dynamic", [map([("port", number(80))])])),
        ],
        r#"
const name = cluster.kubeConfig.get(0).exec.get(0).host;
const name = aVariableWithAVeryLongNameThatLeavesLittleRoomOnItsLine.kubeConfig
  .get(0)
  .exec.get(0).host;
db.kubeConfig
  .get(0)
  .exec.get(0)
  .lookup(Fn.element(name, 0, 1));
TerraformIterator.fromMap(
  aVariableWithAVeryLongNameThatLeavesLittleRoomOnItsLine,
)
  .keys()
  .sorted();
cluster.kubeConfig.get(0).exec.get(0).dynamic({
  port: 80,
});
"#,
    );
}

#[test]
fn numbers_fill_their_lines_and_tables_break() {
    let row = |port| map([("from", number(port)), ("to", number(port))]);
    check(
        [declare("name", list((8080..8096).map(number))), declare("web", list([row(80), row(443)]))],
        r#"
const name = [
  8080, 8081, 8082, 8083, 8084, 8085, 8086, 8087, 8088, 8089, 8090, 8091, 8092,
  8093, 8094, 8095,
];
const web = [
  { from: 80, to: 80 },
  { from: 443, to: 443 },
];
"#,
    );
}

/// Trying each layout at each level would never finish.
#[test]
fn deep_calls_are_laid_out_once() {
    let nested = (0..60).fold(path("name"), |inner, _| call("Fn.flatten", [list([inner])]));
    let source = code([run(nested)]);
    assert_eq!(source.matches("Fn.flatten(").count(), 60);
    assert!(source.starts_with("Fn.flatten([\n  Fn.flatten([\n"));
}

#[test]
fn length_needs_no_stack() {
    assert_eq!(code([declare("name", list((0..20_000).map(|_| path("web.id"))))]).lines().count(), 20_002);
    assert_eq!(code([declare("name", list((0..20_000).map(|_| number(1))))]).matches("1,").count(), 20_000);
    assert_eq!(code((0..20_000).map(|_| run(call("web.synth", [])))).lines().count(), 20_000);
}
