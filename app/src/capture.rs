//! The raw video and the narration, captured in the user's own browser and sent as they are made.

use futures::{
    StreamExt,
    channel::{mpsc, oneshot},
};
use js_sys::{Function, JSON, Promise, Reflect, Uint8Array};
use leptos::{prelude::window, task::spawn_local};
use mynah_model::{NARRATION_RATE, chunk};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AudioContext, AudioContextOptions, AudioProcessingEvent, Blob, BlobEvent, Element, MediaRecorder, MediaStream,
    MediaStreamTrack, ScriptProcessorNode,
};

use crate::socket::Socket;

const VIDEO_CHUNK_MS: i32 = 1000;
const AUDIO_CHUNK_SAMPLES: u32 = 2048;

/// A stream whose tracks end with it, so that the browser's recording signs go out.
struct Source(MediaStream);

impl Drop for Source {
    fn drop(&mut self) {
        self.0.get_tracks().iter().for_each(|track| track.unchecked_into::<MediaStreamTrack>().stop());
    }
}

/// What the user has allowed. Each part is a reason in place of a stream if it cannot be had.
pub struct Sources {
    screen: Result<Source, String>,
    microphone: Result<Source, String>,
}

impl Sources {
    /// Must be called from a click. The video is of `frame` alone.
    pub async fn ask(frame: &Element) -> Self {
        let screen =
            cropped_screen(frame).await.map_err(|error| format!("No video: {}.", reason(&error, "sharing this tab")));
        let microphone = request("getUserMedia", r#"{"audio": true}"#).await;
        let microphone = microphone
            .map_err(|error| format!("No narration: {}. You can type it instead.", reason(&error, "the microphone")));
        Self { screen, microphone }
    }

    pub fn start(self, socket: Socket) -> Capture {
        let failed = |what: &str, error| format!("No {what}: {}.", reason(&error, "recording it"));
        let video = self.screen.and_then(|screen| Video::start(screen, socket).map_err(|error| failed("video", error)));
        let audio = self
            .microphone
            .and_then(|microphone| Audio::start(microphone, socket).map_err(|error| failed("narration", error)));
        Capture { video, audio }
    }
}

pub struct Capture {
    video: Result<Video, String>,
    audio: Result<Audio, String>,
}

impl Capture {
    /// What is not being captured, and why.
    pub fn gaps(&self) -> Vec<String> {
        self.video.as_ref().err().into_iter().chain(self.audio.as_ref().err()).cloned().collect()
    }

    /// Returns once the last chunk has been handed to the socket.
    pub async fn stop(self) {
        drop(self.audio);
        if let Ok(mut video) = self.video {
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
    _handlers: (Closure<dyn FnMut(BlobEvent)>, Closure<dyn FnMut()>),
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
        Ok(Self { recorder, sent, _handlers: (on_data, on_stop), _screen: screen })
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

struct Audio {
    context: AudioContext,
    tap: ScriptProcessorNode,
    _handler: Closure<dyn FnMut(AudioProcessingEvent)>,
    _microphone: Source,
}

impl Audio {
    fn start(microphone: Source, socket: Socket) -> Result<Self, JsValue> {
        let options = AudioContextOptions::new();
        options.set_sample_rate(NARRATION_RATE as f32);
        let context = AudioContext::new_with_context_options(&options)?;
        // An audio worklet would need a script of its own; this node does not.
        let tap =
            context.create_script_processor_with_buffer_size_and_number_of_input_channels(AUDIO_CHUNK_SAMPLES, 1)?;
        let handler = Closure::<dyn FnMut(_)>::new(move |event: AudioProcessingEvent| {
            let samples = event.input_buffer().and_then(|buffer| buffer.get_channel_data(0)).unwrap_or_default();
            let bytes: Vec<_> =
                samples.iter().flat_map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le_bytes()).collect();
            socket.send_chunk(chunk::AUDIO, &bytes);
        });
        tap.set_onaudioprocess(Some(handler.as_ref().unchecked_ref()));
        context.create_media_stream_source(&microphone.0)?.connect_with_audio_node(&tap)?;
        tap.connect_with_audio_node(&context.destination())?;
        Ok(Self { context, tap, _handler: handler, _microphone: microphone })
    }
}

impl Drop for Audio {
    fn drop(&mut self) {
        self.tap.set_onaudioprocess(None);
        drop(self.context.close());
    }
}
