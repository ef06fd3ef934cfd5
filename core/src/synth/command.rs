//! What the `app` command of `cdktf.json` gives the program: variables, dotenv files and arguments.

use super::environment::Environment;
use crate::source::{Workspace, limits, path};

#[derive(Debug, Default, Clone)]
pub struct Command {
    assignments: Vec<(String, String)>,
    env_files: Vec<String>,
    /// The arguments that follow the program's own file.
    pub arguments: Vec<String>,
}

impl Command {
    /// `script` gives the command of one of the package's scripts.
    pub fn parse(text: &str, entry: &str, script: impl Fn(&str) -> Option<String>) -> Self {
        let words = words_with_script(text, script);
        let stem = |file: &str| path::file_name(file).split('.').next().unwrap_or_default().to_owned();
        let is_entry = |word: &String| {
            !word.contains('=') && (stem(word) == stem(entry) || word.ends_with(&format!(".{}", stem(entry))))
        };
        let (before, after) = words.split_at(words.iter().rposition(is_entry).unwrap_or(words.len()));
        let is_argument = |word: &&String| !word.starts_with(['&', '|', ';', '>']) && !word.starts_with("2>");
        let mut command =
            Self { arguments: after.iter().skip(1).take_while(is_argument).cloned().collect(), ..Self::default() };
        for (word, next) in before.iter().zip(words.iter().skip(1)) {
            match word.split_once('=') {
                Some(("--env-file" | "--env-file-if-exists", file)) => command.env_files.push(file.to_owned()),
                Some((name, value)) if !name.starts_with('-') && !value.contains('$') => {
                    command.assignments.push((name.to_owned(), value.to_owned()));
                }
                _ if word == "--env-file" || word == "-e" && before.iter().any(|other| other == "dotenv") => {
                    command.env_files.push(next.clone());
                }
                _ if word == "dotenv" && next != "-e" || word.ends_with("dotenv/config") || word == "pipenv" => {
                    command.env_files.push(".env".to_owned());
                }
                _ => {}
            }
        }
        command
    }

    pub fn dotenv_texts(&self, workspace: &dyn Workspace, folder: &str) -> Vec<String> {
        let files = self.env_files.iter().filter_map(|name| path::resolve(folder, name));
        files.filter_map(|file| crate::source::decode(&workspace.read(&file, limits::CODE_TEXT_BYTES).ok()?)).collect()
    }

    /// The environment as the program finds it. The error is a whole sentence.
    pub fn environment(
        &self,
        given: &Environment,
        workspace: &dyn Workspace,
        folder: &str,
    ) -> Result<Environment, String> {
        let mut environment = Environment { unset_others: given.unset_others, ..Environment::new() };
        for name in &self.env_files {
            let Some(file) = path::resolve(folder, name).filter(|file| workspace.kind(file).is_some()) else {
                continue;
            };
            let added = workspace.read(&file, limits::CODE_TEXT_BYTES).and_then(|bytes| environment.add_file(&bytes));
            added.map_err(|cause| format!("The app command loads {name}, which cannot be read: {cause}."))?;
        }
        environment.given.extend(given.given.clone());
        environment.given.extend(self.assignments.iter().map(|(name, value)| (name.clone(), Some(value.clone()))));
        Ok(environment)
    }
}

/// The words of a command. If it runs one of the package's scripts, the words of that script follow.
fn words_with_script(text: &str, script: impl Fn(&str) -> Option<String>) -> Vec<String> {
    // A command that a shell would refuse gives the program nothing.
    let split = |text: &str| shlex::split(text).unwrap_or_default();
    let mut words = split(text);
    let mut arguments = words.iter().skip_while(|word| !matches!(word.as_str(), "npm" | "pnpm" | "yarn")).skip(1);
    let name = arguments.find(|word| *word != "run" && !word.starts_with('-'));
    if let Some(text) = name.and_then(|name| script(name)) {
        words.extend(split(&text));
    }
    words
}
