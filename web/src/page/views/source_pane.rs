use std::rc::Rc;

use twinform_core::api::files::is_hcl_file;
use twinform_core::api::{Location, OutsideValues, Target};
use yew::prelude::*;

use super::copy_button::CopyButton;
use super::environment_list::EnvironmentList;
use super::file_tabs::FileTabs;
use super::file_tree::FileTree;
use super::icon::Icon;
use crate::page::editing::Change;
use crate::page::editor::{Document, Editor, Listeners, Question, use_editor};
use crate::page::spotlight::Lit;
use crate::protocol::Problem;
use crate::work::{Privacy, Workspace};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub workspace: Workspace,
    pub problems: Rc<[Problem]>,
    pub outside_values: Rc<OutsideValues>,
    pub caret: Option<Caret>,
    pub lit: Option<Lit>,
    pub on_change: Callback<Change>,
    pub on_history: Callback<MouseEvent>,
    pub on_point: Callback<usize>,
    pub on_question: Callback<Question>,
    /// With the reason.
    pub on_unformatted: Callback<String>,
}

#[component]
pub fn SourcePane(props: &Props) -> Html {
    let Props { workspace, problems, outside_values, caret, lit, on_change, on_history, .. } = props;
    let editor = use_editor(Listeners {
        on_edit: Some(on_change.reform(Change::Edit)),
        on_point: props.on_point.clone(),
        on_question: props.on_question.clone(),
    });
    let active = workspace.active();
    let name = Rc::<str>::from(active.map(|(place, _)| workspace.name_of(place)).unwrap_or_default());
    let text = active.and_then(|(_, file)| file.text().cloned());
    let identity = active.map(|(_, file)| (file.id, name.clone()));

    use_effect_with(identity.clone(), {
        let (editor, text) = (editor.clone(), text.clone().unwrap_or_default());
        move |identity| {
            if let Some((id, name)) = identity {
                let language = Target::of_file(name).unwrap_or(Target::Hcl);
                editor.show(Document { key: id.0, label: name, language, text: &text });
            }
        }
    });
    use_effect_with((identity.clone(), lit.clone()), {
        let editor = editor.clone();
        move |(_, lit)| editor.light(lit.as_ref())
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

    let format = text.clone().filter(|_| is_hcl_file(&name)).map(|text| formatter(props, editor.clone(), text));
    let onkeydown = format.clone().map(|format| {
        move |event: KeyboardEvent| {
            if event.shift_key() && event.alt_key() && event.code() == "KeyF" {
                event.prevent_default();
                format.emit(());
            }
        }
    });
    let node = editor.node.clone();
    let on_done = Callback::from(move |()| editor.focus());
    html! {
        <section class="pane source" aria-label="Source" {onkeydown}>
            <div class="pane-bar">
                <FileTabs workspace={workspace.clone()} problems={problems.clone()} {on_change} {on_done} />
                {Icon::History.button("History".to_owned(), on_history.clone())}
                if let Some(format) = format {
                    {Icon::Format.button("Format (Shift+Alt+F)".to_owned(), format.reform(|_| ()))}
                }
                <CopyButton subject={name} {text} />
            </div>
            <div class="pane-body">
                <div class="editor" ref={node} hidden={active.is_none()} />
                if active.is_none() {
                    <p class="placeholder">{"No file is open. Choose one from the list below, or add one."}</p>
                } else if active.is_some_and(|(_, file)| file.privacy != Privacy::Open) {
                    <p class="stale-mark unsaved" title="It is a state, a plan, a key or a dotenv file, or is made from private values.">{"Never saved or shared"}</p>
                }
            </div>
            <EnvironmentList outside_values={outside_values.clone()} supplied={workspace.environment.clone()} {on_change} />
            <FileTree workspace={workspace.clone()} {on_change} />
        </section>
    }
}

fn formatter(props: &Props, editor: Editor, text: Rc<str>) -> Callback<()> {
    let (old, on_unformatted) = (text.clone(), props.on_unformatted.clone());
    let on_answer = Callback::from(move |answer: Result<String, String>| match answer {
        Ok(new) => editor.respace(&old, &new),
        Err(reason) => on_unformatted.emit(reason),
    });
    props.on_question.reform(move |()| Question::Reformat(text.to_string(), on_answer.clone()))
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
