//! Steps that are done with the mouse.

use mynah_browser::{Error, Frame};
use mynah_model::{Aim, Button, CheckKind, MousePhase, Point, Pointer, Step, template};
use serde_json::{Value, json};

use crate::{
    find::{Element, Purpose, Use},
    query,
    runner::{Applied, Runner},
    stop::{CHECK_VALUES, Result, Stop, TEACH_AGAIN, unless_replaced},
};

const MOST_TRIES: usize = 4;
const DRAG_MOVES: u32 = 8;

impl Runner {
    /// Sends guarded input. False only if the page is known not to have received it.
    pub async fn land(&self, frame: &Frame, input: impl Future<Output = mynah_browser::Result<()>>) -> Result<bool> {
        match async { input.await.and(frame.call::<String>("inputOutcome", json!([])).await) }.await {
            Ok(outcome) => Ok(outcome == "landed"),
            Err(Error::Navigated | Error::TabClosed | Error::Unresponsive) => Ok(true),
            Err(error) => Err(error.into()),
        }
    }

    /// Finds an element and clicks it, unless `is_done` says that there is no need.
    pub async fn click_on(
        &mut self,
        step: &Step,
        aim: &Aim,
        purpose: Purpose,
        is_done: impl Fn(&Element) -> bool,
    ) -> Result<(Applied, Element)> {
        let pointer = if purpose.slot == "target" { step.pointer.clone() } else { Pointer::default() };
        for _ in 0..MOST_TRIES {
            let (frame, element) =
                self.find(step, aim, Purpose { position: pointer.position, ..purpose.clone() }).await?;
            let applied =
                Applied { errors: purpose.commits.then(|| element.errors.clone()), ..self.about_to_act(&frame) };
            if is_done(&element) {
                unless_replaced(frame.call::<Value>("inputOutcome", json!([])).await)?;
                return Ok((Applied { is_needless: true, ..applied }, element));
            }
            if self.land(&frame, self.tab.click(element.point.unwrap_or_default(), &pointer)).await? {
                return Ok((applied, element));
            }
            self.pause(&frame, 100).await;
        }
        Err(Stop::new(
            self.words(&aim.describe()),
            "it moved away from each click, so none was let through",
            TEACH_AGAIN,
        ))
    }

    /// What to try just before a step's action: a state that may be reached already, or a message left over.
    pub fn committing(&self, step: &Step, r#use: Use) -> Purpose {
        let check = step.assert.as_ref().filter(|check| is_state(step) || check.kind == CheckKind::VisibleText);
        Purpose {
            commits: true,
            precheck: check.map(|check| query::of_check(check, "exact", &self.run.vars)),
            question: step.question.as_ref().map(|question| query::of_question(question, &self.run.vars)),
            ..Purpose::to(r#use)
        }
    }

    pub async fn click(&mut self, step: &Step) -> Result<Applied> {
        let (applied, element) = self
            .click_on(step, &step.aim, self.committing(step, Use::Click), |element| element.already && is_state(step))
            .await?;
        Ok(Applied { stale: element.already && !is_state(step), ..applied })
    }

    pub async fn tick(&mut self, step: &Step, value: &str) -> Result<Applied> {
        let on = match value.trim().to_lowercase().as_str() {
            "" | "true" | "yes" | "on" | "1" => true,
            "false" | "no" | "off" | "0" => false,
            _ => return Err(Stop::because(format!("“{value}” is not a state of a box. Write true or false"))),
        };
        if step.alone {
            let (frame, _) = self.find(step, &step.aim, Purpose::to(Use::Look)).await?;
            if let Some(rows) = frame.call::<Option<String>>("selectedRows", json!([])).await? {
                let advice = "Clear the selection on the site, or add a step that does.";
                return Err(Stop::new("a table with no other row selected", format!("it has {rows} ticked"), advice));
            }
        }
        if let Some(text) = &step.sole_row {
            self.until_idle().await;
            let (frame, _) = self.find(step, &step.aim, Purpose::to(Use::Look)).await?;
            let wanted = template::render(text, &self.run.vars);
            if let Some(rows) = frame.call::<Option<String>>("otherRows", json!([wanted])).await? {
                let sought =
                    if text.is_empty() { "one row".into() } else { format!("one row, for “{}”", self.words(text)) };
                let advice =
                    "Give a value that fits only one. To select whatever is there, teach it again and say “all”.";
                return Err(Stop::new(format!("a table with {sought}"), rows, advice));
            }
        }
        let (applied, _) =
            self.click_on(step, &step.aim, Purpose::to(Use::Click), |element| element.checked == on).await?;
        Ok(Applied { value: Some(on.to_string()), ..applied })
    }

    async fn point_at(&mut self, step: &Step) -> Result<(Applied, Point)> {
        let (frame, element) =
            self.find(step, &step.aim, Purpose { position: step.pointer.position, ..Purpose::to(Use::Hover) }).await?;
        let (applied, point) = (self.about_to_act(&frame), element.point.unwrap_or_default());
        self.tab.hover(point).await?;
        Ok((applied, point))
    }

    pub async fn hover(&mut self, step: &Step) -> Result<Applied> {
        Ok(self.point_at(step).await?.0)
    }

    pub async fn highlight(&mut self, step: &Step, text: &str) -> Result<Applied> {
        self.until_idle().await;
        let (frame, _) = self.find(step, &step.aim, Purpose::to(Use::Look)).await?;
        let applied = self.about_to_act(&frame);
        let value = step.value.as_deref().filter(|value| !value.is_empty());
        let Some(problem) =
            frame.call::<Option<String>>("highlight", json!([value.map(|_| text), step.typing.mode])).await?
        else {
            return Ok(applied);
        };
        let part = value.map_or_else(|| "text".into(), |value| format!("“{}”", self.words(value)));
        Err(Stop::new(format!("{part} in {}", self.words(&step.aim.describe())), problem, CHECK_VALUES))
    }

    pub async fn wheel(&mut self, step: &Step, value: &str) -> Result<Applied> {
        let delta = value
            .split_once(',')
            .and_then(|(x, y)| Some(Point { x: x.trim().parse().ok()?, y: y.trim().parse().ok()? }));
        let delta =
            delta.ok_or_else(|| Stop::because(format!("“{value}” is not a turn of the wheel. Write it like 0,240")))?;
        let (applied, point) = self.point_at(step).await?;
        self.tab.wheel(point, delta, 0).await?;
        Ok(applied)
    }

    pub async fn scroll(&mut self, step: &Step, edge: &str) -> Result<Applied> {
        let frame = match step.aim.target {
            Some(_) => self.find(step, &step.aim, Purpose::to(Use::Look)).await?.0,
            None => self.tab.main_frame(),
        };
        let applied = self.about_to_act(&frame);
        frame.call::<Value>("scrollTo", json!([edge, step.aim.target.is_some()])).await?;
        Ok(applied)
    }

    /// Points in the box of a kept element, in the tab's coordinates.
    async fn points_in(&self, frame: &Frame, slot: &str, fractions: &[Point]) -> Result<Vec<Point>> {
        let mut points = Vec::new();
        for point in frame.call::<Vec<Option<Point>>>("pointsIn", json!([slot, fractions])).await? {
            let placed = if let Some(point) = point { frame.to_tab(point).await? } else { None };
            points
                .push(placed.ok_or_else(|| {
                    Stop::new("both ends of the drag in view", "they are too far apart", TEACH_AGAIN)
                })?);
        }
        Ok(points)
    }

    pub async fn drag(&mut self, step: &Step) -> Result<Applied> {
        let to = step.to.clone().unwrap_or_default();
        let (landing, _) = self.find(step, &to.aim, Purpose::to(Use::Look).kept_as("drop")).await?;
        landing.call::<Value>("bringIntoView", json!(["drop"])).await?;
        let (frame, element) = self
            .find(step, &step.aim, Purpose { position: step.pointer.position, ..self.committing(step, Use::Click) })
            .await?;
        let start = element.point.unwrap_or_default();
        let end = self.points_in(&landing, "drop", &[to.position.unwrap_or(Point { x: 0.5, y: 0.5 })]).await?[0];
        let mut way = self.points_in(&frame, "target", &to.path).await?;
        let is_drawing = !way.is_empty();
        if !is_drawing {
            // A list reads the direction of the last moves, so a slight drift across it is over by half way.
            let (across, down) = (end.x - start.x, end.y - start.y);
            let moved = |own: f64, other: f64, done: f64| {
                own * if own.abs() * 3.0 < other.abs() { (2.0 * done).min(1.0) } else { done }
            };
            let part =
                |done: f64| Point { x: start.x + moved(across, down, done), y: start.y + moved(down, across, done) };
            // The first small moves start the drag while the pointer is still on the element.
            let pixel = 1.0 / (end.x - start.x).hypot(end.y - start.y).max(12.0 * f64::from(DRAG_MOVES));
            way = [5.0 * pixel, 11.0 * pixel]
                .into_iter()
                .chain((1..=DRAG_MOVES).map(|nth| f64::from(nth) / f64::from(DRAG_MOVES)))
                .map(part)
                .collect();
        }

        let applied = Applied { errors: Some(element.errors), stale: element.already, ..self.about_to_act(&frame) };
        let mouse = |phase, point| self.tab.mouse(phase, point, Some(Button::Left), 1, 0);
        self.tab.hover(start).await?;
        if !self.land(&frame, async { mouse(MousePhase::Down, start).await.map(drop) }).await? {
            return Err(Stop::new(self.words(&step.aim.describe()), "it moved away as the drag began", TEACH_AGAIN));
        }
        for point in way.into_iter().chain([end, end]) {
            mouse(MousePhase::Move, point).await?;
            // Lists take no notice of the pointer while their items glide to new places.
            if !is_drawing {
                frame.call::<Value>("glideEnds", json!([])).await?;
            }
        }
        mouse(MousePhase::Up, end).await?;
        Ok(applied)
    }
}

/// Whether the click stands for a state, such as "open", that the page may be in already.
fn is_state(step: &Step) -> bool {
    step.assert.as_ref().is_some_and(|check| match check.kind {
        CheckKind::Attribute => {
            check.aim.target.is_none()
                && matches!(check.name.as_str(), "aria-expanded" | "aria-pressed" | "aria-selected" | "aria-sort")
        }
        kind => kind == CheckKind::Checked,
    })
}
