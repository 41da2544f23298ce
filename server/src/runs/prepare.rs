//! All that is checked and settled before a run's browser is opened, so that bad input is refused with nothing done.

use jiff::ZonedDateTime;
use mynah_browser::{Setup, capture_flags, microphone_flags};
use mynah_gemini::Gemini;
use mynah_model::{
    Action, ActionKind, CheckKind, ComputerUse, Plan, ProblemKind, RunOptions, Sending, Step, Vars, template,
};
use mynah_replay::{Capturing, Codes, RecipeCaller, Vision};
use tempfile::TempPath;

use super::microphone::microphone_of;
use crate::{error::Result, outbox::Outbox, plans::values_for, recipes::Recipes, zone};

pub struct Prepared {
    /// With its lines written out.
    pub plan: Plan,
    /// The moment from which the plan's dates are counted.
    pub now: ZonedDateTime,
    /// The secrets among them.
    pub vars: Vars,
    pub codes: Codes,
    /// The file is deleted when this is dropped.
    pub microphone: Option<TempPath>,
    pub recipes: RecipeCaller,
    pub vision: Option<Vision>,
    pub capturing: Capturing,
}

impl Prepared {
    pub fn new(
        plan: &Plan,
        options: &RunOptions,
        recipes: &Recipes,
        gemini: Option<&Gemini>,
        outbox: &Outbox,
    ) -> Result<Self> {
        check_sending(plan, options)?;
        let now = zone::now_for(plan, options.zone.as_deref())?;
        let (plan, mut vars) = values_for(plan, &options.vars, &now)?;
        let codes = Codes::take_from(&mut vars, &plan).map_err(|error| ProblemKind::Invalid.because(error))?;
        let plan = &plan;
        check_addresses(plan, &vars, outbox)?;
        let microphone = microphone_of(plan, &vars, options)?;
        let recipes = recipes.caller_for(plan)?;
        let vision = vision_for(gemini, plan, options)?;
        Ok(Self {
            plan: plan.clone(),
            now,
            vars,
            codes,
            microphone,
            recipes,
            vision,
            capturing: audio_capture_for(plan, options),
        })
    }

    /// The values of the variables that the plan has as it was written.
    pub fn shown_values(&self, written: &Plan) -> Vars {
        let lists = written.line_variables();
        let value = |name: &String| {
            if lists.contains(&name.as_str()) { self.plan.lines_of(name) } else { self.vars[name].clone() }
        };
        written
            .vars
            .keys()
            .filter(|name| !written.secrets.contains(name))
            .map(|name| (name.clone(), value(name)))
            .collect()
    }

    pub fn browser_setup(&self) -> Setup {
        let flags = self.microphone.iter().flat_map(|file| microphone_flags(file));
        let mut site = self.plan.browser.clone();
        site.change_templates(|text| template::render(text, &self.vars));
        Setup {
            site,
            flags: flags.chain(capture_flags().into_iter().filter(|_| self.capturing != Capturing::Off)).collect(),
            // A plan that was taught to look at a PDF must find it shown.
            saves_pdfs: self.plan.steps.iter().flat_map(Step::checks).any(|check| check.kind == CheckKind::Download),
            ..Setup::default()
        }
    }
}

/// A message that cannot be sent would otherwise fail only on the day when it matters.
fn check_addresses(plan: &Plan, vars: &Vars, outbox: &Outbox) -> Result<()> {
    let addresses = plan
        .steps
        .iter()
        .filter(|step| !step.disabled)
        .filter_map(|step| if let Action::Message(message) = &step.action { Some(&message.to) } else { None });
    let mut known = addresses.filter(|to| template::names(to).all(|name| vars.contains_key(name)));
    known.try_for_each(|to| outbox.check(&template::render(to, vars)))
}

fn check_sending(plan: &Plan, options: &RunOptions) -> Result<()> {
    if options.sending == Sending::AtOnce || plan.can_hold_changes() {
        return Ok(());
    }
    Err(ProblemKind::Invalid.because(match plan.steps.iter().any(|step| step.traffic.is_some()) {
        true => "This plan showed no change that Mynah can hold back, so it cannot be rehearsed or wait for approval. Go step by step in the app instead.",
        false => "This plan does not know its changes yet, so none can be held back. Teach it again, or run it once and accept what that run proposes.",
    }))
}

fn audio_capture_for(plan: &Plan, options: &RunOptions) -> Capturing {
    let is_up_to_model = options.computer_use == ComputerUse::Always
        || plan.steps.iter().any(|step| step.kind() == ActionKind::Instruct);
    match () {
        () if options.sound => Capturing::Always,
        () if plan.uses_sound() || is_up_to_model => Capturing::OnRequest,
        () => Capturing::Off,
    }
}

fn vision_for(gemini: Option<&Gemini>, plan: &Plan, options: &RunOptions) -> Result<Option<Vision>> {
    let is_first_choice = options.computer_use == ComputerUse::Always;
    let gemini = gemini.cloned().filter(|_| options.computer_use != ComputerUse::Never);
    let need = match plan.steps.iter().position(|step| step.kind() == ActionKind::Instruct && !step.disabled) {
        Some(index) => Some(format!("Step {} is in plain words, so it", index + 1)),
        None => is_first_choice.then(|| "This run".into()),
    };
    match (gemini, need) {
        (None, Some(need)) => Err(ProblemKind::Invalid
            .because(format!("{need} needs Computer Use. Set GEMINI_API_KEY, and do not turn Computer Use off."))),
        (gemini, _) => Ok(gemini.map(|gemini| Vision { gemini, is_first_choice })),
    }
}
