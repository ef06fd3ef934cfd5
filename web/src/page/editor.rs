//! The Rust side of the CodeMirror glue in `assets/editor/`.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Function, Promise};
use twinform_core::Target;
use twinform_core::assist::Suggestion;
use twinform_core::source::Position;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use crate::protocol::Problem;

/// One of the texts that an editor switches between. Each keeps its own history, selection and scroll position.
pub struct Document<'a> {
    pub key: u32,
    /// What a screen reader calls the editor.
    pub label: &'a str,
    pub language: Target,
    /// Read only the first time that this key is shown.
    pub text: &'a str,
}

/// What may be typed at the end of this text?
pub struct Question {
    pub before: String,
    pub on_answer: Callback<Vec<Suggestion>>,
}

/// Mounts an editor in the element that is given [`Editor::node`]. Without `on_edit` it is read-only.
/// Effects declared after this hook can use the editor.
#[hook]
pub fn use_editor(on_edit: Option<Callback<(u32, String)>>, on_question: Callback<Question>) -> Editor {
    let editor = Editor { node: use_node_ref(), mounted: use_mut_ref(|| None) };
    let is_editable = on_edit.is_some();
    let latest_on_edit = use_mut_ref(|| None);
    latest_on_edit.replace(on_edit);

    let Editor { node, mounted } = editor.clone();
    use_effect_with((), move |()| {
        let listener = EditListener::new(move |key, text| {
            let on_edit = latest_on_edit.borrow().clone();
            on_edit.unwrap_or_default().emit((key, text));
        });
        let assistant = Assistant::new(move |before| ask(&on_question, before));
        mounted.replace(node.cast().map(|parent| Glue::new(&parent, is_editable, &listener, &assistant)));
        move || {
            mounted.take().inspect(Glue::destroy);
            drop((listener, assistant));
        }
    });
    editor
}

fn ask(on_question: &Callback<Question>, mut before: String) -> Promise {
    Promise::new(&mut |resolve: Function, _| {
        let on_answer = Callback::from(move |suggestions: Vec<Suggestion>| {
            drop(serde_wasm_bindgen::to_value(&suggestions).map(|answer| resolve.call1(&JsValue::NULL, &answer)));
        });
        on_question.emit(Question { before: std::mem::take(&mut before), on_answer });
    })
}

#[derive(Clone)]
pub struct Editor {
    pub node: NodeRef,
    mounted: Rc<RefCell<Option<Glue>>>,
}

impl Editor {
    pub fn show(&self, Document { key, label, language, text }: Document) {
        let language = match language {
            Target::Hcl => "hcl",
            Target::Json => "json",
            Target::Python => "python",
            Target::TypeScript => "typescript",
        };
        self.with(|glue| glue.show(key, label, language, text));
    }

    pub fn replace_text(&self, text: &str) {
        self.with(|glue| glue.replace_text(text));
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

type EditListener = Closure<dyn Fn(u32, String)>;
type Assistant = Closure<dyn Fn(String) -> Promise>;

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    #[wasm_bindgen(js_name = Editor)]
    type Glue;

    #[wasm_bindgen(constructor, js_class = "Editor")]
    fn new(parent: &Element, is_editable: bool, on_edit: &EditListener, suggest: &Assistant) -> Glue;

    #[wasm_bindgen(method)]
    fn show(this: &Glue, key: u32, label: &str, language: &str, text: &str);

    #[wasm_bindgen(method, js_name = replaceText)]
    fn replace_text(this: &Glue, text: &str);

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
