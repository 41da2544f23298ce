//! What the pages need from the engine: an implementation of each trait in `api`.

use std::sync::Arc;

use leptos::prelude::provide_context;

use crate::api;

pub struct Backend {
    pub settings: Arc<dyn api::SettingsApi>,
    pub profiles: Arc<dyn api::ProfilesApi>,
    pub sessions: Arc<dyn api::SessionsApi>,
    pub recordings: Arc<dyn api::RecordingsApi>,
    pub plans: Arc<dyn api::PlansApi>,
    pub memory: Arc<dyn api::MemoryApi>,
    pub refiner: Arc<dyn api::RefineApi>,
    pub redactor: Arc<dyn api::RedactApi>,
    pub dry_runner: Arc<dyn api::DryRunApi>,
    pub repairer: Arc<dyn api::RepairApi>,
    pub runs: Arc<dyn api::RunsApi>,
    pub again: Arc<dyn api::AgainApi>,
    pub proposals: Arc<dyn api::ProposalsApi>,
    pub batches: Arc<dyn api::BatchesApi>,
    pub schedules: Arc<dyn api::SchedulesApi>,
    pub secrets: Arc<dyn api::SecretsApi>,
    pub recipes: Arc<dyn api::RecipesApi>,
    pub topics: Arc<dyn api::TopicsApi>,
    pub tasks: Arc<dyn api::TasksApi>,
}

impl Backend {
    /// Puts each service in the context of a request, where its server functions look for it.
    pub(crate) fn provide(&self) {
        let Self {
            settings,
            profiles,
            sessions,
            recordings,
            plans,
            memory,
            refiner,
            redactor,
            dry_runner,
            repairer,
            runs,
            again,
            proposals,
            batches,
            schedules,
            secrets,
            recipes,
            topics,
            tasks,
        } = self;
        provide_context(settings.clone());
        provide_context(profiles.clone());
        provide_context(sessions.clone());
        provide_context(recordings.clone());
        provide_context(plans.clone());
        provide_context(memory.clone());
        provide_context(refiner.clone());
        provide_context(redactor.clone());
        provide_context(dry_runner.clone());
        provide_context(repairer.clone());
        provide_context(runs.clone());
        provide_context(again.clone());
        provide_context(proposals.clone());
        provide_context(batches.clone());
        provide_context(schedules.clone());
        provide_context(secrets.clone());
        provide_context(recipes.clone());
        provide_context(topics.clone());
        provide_context(tasks.clone());
    }
}
