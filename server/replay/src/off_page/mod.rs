//! The steps that need no page: working out a value, sending a message, and running another plan. Saving a download is
//! here too.

mod compute;

use mynah_model::{Action, Comparison, Evidence, PlanCall, RunEvent, Sent, Step, Vars, template};

use crate::{
    runner::{Applied, Runner},
    stop::{Cause, Result, Stop},
};

pub async fn run_step(run: &mut Runner, step: &Step) -> Result<()> {
    let details = match &step.action {
        Action::Compute(compute) => {
            let sought = run.values.words(&step.sentence());
            let value = compute::work_out(compute, run.values.all()).map_err(|why| Cause::BadValues { sought, why })?;
            run.values.capture(&compute.into, &value);
            format!("{} is “{value}”", compute.into)
        }
        Action::Message(_) if run.changes.is_rehearsal() => {
            run.note_skip(step, "A rehearsal sends no message.");
            return Ok(());
        }
        Action::Message(message) => {
            run.changes.before_unseen(step).await?;
            let sending =
                run.host()?.send_message(&run.values.render(&message.to), &run.values.words(&message.value)).await;
            let sent = sending.map_err(|why| Stop::from(Cause::Host(why)).after_acting())?;
            run.deliveries.push(sent.clone());
            sent
        }
        Action::Call(call) => call_plan(run, step, call).await?,
        _ => return Ok(()),
    };
    run.reporter.emit(RunEvent::ActionApplied { step_id: step.id.clone(), action: step.kind() });
    run.reporter.emit(RunEvent::AssertPassed { step_id: step.id.clone(), details: run.values.redact(&details) });
    Ok(())
}

async fn call_plan(run: &mut Runner, step: &Step, PlanCall { value, params, profile }: &PlanCall) -> Result<String> {
    let (host, name, before) = (run.host()?, run.values.render(value), run.changes.sent());
    let values = params.iter().map(|(name, value)| (name.clone(), run.values.render(value))).collect();
    run.changes.before_unseen(step).await?;
    let called = host.call_plan(&name, values, profile.clone()).await;
    let called = called.inspect_err(|_| run.changes.note_call(before, Sent::No, Vec::new())).map_err(Cause::Host)?;
    let sent = called.sent.unwrap_or(Sent::Maybe);
    run.changes.note_call(before, sent, called.changes);
    run.deliveries.extend(called.deliveries);
    if let Some(failure) = called.failure {
        return Err(Stop { sent, ..Cause::Host(format!("The plan “{name}” did not pass. {failure}")).into() });
    }
    run.is_confirmed = called.evidence != Some(Evidence::None);
    Ok(format!("the plan “{name}” passed, as run {}", called.run_id))
}

pub fn holds(run: &Runner, comparison: &Comparison) -> Result<bool> {
    let Comparison { value, test, with } = comparison;
    let passes = test.passes(&run.values.render(value), &run.values.render(with), &run.now);
    passes.map_err(|why| {
        Cause::BadValues { sought: format!("whether {}", run.values.words(&comparison.describe())), why }.into()
    })
}

pub async fn save_download(run: &mut Runner, step: &Step, applied: &Applied) -> Result<()> {
    let Some(path) = step.save_as.as_ref().filter(|_| !run.changes.is_rehearsal() && run.host.is_some()) else {
        return Ok(());
    };
    let file = run.signals.downloads_after(applied.downloads).pop().and_then(|download| run.files.path_of(download));
    let file = file.ok_or_else(|| Cause::Host("No file was downloaded, so none was saved".into()))?;
    let values: Vars = template::names(path)
        .map(|name| (name.into(), as_file_name(&run.values.words(&template::placeholder(name)))))
        .collect();
    let saved = run.host()?.save_file(file.as_ref(), &template::render(path, &values)).await.map_err(Cause::Host)?;
    run.deliveries.push(saved);
    Ok(())
}

/// A value stays one part of a file's name, whatever it holds.
fn as_file_name(value: &str) -> String {
    let name = value.trim().replace(|c: char| c.is_control() || r#"/\:*?"<>|~"#.contains(c), "-");
    if name.chars().all(|c| c == '.') { "-".into() } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_names_no_other_folder() {
        assert_eq!(["31/12/2026", "..", "", "../x", "~"].map(as_file_name), ["31-12-2026", "-", "-", "..-x", "-"]);
    }
}
