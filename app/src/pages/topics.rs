//! The topics, and one topic's log beside its agent's transcripts.

use leptos::prelude::*;
use mynah_model::{LogLine, Topic, TopicView, TranscriptStep, TranscriptSummary, shorten};

use crate::{
    api,
    components::{Empty, PageHead, count, loaded, moment, paged, param},
};

#[component]
pub fn TopicsPage() -> impl IntoView {
    let row = |topic: Topic| {
        let state = match (topic.active, topic.archived) {
            (true, _) => Some(("badge good", "Active")),
            (_, archived) => archived.then_some(("badge plain", "Archived")),
        };
        view! {
            <tr>
                <td><a class="strong" href=format!("/topics/{}", topic.id)>{topic.description}</a></td>
                <td>{state.map(|(class, label)| view! { <span class=class>{label}</span> })}</td>
                <td class="muted">{moment(topic.created_at)}</td>
            </tr>
        }
        .into_any()
    };
    let list = move |topics: Vec<Topic>| match topics.is_empty() {
        true => {
            view! { <Empty title="No topics yet" text="An agent starts one with “mynah topic init”." /> }.into_any()
        }
        false => paged(&["Topic", "State", "Started"], topics.into(), row),
    };
    view! {
        <PageHead title="Topics" about="What AI agents have done with Mynah, by piece of work." />
        {loaded(Resource::new(|| (), |()| api::list_topics()), list)}
    }
}

#[component]
pub fn TopicPage() -> impl IntoView {
    let id = param("id");
    loaded(Resource::new(move || id.get(), api::get_topic), |TopicView { topic, log, transcripts }| {
        let log = match log.is_empty() {
            true => view! { <Empty title="Nothing done yet" text="Commands, recipes and runs are listed here while it is active." /> }.into_any(),
            false => paged(&["Action", "Details"], log.into_iter().rev().collect::<Vec<_>>().into(), log_row),
        };
        let class = if transcripts.is_empty() { "stack" } else { "split" };
        view! {
            <PageHead title=topic.description about=topic.path />
            <div class=class>{log}<div class="stack">{transcripts.into_iter().map(transcript_view).collect_view()}</div></div>
        }
        .into_any()
    })
}

fn log_row(line: LogLine) -> AnyView {
    let fields = line.data.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null() && **value != false);
    let details: Vec<_> = fields
        .map(|(name, value)| format!("{name}: {}", value.as_str().map_or_else(|| value.to_string(), String::from)))
        .collect();
    let failed = (line.status != "success").then(|| view! { " "<span class="badge bad">{line.status.clone()}</span> });
    view! {
        <tr>
            <td><span class="strong">{line.action}</span>{failed}<div class="muted">{moment(js_time(&line.timestamp))}</div></td>
            <td class="snippet">{shorten(&details.join(", "), 200)}<div class="muted">{line.error}</div></td>
        </tr>
    }
    .into_any()
}

/// Only the browser shows times, so only there need they be read.
fn js_time(timestamp: &str) -> i64 {
    if cfg!(target_family = "wasm") { js_sys::Date::parse(timestamp) as i64 } else { 0 }
}

fn transcript_view((summary, steps): (TranscriptSummary, Vec<TranscriptStep>)) -> AnyView {
    let about = format!(
        "{}, {}, {} tokens in and {} out",
        count(summary.tool_calls.values().sum(), "tool call"),
        count(summary.errors, "error"),
        summary.input_tokens,
        summary.output_tokens
    );
    let step = |step: TranscriptStep| {
        let tool = step.tool.unwrap_or("A tool".into());
        let speaker = match step.kind.as_str() {
            "user" => "You".into(),
            "assistant" => "The agent".into(),
            "tool_call" => tool,
            _ => format!("{tool} {}", if step.is_error { "failed" } else { "answered" }),
        };
        view! { <li><div><span class="strong">{speaker}</span><p class="muted snippet">{step.text}</p></div></li> }
    };
    view! {
        <section class="card stack" aria-label="Transcript">
            <div><h2>"The agent's transcript"</h2><p class="muted">{about}</p></div>
            <ol class="steps compact" tabindex="0">{steps.into_iter().map(step).collect_view()}</ol>
        </section>
    }
    .into_any()
}
