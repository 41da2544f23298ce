//! Dragging an element to a place, or drawing on it.

use mynah_browser::{
    Frame,
    injected_api::{Slot, Use},
};
use mynah_model::{Button, Drag, MousePhase, Point, Step};

use super::click::committing;
use crate::{
    locate::{Purpose, find, land},
    runner::{Applied, Runner},
    stop::{Cause, Flaw, Result},
};

const MOVES: u32 = 8;
const MIDDLE: Point = Point { x: 0.5, y: 0.5 };
/// The first small moves start the drag while the pointer is still on the element.
const FIRST_PIXELS: [f64; 2] = [5.0, 11.0];
/// A drag counts as this many pixels a move at least, so that the small moves come before the first of the others.
const LEAST_PIXELS_A_MOVE: f64 = 12.0;
/// A direction in which the drag goes this many times less far than in the other is only a drift.
const DRIFT_RATIO: f64 = 3.0;

pub async fn drag(run: &mut Runner, step: &Step, Drag { position, to }: &Drag) -> Result<Applied> {
    let (landing, _) = find(run, step, &to.target, Purpose::to(Use::Look).kept_as(Slot::Drop)).await?;
    landing.bring_into_view(Slot::Drop).await?;
    let purpose = committing(run, step, Use::Click).at(*position);
    let (frame, element) = find(run, step, &step.target, purpose).await?;
    let start = element.point.unwrap_or_default();
    let end = points_in(&landing, Slot::Drop, &[to.position.unwrap_or(MIDDLE)]).await?[0];
    let is_drawing = !to.path.is_empty();
    let way = if is_drawing { points_in(&frame, Slot::Target, &to.path).await? } else { way_between(start, end) };

    let applied = Applied { errors: Some(element.errors), stale: element.already, ..run.about_to_act(&frame) };
    let mouse = |phase, point| run.tab().mouse(phase, point, Some(Button::Left), 1, 0);
    run.tab().hover(start).await?;
    if !land(&frame, async { mouse(MousePhase::Down, start).await.map(drop) }).await? {
        return Err(Cause::Unusable { element: run.values.describe(&step.target), flaw: Flaw::DodgesDrag }.into());
    }
    for point in way.into_iter().chain([end, end]) {
        mouse(MousePhase::Move, point).await?;
        // Lists take no notice of the pointer while their items glide to new places.
        if !is_drawing {
            frame.glide_ends().await?;
        }
    }
    mouse(MousePhase::Up, end).await?;
    Ok(applied)
}

fn way_between(start: Point, end: Point) -> Vec<Point> {
    let (across, down) = (end.x - start.x, end.y - start.y);
    // A list reads the direction of the last moves, so a slight drift across it is over by half way.
    let moved = |own: f64, other: f64, done: f64| {
        own * if own.abs() * DRIFT_RATIO < other.abs() { (2.0 * done).min(1.0) } else { done }
    };
    let length = across.hypot(down).max(LEAST_PIXELS_A_MOVE * f64::from(MOVES));
    let parts = FIRST_PIXELS
        .map(|pixels| pixels / length)
        .into_iter()
        .chain((1..=MOVES).map(|nth| f64::from(nth) / f64::from(MOVES)));
    parts.map(|done| Point { x: start.x + moved(across, down, done), y: start.y + moved(down, across, done) }).collect()
}

/// Points in the box of a kept element, in the tab's coordinates.
async fn points_in(frame: &Frame, slot: Slot, fractions: &[Point]) -> Result<Vec<Point>> {
    let mut points = Vec::new();
    for point in frame.points_in(slot, fractions).await? {
        let placed = frame.to_tab(point.ok_or(Cause::DragOutOfView)?).await?;
        points.push(placed.ok_or(Cause::DragOutOfView)?);
    }
    Ok(points)
}
