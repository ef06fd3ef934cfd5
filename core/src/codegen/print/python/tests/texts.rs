//! Strings, f-strings and keys.

use super::*;

fn check_strings<const N: usize>(strings: [&str; N], expected: &str) {
    check(strings.map(|characters| declare("name", string(characters))), expected);
}

fn interpolation(pieces: impl Into<Vec<Piece>>) -> Statement {
    declare("name", Value::Text(text(pieces)))
}

#[test]
fn strings_use_the_quotes_that_need_fewer_escapes() {
    check_strings(
        ["", r#"say "hi""#, "it's", r#"it's " odd"#],
        r#"
name = ""
name = 'say "hi"'
name = "it's"
name = "it's \" odd"
"#,
    );
}

#[test]
fn what_cannot_be_seen_is_escaped() {
    check_strings(
        ["\\N \t\r\0\u{7f}\n", "\u{a0}\u{2028}\u{202e}\u{feff}\u{e0041}", "é 日本 ⚠️ ${}"],
        r#"
name = "\\N \t\r\x00\x7f\n"
name = "\xa0\u2028\u202e\ufeff\U000e0041"
name = "é 日本 ⚠️ ${}"
"#,
    );
}

#[test]
fn an_f_string_interpolates_only_its_values() {
    check(
        [interpolation([literal("\\ ${a} {"), Piece::Value(path("web.publicIp")), literal("}")])],
        r#"
name = f"\\ ${{a}} {{{web.public_ip}}}"
"#,
    );
}

#[test]
fn a_field_takes_the_quote_that_its_string_leaves_free() {
    let field = || Piece::Value(call("web.get", [string("id")]));
    check(
        [interpolation([literal("a "), field()]), interpolation([literal("\"a\" "), field()])],
        r#"
name = f"a {web.get('id')}"
name = f'"a" {web.get("id")}'
"#,
    );
}

#[test]
fn what_no_field_holds_before_python_3_12_is_added() {
    let around = |inner| {
        let value = Piece::Value(call("Fn.trim", [string(inner)]));
        interpolation([Piece::Value(path("web.id")), literal("{"), value, literal("}")])
    };
    check(
        ["\\", "\n", "'", "#"].map(around),
        r##"
name = f"{web.id}{{" + Fn.trim("\\") + "}"
name = f"{web.id}{{" + Fn.trim("\n") + "}"
name = f"{web.id}{{" + Fn.trim("'") + "}"
name = f"{web.id}{{" + Fn.trim("#") + "}"
"##,
    );
}

#[test]
fn nothing_in_a_long_string_ends_it_or_is_lost() {
    check_strings(
        ["a\"\"\"\"b  \nc\\\nd\r\n# mypy: ignore-errors\n\""],
        r#"
name = """\
a""\""b \x20
c\\
d\r
\x23 mypy: ignore-errors
\""""
"#,
    );
}

#[test]
fn lines_start_at_the_margin_unless_they_are_indentable() {
    let pieces = vec![literal("[\n  for x in "), Piece::Value(path("web.ids")), literal(" : x\n]")];
    let exact = Value::Text(Text { pieces: pieces.clone(), indentable: false });
    let indentable = Value::Text(Text { pieces, indentable: true });
    check_file(
        &file([declare("name", map([("exact", exact), ("indentable", indentable)]))]),
        r#"
if __name__ == "__main__":
    name = {
        "exact": f"""\
[
  for x in {web.ids} : x
]""",
        "indentable": f"""[
          for x in {web.ids} : x
        ]""",
    }
"#,
    );
}

#[test]
fn the_keys_of_a_map_are_data() {
    check(
        [declare("name", map([("costCenter", number(1)), ("class", Value::Bool(true)), ("a\"\n", Value::Null)]))],
        r#"
name = {"costCenter": 1, "class": True, 'a"\n': Token.null_value()}
"#,
    );
}
