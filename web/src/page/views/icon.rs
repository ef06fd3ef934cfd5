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
    Fit,
    Format,
    Hint,
    History,
    Trash,
    Next,
    Notice,
    Pause,
    Play,
    Previous,
    Remove,
    Tidy,
    Turn,
    Widen,
    Rename,
    Share,
    Swap,
    Theme,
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
            Self::Expand | Self::Next => "M6 4l4 4-4 4",
            Self::Fit => "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
            Self::Format => "M2.5 3.5h11M6 6.5h7.5M6 9.5h5M2.5 12.5h6",
            Self::Hint => "M6 11.5C6 9.5 4 9 4 6a4 4 0 018 0c0 3-2 3.5-2 5.5zM6.5 14h3",
            Self::History => "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 010 7H6",
            Self::Trash => "M3 4.5h10M6 4.5v-2h4v2M4.5 4.5l.5 9h6l.5-9",
            Self::Pause => "M5.5 3.5v9M10.5 3.5v9",
            Self::Play => "M5 3l8 5-8 5z",
            Self::Previous => "M10 4L6 8l4 4",
            Self::Remove => "M3 8h10",
            Self::Tidy => "M2 6.5h4v3H2zM10 2.5h4v3h-4zM10 10.5h4v3h-4zM6 8h2M10 4H8v8h2",
            Self::Turn => "M3 4h5a4 4 0 014 4v5M9.5 10.5L12 13l2.5-2.5",
            Self::Widen => "M2.5 8h11M5 5.5L2.5 8 5 10.5M11 5.5L13.5 8 11 10.5",
            Self::Notice => "M8 2a6 6 0 100 12A6 6 0 008 2M8 7.5V11M8 5v.1",
            Self::Rename => "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
            Self::Share => "M6.5 9.5l3-3M7 4.5l1-1a3.2 3.2 0 014.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 013.5 8l1-1",
            Self::Theme => "M8 2a6 6 0 100 12A6 6 0 008 2v12M8 5h3M8 8h4M8 11h3",
            Self::Swap => "M2.5 5h11M11 2.5L13.5 5 11 7.5M13.5 11h-11M5 8.5L2.5 11 5 13.5",
            Self::Warning => "M8 2l6.5 11.5h-13zM8 6.5V9M8 11.3v.1",
        };
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
    }

    pub fn button(self, label: String, onclick: Callback<MouseEvent>) -> Html {
        html! { <button class="icon-button" aria-label={label.clone()} title={label} {onclick}>{self.view()}</button> }
    }
}
