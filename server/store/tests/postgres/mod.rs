//! A Postgres server for one test. `initdb` and `pg_ctl` must be on `PATH`.

use std::{net::TcpListener, os::unix::process::CommandExt, process::Command};

use tempfile::TempDir;

/// Postgres refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Server {
    pub url: String,
    folder: TempDir,
}

impl Server {
    pub fn start() -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let server =
            Self { url: format!("postgres://test@127.0.0.1:{port}/postgres"), folder: tempfile::tempdir().unwrap() };
        std::os::unix::fs::chown(server.folder.path(), nix::unistd::geteuid().is_root().then_some(NOBODY), None)
            .unwrap();
        assert!(
            server.run("initdb", &["--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-locale"])
        );
        assert!(server.run("pg_ctl", &["start", "--log=log", "-o", &format!("-p {port} -k '' -h 127.0.0.1 -F")]));
        server
    }

    fn run(&self, program: &str, arguments: &[&str]) -> bool {
        let mut command = Command::new(program);
        if nix::unistd::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        let output = command.args(arguments).env("PGDATA", "data").current_dir(&self.folder).output().unwrap();
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
        output.status.success()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.run("pg_ctl", &["stop", "--mode=immediate"]);
    }
}
