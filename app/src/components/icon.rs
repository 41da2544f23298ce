//! Line icons on a 24 by 24 grid.

use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Back,
    Forward,
    Reload,
    Plus,
    Cross,
    Tick,
    Play,
    Record,
    Stop,
    Voice,
    Skip,
    Download,
    Up,
    Down,
    Bin,
    Doubt,
    Pause,
    Undo,
    Redo,
}

impl Icon {
    pub fn view(self) -> AnyView {
        let path = match self {
            Self::Back => "M19 12H5m6-6-6 6 6 6",
            Self::Forward => "M5 12h14m-6-6 6 6-6 6",
            Self::Reload => "M19 12a7 7 0 1 1-2.2-5.1L19 9m0-5v5h-5",
            Self::Plus => "M12 5v14M5 12h14",
            Self::Cross => "M6 6l12 12M18 6 6 18",
            Self::Tick => "M5 12.5 10 17l9-10",
            Self::Play => "M8 5v14l11-7z",
            Self::Record => "M12 6a6 6 0 1 0 .01 0z",
            Self::Stop => "M7 7h10v10H7z",
            Self::Voice => "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM6 11a6 6 0 0 0 12 0m-6 6v4",
            Self::Skip => "M6 12h12",
            Self::Download => "M12 4v11m-5-4 5 5 5-5M5 20h14",
            Self::Up => "M12 19V5m-6 6 6-6 6 6",
            Self::Down => "M12 5v14m-6-6 6 6 6-6",
            Self::Bin => "M5 7h14M9 7V4h6v3M7 7l1 13h8l1-13",
            Self::Doubt => "M12 3a9 9 0 1 0 .01 0zm0 5v5m0 3v.01",
            Self::Pause => "M9 6v12m6-12v12",
            Self::Undo => "M9 5 4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
            Self::Redo => "m15 5 5 5-5 5m5-5H9a4.5 4.5 0 0 0 0 9h3",
        };
        let is_solid = matches!(self, Self::Play | Self::Record | Self::Stop);
        view! { <svg class="icon" class:solid=is_solid viewBox="0 0 24 24" aria-hidden="true"><path d=path /></svg> }
            .into_any()
    }
}
