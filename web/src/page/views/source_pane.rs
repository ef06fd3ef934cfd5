use std::rc::Rc;

use twinform_core::source::Location;
use twinform_core::{OutsideValues, Target};
use yew::prelude::*;

use super::copy_button::CopyButton;
use super::environment_list::EnvironmentList;
use super::file_tabs::FileTabs;
use super::other_file_list::OtherFileList;
use crate::page::editor::{Document, Question, use_editor};
use crate::page::files::{FileChange, FileId, Files};
use crate::protocol::Problem;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub files: Files,
    pub problems: Rc<[Problem]>,
    pub outside_values: Rc<OutsideValues>,
    pub caret: Option<Caret>,
    pub on_change: Callback<FileChange>,
    pub on_question: Callback<Question>,
}

#[component]
pub fn SourcePane(Props { files, problems, outside_values, caret, on_change, on_question }: &Props) -> Html {
    let editor =
        use_editor(Some(on_change.reform(|(key, text)| FileChange::Edit(FileId(key), text))), on_question.clone());
    let active = files.active().cloned();
    let name = active.as_ref().map(|file| file.name.clone()).unwrap_or_default();
    let text = active.as_ref().map(|file| file.text.clone());
    let identity = active.as_ref().map(|file| (file.id, file.name.clone()));

    use_effect_with(identity.clone(), {
        let editor = editor.clone();
        move |_| {
            if let Some(file) = active {
                let language = Target::of_file(&file.name).unwrap_or(Target::Hcl);
                editor.show(Document { key: file.id.0, label: &file.name, language, text: &file.text });
            }
        }
    });
    use_effect_with((identity, problems.clone()), {
        let (editor, name) = (editor.clone(), name.clone());
        move |(_, problems)| {
            let is_here = |problem: &&Problem| problem.location.as_ref().is_some_and(|place| *place.path == *name);
            editor.underline(&problems.iter().filter(is_here).collect::<Vec<_>>());
        }
    });
    use_effect_with(caret.clone(), {
        let editor = editor.clone();
        move |caret| match caret.as_ref().map(|caret| &*caret.0) {
            Some((location, true)) => editor.move_caret(location.start),
            Some((location, false)) => editor.select(location.start, location.end),
            None => {}
        }
    });

    let node = editor.node.clone();
    let on_done = Callback::from(move |()| editor.focus());
    html! {
        <section class="pane source" aria-label="Source">
            <div class="pane-bar">
                <FileTabs files={files.clone()} problems={problems.clone()} {on_change} on_done={&on_done} />
                <CopyButton subject={name} {text} />
            </div>
            <div class="pane-body"><div class="editor" ref={node} /></div>
            <EnvironmentList outside_values={outside_values.clone()} supplied={files.environment().clone()} {on_change} />
            if !files.others().is_empty() {
                <OtherFileList files={files.clone()} {on_change} {on_done} />
            }
        </section>
    }
}

/// A request to move the caret in the active file. Each is distinct, so asking for a place twice goes there twice.
#[derive(Clone)]
pub struct Caret(Rc<(Location, bool)>);

impl Caret {
    /// Without the keyboard's focus, no caret shows, so the place is selected instead.
    pub fn new(location: Location, takes_focus: bool) -> Self {
        Self(Rc::new((location, takes_focus)))
    }
}

impl PartialEq for Caret {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
