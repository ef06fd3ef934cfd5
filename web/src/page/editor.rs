//! The Rust side of the CodeMirror glue in `assets/editor/`.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Function, Promise};
use twinform_core::api::{OptionValue, Position, Suggestion, Target};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use super::spotlight::Lit;
use crate::protocol::{Job, Problem, Request, Response};
use crate::work::{Edit, Id};

/// One of the texts that an editor switches between. Each keeps its own history, selection and scroll position.
pub struct Document<'a> {
    pub key: u32,
    /// What a screen reader calls the editor.
    pub label: &'a str,
    pub language: Target,
    /// Read only the first time that this key is shown.
    pub text: &'a str,
}

#[derive(PartialEq)]
pub enum Question {
    /// What may be typed at the end of this text?
    Suggest(String, Callback<Vec<Suggestion>>),
    Reformat(String, Callback<Result<String, String>>),
}

/// What an editor reports. Without `on_edit` it is read-only.
#[derive(Default, Clone)]
pub struct Listeners {
    pub on_edit: Option<Callback<Edit>>,
    /// With the line that the user has put the caret on.
    pub on_point: Callback<usize>,
    pub on_question: Callback<Question>,
}

/// Mounts an editor in the element that is given [`Editor::node`]. Effects declared after this hook can use the editor.
#[hook]
pub fn use_editor(listeners: Listeners) -> Editor {
    let editor = Editor { node: use_node_ref(), mounted: use_mut_ref(|| None) };
    let Editor { node, mounted } = editor.clone();
    use_effect_with((), move |()| {
        let Listeners { on_edit, on_point, on_question } = listeners;
        let is_editable = on_edit.is_some();
        let edits = EditListener::new(move |key, text, removed, length_before| {
            on_edit.clone().unwrap_or_default().emit(Edit { file: Id(key), text, removed, length_before })
        });
        let moves = MoveListener::new(move |line| on_point.emit(line));
        let assistant = Assistant::new(move |before| suggest(&on_question, before));
        mounted.replace(node.cast().map(|parent| Glue::new(&parent, is_editable, &edits, &moves, &assistant)));
        move || {
            mounted.take().inspect(Glue::destroy);
            drop((edits, moves, assistant));
        }
    });
    editor
}

fn suggest(on_question: &Callback<Question>, mut before: String) -> Promise {
    Promise::new(&mut |resolve: Function, _| {
        let on_answer = Callback::from(move |suggestions: Vec<Suggestion>| {
            drop(serde_wasm_bindgen::to_value(&suggestions).map(|answer| resolve.call1(&JsValue::NULL, &answer)));
        });
        on_question.emit(Question::Suggest(std::mem::take(&mut before), on_answer));
    })
}

impl Question {
    pub fn request(&self, job: &Job) -> Request {
        match self {
            Self::Suggest(before, _) => Request::Suggest(job.clone(), before.clone()),
            Self::Reformat(text, _) => Request::Reformat(text.clone()),
        }
    }

    pub fn answer(self, response: Response) {
        match (self, response) {
            (Self::Suggest(_, on_answer), Response::Suggested(suggestions)) => on_answer.emit(suggestions),
            (Self::Reformat(_, on_answer), Response::Reformatted(text)) => on_answer.emit(text),
            _ => {}
        }
    }
}

#[derive(Clone)]
pub struct Editor {
    pub node: NodeRef,
    mounted: Rc<RefCell<Option<Glue>>>,
}

impl Editor {
    pub fn show(&self, Document { key, label, language, text }: Document) {
        self.with(|glue| glue.show(key, label, language.name(), text));
    }

    pub fn replace_text(&self, text: &str) {
        self.with(|glue| glue.replace_text(text));
    }

    /// As one step of the history, and only if the text is still `old`. Both have the same number of lines.
    pub fn respace(&self, old: &str, new: &str) {
        self.with(|glue| glue.respace(old, new));
    }

    pub fn light(&self, lit: Option<&Lit>) {
        let (first, last) = lit.map(|lit| lit.lines).unwrap_or_default();
        self.with(|glue| glue.light(first, last, lit.and_then(|lit| lit.sought.as_deref())));
    }

    pub fn underline(&self, problems: &[&Problem]) {
        if let Ok(problems) = serde_wasm_bindgen::to_value(problems) {
            self.with(|glue| glue.underline(problems));
        }
    }

    pub fn move_caret(&self, position: Position) {
        if let Ok(position) = serde_wasm_bindgen::to_value(&position) {
            self.with(|glue| glue.move_caret(position));
        }
    }

    /// The keyboard stays where it is.
    pub fn select(&self, start: Position, end: Position) {
        if let (Ok(start), Ok(end)) = (serde_wasm_bindgen::to_value(&start), serde_wasm_bindgen::to_value(&end)) {
            self.with(|glue| glue.select(start, end));
        }
    }

    pub fn focus(&self) {
        self.with(Glue::focus);
    }

    fn with(&self, action: impl FnOnce(&Glue)) {
        self.mounted.borrow().as_ref().map(action);
    }
}

type EditListener = Closure<dyn Fn(u32, String, usize, usize)>;
type MoveListener = Closure<dyn Fn(usize)>;
type Assistant = Closure<dyn Fn(String) -> Promise>;

// `assets/start/start-page.ts` makes it a global.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Editor)]
    type Glue;

    #[wasm_bindgen(constructor, js_class = "Editor")]
    fn new(
        parent: &Element,
        is_editable: bool,
        on_edit: &EditListener,
        on_move: &MoveListener,
        suggest: &Assistant,
    ) -> Glue;

    #[wasm_bindgen(method)]
    fn show(this: &Glue, key: u32, label: &str, language: &str, text: &str);

    #[wasm_bindgen(method, js_name = replaceText)]
    fn replace_text(this: &Glue, text: &str);

    #[wasm_bindgen(method)]
    fn respace(this: &Glue, old: &str, new: &str);

    #[wasm_bindgen(method)]
    fn light(this: &Glue, first_line: usize, last_line: usize, sought: Option<&str>);

    #[wasm_bindgen(method)]
    fn underline(this: &Glue, problems: JsValue);

    #[wasm_bindgen(method, js_name = moveCaret)]
    fn move_caret(this: &Glue, position: JsValue);

    #[wasm_bindgen(method)]
    fn select(this: &Glue, start: JsValue, end: JsValue);

    #[wasm_bindgen(method)]
    fn focus(this: &Glue);

    #[wasm_bindgen(method)]
    fn destroy(this: &Glue);
}
