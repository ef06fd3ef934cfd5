use gloo::utils::{document_element, window};
use yew::prelude::*;

use super::icon::Icon;

const STORED_AS: &str = "twinform.theme";

/// Switches between light and dark. Choosing the system's own theme means following the system again.
#[component]
pub fn ThemeButton() -> Html {
    let storage = || window().local_storage().ok().flatten();
    let chosen = use_state(|| storage().and_then(|storage| storage.get_item(STORED_AS).ok()?).unwrap_or_default());
    use_effect_with((*chosen).clone(), |theme| drop(document_element().set_attribute("data-theme", theme)));
    let onclick = Callback::from(move |_| {
        let is_dark =
            window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|media| media.matches());
        let opposite = if is_dark { "light" } else { "dark" };
        let theme = if *chosen == opposite { "" } else { opposite };
        storage().map(|storage| storage.set_item(STORED_AS, theme));
        chosen.set(theme.to_owned());
    });
    Icon::Theme.button("Switch between light and dark".to_owned(), onclick)
}
