//! A program means the same whichever line endings it was saved with.

use twinform_core::internals::source::Code;

use crate::module::Module;
use crate::programs::{assert_has, read};
use crate::reports::error;

const PYTHON: &str = r#"from banner import BANNER
name = "n"
TerraformLocal(self, "plain", """a
b\r""")
TerraformLocal(self, "raw", r'''a\
b''')
TerraformLocal(self, "formatted", f"""{name}
{name =
}""")
TerraformLocal(self, "bytes", b"""a
b""".decode())
TerraformLocal(self, "continued", "a\
b")
TerraformLocal(self, "imported", BANNER)
TerraformLocal(self, "opened", open("banner.py").read())
"#;

const TYPESCRIPT: &str = r#"new TerraformLocal(this, "plain", `a
b\r`);
new TerraformLocal(this, "raw", String.raw`a
b`);
"#;

fn saved(files: &[(&str, &str)], ending: &str) -> Module {
    Module::of(&Vec::from_iter(files.iter().map(|(name, text)| (*name, text.replace('\n', ending)))))
}

#[test]
fn a_string_has_the_line_endings_that_the_language_gives_it() {
    for files in [&[("main.py", PYTHON), ("banner.py", "BANNER = '''x\ny'''")][..], &[("main.ts", TYPESCRIPT)]] {
        assert_has(&saved(files, "\n"), &[r#"plain = "a\nb\r""#]);
        for ending in ["\r\n", "\r"] {
            assert_eq!(read(&saved(files, ending)), read(&saved(files, "\n")), "{ending:?}");
        }
    }
}

#[test]
fn an_error_keeps_its_line() {
    let code = format!("{}missing()\n", "\n".repeat(30));
    saved(&[("main.py", &code)], "\r\n").reports().assert_has(error(Code::UndefinedName).at("main.py:31"));
}
