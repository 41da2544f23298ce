(async () => {
  const { language } = window.__FRAGO_PARAMS__;
  const tracks = Array.from(document.querySelectorAll('video')).flatMap(video => Array.from(video.textTracks)).filter(({ kind }) => kind === 'captions' || kind === 'subtitles');
  const track = tracks.find(one => !language || one.language.toLowerCase().startsWith(language.toLowerCase()));
  if (!track) throw new Error(tracks.length ? `There are captions only in: ${tracks.map(one => one.language).join(', ')}.` : 'No video on this page has a text track.');

  // A track is loaded only once it is turned on.
  const { mode } = track;
  if (mode === 'disabled') track.mode = 'hidden';
  const element = Array.from(document.querySelectorAll('track')).find(one => one.track === track);
  while (element && element.readyState < HTMLTrackElement.LOADED) await new Promise(resolve => setTimeout(resolve, 20));
  const cues = Array.from(track.cues ?? [], cue => ({ start: cue.startTime, end: cue.endTime, text: /** @type {VTTCue} */ (cue).getCueAsHTML().textContent }));
  track.mode = mode;
  if (!cues.length) throw new Error('The captions could not be loaded.');
  return { language: track.language, text: cues.map(({ text }) => text).join(' '), cues };
})();
