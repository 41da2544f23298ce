//! `mynah migrate`: moves a data folder from SQLite to Postgres.

use anyhow::Result;
use mynah_server::Mynah;

use crate::output;

pub async fn migrate(mynah: &Mynah) -> Result<()> {
    output::table(
        mynah.store.take_in_sqlite().await?.into_iter().map(|(table, rows)| [table.into(), rows.to_string()]),
    );
    output::note("Moved. Keep DATABASE_URL set from now on. The SQLite file stays, and is no longer used.");
    Ok(())
}
