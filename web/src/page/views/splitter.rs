use web_sys::HtmlElement;
use yew::prelude::*;

const EVEN: f64 = 50.0;
const LEAST: f64 = 20.0;
const MOST: f64 = 70.0;
const STEP: f64 = 5.0;

/// The line between the sides. Until it is moved, the view on screen decides the source's share of the width.
#[component]
pub fn Splitter() -> Html {
    let (node, percent) = (use_node_ref(), use_state_eq(|| None::<f64>));
    use_effect_with((node.clone(), *percent), |(node, percent)| {
        let workbench = node.cast::<HtmlElement>().and_then(|line| line.parent_element());
        let style = percent.map(|percent| format!("--source-width: {percent}%")).unwrap_or_default();
        workbench.map(|workbench| workbench.set_attribute("style", &style));
    });
    let setter = percent.setter();
    let set = Callback::from(move |wanted: Option<f64>| setter.set(wanted.map(|percent| percent.clamp(LEAST, MOST))));
    let onpointerdown = |event: PointerEvent| {
        drop(event.target_unchecked_into::<HtmlElement>().set_pointer_capture(event.pointer_id()));
    };
    let dragged = set.filter_reform(|event: PointerEvent| {
        let line: HtmlElement = event.target_unchecked_into();
        let width = line.parent_element()?.client_width();
        line.has_pointer_capture(event.pointer_id())
            .then(|| Some(100.0 * f64::from(event.client_x()) / f64::from(width)))
    });
    let now = percent.unwrap_or(EVEN);
    let pressed = set.filter_reform(move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" => Some(Some(now - STEP)),
        "ArrowRight" => Some(Some(now + STEP)),
        "Enter" => Some(None),
        _ => None,
    });
    html! {
        <div
            ref={node}
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label="Width of the source"
            aria-orientation="vertical"
            aria-valuemin={LEAST.to_string()}
            aria-valuemax={MOST.to_string()}
            aria-valuenow={now.round().to_string()}
            {onpointerdown}
            onpointermove={move |event| _ = dragged.emit(event)}
            onkeydown={move |event| _ = pressed.emit(event)}
            ondblclick={set.reform(|_| None)}
        />
    }
}
