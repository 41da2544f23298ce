//! The WebSockets of runs and of teaching browsers. Pictures are binary messages, and the newest wins.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    body::Bytes,
    extract::{
        Path, Query, State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::StatusCode,
    response::{IntoResponse, Response},
};
use futures::{SinkExt, Stream, StreamExt, stream};
use mynah_model::{EventKind, LARGEST_UPLOAD, Problem, RunEvent, RunStatus, ViewerInput, ViewerUpdate, chunk};
use serde::{Deserialize, Serialize};
use tokio::sync::{broadcast::error::RecvError, watch};

use crate::{
    mynah::Mynah,
    recording::{RecordingSession, Viewport, samples_of},
    runs::{LiveRun, REDIS_POLL_INTERVAL},
};

const MAX_MESSAGE: usize = LARGEST_UPLOAD + 1;
const STORE_POLL_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Deserialize)]
pub struct StreamOptions {
    /// `false` leaves the pictures out.
    frames: Option<bool>,
}

fn text(value: &impl Serialize) -> Message {
    Message::text(serde_json::to_string(value).unwrap_or_default())
}

fn not_found(problem: Problem) -> Response {
    (StatusCode::NOT_FOUND, problem.message).into_response()
}

/// The present value, and then each new one that the reader is quick enough for.
fn values<T: Clone>(mut receiver: watch::Receiver<T>) -> impl Stream<Item = T> {
    receiver.mark_changed();
    stream::unfold(receiver, async |mut receiver| {
        receiver.changed().await.ok()?;
        let value = receiver.borrow_and_update().clone();
        Some((value, receiver))
    })
}

fn pictures(browser: &mynah_browser::Browser, is_wanted: bool) -> impl Stream<Item = Message> + use<> {
    let pictures = values(browser.pictures());
    pictures.filter_map(move |picture| {
        std::future::ready(picture.filter(|_| is_wanted).map(|jpeg| Message::Binary(Bytes::from_owner(jpeg))))
    })
}

pub async fn run(
    State(mynah): State<Arc<Mynah>>,
    Path(id): Path<String>,
    Query(options): Query<StreamOptions>,
    upgrade: WebSocketUpgrade,
) -> Response {
    if let Some(run) = mynah.runs.live(&id) {
        return upgrade.on_upgrade(move |socket| watch_run(socket, run, options.frames != Some(false)));
    }
    match mynah.store.status_of(&id).await {
        Ok(_) => {
            upgrade.on_upgrade(async move |socket| _ = read_run(socket, mynah, id, options.frames != Some(false)).await)
        }
        Err(error) => not_found(error.into()),
    }
}

async fn watch_run(mut socket: WebSocket, run: Arc<LiveRun>, wants_pictures: bool) {
    let _viewer = wants_pictures.then(|| run.add_viewer());
    let (mut events, mut pictures) = (Box::pin(run.events()), Box::pin(pictures(run.browser(), wants_pictures)));
    loop {
        let message = tokio::select! {
            biased;
            event = events.next() => event.as_ref().map(text),
            Some(picture) = pictures.next() => Some(picture),
            heard = socket.recv() => if matches!(heard, Some(Ok(_))) { continue } else { None },
        };
        let Some(message) = message else { break };
        if socket.send(message).await.is_err() {
            break;
        }
    }
    socket.close().await.ok();
}

/// A run that has ended is read from the store. One that another process is running is too, unless there is Redis.
async fn read_run(mut socket: WebSocket, mynah: Arc<Mynah>, id: String, wants_pictures: bool) -> Option<()> {
    let (mut sent, mut seen, mut is_running, mut asked) = (0, None, true, None::<Instant>);
    while is_running {
        let is_due = asked.is_none_or(|time| time.elapsed() > STORE_POLL_INTERVAL);
        if is_due {
            // The database may be restarting.
            is_running = mynah
                .store
                .status_of(&id)
                .await
                .map_or_else(|error| error.is_transient(), |status| status == RunStatus::Running);
            asked = Some(Instant::now());
        }
        let mut events = Vec::new();
        if let Some(redis) = mynah.runs.redis() {
            events = redis
                .events(&id, sent)
                .await
                .unwrap_or_default()
                .iter()
                .map_while(|json| serde_json::from_str(json).ok())
                .collect();
            if wants_pictures
                && is_running
                && let Ok(Some(jpeg)) = redis.picture(&id, &mut seen).await
            {
                socket.send(Message::Binary(jpeg.into())).await.ok()?;
            }
        }
        if is_due && (!is_running || mynah.runs.redis().is_none()) {
            let stored = mynah.store.run(&id).await.map(|run| run.events).unwrap_or_default();
            events.extend(stored.into_iter().skip(sent + events.len()));
        }
        sent += events.len();
        for event in events.iter().filter(|event| !matches!(event, RunEvent::RunFinished { .. })) {
            socket.send(text(event)).await.ok()?;
        }
        if is_running && let Ok(heard) = tokio::time::timeout(REDIS_POLL_INTERVAL, socket.recv()).await {
            heard?.ok()?;
        }
    }
    socket.send(text(&RunEvent::RunFinished { ok: mynah.store.run_summary(&id).await.ok()??.ok })).await.ok()?;
    socket.close().await.ok()
}

pub async fn browser(
    State(mynah): State<Arc<Mynah>>,
    Path(id): Path<String>,
    Query(options): Query<StreamOptions>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let upgrade = upgrade.max_message_size(MAX_MESSAGE).max_frame_size(MAX_MESSAGE);
    match mynah.sessions.get(&id) {
        Ok(session) => {
            upgrade.on_upgrade(move |socket| serve_viewport(socket, mynah, session, options.frames != Some(false)))
        }
        Err(problem) => not_found(problem),
    }
}

async fn serve_viewport(socket: WebSocket, mynah: Arc<Mynah>, session: Arc<RecordingSession>, wants_pictures: bool) {
    let Ok(viewport) = session.viewport() else { return };
    let _viewer = session.add_viewer();
    let (mut sink, mut incoming) = socket.split();
    let views = values(viewport.view.subscribe()).map(|view| ViewerUpdate::View(Box::new(view)));
    let notices = stream::unfold(viewport.notices.subscribe(), async |mut notices| {
        loop {
            match notices.recv().await {
                Err(RecvError::Lagged(_)) => {}
                notice => return Some((notice.ok()?, notices)),
            }
        }
    });
    let outgoing = stream::select(
        stream::select(views, notices).map(|update| text(&update)),
        pictures(&viewport.browser, wants_pictures),
    );
    let sending = async {
        let mut outgoing = std::pin::pin!(outgoing);
        while let Some(message) = outgoing.next().await
            && sink.send(message).await.is_ok()
        {}
    };
    let receiving = async {
        let mut file_name = String::new();
        while let Some(Ok(message)) = incoming.next().await {
            if let Err(problem) = on_message(&mynah, &session, viewport, &mut file_name, message) {
                viewport.report(problem);
            }
        }
    };
    tokio::select! {
        () = sending => {}
        () = receiving => {}
        () = session.ended.cancelled() => {}
    }
    sink.close().await.ok();
}

fn on_message(
    mynah: &Mynah,
    session: &RecordingSession,
    viewport: &Arc<Viewport>,
    file_name: &mut String,
    message: Message,
) -> Result<(), String> {
    match message {
        Message::Text(json) => {
            match serde_json::from_str(&json).map_err(|error| format!("This is not viewport input: {error}."))? {
                ViewerInput::File { name } => *file_name = name,
                ViewerInput::Remark { remark } => {
                    session.journal().inspect(|journal| {
                        journal.add(viewport.front().number, None, EventKind::Remark(remark.clone()))
                    });
                    viewport.apply(ViewerInput::Remark { remark });
                }
                input => viewport.apply(input),
            }
        }
        Message::Binary(bytes) => match (bytes.split_first(), session.journal()) {
            (Some((&chunk::AUDIO, samples)), Some(journal)) => journal.add_audio(samples_of(samples)),
            (Some((&chunk::VIDEO, video)), Some(journal)) => journal.add_video(video),
            (Some((&chunk::FILE, content)), _) => {
                viewport.offer_file(mynah.store.keep_upload(file_name, content).map_err(|error| error.to_string())?)
            }
            _ => {}
        },
        _ => {}
    }
    Ok(())
}
