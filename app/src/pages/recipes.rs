//! The recipes, and one recipe's form and history.

use leptos::prelude::*;
use mynah_model::{Problem, ProblemKind, RecipeInfo, RecipeInput, RecipeRun, RunStatus, Runtime, Vars};

use crate::{
    api,
    components::{
        Empty, PageHead, Polled, REFRESH, Work, choice_field, duration, labelled, lacking_secret_fields, loaded,
        moment, paged, param, status_badge,
    },
};

#[component]
pub fn RecipesPage() -> impl IntoView {
    let row = |recipe: RecipeInfo| {
        let title = match &recipe.problem {
            None => view! { <a class="strong" href=format!("/recipes/{}", recipe.name)>{recipe.name.clone()}</a><div class="muted">{recipe.description}</div> }.into_any(),
            Some(problem) => view! { <span class="strong">{recipe.name}" "<span class="badge bad">"Not valid"</span></span><div class="muted">{format!("{problem}.")}</div> }.into_any(),
        };
        let kind = if recipe.problem.is_some() { "" } else { kind_of(recipe.runtime) };
        view! { <tr><td>{title}</td><td class="muted">{kind}</td><td class="muted" title=recipe.path>{recipe.source}</td></tr> }.into_any()
    };
    view! {
        <PageHead title="Recipes" about="Scripts with named inputs. Make one with “mynah recipe new”." />
        {loaded(Resource::new(|| (), |()| api::list_recipes()), move |all| paged(&["Recipe", "Kind", "From"], all.into(), row))}
    }
}

fn kind_of(runtime: Runtime) -> &'static str {
    match runtime {
        Runtime::ChromeJs => "In a page",
        Runtime::Python => "Python",
        Runtime::Shell => "Shell",
        Runtime::Plan => "Taught plan",
    }
}

#[component]
pub fn RecipePage() -> impl IntoView {
    let name = param("name");
    let load = async |name: String| {
        let missing = || -> Problem { ProblemKind::NotFound.because(format!("There is no recipe “{name}”.")) };
        Ok(api::list_recipes().await?.into_iter().find(|recipe| recipe.name == name).ok_or_else(missing)?)
    };
    loaded(Resource::new(move || name.get(), load), recipe_view)
}

fn recipe_view(recipe: RecipeInfo) -> AnyView {
    let (work, params, url) = (Work::new(), RwSignal::new(Vars::new()), RwSignal::new(String::new()));
    let (name, result, runs) = (StoredValue::new(recipe.name.clone()), RwSignal::new(None), RwSignal::new(0));
    let run = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let given = params.get_untracked().into_iter().filter(|(_, value)| !value.is_empty()).collect();
        work.start(async move {
            let ended = api::run_recipe(name.get_value(), Some(given), Some(url.get_untracked())).await;
            result.try_set(ended.as_ref().ok().map(|value| format!("{value:#}")));
            runs.try_update(|count| *count += 1);
            ended.map(drop)
        });
    };
    let load = move || {
        runs.track();
        api::list_recipe_runs(name.get_value())
    };
    let page_field = (recipe.runtime == Runtime::ChromeJs).then(|| view! {
        <label class="field"><span>"Address of the page"</span><input autocomplete="off" placeholder="The one that is open" bind:value=url /></label>
    });
    view! {
        <PageHead title=recipe.name about=recipe.description />
        <div class="split">
            <div class="stack">
                {move || result.get().map(|text| view! { <section class="card stack" aria-label="Result"><h2>"Result"</h2><pre class="output" tabindex="0">{text}</pre></section> })}
                {Polled::new(None, REFRESH, load).view(history)}
            </div>
            <form class="card stack" on:submit=run>
                <h2>"Run this recipe"</h2>
                {page_field}
                {recipe.inputs.into_iter().map(|(name, input)| input_field(name, input, params)).collect_view()}
                {recipe.plan.map(|plan| lacking_secret_fields(plan, params))}
                {work.error_view()}
                <button class="button primary" disabled=move || work.is_blocked()>{move || if work.is_busy() { "Running…" } else { "Run" }}</button>
            </form>
        </div>
    }
    .into_any()
}

fn input_field(name: String, input: RecipeInput, params: RwSignal<Vars>) -> AnyView {
    let (key, label) = (StoredValue::new(name.clone()), name.replace('_', " "));
    let set = move |value: String| _ = params.write().insert(key.get_value(), value);
    let default = input.default.as_ref().map(|value| value.as_str().map_or_else(|| value.to_string(), String::from));
    let field = if input.kind == "boolean" {
        let options = labelled(&[(String::new(), "Its default"), ("true".into(), "Yes"), ("false".into(), "No")]);
        choice_field(&label, options, move || params.read().get(&key.get_value()).cloned().unwrap_or_default(), set)
    } else {
        let (kind, is_required) =
            (if input.kind == "number" { "number" } else { "text" }, input.required && default.is_none());
        let hint = default.or(matches!(input.kind.as_str(), "array" | "object").then(|| "In JSON".into()));
        view! {
            <label class="field"><span>{label}</span><input type=kind step="any" autocomplete="off" required=is_required placeholder=hint on:input=move |event| set(event_target_value(&event)) /></label>
        }
        .into_any()
    };
    view! { <div>{field}<small>{input.description}</small></div> }.into_any()
}

fn history(runs: Vec<RecipeRun>) -> AnyView {
    if runs.is_empty() {
        return view! { <Empty title="Not run yet" text="Its results will be listed here." /> }.into_any();
    }
    paged(&["Run", "Output", "Took"], runs.into(), |run| {
        let status = if run.ok { RunStatus::Passed } else { RunStatus::Stopped };
        view! {
            <tr><td>{status_badge(status)}<div class="muted">{moment(run.started_at)}</div></td><td class="snippet">{output_view(run.output)}</td><td class="muted number">{duration(run.duration_ms)}</td></tr>
        }
        .into_any()
    })
}

fn output_view(output: String) -> AnyView {
    let start = mynah_model::shorten(&output, 200);
    if start == output {
        return start.into_any();
    }
    let whole = serde_json::from_str::<serde_json::Value>(&output).map_or(output, |json| format!("{json:#}"));
    view! { <details><summary>{start}</summary><pre class="output" tabindex="0">{whole}</pre></details> }.into_any()
}
