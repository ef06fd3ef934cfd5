use yew::prelude::*;

/// Longer lists end in a count.
const MOST_LISTED: usize = 100;

pub fn list<T>(items: &[T], row: impl Fn(&T) -> Html) -> Html {
    html! {
        <ul>
            {for items.iter().take(MOST_LISTED).map(|item| html! { <li>{row(item)}</li> })}
            if items.len() > MOST_LISTED {
                <li>{format!("and {} more", items.len() - MOST_LISTED)}</li>
            }
        </ul>
    }
}
