//! The resources after one phase, in their colours, and the split of the traffic.

use std::rc::Rc;

use twinform_core::api::plan::{Colour, Phase};
use yew::prelude::*;

use crate::page::views::viewport::{Marks, Viewport};
use crate::protocol::MigrationPlan;

/// `at` is the index of the phase.
pub fn view(planned: &MigrationPlan, phase: &Phase, at: usize) -> Html {
    let name = |colour: Colour| match colour {
        Colour::Blue => "blue",
        Colour::Green => "green",
        Colour::Shared => "shared",
    };
    let present =
        planned.figures.iter().enumerate().filter_map(|(item, figure)| Some((item, name((*figure.colours.get(at)?)?))));
    let mut marks = Marks::new();
    marks.extend(present);
    let (marks, green) = (Rc::new(Some(marks)), phase.green_weight);
    html! {
        <Viewport label="The resources after this phase" svg={planned.svg.clone()} layout={planned.figures.len() as u32} {marks}>
            <div class="traffic" role="group" aria-label="Traffic">
                <span class="blue">{format!("Blue {}%", 100 - green)}</span>
                <div class="bar"><div style={format!("width: {}%", 100 - green)} /></div>
                <span class="green">{format!("Green {green}%")}</span>
                <span class="shared">{"Shared"}</span>
            </div>
        </Viewport>
    }
}
