use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: AttrValue,
    pub title: AttrValue,
    pub items: Vec<String>,
    pub on_choose: Callback<usize>,
}

/// A native list that always shows its label, so that any item can be chosen again.
#[component]
pub fn Menu(Props { label, title, items, on_choose }: &Props) -> Html {
    let on_choose = on_choose.clone();
    let onchange = move |event: Event| {
        let select: HtmlSelectElement = event.target_unchecked_into();
        let chosen = usize::try_from(select.selected_index() - 1);
        select.set_selected_index(0);
        chosen.into_iter().for_each(|index| on_choose.emit(index));
    };
    html! {
        <select class="button menu" aria-label={label} {title} autocomplete="off" {onchange}>
            <option selected=true hidden=true>{label}</option>
            {for items.iter().map(|item| html! { <option>{item}</option> })}
        </select>
    }
}
