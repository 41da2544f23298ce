use std::{fs, io::Write};

use mynah_model::{Action, Event, Happening, Plan, RunEvent, RunStatus, RunSummary, Step};
use mynah_store::{Error, Overwrite, Store};

fn plan(name: &str, goal: &str) -> Plan {
    let steps = vec![Step { id: "s1".into(), action: Action::Reload, ..Step::default() }];
    Plan { format: 1, name: name.into(), goal: goal.into(), steps, ..Plan::default() }
}

async fn two_handles() -> (tempfile::TempDir, Store, Store) {
    let home = tempfile::tempdir().unwrap();
    let (one, other) = tokio::join!(Store::open(home.path()), Store::open(home.path()));
    (home, one.unwrap(), other.unwrap())
}

#[tokio::test]
async fn of_two_edits_of_one_revision_only_one_is_saved() {
    let (_home, one, other) = two_handles().await;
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

#[tokio::test]
async fn a_deleted_plan_starts_again_at_its_first_revision() {
    let (_home, store, _) = two_handles().await;
    for goal in ["a", "b"] {
        store.save_plan(&plan("p'; --", goal), Overwrite::Anything, "").await.unwrap();
    }
    store.delete_plan("p'; --").await.unwrap();
    assert!(matches!(store.plan("p'; --").await, Err(Error::NoPlan(_))));
    assert_eq!(store.save_plan(&plan("p'; --", "c"), Overwrite::Nothing, "").await.unwrap(), 1);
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
    let event = Event { at: 5, tab: 0, frame: None, what: Happening::TabClosed };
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
