//! A recording to scrub through: its pictures or video, its gestures and its words, on one clock.

use std::time::Duration;

use leptos::{
    html::{Audio, Video},
    prelude::*,
    task::spawn_local,
};
use mynah_model::{Timeline, Word};
use web_sys::HtmlMediaElement;

use super::draft::Draft;
use crate::{
    api,
    components::{Icon, file_href},
    socket::sleep,
};

const THUMBNAILS: u64 = 8;
/// A longer silence starts a new phrase on the ribbon.
const PAUSE_MS: u64 = 600;
const MOST_DRIFT_SECONDS: f64 = 0.3;

/// The recording of the step that is open, or else the plan's.
#[derive(Clone, Copy)]
pub struct Recorded {
    pub shown: RwSignal<Option<Timeline>>,
    pub has_pictures: Memo<bool>,
    time: RwSignal<u64>,
}

impl Recorded {
    pub fn follow(draft: Draft) -> Self {
        let (shown, time) = (RwSignal::new(None::<Timeline>), RwSignal::new(0));
        let open = Memo::new(move |_| {
            let (plan, place) = (draft.plan.read(), draft.selected.read().as_ref().and_then(|id| draft.place_of(id)));
            let step = place.and_then(|index| plan.steps.get(index));
            (step.and_then(|step| step.recording.clone()).or(plan.recording.clone()), step.and_then(|step| step.at))
        });
        let source = Memo::new(move |_| (open.get().0, draft.saved.read().revision));
        Effect::new(move || {
            let Some(recording) = source.get().0 else { return };
            spawn_local(async move { _ = shown.try_set(api::get_timeline(recording).await.ok()) });
        });
        Effect::new(move || open.get().1.into_iter().for_each(|at| time.set(at)));
        Self {
            shown,
            time,
            has_pictures: Memo::new(move |_| {
                shown.read().as_ref().is_some_and(|timeline| !timeline.keyframes.is_empty())
            }),
        }
    }

    pub fn view(self, draft: Draft) -> AnyView {
        let timeline = Memo::new(move |_| self.shown.get().filter(|_| self.has_pictures.get()));
        (move || timeline.get().map(|timeline| untrack(|| player(timeline, self.time, draft)))).into_any()
    }
}

fn clock(ms: u64) -> String {
    format!("{}:{:02}", ms / 60_000, ms / 1000 % 60)
}

/// Keeps a sound or a video, which `began` that far into the recording, at `time`.
fn keep_in_step(medium: &HtmlMediaElement, began: u64, time: u64, is_playing: bool) {
    let seconds = time.saturating_sub(began) as f64 / 1000.0;
    if !is_playing || (medium.current_time() - seconds).abs() > MOST_DRIFT_SECONDS && !medium.ended() {
        medium.set_current_time(seconds);
    }
    match is_playing && time >= began {
        true if medium.paused() && !medium.ended() => {
            // A pause that comes before the start has happened is no fault.
            medium
                .play()
                .into_iter()
                .for_each(|start| spawn_local(async { _ = wasm_bindgen_futures::JsFuture::from(start).await }))
        }
        true => {}
        false => _ = medium.pause(),
    }
}

async fn play(time: RwSignal<u64>, is_playing: RwSignal<bool>, duration: u64) {
    let mut last = js_sys::Date::now();
    while is_playing.try_get_untracked() == Some(true) {
        let passed = (js_sys::Date::now() - std::mem::replace(&mut last, js_sys::Date::now())) as u64;
        time.update(|time| *time = duration.min(*time + passed));
        if time.get_untracked() == duration {
            is_playing.set(false);
        }
        sleep(Duration::from_millis(50)).await;
    }
}

fn player(timeline: Timeline, time: RwSignal<u64>, draft: Draft) -> AnyView {
    let (duration, audio_at, video_at) = (timeline.duration.max(1), timeline.audio_at, timeline.video_at);
    let (audio, video, is_playing) = (NodeRef::<Audio>::new(), NodeRef::<Video>::new(), RwSignal::new(false));
    Effect::new(move || {
        audio.get().inspect(|audio| keep_in_step(audio, audio_at, time.get(), is_playing.get()));
        video.get().inspect(|video| keep_in_step(video, video_at, time.get(), is_playing.get()));
    });
    let toggle = move || {
        time.update(|time| *time %= duration);
        is_playing.update(|on| *on = !*on);
        spawn_local(play(time, is_playing, duration));
    };
    let (sound, film, tracks) =
        (timeline.recording.audio.clone(), timeline.recording.video.clone(), tracks(&timeline, draft));
    let timeline = StoredValue::new(timeline);
    let keyframe = Memo::new(move |_| timeline.read_value().keyframe_at(time.get()).map(file_href));
    let phrase = Memo::new(move |_| {
        let is_now = |words: &&[Word]| (words[0].start..words[words.len() - 1].end + PAUSE_MS).contains(&time.get());
        phrases(&timeline.read_value().words).find(is_now).map(text_of)
    });
    view! {
        <section class="card timeline" aria-label="Recording">
            <div class="film">
                <img src=keyframe alt="The page at this moment" />
                {film.map(|path| view! { <video node_ref=video src=file_href(&path) muted preload="auto" aria-hidden="true" class:hidden={move || time.get() < video_at} /> })}
                {sound.map(|path| view! { <audio node_ref=audio src=file_href(&path) preload="auto" /> })}
            </div>
            <div>
                <div class="tracks">
                    {tracks}
                    <span class="playhead" style:left=move || percent(time.get(), duration) />
                    <input type="range" aria-label="Time in the recording" max=duration step="100" aria-valuetext=move || clock(time.get())
                        prop:value=move || time.get() as f64 on:input=move |event| time.set(event_target_value(&event).parse().unwrap_or(0)) />
                </div>
                <div class="transport">
                    <button class="icon-button" aria-label=move || if is_playing.get() { "Pause the recording" } else { "Play the recording" } on:click=move |_| toggle()>
                        {move || if is_playing.get() { Icon::Pause.view() } else { Icon::Play.view() }}
                    </button>
                    <small class="number">{move || clock(time.get())}" / "{clock(duration)}</small>
                    {move || phrase.get().map(|words| view! { <q>{words}</q> })}
                </div>
            </div>
        </section>
    }
    .into_any()
}

fn percent(time: u64, duration: u64) -> String {
    format!("{:.2}%", 100.0 * time as f64 / duration.max(1) as f64)
}

fn phrases(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    words.chunk_by(|word, next| next.start < word.end + PAUSE_MS && !word.text.ends_with(['.', '?', '!']))
}

fn text_of(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

fn tracks(timeline: &Timeline, draft: Draft) -> AnyView {
    let (duration, recording) = (timeline.duration, timeline.recording.id.clone());
    let pictures = (0..THUMBNAILS).filter_map(|nth| timeline.keyframe_at(duration * (2 * nth + 1) / (2 * THUMBNAILS)));
    let pictures = pictures.map(|path| view! { <img src=file_href(path) alt="" /> }).collect_view();
    let marks = timeline
        .marks
        .iter()
        .map(|mark| view! { <i style:left=percent(mark.at, duration) title=mark.label.clone() /> })
        .collect_view();
    let ribbon = phrases(&timeline.words).map(|words| {
        let (start, end) = (words[0].start, words[words.len() - 1].end);
        view! { <span style:left=percent(start, duration) style:width=percent(end.saturating_sub(start), duration)>{text_of(words)}</span> }
    });
    let starts = Memo::new(move |_| {
        let plan = draft.plan.read();
        let own = plan
            .steps
            .iter()
            .zip(1usize..)
            .filter(|(step, _)| step.recording.as_ref().or(plan.recording.as_ref()) == Some(&recording));
        let mut starts: Vec<_> = own.filter_map(|(step, number)| Some((step.id.clone(), number, step.at?))).collect();
        starts.sort_by_key(|(.., at)| *at);
        starts
    });
    // The list of steps is the way to them by keyboard.
    // Each takes its share of the room that is left over, so none lies on another.
    let pins = move || {
        let (starts, mut last) = (starts.get(), 0);
        let rest = duration.saturating_sub(starts.last().map_or(0, |(.., at)| *at));
        let pin = |(id, number, at): (String, usize, u64)| {
            let gap = at - std::mem::replace(&mut last, at);
            view! { <b style:flex-grow=gap.to_string() /><span class="mark" on:click=move |_| draft.selected.set(Some(id.clone()))>{number}</span> }
        };
        view! { {starts.into_iter().map(pin).collect::<Vec<_>>()}<b style:flex-grow=rest.to_string() /> }
    };
    view! {
        <div class="pins" aria-hidden="true">{marks}{pins}</div>
        <div class="strip">{pictures}</div>
        {(!timeline.words.is_empty()).then(|| view! { <div class="ribbon" aria-hidden="true">{ribbon.collect_view()}</div> })}
    }
    .into_any()
}
