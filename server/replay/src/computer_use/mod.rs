//! One step, done by a model that looks at the page. It is the last resort, and each of its presses is watched.

mod moves;
mod prompt;

use std::time::Duration;

use mynah_browser::injected_api::{Healed, Use};
use mynah_gemini::{Call, Conversation, Gemini, Move, Observation, Safety};
use mynah_model::{Action, ActionKind, Button, Locator, Point, RunEvent, Step, Target, shorten, template};
use serde_json::json;

use self::moves::Hands;
use crate::{
    locate::{Purpose, find, query},
    runner::{Applied, Runner, revise},
    stop::{Cause, Facility, ModelFailure, Result, Stop},
    verify::is_proven,
};

/// How long rules look for an element that the model may have brought out.
const UNCOVERED_TIMEOUT: Duration = Duration::from_millis(300);
/// After a move: the rest that is waited for, and the longest wait.
const REST_MS: (u64, u64) = (100, 500);
const LONGEST_QUESTION: usize = 400;

/// Moving between pages, and reading or attaching things, need no eyes.
pub fn suits(step: &Step) -> bool {
    step.target.locator.is_some()
        && !matches!(step.kind(), ActionKind::Upload | ActionKind::Extract | ActionKind::Highlight)
}

/// `None` if the model has brought the step's element out, so that rules can do the rest.
pub async fn attempt(run: &mut Runner, step: &Step) -> Result<Option<Applied>> {
    let gemini = run.vision.as_ref().ok_or(Cause::Unavailable(Facility::ComputerUse))?.gemini.clone();
    run.expect_dialogs(step);
    run.changes.before_unseen(step).await?;
    run.tabs.until_idle().await;
    let frame = run.tabs.frame_for(&step.target);
    let applied = Applied { errors: Some(frame.expect_keys().await?), ..run.about_to_act(&frame) };
    let size = run.tab().main_frame().page_size().await?;
    let is_provable = is_proven(run, step, &applied).await? == Some(false);
    let mut attempt =
        Attempt { step, hands: Hands::default(), applied, size, moves: Vec::new(), pressed: None, is_provable };
    let outcome = attempt.converse(run, gemini).await;
    run.tabs.in_frames(|frame| async move { frame.stop_watching().await }).await;
    if let Outcome::Uncovered = outcome? {
        run.note_heal("Computer Use brought the element out.");
        return Ok(None);
    }
    attempt.propose(run);
    Ok(Some(attempt.applied))
}

/// What the model has done for one step.
struct Attempt<'s> {
    step: &'s Step,
    hands: Hands,
    applied: Applied,
    size: Point,
    moves: Vec<Move>,
    /// The last element that it pressed and that may be the step's.
    pressed: Option<Healed>,
    /// The step's checks tell success from failure, and do not pass yet.
    is_provable: bool,
}

enum Outcome {
    /// With what to tell the model, if its move was not made.
    GoOn(Option<String>),
    Done,
    Uncovered,
}

fn stop(failure: ModelFailure) -> Stop {
    Cause::Model(failure).into()
}

impl Attempt<'_> {
    async fn converse(&mut self, run: &mut Runner, gemini: Gemini) -> Result<Outcome> {
        let (task, limits) = (prompt::instruction(run, self.step), gemini.settings.clone());
        let mut conversation = Conversation::new(gemini, prompt::RULES, &task, &prompt::screenshot(run).await?);
        conversation.can_listen = run.audio.is_some();
        let (mut first_prompt, mut has_stumbled) = (Some(task), false);
        let failed = |error: mynah_gemini::Error| stop(ModelFailure::Service(error.to_string()));
        for _ in 0..limits.max_turns {
            if run.reporter.cost_usd() >= limits.max_cost {
                return Err(stop(ModelFailure::CostLimit { usd: limits.max_cost }));
            }
            let reply = conversation.ask().await.map_err(failed)?;
            run.reporter.charge(reply.usage.clone());
            let calls = match conversation.accept(&reply) {
                Err(mynah_gemini::Error::Unusable(_)) if !std::mem::replace(&mut has_stumbled, true) => continue,
                calls => calls.map_err(failed)?,
            };
            let text = run.values.redact(&reply.text().unwrap_or_default());
            let logged = calls
                .iter()
                .map(|call| json!({"name": call.name, "args": call.args, "moves": call.moves(self.size).ok()}));
            run.reporter.emit(RunEvent::ModelTurn {
                step_id: self.step.id.clone(),
                prompt: first_prompt.take(),
                text: text.clone(),
                calls: logged.collect(),
                size: self.size,
            });
            if calls.is_empty() && self.moves.is_empty() && self.step.kind() != ActionKind::Instruct {
                return Err(stop(ModelFailure::DidNothing { said: text }));
            } else if calls.is_empty() {
                return Ok(Outcome::Done);
            }
            let mut results = Vec::new();
            for call in calls {
                let error = match self.carry_out(run, &call).await? {
                    Outcome::GoOn(error) => error.map(|error| run.values.redact(&error)),
                    ended => return Ok(ended),
                };
                let url = run.values.redact(&run.tab().url());
                results.push((call, Observation { url, png: prompt::screenshot(run).await?, error }));
            }
            conversation.answer(results);
        }
        Err(stop(ModelFailure::TurnLimit { turns: limits.max_turns }))
    }

    async fn confirm(&self, run: &mut Runner, call: &Call) -> Result<()> {
        let question = match call.safety() {
            Safety::Allowed => return Ok(()),
            Safety::Forbidden(reason) => return Err(stop(ModelFailure::Forbidden { reason })),
            Safety::Ask(reason) => shorten(&reason, LONGEST_QUESTION),
        };
        let Some(answers) = &run.answers else {
            return Err(stop(ModelFailure::NobodyToAsk { question }));
        };
        let needed = RunEvent::ConfirmationNeeded { step_id: self.step.id.clone(), details: question.clone() };
        let allowed = answers.ask(|| run.reporter.emit(needed)).await;
        run.reporter.emit(RunEvent::ConfirmationGiven { step_id: self.step.id.clone(), allowed });
        if allowed { Ok(()) } else { Err(stop(ModelFailure::NotAllowed { question })) }
    }

    async fn carry_out(&mut self, run: &mut Runner, call: &Call) -> Result<Outcome> {
        let step = self.step;
        self.confirm(run, call).await?;
        let moves = match call.moves(self.size) {
            Ok(moves) => moves,
            Err(error) => return Ok(Outcome::GoOn(Some(error))),
        };
        let query = step.target.locator.as_ref().map(|_| query::of_target(&step.target, &run.values));
        let query = query.as_ref();
        for each in moves {
            run.tabs.in_frames(|frame| async move { frame.watch_presses(query).await }).await;
            let mut refusal = self.hands.make(run, step, &each).await?;
            for press in run.tabs.in_frames(|frame| async move { frame.take_press().await }).await {
                refusal = refusal.or(press.refusal);
                self.pressed = press.healed.filter(|_| press.is_target).or(self.pressed.take());
            }
            if refusal.is_some() {
                return Ok(Outcome::GoOn(refusal));
            }
            self.moves.push(each);
        }
        run.tabs.until_idle().await;
        run.tabs.in_frames(|frame| async move { frame.rest(REST_MS.0, REST_MS.1).await }).await;
        run.judge_signals(step)?;
        self.outcome(run).await
    }

    async fn outcome(&self, run: &mut Runner) -> Result<Outcome> {
        let step = self.step;
        // What has reached the site must not be tried again, so only the step's checks can say more.
        let commits = matches!(step.kind(), ActionKind::Click | ActionKind::Press | ActionKind::Drag);
        let is_sent = commits && self.pressed.is_some() && run.signals.has_change_since(self.applied.at, |_| true);
        let is_proven = self.is_provable && is_proven(run, step, &self.applied).await? == Some(true);
        if is_proven || is_sent || run.tab().is_closed() {
            return Ok(Outcome::Done);
        }
        let is_fallback =
            run.vision.as_ref().is_some_and(|vision| !vision.is_first_choice) && step.target.locator.is_some();
        let has_typed = self.moves.iter().any(|made| matches!(made, Move::Type { .. }));
        let is_untouched = self.pressed.is_none() && !self.hands.is_dragging() && !has_typed;
        let glance = Purpose::to(Use::Hover).within(UNCOVERED_TIMEOUT);
        let is_uncovered = is_fallback && is_untouched && find(run, step, &step.target, glance).await.is_ok();
        Ok(if is_uncovered { Outcome::Uncovered } else { Outcome::GoOn(None) })
    }

    /// Offers what the model pressed as a revision, so that the next run needs no model.
    fn propose(&self, run: &mut Runner) {
        let (step, Some(healed)) = (self.step, &self.pressed) else { return };
        run.note_heal(&healed.evidence);
        let Action::Instruct { value: words } = &step.action else {
            // An element that depends on a value has to be found by that value.
            if !step.target.locators().any(Locator::has_variable) {
                run.revisions.propose(&step.target, healed);
            }
            return;
        };
        let is_one_click = matches!(self.moves.as_slice(), [Move::Click { count: 1, button: Button::Left, .. }]);
        if is_one_click && template::names(words).next().is_none() && run.tab().child_frames().is_empty() {
            let mut target = Target::default();
            revise(&mut target, healed);
            for own in run.revisions.proposed_steps().iter_mut().filter(|own| own.id == step.id) {
                (own.title, own.action, own.target) = (step.heading(), Action::default(), target.clone());
            }
        }
    }
}
