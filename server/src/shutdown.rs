//! Ending in good order: all work is told to stop, and the tasks that own a browser are waited for.

use tokio::task::JoinHandle;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

#[derive(Clone, Default)]
pub struct Shutdown {
    tasks: TaskTracker,
    begun: CancellationToken,
}

impl Shutdown {
    /// Starts a task that the shutdown waits for.
    pub fn spawn<T: Send + 'static>(&self, task: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
        self.tasks.spawn(task)
    }

    /// Starts a task that the shutdown drops.
    pub fn spawn_background(&self, task: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.token().run_until_cancelled_owned(task));
    }

    /// It is cancelled when the shutdown begins. Cancelling it begins none.
    pub fn token(&self) -> CancellationToken {
        self.begun.child_token()
    }

    pub fn has_begun(&self) -> bool {
        self.begun.is_cancelled()
    }

    /// `None` if the shutdown begins first.
    pub async fn unless_begun<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.begun.run_until_cancelled(work).await
    }

    pub async fn run(&self) {
        self.begun.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }
}
