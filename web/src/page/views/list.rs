use yew::prelude::*;

/// Longer lists end in a count.
const MOST_LISTED: usize = 100;

pub fn list<T>(items: &[T], row: impl Fn(&T) -> Html) -> Html {
    rows_with_count(items.iter().take(MOST_LISTED).map(row).collect(), items.len())
}

/// This is not generic, so that the page's download has its markup only once.
fn rows_with_count(rows: Vec<Html>, count: usize) -> Html {
    html! {
        <ul>
            {for rows.into_iter().map(|row| html! { <li>{row}</li> })}
            if count > MOST_LISTED {
                <li>{format!("and {} more", count - MOST_LISTED)}</li>
            }
        </ul>
    }
}
