//! The Rust side of the CodeMirror glue in `assets/editor/`.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Function, Promise};
use twinform_core::api::{OptionValue, Position, Suggestion, Target};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use super::highlight::HighlightedLines;
use crate::protocol::{Job, Problem, Request, Response};
use crate::work::{Edit, Id};

/// One of the texts that an editor switches between. Each keeps its own history, selection and scroll position.
pub struct Document<'a> {
    pub key: u32,
    /// What a screen reader calls the editor.
    pub label: &'a str,
    pub language: Target,
    /// The text is used only the first time that this key is shown.
    pub text: &'a str,
}

#[derive(PartialEq)]
pub enum EditorRequest {
    /// What may be typed at the end of this text?
    Suggest(String, Callback<Vec<Suggestion>>),
    Reformat(String, Callback<Result<String, String>>),
}

/// An editor's callbacks. Without `on_edit`, the editor is read-only.
#[derive(Default, Clone)]
pub struct Listeners {
    pub on_edit: Option<Callback<Edit>>,
    /// Gets the line that the user has moved the caret to.
    pub on_caret_move: Callback<usize>,
    pub on_request: Callback<EditorRequest>,
}

/// Mounts an editor in the element that is given [`Editor::node`]. Effects declared after this hook can use the editor.
#[hook]
pub fn use_editor(listeners: Listeners) -> Editor {
    let editor = Editor { node: use_node_ref(), mounted: use_mut_ref(|| None) };
    let Editor { node, mounted } = editor.clone();
    use_effect_with((), move |()| {
        let Listeners { on_edit, on_caret_move, on_request } = listeners;
        let is_editable = on_edit.is_some();
        let edits = EditListener::new(move |key, text, removed, length_before| {
            on_edit.clone().unwrap_or_default().emit(Edit { file: Id(key), text, removed, length_before })
        });
        let moves = MoveListener::new(move |line| on_caret_move.emit(line));
        let assistant = Assistant::new(move |before| suggest(&on_request, before));
        mounted.replace(node.cast().map(|parent| Glue::new(&parent, is_editable, &edits, &moves, &assistant)));
        move || {
            mounted.take().inspect(Glue::destroy);
            drop((edits, moves, assistant));
        }
    });
    editor
}

fn suggest(on_request: &Callback<EditorRequest>, mut before: String) -> Promise {
    Promise::new(&mut |resolve: Function, _| {
        let on_answer = Callback::from(move |suggestions: Vec<Suggestion>| {
            drop(serde_wasm_bindgen::to_value(&suggestions).map(|answer| resolve.call1(&JsValue::NULL, &answer)));
        });
        on_request.emit(EditorRequest::Suggest(std::mem::take(&mut before), on_answer));
    })
}

impl EditorRequest {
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

    /// Applies formatting as one undo step, if the text is still `old`. Both texts have the same number of lines.
    pub fn apply_formatting(&self, old: &str, new: &str) {
        self.with(|glue| glue.apply_formatting(old, new));
    }

    pub fn highlight(&self, highlight: Option<&HighlightedLines>) {
        let (first, last) = highlight.map(|highlight| highlight.lines).unwrap_or_default();
        self.with(|glue| glue.highlight(first, last, highlight.and_then(|highlight| highlight.scroll_key.as_deref())));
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

    /// Selects a range without taking the keyboard focus.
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

    #[wasm_bindgen(method, js_name = applyFormatting)]
    fn apply_formatting(this: &Glue, old: &str, new: &str);

    #[wasm_bindgen(method)]
    fn highlight(this: &Glue, first_line: usize, last_line: usize, scroll_key: Option<&str>);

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
