//! A run as one HTML file, and as JUnit XML.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use maud::{DOCTYPE, PreEscaped, html};
use mynah_model::{Run, RunStatus, StepState, Table};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

const STYLES: [&str; 3] = [
    include_str!("../../../style/base.css"),
    include_str!("../../../style/components.css"),
    include_str!("../../../style/layout.css"),
];
/// A long loop would otherwise make a file that no browser opens.
const MOST_PICTURES: usize = 300;

/// `file` reads one by its path in the data folder.
pub fn html_report(run: &Run, rows: &Table, file: impl Fn(&str) -> Option<Vec<u8>>) -> String {
    let summary = &run.summary;
    let source = |path: &str| {
        let kind = if path.ends_with(".wav") { "audio/wav" } else { "image/jpeg" };
        Some(format!("data:{kind};base64,{}", BASE64_STANDARD.encode(file(path)?)))
    };
    let tone = if summary.ok { "good" } else { "bad" };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Run of " (summary.plan) }
                style { (PreEscaped(STYLES.concat())) }
            }
            body { main.page {
                .page-head {
                    div { h1 { "Run of " (summary.plan) } p.muted { "Run " (summary.run_id) ", " (format!("{:.1}", summary.duration_ms as f64 / 1000.0)) " s" } }
                    span.badge.(tone) { (summary.status.label()) }
                }
                @if let Some(failure) = &summary.failure { p.notice.bad { (failure) } }
                @if summary.ok { p.muted { (summary.conclusion()) } }
                @if let Some(tally) = summary.items.describe() {
                    .card.stack { h2 { "Rows: " (tally) } @for item in &summary.items.left { p { (item) } } }
                }
                @for delivery in &summary.deliveries { p { (delivery) } }
                @for change in &summary.changes {
                    .card.stack {
                        .between { h2 { (change.request) } span.badge.(change.outcome.tone()) { (change.outcome.label()) } }
                        dl { @for field in &change.fields { dt { (field.label) } dd { (field.value) } } }
                        p.muted { (change.answer) }
                    }
                }
                @if !summary.vars.is_empty() || !summary.captured.is_empty() {
                    .card.stack { dl { @for (name, value) in summary.vars.iter().chain(&summary.captured) { dt { (name) } dd { (value) } } } }
                }
                @for sound in &summary.sounds {
                    .card.stack.sound {
                        svg viewBox=(sound.view_box()) preserveAspectRatio="none" role="img" aria-label="Waveform" { path d=(sound.waveform()) {} }
                        audio controls src=[source(&sound.path)] {}
                    }
                }
                @if !rows.rows.is_empty() {
                    .card.scroller.data { table {
                        tr { @for column in &rows.columns { th { (column) } } }
                        @for row in &rows.rows { tr { @for cell in row { td { (cell) } } } }
                    } }
                }
                ol.card.steps {
                    @for (index, step) in run.steps().iter().enumerate() {
                        li data-state=(step.state.as_str()) {
                            span.mark { (step.number) }
                            div {
                                p.strong { (step.title) }
                                p.detail { (step.state.label()) @if step.measures.ms > 0 { ", " (step.measures.ms) " ms" } }
                                @for note in &step.notes { p.detail { (note) } }
                            }
                            @if let Some(source) = step.picture().filter(|_| index < MOST_PICTURES).and_then(source) {
                                img.shown src=(source) alt={ "The page at step " (step.number) };
                            }
                        }
                    }
                }
                @if let Some(source) = summary.screenshot.as_deref().and_then(source) {
                    h2 { "The page at the end" }
                    img.card width="100%" src=(source) alt="The page at the end of the run";
                }
            } }
        }
    };
    page.into_string()
}

/// A suite with a case for each step.
pub fn junit_report(run: &Run) -> Result<String, quick_junit::SerializeError> {
    let summary = &run.summary;
    let failed = |kind| {
        let mut status = TestCaseStatus::non_success(kind);
        status.set_message(summary.failure.as_ref().map_or("The run has not ended.".into(), ToString::to_string));
        status
    };
    let (mut suite, steps) = (TestSuite::new(&*summary.plan), run.steps());
    for step in &steps {
        let status = match step.state {
            StepState::Passed => TestCaseStatus::success(),
            StepState::Failed => failed(NonSuccessKind::Failure),
            _ => TestCaseStatus::skipped(),
        };
        let mut case = TestCase::new(format!("{}. {}", step.number, step.title), status);
        case.set_classname(&*summary.plan)
            .set_time(Duration::from_millis(step.measures.ms))
            .set_system_out(step.notes.join("\n"));
        suite.add_test_case(case);
    }
    if summary.status != RunStatus::Passed && steps.iter().all(|step| step.state != StepState::Failed) {
        suite.add_test_case(TestCase::new("The run reaches its end", failed(NonSuccessKind::Error)));
    }
    let mut report = Report::new("mynah");
    report.set_time(Duration::from_millis(summary.duration_ms)).add_test_suite(suite);
    report.to_string()
}
