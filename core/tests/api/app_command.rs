//! The values that a program gets from the `app` command of `cdktf.json`, and from files that Git ignores.

use twinform_core::internals::Target;

use crate::module::{Module, project};

const PROGRAM: &str = "import { App, TerraformOutput, TerraformStack } from 'cdktf';
const app = new App(), stack = new TerraformStack(app, 'a');
if (process.env.DB || process.argv.includes('--prod')) new TerraformOutput(stack, 'database', { value: 1 });
new TerraformOutput(stack, 'b', { value: JSON.parse(require('fs').readFileSync('login.json', 'utf8')).name });
app.synth();";

fn converted(app: &str, ignored: &str) -> String {
    let mut module = Module::of(&[
        ("cdktf.json", &*format!(r#"{{"app": "{app}", "context": {{}}}}"#)),
        ("package.json", r#"{"scripts": {"start": "cross-env DB=1 tsx main.ts"}}"#),
        ("main.ts", PROGRAM),
        (".env", "DB=1"),
        ("login.json", r#"{"name": "the-login"}"#),
        (".gitignore", ignored),
    ]);
    module.environment.unset_others = true;
    module.converted(&project(Target::Hcl)).text()
}

#[test]
fn the_commands_variables_dotenv_files_and_arguments_reach_the_program() {
    for app in [
        "DB=1 npx ts-node main.ts",
        "npm run --silent start",
        "node -r dotenv/config main.js",
        "tsx --env-file=.env main.ts",
        "dotenv -e .env -- tsx main.ts",
        "tsc && node dist/main.js --prod",
    ] {
        assert!(converted(app, "").contains("database"), "{app}");
    }
    assert!(!converted("tsx main.ts && echo DB=1 --prod", "").contains("database"));
}

#[test]
fn the_content_of_a_file_that_git_ignores_stays_out_of_the_configuration() {
    assert_eq!(["", "login.*"].map(|ignored| converted("tsx main.ts", ignored).contains("the-login")), [true, false]);
}
