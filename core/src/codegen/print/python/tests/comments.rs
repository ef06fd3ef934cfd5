//! Comments and docstrings.

use super::*;

fn described(description: &str) -> File {
    let field = Field { name: "id".to_owned(), description: description.to_owned(), value: Type::String };
    let body = vec![run(call("web.run", []))];
    File { classes: vec![Class { name: "Web".to_owned(), fields: vec![field], body, ..Class::default() }], ..file([]) }
}

/// The lines between the field and the constructor, without the class's indentation.
fn docstring(description: &str) -> String {
    let source = print(&described(description)).replace("\n    ", "\n");
    let (_, rest) = source.split_once("id: Final[str]\n").unwrap();
    rest.rsplit_once("\n\ndef __init__").unwrap().0.to_owned()
}

#[test]
fn comments_keep_their_places() {
    let comments = Comments {
        blank_line_before: true,
        above: comment_lines(&["above"]),
        beside: Some("beside".to_owned()),
        below: comment_lines(&["", "below"]),
    };
    let elements = ["a", "b"].map(|value| Element { comments: comments.clone(), value: string(value) });
    check(
        [declare("name", Value::Absent), Statement { comments, ..declare("web", Value::List(elements.into())) }],
        r#"
name = None

# above
web = [
    # above
    "a",  # beside
    # below
    # above
    "b",  # beside
    # below
]  # beside

# below
"#,
    );
}

#[test]
fn a_comment_with_no_room_beside_its_code_goes_above() {
    let comments = Comments { beside: Some("long ".repeat(15)), ..Comments::default() };
    let expected = format!("\n#{}\nname = None\n", " long".repeat(15));
    check([Statement { comments, ..declare("name", Value::Absent) }], &expected);
}

#[test]
fn a_comment_is_never_code_or_a_directive() {
    let above = comment_lines(&[
        "a\rb()\u{c}c()\u{2028}d()\0\u{202e} \\",
        "type: ignore # NOQA",
        "fmt : off",
        "see isort: skip_file",
        "/// script",
        "the type: any",
    ]);
    check(
        [Statement { comments: Comments { above, ..Comments::default() }, ..declare("web", Value::Absent) }],
        r#"
# a\rb()\x0cc()\u2028d()\x00\u202e \
# `type`: ignore # `NOQA`
# `fmt` : off
# see `isort`: skip_file
# `///` script
# the type: any
web = None
"#,
    );
}

#[test]
fn a_header_cannot_choose_the_encoding() {
    let header = comment_lines(&["-*- coding: utf-7 -*-", "vim: fileencoding=latin-1", "coding: too late to count"]);
    check_file(
        &File { header, ..File::default() },
        "
# -*- coding : utf-7 -*-
# vim: fileencoding =latin-1
# coding: too late to count
",
    );
}

#[test]
fn nothing_in_a_description_ends_its_docstring() {
    assert_eq!(docstring(r#"a """; run() #"#), r#""""a ""\"; run() #""""#);
    assert_eq!(docstring(r#""quoted""#), r#""""\"quoted\"""""#);
    assert_eq!(docstring(r#"a """"#), r#""""a ""\"""""#);
    assert_eq!(docstring(r#"a \""#), r#""""a \\\"""""#);
    assert_eq!(docstring(r"C:\Users\"), r#""""C:\\Users\\""""#);
    assert_eq!(docstring("a\rb\0"), r#""""a\rb\x00""""#);
}

#[test]
fn a_description_keeps_its_lines_and_wraps_long_ones() {
    assert_eq!(
        docstring(&format!("One of:\n  - a\n\n\n{}", "word ".repeat(17))),
        format!("\"\"\"One of:\n  - a\n\n{}word\nword word\n\"\"\"", "word ".repeat(14)),
    );
}
