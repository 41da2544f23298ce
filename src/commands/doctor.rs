//! `mynah doctor`: prints the checks of the installation, and fails if one of them does.

use std::process::ExitCode;

use anyhow::Result;
use mynah_server::Finding;

use crate::output;

pub fn report(findings: &[Finding], json: bool) -> Result<ExitCode> {
    if json {
        output::json(&findings)?;
    } else {
        let verdict = |ok| if ok { "ok" } else { "PROBLEM" };
        output::table(
            findings.iter().map(|found| [found.name.into(), verdict(found.ok).into(), found.details.clone()]),
        );
    }
    Ok(if findings.iter().all(|finding| finding.ok) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
