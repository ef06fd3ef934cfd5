//! Strings, templates and keys.

use super::*;

#[test]
fn strings_use_the_quotes_that_need_fewer_escapes() {
    check(
        [r#"say "hi""#, r#"it's "#, r#"it's " odd"#].map(|characters| declare("name", string(characters))),
        r#"
const name = 'say "hi"';
const name = "it's ";
const name = "it's \" odd";
"#,
    );
}

#[test]
fn what_cannot_be_seen_is_escaped() {
    check(
        ["\\ \t\r\0\u{7f}\n", "\u{a0}\u{2028}\u{202e}\u{feff}\u{e0041}", "é 日本 ⚠️ ${`"]
            .map(|characters| declare("name", string(characters))),
        r#"
const name = "\\ \t\r\u0000\u007f\n";
const name = "\u00a0\u2028\u202e\ufeff\u{e0041}";
const name = "é 日本 ⚠️ ${`";
"#,
    );
}

#[test]
fn a_template_interpolates_only_its_values() {
    let pieces = [literal("`\\ $"), literal("{a} $"), Piece::Value(path("web.id")), literal("{b}\n")];
    check(
        [declare("name", Value::Text(text(pieces)))],
        r#"
const name = `\`\\ \${a} $${web.id}{b}\n`;
"#,
    );
}

#[test]
fn lines_start_at_the_margin_unless_they_are_indentable() {
    let pieces = vec![literal("[\n  for x in "), Piece::Value(path("web.ids")), literal(" : x\n\n]")];
    let exact = Value::Text(Text { pieces: pieces.clone(), indentable: false });
    let indentable = Value::Text(Text { pieces, indentable: true });
    check(
        [declare("name", map([("exact", exact), ("indentable", indentable)]))],
        r#"
const name = {
  exact: `[
  for x in ${web.ids} : x

]`,
  indentable: `[
    for x in ${web.ids} : x

  ]`,
};
"#,
    );
}

#[test]
fn trailing_spaces_and_carriage_returns_survive() {
    assert_eq!(code([declare("name", string("a  \nb\r\n"))]), "const name = `a  \nb\\r\n`;\n");
}

#[test]
fn a_template_of_several_lines_hugs_only_when_alone() {
    check(
        [run(call("Fn.chomp", [string("a\nb")])), run(call("Fn.indent", [number(2), string("a\nb")]))],
        r#"
Fn.chomp(`a
b`);
Fn.indent(
  2,
  `a
b`,
);
"#,
    );
}

#[test]
fn an_interpolation_breaks_only_where_prettier_insists() {
    let wide =
        call("Fn.f", [path("aVariable.id"), string("a\nb"), map([("a", map([("b", number(1))])), ("c", number(2))])]);
    let table = call("Fn.f", [list([list([number(1), number(2)]), list([number(3), number(4)])])]);
    check(
        [wide, table].map(|value| declare("name", Value::Text(text([literal("a\n   b "), Piece::Value(value)])))),
        r#"
const name = `a
   b ${Fn.f(aVariableWithAVeryLongNameThatLeavesLittleRoomOnItsLine.id, "a\nb", { a: { b: 1 }, c: 2 })}`;
const name = `a
   b ${Fn.f([
     [1, 2],
     [3, 4],
   ])}`;
"#,
    );
}

#[test]
fn keys_are_quoted_or_computed_only_as_needed() {
    let keys = ["name", "Name", "größe", "a-b", "80", "", "__proto__", "✓"].map(|key| text([literal(key)]));
    let keys = keys.into_iter().chain([text([literal("tag:"), Piece::Value(path("web.id"))])]);
    let entries = keys.map(|key| Entry { comments: Comments::default(), key, value: path("name") });
    check(
        [declare("web", Value::Map(entries.collect()))],
        r#"
const web = {
  name,
  Name: name,
  größe: name,
  "a-b": name,
  "80": name,
  "": name,
  ["__proto__"]: name,
  ["✓"]: name,
  [`tag:${web.id}`]: name,
};
"#,
    );
}

#[test]
fn wide_characters_and_ligatures_take_two_columns() {
    for unit in ["日", "🚀", "\u{644}\u{627}"] {
        let [fits, too_wide] = [32, 33].map(|count| unit.repeat(count));
        check(
            [declare("name", string(&fits)), declare("name", string(&too_wide))],
            &format!("\nconst name = \"{fits}\";\nconst name =\n  \"{too_wide}\";\n"),
        );
    }
}
