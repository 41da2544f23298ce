//! Trying a plan on the copies of the pages that its recording kept. No site is touched.
//!
//! The recording is cut where each step began. A step's locators are tried on the last copy before it, and its checks
//! on the events and the copies that follow.

use async_trait::async_trait;
use mynah_app::api::DryRunApi;
use mynah_browser::Script;
use mynah_model::{Action, ActionKind, Check, CheckKind, Event, EventKind, Plan, Rehearsed, Select, Step, template};
use mynah_replay::PageCopy;
use mynah_store::Store;

use super::recorded::{Moment, Recordings, copies};
use crate::{error::Result, launcher::Launcher};

/// What the events alone say about a check. `None` if it takes a page.
fn judge_by_events(check: &Check, plan: &Plan, Moment { before, during }: Moment) -> Option<bool> {
    let parts = template::segments(&check.expect, &plan.vars);
    let fits = |text: &str| template::contains_in_order(text, &parts);
    let happened = |test: &dyn Fn(&EventKind) -> bool| Some(during.iter().any(|event| test(&event.what)));
    match check.kind {
        CheckKind::Url => {
            let address =
                |event: &Event| if let EventKind::Navigate { url, .. } = &event.what { Some(fits(url)) } else { None };
            Some(during.iter().filter_map(address).chain(before.iter().rev().find_map(address)).any(|fits| fits))
        }
        CheckKind::Request => {
            happened(&|what| matches!(what, EventKind::Request { url, status: 200..400, .. } if fits(url)))
        }
        CheckKind::Download => happened(&|what| matches!(what, EventKind::Download { name } if fits(name))),
        CheckKind::TabOpened => happened(&|what| matches!(what, EventKind::TabOpened { .. })),
        CheckKind::TabClosed => happened(&|what| *what == EventKind::TabClosed),
        CheckKind::Loaded => happened(&|what| matches!(what, EventKind::Navigate { .. })),
        // A message may have gone again before a copy was made.
        CheckKind::VisibleText => happened(
            &|what| matches!(what, EventKind::State(state) if state.appeared.iter().any(|shown| fits(&shown.text))),
        )
        .filter(|shown| *shown),
        _ => None,
    }
}

#[derive(Clone)]
pub struct DryRunner {
    store: Store,
    launcher: Launcher,
}

impl DryRunner {
    pub(crate) fn new(store: Store, launcher: Launcher) -> Self {
        Self { store, launcher }
    }

    async fn rehearse(&self, page: &PageCopy, plan: &Plan) -> Result<Vec<Rehearsed>> {
        let recordings = Recordings::of(&self.store, plan).await?;
        let (mut results, mut latest) = (Vec::new(), None);
        let steps: Vec<_> = plan.steps.iter().filter(|step| !step.disabled).collect();
        let opening = steps.iter().position(|step| step.kind() == ActionKind::Navigate).unwrap_or(0);
        for (index, step) in steps.into_iter().enumerate() {
            if index < opening && step.target.locator.is_some() {
                results.push(finding(step, "Its element".into(), Err("no page is open yet".into())));
                continue;
            }
            let recorded = recordings.of_step(step);
            let own = recorded.zip(step.at).and_then(|(recorded, at)| recorded.moment(at));
            // A step that was added by hand meets the page that the one before it left.
            let Some(moment) = own.or(latest) else {
                results.push(untried(step, "This step".into(), "it has no recording"));
                continue;
            };
            let start = moment.before.len() + moment.during.len();
            latest = own.zip(recorded).map(|(_, all)| Moment { before: &all.events[..start], during: &[] }).or(latest);
            self.rehearse_target(page, plan, step, moment, &mut results).await?;
            for check in step.checks().filter(|check| !matches!(check.kind, CheckKind::Changed | CheckKind::NoError)) {
                let subject = format!("Check that {}", template::render(&check.describe(), &plan.vars));
                let is_read_back = check.kind.reads_back() && Some(&check.expect) == step.action.value();
                results.push(match () {
                    () if is_read_back => continue,
                    () if own.is_none() && step.kind() != ActionKind::Expect => {
                        untried(step, subject, "this step was not recorded")
                    }
                    () if check.kind == CheckKind::Sound
                        || step.target.item.is_some()
                        || check.target.item.is_some() =>
                    {
                        untried(step, subject, "it can be told only in a run")
                    }
                    () if template::names(&check.expect).any(|name| !plan.vars.contains_key(name)) => {
                        untried(step, subject, "its value is known only in a run")
                    }
                    () => self.rehearse_check(page, plan, (step, check), moment, subject).await?,
                });
            }
        }
        Ok(results)
    }

    async fn show_copy(&self, page: &PageCopy, file: Option<&str>) -> bool {
        match file.and_then(|file| self.store.page_copy(file)) {
            Some(copy) => page.show(&copy).await.is_ok(),
            None => false,
        }
    }

    async fn rehearse_target(
        &self,
        page: &PageCopy,
        plan: &Plan,
        step: &Step,
        moment: Moment<'_>,
        results: &mut Vec<Rehearsed>,
    ) -> Result<()> {
        if step.target.locator.is_none() && step.action.list().is_none() {
            return Ok(());
        } else if step.action.list().is_some() || step.target.item.is_some() {
            results.push(untried(step, "Its row".into(), "a loop goes through its list only in a run"));
            return Ok(());
        } else if step
            .target
            .templates()
            .flat_map(|text| template::names(text))
            .any(|name| !plan.vars.contains_key(name))
        {
            results.push(untried(step, "Its element".into(), "it depends on a value that is known only in a run"));
            return Ok(());
        } else if !self.show_copy(page, copies(moment.before, &step.target.frame).next().flatten()).await {
            results.push(untried(step, "Its element".into(), "the recording has no copy of that page"));
            return Ok(());
        }
        let counts = page.count(&step.target, &plan.vars).await?;
        let is_found = counts.iter().flatten().find(|count| **count > 0) == Some(&1);
        for (locator, count) in step.target.locators().zip(counts) {
            let subject = format!("Find {}", template::render(&locator.describe(), &plan.vars));
            let details = match count {
                None => "a run passes over it, since it has no variable".into(),
                Some(0) => "nothing is found".into(),
                Some(1) => "one element is found".into(),
                Some(count) => format!("{count} elements are equally good"),
            };
            results.push(Rehearsed {
                step_id: step.id.clone(),
                subject,
                ok: count.map(|count| count == 1),
                is_spare: is_found,
                details,
            });
        }
        if let Action::Select(Select { value, picker: None, .. }) = &step.action
            && is_found
            && template::names(value).all(|name| plan.vars.contains_key(name))
            && let Some(options) = page.options(&step.target, &plan.vars).await?
        {
            for wanted in template::render(value, &plan.vars).lines() {
                let is_there = options.iter().any(|option| option.eq_ignore_ascii_case(wanted.trim()));
                let verdict = if is_there { Ok(()) } else { Err("the list has no such option".into()) };
                results.push(finding(step, format!("Find the option “{wanted}”"), verdict));
            }
        }
        Ok(())
    }

    async fn rehearse_check(
        &self,
        page: &PageCopy,
        plan: &Plan,
        (step, check): (&Step, &Check),
        moment: Moment<'_>,
        subject: String,
    ) -> Result<Rehearsed> {
        let mut verdict =
            judge_by_events(check, plan, moment).map(|ok| if ok { Ok(()) } else { Err("that did not happen".into()) });
        let frame = if check.target.locator.is_some() { &check.target.frame } else { &step.target.frame };
        let mut files: Vec<_> = copies(moment.during, frame).filter(|_| verdict.is_none()).collect();
        files.extend(copies(moment.before, frame).next().filter(|_| files.is_empty() && verdict.is_none()));
        for file in files {
            if verdict != Some(Ok(())) && self.show_copy(page, file).await {
                let now = page.check(check, &step.target, &plan.vars).await?;
                verdict = verdict.filter(|_| now.is_err()).or(Some(now));
            }
        }
        Ok(match verdict {
            None => untried(step, subject, "the recording has no copy of that page"),
            Some(verdict) => finding(step, subject, verdict),
        })
    }
}

#[async_trait]
impl DryRunApi for DryRunner {
    async fn dry_run(&self, plan: Plan) -> Result<Vec<Rehearsed>> {
        plan.validate()?;
        let browser = self.launcher.launch_offline(Script::Replay).await?;
        let results = async { self.rehearse(&PageCopy(browser.front_tab().await?.main_frame()), &plan).await }.await;
        browser.close().await;
        results
    }
}

fn untried(step: &Step, subject: String, why: &str) -> Rehearsed {
    Rehearsed { step_id: step.id.clone(), subject, ok: None, is_spare: false, details: format!("not tried: {why}") }
}

fn finding(step: &Step, subject: String, verdict: std::result::Result<(), String>) -> Rehearsed {
    let (ok, details) = (Some(verdict.is_ok()), verdict.err().unwrap_or("it passes".into()));
    Rehearsed { step_id: step.id.clone(), subject, ok, is_spare: false, details }
}
