//! What a person needs in order to judge a plan: its recording in time, and what runs propose.

use mynah_model::{
    Cause, Event, Happening, Heal, Mark, NARRATION_RATE, Point, Probe, ProblemKind, Proposal, Run, Shot, Timeline,
    VIEWPORT_HEIGHT, VIEWPORT_WIDTH, Word, shorten,
};

use crate::{Mynah, Overwrite, Result, plans::start_of};

const RUNS_WITH_PROPOSALS: u32 = 20;

fn mark_of(event: &Event) -> Option<Mark> {
    let target = event.what.target();
    let verb = match &event.what {
        Happening::Navigate { cause: Cause::Page, .. } => return None,
        Happening::Navigate { .. } => "Page",
        Happening::Input(_) => "Typing",
        Happening::Key { key, .. } => key,
        Happening::Choose { .. } => "Choice",
        Happening::Drag { .. } => "Drag",
        Happening::Click { .. } => "Click",
        _ => target.map(|_| "Gesture")?,
    };
    let outline = |probe: &Probe| {
        let view = probe.view.unwrap_or(Point { x: VIEWPORT_WIDTH.into(), y: VIEWPORT_HEIGHT.into() });
        let [left, top, width, height] = probe.r#box;
        [left / view.x.max(1.0), top / view.y.max(1.0), width / view.x.max(1.0), height / view.y.max(1.0)]
    };
    let label = shorten(&format!("{verb} {}", target.map_or("", |target| &target.fingerprint.name)), 60);
    // Where a frame was in the picture is not recorded.
    Some(Mark { at: event.at, label, outline: target.filter(|_| event.frame.is_none()).map(outline) })
}

impl Mynah {
    pub async fn timeline(&self, recording: &str) -> Result<Timeline> {
        let recording = self.store.recording(recording).await?;
        let events = self.store.events_of(&recording)?;
        let (audio_at, home) = (start_of("audio", &events), self.store.home());
        let keyframes = events.iter().filter_map(|event| match &event.what {
            Happening::Keyframe { file } if home.join(file).exists() => Some((event.at, file.clone())),
            _ => None,
        });
        let words = self.store.words_of(&recording)?.unwrap_or_default().into_iter();
        let bytes =
            recording.audio.as_ref().and_then(|path| home.join(path).metadata().ok()).map_or(0, |file| file.len());
        Ok(Timeline {
            duration: events
                .iter()
                .map(|event| event.at)
                .fold(audio_at + bytes * 500 / u64::from(NARRATION_RATE), u64::max),
            audio_at,
            video_at: start_of("video", &events),
            keyframes: keyframes.collect(),
            words: words.map(|word| Word { start: audio_at + word.start, end: audio_at + word.end, ..word }).collect(),
            marks: events.iter().filter_map(mark_of).collect(),
            recording,
        })
    }

    /// What a run healed, if the plan can still take it and has not yet.
    pub async fn proposal_of(&self, run: &Run) -> Result<Option<Proposal>> {
        // Only the checks of a whole run show that its heals were right.
        let Some(proposed) = run.proposal.as_ref().filter(|_| run.summary.ok) else { return Ok(None) };
        let Ok(stored) = self.store.plan(&run.summary.plan).await else { return Ok(None) };
        let mut plan = stored.plan.clone();
        if !plan.take_changes(&run.followed.steps, &proposed.steps) || plan == stored.plan {
            return Ok(None);
        }
        let mut heals = Vec::new();
        for ((old, new), progress) in run.followed.steps.iter().zip(&proposed.steps).zip(run.steps()) {
            if old == new || stored.plan.steps.contains(new) {
                continue;
            }
            let before = match old.recording.as_ref().or(plan.recording.as_ref()).zip(old.at) {
                Some((recording, at)) => self.timeline(recording).await.ok().and_then(|timeline| timeline.before(at)),
                None => None,
            };
            let whole_page = progress.picture().map(|picture| Shot { picture: picture.into(), outline: None });
            heals.push(Heal {
                title: progress.title,
                evidence: progress.notes,
                before,
                after: progress.measures.healed.or(whole_page),
            });
        }
        Ok(Some(Proposal { run_id: run.summary.run_id.clone(), heals }))
    }

    /// The open proposals of a plan's latest runs, the newest first, each only once.
    pub async fn proposals(&self, plan: &str) -> Result<Vec<Proposal>> {
        let (mut proposals, mut seen) = (Vec::new(), Vec::new());
        for id in self.store.runs_with_proposals(plan, RUNS_WITH_PROPOSALS).await? {
            let run = self.store.run(&id).await?;
            if !seen.contains(&run.proposal)
                && let Some(proposal) = self.proposal_of(&run).await?
            {
                proposals.push(proposal);
                seen.push(run.proposal);
            }
        }
        Ok(proposals)
    }

    /// Saves what a run healed as a new revision of its plan.
    pub async fn accept_proposal(&self, run: &str) -> Result<u32> {
        let run = self.store.run(run).await?;
        let proposal = run.proposal.filter(|_| run.summary.ok).ok_or_else(|| {
            ProblemKind::Invalid.because("This run proposes no change. Only one that healed a step and passed does.")
        })?;
        let stored = self.store.plan(&proposal.name).await?;
        let mut plan = stored.plan.clone();
        match plan.take_changes(&run.followed.steps, &proposal.steps) {
            true if plan == stored.plan => Ok(stored.revision),
            true => self.save_plan(&plan, Overwrite::Revision(stored.revision), "Healed").await,
            false => {
                Err(ProblemKind::Conflict
                    .because("The plan has changed since this run. Run it again for a new proposal."))
            }
        }
    }
}
