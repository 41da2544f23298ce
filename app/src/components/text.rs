//! Sentences with variables in them, times and counts.

use leptos::prelude::*;
use mynah_model::{
    Vars, shorten,
    template::{self, Piece},
};

/// A template in words, with each variable's value marked as one.
pub fn sentence(text: &str, values: &Vars) -> AnyView {
    let pieces = template::pieces(text).into_iter().map(|piece| match piece {
        Piece::Text(text) => text.to_string().into_any(),
        Piece::Any => "…".into_any(),
        Piece::Var(name) => {
            let value = values.get(name).filter(|value| !value.is_empty()).map_or(name, String::as_str);
            view! { <var title=name.to_owned()>{shorten(mynah_model::without_upload_folder(value), 80)}</var> }
                .into_any()
        }
    });
    pieces.collect_view().into_any()
}

/// Only the user's browser knows the time zone and the language, so the server leaves it blank.
pub fn moment(milliseconds: i64) -> AnyView {
    let text = RwSignal::new(String::new());
    Effect::new(move || {
        let style = js_sys::JSON::parse(r#"{"dateStyle": "medium", "timeStyle": "short"}"#).unwrap_or_default();
        let language =
            window().navigator().language().filter(|language| !language.contains('@')).unwrap_or("en".into());
        text.set(js_sys::Date::new(&(milliseconds as f64).into()).to_locale_string(&language, &style).into());
    });
    view! { <time>{text}</time> }.into_any()
}

pub fn duration(milliseconds: u64) -> String {
    match milliseconds / 1000 {
        0..60 => format!("{:.1} s", milliseconds as f64 / 1000.0),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
