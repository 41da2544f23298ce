//! The raw video and the narration, captured in the user's own browser and sent as they are made.

use std::time::Duration;

use futures::{
    StreamExt,
    channel::{mpsc, oneshot},
    future::select,
};
use js_sys::{Function, JSON, Promise, Reflect, Uint8Array};
use leptos::{prelude::*, task::spawn_local};
use mynah_model::{NARRATION_RATE, chunk};
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AudioContext, AudioContextOptions, AudioProcessingEvent, Blob, BlobEvent, Element, MediaRecorder, MediaStream,
    MediaStreamTrack, ScriptProcessorNode,
};

use crate::socket::{Socket, sleep};

const VIDEO_CHUNK_MS: i32 = 1000;
/// The largest that there is, about a second. Sound is lost if the page is busy for longer than one chunk.
const AUDIO_CHUNK_SAMPLES: u32 = 16_384;
/// The filters for calls swallow the first sound after a pause, and "call" becomes "Paul".
const RAW_MICROPHONE: &str =
    r#"{"audio": {"echoCancellation": false, "noiseSuppression": false, "autoGainControl": false}}"#;

/// A stream whose tracks end with it, so that the browser's recording signs go out.
struct Source(MediaStream);

impl Drop for Source {
    fn drop(&mut self) {
        self.0.get_tracks().iter().for_each(|track| track.unchecked_into::<MediaStreamTrack>().stop());
    }
}

/// The media of one recording. Each starts when the user allows it, so a question left open holds nothing up.
#[derive(Clone, Copy)]
pub struct Capture {
    video: Medium<Video>,
    audio: Medium<Audio>,
}

struct Medium<T: 'static> {
    running: StoredValue<Option<SendWrapper<T>>>,
    /// Why it is not being captured.
    gap: RwSignal<Option<String>>,
}

impl<T> Clone for Medium<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Medium<T> {}

impl<T> Medium<T> {
    fn new(name: &str) -> Self {
        Self {
            running: StoredValue::new(None),
            gap: RwSignal::new(Some(format!("No {name}: it ended when this page was left."))),
        }
    }

    fn start(
        self,
        name: &'static str,
        source: &'static str,
        starting: impl Future<Output = Result<T, JsValue>> + 'static,
    ) {
        self.gap.set(Some(format!("No {name} yet: allow {source} in your browser.")));
        spawn_local(async move {
            let started = starting.await;
            self.gap.try_set(started.as_ref().err().map(|error| format!("No {name}: {}.", reason(error, source))));
            self.running.try_set_value(started.ok().map(SendWrapper::new));
        });
    }

    fn take(self) -> Option<T> {
        self.running.try_update_value(Option::take).flatten().map(SendWrapper::take)
    }
}

impl Capture {
    pub fn new() -> Self {
        Self { video: Medium::new("video"), audio: Medium::new("narration") }
    }

    /// Must be called soon after a click. The video is of `frame` alone, and there is none without one.
    pub fn start(self, frame: Option<Element>, socket: Socket) {
        self.video.gap.set(None);
        if let Some(frame) = frame {
            self.video
                .start("video", "sharing this tab", async move { Video::start(cropped_screen(&frame).await?, socket) });
        }
        self.audio.start("narration", "the microphone", async move {
            Audio::start(request("getUserMedia", RAW_MICROPHONE).await?, socket)
        });
    }

    /// What is not being captured, and why.
    pub fn gaps(self) -> Vec<String> {
        self.video.gap.get().into_iter().chain(self.audio.gap.get()).collect()
    }

    /// Returns once the last chunk has been handed to the socket.
    pub async fn stop(self) {
        if let Some(mut audio) = self.audio.take() {
            while audio.sent.try_recv().is_ok() {}
            select(audio.sent.next(), Box::pin(sleep(Duration::from_millis(1500)))).await;
        }
        if let Some(mut video) = self.video.take() {
            video.recorder.stop().ok();
            (&mut video.sent).await.ok();
        }
    }
}

/// Region Capture and `preferCurrentTab` are not in web-sys, so they are called by name.
async fn call(object: &JsValue, method: &str, argument: &JsValue) -> Result<JsValue, JsValue> {
    let function: Function = Reflect::get(object, &method.into())?.dyn_into()?;
    JsFuture::from(function.call1(object, argument)?.dyn_into::<Promise>()?).await
}

async fn request(method: &str, options: &str) -> Result<Source, JsValue> {
    let devices = window().navigator().media_devices()?;
    Ok(Source(call(&devices, method, &JSON::parse(options)?).await?.dyn_into()?))
}

async fn cropped_screen(frame: &Element) -> Result<Source, JsValue> {
    let region = call(&Reflect::get(&window(), &"CropTarget".into())?, "fromElement", frame).await?;
    let screen =
        request("getDisplayMedia", r#"{"video": {"frameRate": 15}, "audio": false, "preferCurrentTab": true}"#).await?;
    call(&screen.0.get_video_tracks().get(0), "cropTo", &region).await?;
    Ok(screen)
}

fn reason(error: &JsValue, what: &str) -> String {
    match Reflect::get(error, &"name".into()).ok().and_then(|name| name.as_string()).as_deref() {
        Some("NotAllowedError") => format!("{what} was not allowed"),
        Some("NotFoundError" | "NotReadableError") => format!("{what} is not available"),
        _ => format!("this browser does not support {what}"),
    }
}

struct Video {
    recorder: MediaRecorder,
    sent: oneshot::Receiver<()>,
    _on_data: Closure<dyn FnMut(BlobEvent)>,
    _on_stop: Closure<dyn FnMut()>,
    _screen: Source,
}

impl Video {
    fn start(screen: Source, socket: Socket) -> Result<Self, JsValue> {
        let recorder = MediaRecorder::new_with_media_stream(&screen.0)?;
        // Reading a blob takes time, so one task reads them all, in order.
        let (blobs, mut queue) = mpsc::unbounded::<Blob>();
        let last = blobs.clone();
        let on_data = Closure::<dyn FnMut(_)>::new(move |event: BlobEvent| {
            _ = event.data().map(|blob| blobs.unbounded_send(blob))
        });
        let on_stop = Closure::<dyn FnMut()>::new(move || last.close_channel());
        recorder.set_ondataavailable(Some(on_data.as_ref().unchecked_ref()));
        recorder.set_onstop(Some(on_stop.as_ref().unchecked_ref()));
        recorder.start_with_time_slice(VIDEO_CHUNK_MS)?;
        socket.send_chunk(chunk::VIDEO, &[]);
        let (done, sent) = oneshot::channel();
        spawn_local(async move {
            while let Some(blob) = queue.next().await {
                socket.send_chunk(chunk::VIDEO, &bytes_of(&blob).await.unwrap_or_default());
            }
            done.send(()).ok();
        });
        Ok(Self { recorder, sent, _on_data: on_data, _on_stop: on_stop, _screen: screen })
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        self.recorder.set_ondataavailable(None);
        self.recorder.set_onstop(None);
    }
}

pub async fn bytes_of(blob: &Blob) -> Option<Vec<u8>> {
    Some(Uint8Array::new(&JsFuture::from(blob.array_buffer()).await.ok()?).to_vec())
}

/// Brings sound to the narration's rate. Each sample is the mean of those that it covers, which also filters it.
struct Resampler {
    /// How many of the source's samples one covers.
    span: f32,
    covered: f32,
    sum: f32,
}

impl Resampler {
    fn new(rate: f32) -> Self {
        Self { span: rate / NARRATION_RATE as f32, covered: 0.0, sum: 0.0 }
    }

    fn take(&mut self, samples: &[f32]) -> Vec<f32> {
        let mut made = Vec::new();
        for sample in samples {
            let mut left = 1.0;
            while self.covered + left >= self.span {
                let share = self.span - self.covered;
                made.push((self.sum + sample * share) / self.span);
                (self.covered, self.sum, left) = (0.0, 0.0, left - share);
            }
            (self.covered, self.sum) = (self.covered + left, self.sum + sample * left);
        }
        made
    }
}

struct Audio {
    context: AudioContext,
    tap: ScriptProcessorNode,
    /// Tells of each chunk.
    sent: mpsc::Receiver<()>,
    _handler: Closure<dyn FnMut(AudioProcessingEvent)>,
    _microphone: Source,
}

impl Audio {
    fn start(microphone: Source, socket: Socket) -> Result<Self, JsValue> {
        let listen = |options: &AudioContextOptions| {
            let context = AudioContext::new_with_context_options(options)?;
            let source = context.create_media_stream_source(&microphone.0).inspect_err(|_| drop(context.close()))?;
            Ok::<_, JsValue>((context, source))
        };
        let options = AudioContextOptions::new();
        options.set_sample_rate(NARRATION_RATE as f32);
        // Firefox before 148 connects a microphone only at the device's own rate.
        let (context, source) = listen(&options).or_else(|_| listen(&AudioContextOptions::new()))?;
        let mut resampler = Resampler::new(context.sample_rate());
        // An audio worklet would need a script of its own; this node does not.
        let tap =
            context.create_script_processor_with_buffer_size_and_number_of_input_channels(AUDIO_CHUNK_SAMPLES, 1)?;
        let (mut tell, sent) = mpsc::channel(0);
        let handler = Closure::<dyn FnMut(_)>::new(move |event: AudioProcessingEvent| {
            let samples = event.input_buffer().and_then(|buffer| buffer.get_channel_data(0)).unwrap_or_default();
            let bytes: Vec<_> = resampler
                .take(&samples)
                .iter()
                .flat_map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le_bytes())
                .collect();
            socket.send_chunk(chunk::AUDIO, &bytes);
            tell.try_send(()).ok();
        });
        tap.set_onaudioprocess(Some(handler.as_ref().unchecked_ref()));
        source.connect_with_audio_node(&tap)?;
        tap.connect_with_audio_node(&context.destination())?;
        Ok(Self { context, tap, sent, _handler: handler, _microphone: microphone })
    }
}

impl Drop for Audio {
    fn drop(&mut self) {
        self.tap.set_onaudioprocess(None);
        drop(self.context.close());
    }
}
