use twinform_core::api::path;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    #[prop_or(AttrValue::Static("File name"))]
    pub label: AttrValue,
    pub name: AttrValue,
    pub check: Callback<String, Result<(), &'static str>>,
    /// Gets the new name, or `None` if it is not valid.
    pub on_finish: Callback<Option<String>>,
    /// Must move the focus elsewhere, which finishes the field.
    pub on_leave: Callback<()>,
}

/// Edits a name in place. Enter or a click elsewhere accepts it, and Escape keeps the old one.
#[component]
pub fn NameField(Props { label, name, check, on_finish, on_leave }: &Props) -> Html {
    let node = use_node_ref();
    use_effect_with((), {
        let (node, name) = (node.clone(), name.clone());
        move |()| {
            node.cast().and_then(|input| begin(&input, &name));
        }
    });

    let onkeydown = {
        let (name, check, on_leave) = (name.clone(), check.clone(), on_leave.clone());
        move |event: KeyboardEvent| {
            let input: HtmlInputElement = event.target_unchecked_into();
            input.set_custom_validity("");
            match event.key().as_str() {
                "Enter" if !event.is_composing() => {}
                "Escape" => input.set_value(&name),
                _ => return,
            }
            // Otherwise the key would go to the element that takes the focus.
            event.prevent_default();
            input.set_custom_validity(check.emit(typed(&input)).err().unwrap_or_default());
            if input.report_validity() {
                on_leave.emit(());
            }
        }
    };
    let onblur = {
        let check = check.clone();
        on_finish.reform(move |event: FocusEvent| {
            Some(typed(&event.target_unchecked_into())).filter(|name| check.emit(name.clone()).is_ok())
        })
    };
    html! {
        <input
            ref={node}
            class="name-field"
            aria-label={label}
            spellcheck="false"
            autocapitalize="off"
            {onkeydown}
            {onblur}
        />
    }
}

/// Focuses the field, and selects the name without its folders and its extension.
fn begin(input: &HtmlInputElement, name: &str) -> Option<()> {
    let units = |text: &str| u32::try_from(text.encode_utf16().count()).ok();
    let own = path::file_name(name);
    let start = units(name)? - units(own)?;
    input.set_value(name);
    input.focus().ok()?;
    input.set_selection_range(start, start + units(own.split('.').next()?)?).ok()
}

fn typed(input: &HtmlInputElement) -> String {
    input.value().trim().to_owned()
}
