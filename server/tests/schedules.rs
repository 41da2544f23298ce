use mynah_model::{JobState, Schedule};
use mynah_server::{Config, Mynah, api::SchedulesApi};

const HOUR: i64 = 3_600_000;

/// The states of an hourly schedule's jobs, oldest first, after ticks at these times from its start. No worker runs.
async fn states(catch_up: bool, ticks: &[i64]) -> Vec<JobState> {
    let home = tempfile::tempdir().unwrap();
    let config = Config::read([("MYNAH_HOME".into(), home.path().into())]).unwrap();
    let mynah = Mynah::open(config.clone()).await.unwrap();
    let schedule = Schedule { plan: "order-tea".into(), when: "every hour".into(), catch_up, ..Schedule::default() };
    let start = mynah.schedules.save_schedule(schedule).await.unwrap().schedule.created_at;
    for tick in ticks {
        let restarted = Mynah::open(config.clone()).await.unwrap();
        let (first, second) =
            tokio::join!(mynah.schedules.tick(start + tick, false), restarted.schedules.tick(start + tick, true));
        first.and(second).unwrap();
    }
    mynah.schedules.list_schedules().await.unwrap()[0].latest.iter().rev().map(|job| job.state).collect()
}

#[tokio::test]
async fn a_time_is_fired_once_by_two_processes_and_never_over_an_open_run() {
    assert_eq!(states(false, &[HOUR - 1, HOUR, HOUR + 1, 2 * HOUR]).await, [JobState::Queued, JobState::Skipped]);
}

#[tokio::test]
async fn missed_times_are_skipped_or_made_up_for_by_one_run() {
    assert_eq!(states(false, &[HOUR * 11 / 2, HOUR * 11 / 2 + 1]).await, [JobState::Skipped]);
    assert_eq!(states(true, &[HOUR * 11 / 2, HOUR * 11 / 2 + 1]).await, [JobState::Queued]);
}
