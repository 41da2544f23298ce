mod postgres;

use std::{fs, io::Write, time::Duration};

use mynah_model::{Action, Batch, Event, EventKind, Job, JobState, Plan, RunEvent, RunStatus, RunSummary, Step};
use mynah_store::{Error, Overwrite, SHARED_LINE, Sharing, Store, new_id};
use tempfile::TempDir;

/// Runs each of these with two handles on one SQLite folder, and on two folders that share Postgres and their files.
macro_rules! on_both {
    ($($name:ident),*) => {$(
        mod $name {
            use super::*;

            #[tokio::test]
            async fn on_sqlite() {
                let (_home, one, other) = two_handles().await;
                $name(one, other).await;
            }

            #[tokio::test]
            async fn on_postgres() {
                let (server, folder) = (postgres::Server::start(), tempfile::tempdir().unwrap());
                let sharing = Sharing { database: Some(server.url.clone()), artifacts: Some(folder.path().join("shared").display().to_string()), ..Sharing::default() };
                let homes = ["one", "other"].map(|name| folder.path().join(name));
                let (one, other) = tokio::join!(Store::open_shared(&homes[0], &sharing), Store::open_shared(&homes[1], &sharing));
                $name(one.unwrap(), other.unwrap()).await;
            }
        }
    )*};
}

on_both!(
    of_two_edits_of_one_revision_only_one_is_saved,
    a_deleted_plan_starts_again_at_its_first_revision,
    a_run_is_read_rewritten_and_pruned_through_the_other_handle,
    each_job_is_claimed_once_though_its_ticket_comes_twice,
    a_schedule_fires_once_for_each_time
);

fn plan(name: &str, goal: &str) -> Plan {
    let steps = vec![Step { id: "s1".into(), action: Action::Reload, ..Step::default() }];
    Plan { format: 1, name: name.into(), goal: goal.into(), steps, ..Plan::default() }
}

async fn two_handles() -> (TempDir, Store, Store) {
    let home = tempfile::Builder::new().prefix("a home? 100% é#").tempdir().unwrap();
    let (one, other) = tokio::join!(Store::open(home.path()), Store::open(home.path()));
    (home, one.unwrap(), other.unwrap())
}

async fn of_two_edits_of_one_revision_only_one_is_saved(one: Store, other: Store) {
    one.save_plan(&plan("p", "first"), Overwrite::Nothing, "").await.unwrap();
    let (left, right) = (plan("p", "left"), plan("p", "right"));
    let saves = tokio::join!(
        one.save_plan(&left, Overwrite::Revision(1), ""),
        other.save_plan(&right, Overwrite::Revision(1), "")
    );
    let winner = match saves {
        (Ok(2), Err(Error::Changed(_))) => left,
        (Err(Error::Changed(_)), Ok(2)) => right,
        saves => panic!("{saves:?}"),
    };
    assert_eq!(one.plan("p").await.unwrap().plan, winner);
    assert_eq!(one.plans().await.unwrap()[0].goal, winner.goal);
}

async fn a_deleted_plan_starts_again_at_its_first_revision(store: Store, _: Store) {
    for goal in ["a", "b"] {
        store.save_plan(&plan("p'; --", goal), Overwrite::Anything, "").await.unwrap();
    }
    store.delete_plan("p'; --").await.unwrap();
    assert!(matches!(store.plan("p'; --").await, Err(Error::NoPlan(_))));
    assert_eq!(store.save_plan(&plan("p'; --", "c"), Overwrite::Nothing, "").await.unwrap(), 1);
}

async fn a_run_is_read_rewritten_and_pruned_through_the_other_handle(one: Store, other: Store) {
    let event = |run_id: &str| RunEvent::RunStarted { run_id: run_id.into() };
    for (id, started_at) in [("old", 1), ("new", 2)] {
        let summary = RunSummary { run_id: id.into(), plan: "p".into(), started_at, ..RunSummary::default() };
        let mut log = one.begin_run(&summary, &plan("p", "")).await.unwrap();
        log.append(&event("private")).unwrap();
        one.share(&format!("runs/{id}"), &mut Default::default()).await.unwrap();
        assert!(matches!(other.delete_run(id).await, Err(Error::InUse)));
        one.end_run(&RunSummary { status: RunStatus::Passed, ..summary }, None).await.unwrap();
    }
    assert_eq!(other.run("old").await.unwrap().events, [event("private")]);
    let mask =
        |json: &mut serde_json::Value| *json = serde_json::from_str(&json.to_string().replace("private", "x")).unwrap();
    one.rewrite("p", |_| {}, mask).await.unwrap();
    assert_eq!(other.run("old").await.unwrap().events, [event("x")]);

    let by_age = other.prunable(2, u64::MAX).await.unwrap();
    assert_eq!((by_age.len(), by_age[0].0.as_str()), (1, "old"));
    assert_eq!(other.prunable(0, by_age[0].1).await.unwrap(), by_age);
    other.delete_run("old").await.unwrap();
    assert_eq!(one.runs(None, 9).await.unwrap().len(), 1);
    assert!(other.fetch("runs/old/events.jsonl").await.is_err() || !other.shares_files());
    assert!(!other.home().join("runs/old").exists());
}

fn job(place: i64, state: JobState) -> Job {
    Job { id: new_id(), place, plan: "p".into(), state, ..Job::default() }
}

async fn each_job_is_claimed_once_though_its_ticket_comes_twice(one: Store, other: Store) {
    let (batch, jobs) =
        (Batch { id: "b".into(), ..Batch::default() }, (1..=10).map(|place| job(place, JobState::Queued)));
    one.add_batch(&batch, "", b"sheet", &jobs.collect::<Vec<_>>(), &Default::default()).await.unwrap();
    assert_eq!(other.sheet_of(&batch).await.unwrap(), b"sheet");
    for _ in 0..20 {
        one.push_ticket(SHARED_LINE, "b").await.unwrap();
    }
    let (claims, mut heard) = tokio::sync::mpsc::unbounded_channel();
    let serve = |store: Store| {
        let (claims, own) = (claims.clone(), store.clone());
        let handle = move |owner: String| {
            let (claims, store) = (claims.clone(), own.clone());
            async move { claims.send(store.claim(&owner).await.unwrap().map(|job| job.place)).unwrap() }
        };
        async move { store.serve_tickets((SHARED_LINE, 2), handle, tokio::time::sleep(Duration::from_secs(60))).await }
    };
    let mut places = Vec::new();
    tokio::select! {
        ended = async { tokio::try_join!(serve(one.clone()), serve(other.clone())) } => panic!("{ended:?}"),
        () = async { for _ in 0..20 { places.extend(heard.recv().await.unwrap()) } } => {}
    }
    places.sort();
    assert_eq!(places, (1..=10).collect::<Vec<_>>());
    one.take_batch("b").await.unwrap();
    assert!(matches!(other.take_batch("b").await, Err(Error::BatchGoing)));
    assert_eq!(other.batch("b").await.unwrap().left(), 10);
}

async fn a_schedule_fires_once_for_each_time(one: Store, other: Store) {
    one.save_schedule(&mynah_model::Schedule { id: "s".into(), ..Default::default() }, Some(5)).await.unwrap();
    let jobs = [job(5, JobState::Stopped), job(5, JobState::Stopped)];
    let (first, second) = tokio::join!(one.fire("s", &jobs[0], None), other.fire("s", &jobs[1], None));
    assert_ne!(first.unwrap(), second.unwrap());
    assert_eq!(other.schedules().await.unwrap()[0].1, None);
    assert_eq!([one.take_failures("s").await.unwrap().len(), other.take_failures("s").await.unwrap().len()], [1, 0]);
}

#[tokio::test]
async fn a_run_is_interrupted_once_its_writer_has_gone() {
    let (_home, writer, reader) = two_handles().await;
    let summary = RunSummary { run_id: "r".into(), plan: "p".into(), ..RunSummary::default() };
    let mut log = writer.begin_run(&summary, &plan("p", "")).await.unwrap();
    let started = RunEvent::RunStarted { run_id: "r".into() };
    log.append(&started).unwrap();
    assert_eq!(reader.run("r").await.unwrap().summary.status, RunStatus::Running);
    drop(log);
    let run = reader.run("r").await.unwrap();
    assert_eq!((run.summary.status, run.events), (RunStatus::Interrupted, vec![started]));
}

#[tokio::test]
async fn a_recording_that_was_cut_off_reads_up_to_the_cut() {
    let (home, store, _) = two_handles().await;
    let mut files = store.begin_recording("p").await.unwrap();
    let event = Event { at: 5, tab: 0, frame: None, what: EventKind::TabClosed };
    files.add_event(&event).unwrap();
    files.add_audio(&[1, -2, 3]).unwrap();
    let log = home.path().join("recordings").join(&files.id).join("events.jsonl");
    fs::File::options().append(true).open(log).unwrap().write_all(br#"{"at":9,"ty"#).unwrap();

    let recording = store.recording(&files.id).await.unwrap();
    assert_eq!(store.events_of(&recording).unwrap(), [event]);
    let wav = hound::WavReader::open(home.path().join(recording.audio.unwrap())).unwrap();
    assert_eq!(wav.into_samples().collect::<Result<Vec<i16>, _>>().unwrap(), [1, -2, 3]);
}

#[tokio::test]
async fn an_upload_stays_inside_the_data_folder() {
    let (home, store, _) = two_handles().await;
    let path = store.keep_upload("../../../report.txt", b"text").unwrap();
    assert!(path.canonicalize().unwrap().starts_with(home.path().canonicalize().unwrap().join("uploads")));
    assert_eq!(path.file_name().unwrap(), "report.txt");
}
