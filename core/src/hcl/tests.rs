use super::write::{Layout, expression};
use crate::config::ParsedFile;
use crate::source::{Code, CommentLine, Diagnostic, FileId, Sources, Span};

fn read(text: &str) -> (ParsedFile, Vec<(usize, usize, Code)>) {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let file = sources.add("main.tf".to_owned(), text.to_owned());
    let parsed = super::read(file, text, &mut diagnostics);
    let place = |diagnostic: Diagnostic| {
        let start = sources.locate(diagnostic.span.unwrap()).unwrap().start;
        (start.line, start.column, diagnostic.code)
    };
    (parsed, diagnostics.into_iter().filter(Diagnostic::is_error).map(place).collect())
}

/// Checks how an expression is written back, and that this reads as the same again in both layouts.
#[track_caller]
fn check(source: &str, expected: &str) {
    let rewrite = |source: &str, layout| {
        let (parsed, errors) = read(&format!("x = {source}\n"));
        assert_eq!(errors, [], "{source}");
        expression(parsed.body.value("x").unwrap(), layout).text
    };
    assert_eq!(rewrite(source, Layout::Flat), expected);
    assert_eq!(rewrite(expected, Layout::Flat), expected);
    assert_eq!(rewrite(&rewrite(source, Layout::Spread), Layout::Flat), expected);
}

#[test]
fn operators_keep_their_grouping() {
    check("(a + b) * c - (d - e)", "(a + b) * c - (d - e)");
    check("((a * b)) + -(c + 1)", "a * b + -(c + 1)");
    check("(a ? b : c) ? (d ? e : f) : (g ? h : i)", "(a ? b : c) ? (d ? e : f) : g ? h : i");
    check("(!\n  a && # why\n -\n b > 1)", "!a && -b > 1");
}

#[test]
fn splats_keep_their_reach() {
    check("a.*.b[0]", "(a[*].b)[0]");
    check("a[*].b[0]", "a[*].b[0]");
    check("a.*.b.0", "a[*].b[0]");
    check("a[*].b.*.c[0]", "a[*].b.*.c[0]");
    check("(f(a)[*].b)[0]", "(f(a)[*].b)[0]");
}

#[test]
fn numbers_keep_every_digit() {
    check("[123456789012345678901234567890, 1e3, -0.50]", "[123456789012345678901234567890, 1000, -0.5]");
}

#[test]
fn objects_may_repeat_keys() {
    check("{ a = 1, b = 2, a = 3, \"c\" = 4, \"c\" = 5 }", "{ a = 1, b = 2, a = 3, c = 4, c = 5 }");
    check("{ (a) = 1, 2 = 2, null = 3, \"${b}-\" : 4 }", "{ (a) = 1, \"2\" = 2, \"null\" = 3, \"${b}-\" = 4 }");
}

#[test]
fn loops_may_span_lines() {
    check(
        "{\n for k, v in a\n ? b : c :\n k\n => v\n + 1 ... if\n v }",
        "{ for k, v in (a ? b : c) : k => v + 1... if v }",
    );
    check("f(\n  [for x in y : x] # all\n...)", "f([for x in y : x]...)");
}

#[test]
fn templates_decode_as_in_terraform() {
    check(r#""${a}""#, "a");
    check(r#""a${"b${c}"}\u00e9\U0001F600""#, r#""ab${c}é😀""#);
    check(r#""%{ if a }x\ty%{ else }\"%{ endif }""#, r#""%{if a}x\ty%{else}\"%{endif}""#);
    check(r#""$${a} %%{b} $$${c} \u0024${d}""#, r#""$${a} %%{b} $$${c} ${"$"}${d}""#);
    check(r#"" ${~a~} ""#, r#""${a}${""}""#);
}

#[test]
fn an_interpolation_reads_as_the_same_expression_does_outside_a_string() {
    let value = |text: String| format!("{:?}", read(&text).0.body.value("x").unwrap());
    for source in ["a.b", "a-1._b.c-", "nullable.true", "null.a", "true.a", "a.0", "a.é", "a.b.c.d.e.f.g.h.i.j"] {
        assert_eq!(
            value(format!("x = [\"${{{source}}}\"]")).replace(char::is_numeric, ""),
            value(format!("x = [{source}]")).replace(char::is_numeric, "")
        );
    }
    let span = super::read_expression(" a.b ", Span::new(FileId::default(), 0..7)).unwrap().span;
    assert_eq!(span.range(), 2..5);
}

#[test]
fn heredocs_decode_as_in_terraform() {
    check("<<E\nE", r#""""#);
    check("<<E\n  E is not the end\\n\n E", r#""  E is not the end\\n\n""#);
    check("<<-E\n    a\n\n   \n      ${b}\n    E", r#""a\n\n   \n  ${b}\n""#);
    check("<<-E\n  %{ for x in y ~}\n  - ${x}\n  %{ endfor ~}\n  E", r#""%{for x in y}  - ${x}\n%{endfor}""#);
    check("[<<E\na\nE\n, 1]", r#"["a\n", 1]"#);
}

#[test]
fn comments_stay_with_their_items() {
    let (parsed, _) = read("# one\n\n/*\n * two\n */\na {\n  b = 1 /* three */ + 2 // four\n\n  # five\n}\n");
    let text = |text: &str| CommentLine::Text(text.to_owned());
    let block = parsed.body.all_blocks().next().unwrap();
    assert_eq!(block.comments.above, [text("one"), CommentLine::Blank, text("two")]);
    let comments = &block.body.attribute("b").unwrap().comments;
    assert_eq!(comments.above, [text("three")]);
    assert_eq!(comments.beside.as_deref(), Some("four"));
    assert_eq!(comments.below, [CommentLine::Blank, text("five")]);
}

#[test]
fn carriage_returns_alone_do_not_make_a_file_one_comment() {
    let refusal = (1, 4, Code::LoneCarriageReturn);
    assert_eq!(read("# a\rlocals {}\r").1, [refusal]);
    assert_eq!(read("# a\rb\r\nlocals {}\n").1, []);
}

#[test]
fn every_broken_block_is_reported_and_the_rest_are_read() {
    let text = "variable \"a\" {\n  default = \"é\n}\nvariable \"b\" {\n  default = [1\n}\nvariable \"c\" {\n\
                variable \"d\" {}\noutput \"e\" {\n  value = \"${a\"\n}\noutput \"f\" {\n  value =\n}\n";
    let (parsed, errors) = read(text);
    let expected = [
        (2, 13, Code::UnclosedString),
        (5, 13, Code::UnclosedDelimiter),
        (7, 14, Code::UnclosedDelimiter),
        (10, 12, Code::UnclosedDelimiter),
        (13, 10, Code::HclSyntax),
    ];
    assert_eq!(errors, expected);
    assert_eq!(parsed.body.all_blocks().map(|block| block.labels.concat()).collect::<Vec<_>>(), ["d"]);
}

#[test]
fn deep_nesting_is_refused() {
    let repeated = |open: &str, close: &str| format!("x = {}1{}\n", open.repeat(5_000), close.repeat(5_000));
    let directives = format!("x = \"{}\"\n", "%{if a}".repeat(5_000));
    for text in [
        repeated("[", "]"),
        repeated("\"${", "}\""),
        repeated("!", ""),
        repeated("", "[*]"),
        repeated("1+", ""),
        directives,
    ] {
        assert_eq!(read(&text).1.len(), 1, "{}", text.get(..20).unwrap());
    }
}
