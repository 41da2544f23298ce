//! What a run sent or held back, in the page's own words.

use leptos::prelude::*;
use mynah_model::Receipt;

pub fn fields_view(change: &Receipt) -> AnyView {
    let fields =
        change.fields.iter().map(|field| view! { <dt>{field.label.clone()}</dt><dd>{field.value.clone()}</dd> });
    view! { <dl>{fields.collect_view()}</dl> }.into_any()
}

pub fn receipt_view(changes: &[Receipt]) -> Option<AnyView> {
    /// A long loop's are all in its report.
    const SHOWN_CHANGES: usize = 50;
    let change = |change: &Receipt| {
        let kind = if change.is_sign_in { "Sign-in: " } else { "" };
        view! {
            <li>
                <div class="stack">
                    {fields_view(change)}
                    <p class="detail">{format!("{kind}{}. {}", change.request, change.answer)}</p>
                </div>
                <span class=format!("badge {}", change.outcome.tone())>{change.outcome.label()}</span>
            </li>
        }
    };
    let hidden = changes.len().saturating_sub(SHOWN_CHANGES);
    (!changes.is_empty()).then(|| {
        view! {
            <section class="card stack" aria-label="Changes">
                <h2>"Changes"</h2>
                {(hidden > 0).then(|| view! { <p class="muted">{format!("These are the last {SHOWN_CHANGES}. The report has the {hidden} before them too.")}</p> })}
                <ol class="steps changes">{changes[hidden..].iter().map(change).collect_view()}</ol>
            </section>
        }
        .into_any()
    })
}
