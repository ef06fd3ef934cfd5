use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::NodeRef;

/// Scrolls the first match of `selector` inside `container` into view, by the shortest distance.
pub fn scroll_to(container: &NodeRef, selector: &str) {
    if let Some(element) = container.cast::<Element>().and_then(|container| container.query_selector(selector).ok()?) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
}
