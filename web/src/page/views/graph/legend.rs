//! What the shapes, colours and keys mean.

use twinform_core::api::picture::Action;
use yew::prelude::*;

const SHAPES: [(&str, &str); 6] = [
    ("node", "Resource"),
    ("node data", "Data source"),
    ("node module", "Folded or remote module"),
    ("node value", "Variable, local, output, provider"),
    ("node absent", "No instances"),
    ("node faulty", "In a cycle, or has an error"),
];

const SIGNS: [(&str, &str); 4] =
    [("←", "Points at a dependency"), ("×3", "Instances"), ("×?", "Instances unknown"), ("!", "Has an error")];

const ACTIONS: [Action; 6] =
    [Action::Create, Action::Update, Action::Replace, Action::Delete, Action::Read, Action::Forget];

const MARKS: [(&str, &str); 3] =
    [("import", "Imported into the state"), ("move", "Has a new address"), ("drift", "Changed outside Terraform")];

const KEYS: [(&str, &str); 8] = [
    ("Arrows", "Select"),
    ("Shift+Arrows", "Pan"),
    ("+ − 0", "Zoom, fit"),
    ("Enter", "Go to the source"),
    ("F", "Focus"),
    ("Space", "Fold"),
    ("/", "Find"),
    ("Esc", "Deselect"),
];

pub fn view(is_plan: bool) -> Html {
    let actions = ACTIONS.into_iter().filter(|_| is_plan);
    let actions =
        actions.map(|action| swatch(format!("node {}", action.name()), format!("{} {}", action.sign(), action.name())));
    let keyed = |(key, meaning): (&'static str, &'static str)| html! { <li><kbd>{key}</kbd>{meaning}</li> };
    html! {
        <div class="legend">
            <ul aria-label="Shapes">
                {for SHAPES.map(|(class, meaning)| swatch(class.to_owned(), meaning.to_owned()))}
                {for actions}
                {for MARKS.into_iter().filter(|_| is_plan).map(keyed)}
                {for SIGNS.map(keyed)}
            </ul>
            <ul aria-label="Keys">{for KEYS.map(keyed)}</ul>
        </div>
    }
}

fn swatch(class: String, meaning: String) -> Html {
    let radius = if class.ends_with("value") { "6" } else { "3" };
    html! {
        <li>
            <svg class="picture" width="26" height="14" aria-hidden="true">
                <g {class}><rect x="1" y="1" width="24" height="12" rx={radius} /></g>
            </svg>
            {meaning}
        </li>
    }
}
