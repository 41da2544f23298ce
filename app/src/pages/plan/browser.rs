//! The settings of a plan's browser.

use leptos::prelude::*;
use mynah_model::{HttpAuth, PERMISSIONS, Plan, Size, template};

use super::draft::Draft;
use crate::components::{button, optional_text, text_field, tick_field};

pub fn browser_panel(draft: Draft) -> AnyView {
    let own = Memo::new(move |_| draft.plan.read().browser.clone());
    let change = move |edit: &dyn Fn(&mut Plan)| {
        draft.try_edit(|plan| {
            edit(plan);
            plan.check_browser()
        })
    };
    let side = move |label, of: fn(&mut Size) -> &mut u32| {
        let set = move |text: String| {
            change(&|plan| *of(plan.browser.viewport.get_or_insert_default()) = text.trim().parse().unwrap_or_default())
        };
        text_field(label, move || of(&mut own.read().viewport.unwrap_or_default()).to_string(), set)
    };
    let permission = move |(name, deed): (&'static str, &'static str)| {
        let set = move |is_on: bool| {
            change(&|plan| {
                plan.browser.permissions.retain(|other| other != name);
                plan.browser.permissions.extend(is_on.then(|| name.into()));
            })
        };
        tick_field(deed, move || own.read().permissions.iter().any(|other| other == name), set)
    };
    let sign_in = move |index: usize| {
        let field = move |label, of: fn(&mut HttpAuth) -> &mut String| {
            let value = move || own.get().http_auth.get_mut(index).map(|it| of(it).clone()).unwrap_or_default();
            text_field(label, value, move |text| {
                change(&|plan| *of(&mut plan.browser.http_auth[index]) = text.trim().into())
            })
        };
        let remove = move || {
            change(&|plan| {
                let gone = plan.browser.http_auth.remove(index);
                let is_used = |name: &String| plan.browser.uses(name) || plan.steps.iter().any(|step| step.uses(name));
                let was_its = |name: &String| [&gone.user, &gone.password].contains(&&template::placeholder(name));
                plan.secrets = plan.secrets.iter().filter(|name| !was_its(name) || is_used(name)).cloned().collect();
            })
        };
        view! { <div class="fields" role="group" aria-label="HTTP sign-in">{field("Site that asks for a sign-in", |it| &mut it.origin)}{field("User name", |it| &mut it.user)}{button("Remove", remove)}</div> }
    };
    let add = move || {
        change(&|plan| {
            let start = plan.start_address().unwrap_or("https://example.com".into());
            let (origin, name) =
                (start.split('/').take(3).collect::<Vec<_>>().join("/"), plan.free_name("site_password"));
            plan.browser.http_auth.push(HttpAuth {
                origin,
                user: String::new(),
                password: template::placeholder(&name),
            });
            plan.secrets.push(name);
        })
    };
    let sign_ins = Memo::new(move |_| own.read().http_auth.len());
    view! {
        <section class="card stack" aria-label="Browser settings">
            <h2>"Browser"</h2>
            <p class="muted">"A run sets its browser up like the one that you taught in."</p>
            <div class="fields">
                {optional_text("Language", move || own.get().locale, move |new| change(&|plan| plan.browser.locale.clone_from(&new)))}
                {optional_text("Its time zone", move || own.get().time_zone, move |new| change(&|plan| plan.browser.time_zone.clone_from(&new)))}
                {side("Page width", |size| &mut size.width)}
                {side("Page height", |size| &mut size.height)}
            </div>
            <div class="actions" role="group" aria-label="Permissions"><span class="muted">"Sites may"</span>{PERMISSIONS.map(permission).into_iter().collect_view()}</div>
            {move || (0..sign_ins.get()).map(sign_in).collect_view()}
            <div class="actions">{button("Add an HTTP sign-in", add)}</div>
        </section>
    }
    .into_any()
}
