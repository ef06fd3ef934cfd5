//! Whole files: imports, classes and comments.

use super::*;
use crate::cdk::{Bindings, Library};
use crate::codegen::print::typescript::is_reserved;

#[test]
fn a_file_imports_what_it_spells_and_no_more() {
    let instance = binding("aws", "instance", "Instance", Bindings::Prebuilt);
    let pet = binding("random", "pet", "Pet", Bindings::Generated);
    let root = Value::Reference(text([literal("path.module")]));
    let ami = Value::RuntimeCast("asString", Box::new(call("Fn.file", [root])));
    let body = vec![
        declare("web", Value::New(instance, vec![Value::This, string("web"), structure([("ami", ami)])])),
        run(Value::New(pet, vec![Value::This, string("pet")])),
    ];
    let here = Symbol::new(Package::Here, "MainStack");
    let copy = StatementKind::CopyFolder { from: string("files"), to: path("web.outdir") };
    let main = [
        declare("web", Value::New(library("App"), vec![])),
        run(Value::New(here, vec![path("web"), string("main")])),
        Statement { comments: Comments::default(), kind: copy },
    ];
    let header = comment_lines(&["", "Copyright", "", "", "Licence", ""]);
    let source = print(&File { header, classes: vec![stack("MainStack", body)], ..file(main) });
    assert_eq!(
        source,
        r#"// Copyright

// Licence

import { cpSync } from "node:fs";
import { App, Fn, TerraformStack, ref } from "cdktn";
import { Construct } from "constructs";
import { Instance } from "@cdktn/provider-aws/lib/instance";
import { Pet } from "./.gen/providers/random/pet";

export class MainStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);

    const web = new Instance(this, "web", { ami: Fn.file(ref("path.module")) });
    new Pet(this, "pet");
  }
}

const web = new App();
new MainStack(web, "main");
cpSync("files", web.outdir, { recursive: true });
"#
    );
}

#[test]
fn clashing_classes_get_unique_aliases() {
    let classes = [
        binding("aws", "instance", "Instance", Bindings::Prebuilt),
        binding("google-beta", "instance", "Instance", Bindings::Prebuilt),
        binding("kubernetes", "token", "Token", Bindings::Prebuilt),
        binding("minio", "object", "Object", Bindings::Prebuilt),
        library("Token"),
        library("TerraformVariable"),
        library("TerraformIterator"),
        library("TerraformOutput"),
    ];
    let main = classes.map(|class| run(Value::New(class, vec![])));
    let source = print(&File { library: Library::Cdktf, classes: vec![stack("AwsInstance", vec![])], ..file(main) });
    assert_eq!(
        source,
        r#"import {
  TerraformIterator,
  TerraformOutput,
  TerraformStack,
  TerraformVariable,
  Token,
} from "cdktf";
import { Construct } from "constructs";
import { Instance as AwsInstance2 } from "@cdktf/provider-aws/lib/instance";
import { Instance as GoogleBetaInstance } from "@cdktf/provider-google-beta/lib/instance";
import { Token as KubernetesToken } from "@cdktf/provider-kubernetes/lib/token";
import { Object as MinioObject } from "@cdktf/provider-minio/lib/object";

export class AwsInstance extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
  }
}

new AwsInstance2();
new GoogleBetaInstance();
new KubernetesToken();
new MinioObject();
new Token();
new TerraformVariable();
new TerraformIterator();
new TerraformOutput();
"#
    );
}

#[test]
fn an_empty_file_has_no_text() {
    assert_eq!(print(&File::default()), "");
}

#[test]
fn comments_and_empty_lines_keep_their_places() {
    let first = Comments { blank_line_before: true, above: comment_lines(&["", "above", ""]), ..Comments::default() };
    let last = Comments {
        blank_line_before: true,
        above: vec![CommentLine::Text(String::new())],
        beside: Some("beside".to_owned()),
        below: comment_lines(&["", "below", ""]),
    };
    let elements = [(&first, "a"), (&last, "b")]
        .map(|(comments, value)| Element { comments: comments.clone(), value: string(value) });
    let entries = [(&first, "a", number(1)), (&last, "b", Value::List(elements.into()))]
        .map(|(comments, key, value)| Entry { comments: comments.clone(), key: text([literal(key)]), value });
    check(
        [
            Statement { comments: first, ..declare("name", Value::Null) },
            Statement { comments: last, ..declare("web", Value::Map(entries.into())) },
        ],
        r#"
// above

const name = null;

//
const web = {
  // above

  a: 1,

  //
  b: [
    // above

    "a",

    //
    "b", // beside

    // below
  ], // beside

  // below
}; // beside

// below
"#,
    );
}

#[test]
fn a_comment_is_never_code_or_a_directive() {
    let above = comment_lines(&[
        "a\rb()\u{2028}c()\u{2029}d()\u{202e} \r",
        "@ts-ignore @ts-expect-error @TS-NOCHECK",
        "prettier-ignore",
        "/ <reference path=\"x\" />",
        "# sourceMappingURL=x",
        "eslint-disable-next-line",
    ]);
    check(
        [Statement { comments: Comments { above, ..Comments::default() }, ..declare("web", Value::Absent) }],
        r#"
// a\rb()\u2028c()\u2029d()\u202e
// @ ts-ignore @ ts-expect-error @ ts-NOCHECK
// prettier ignore
// / < reference path="x" />
// # source mapping URL=x
// eslint disable-next-line
const web = undefined;
"#,
    );
}

#[test]
fn keywords_and_names_in_use_are_reserved() {
    for name in ["default", "false", "var", "void", "public", "await", "scope", "id", "ref", "cpSync", "module"] {
        assert!(is_reserved(name), "{name}");
    }
    for name in ["", "name", "type", "defaultVpc"] {
        assert!(!is_reserved(name), "{name}");
    }
}
