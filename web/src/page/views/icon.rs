use yew::prelude::*;

#[derive(Clone, Copy)]
pub enum Icon {
    Add,
    Check,
    Close,
    Copy,
    Download,
    Error,
    Expand,
    Notice,
    Rename,
    Swap,
    Warning,
}

impl Icon {
    /// Hidden from screen readers: whatever holds the icon says what it means.
    pub fn view(self) -> Html {
        let path = match self {
            Self::Add => "M8 3v10M3 8h10",
            Self::Check => "M3 8.5l3.5 3.5L13 4.5",
            Self::Close => "M4 4l8 8M12 4l-8 8",
            Self::Copy => "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
            Self::Download => "M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
            Self::Error => "M8 2a6 6 0 100 12A6 6 0 008 2M6 6l4 4M10 6l-4 4",
            Self::Expand => "M6 4l4 4-4 4",
            Self::Notice => "M8 2a6 6 0 100 12A6 6 0 008 2M8 7.5V11M8 5v.1",
            Self::Rename => "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
            Self::Swap => "M2.5 5h11M11 2.5L13.5 5 11 7.5M13.5 11h-11M5 8.5L2.5 11 5 13.5",
            Self::Warning => "M8 2l6.5 11.5h-13zM8 6.5V9M8 11.3v.1",
        };
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
    }

    pub fn button(self, label: String, onclick: Callback<MouseEvent>) -> Html {
        html! { <button class="icon-button" aria-label={label.clone()} title={label} {onclick}>{self.view()}</button> }
    }
}
