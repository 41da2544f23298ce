//! One frame, and calls to the script that is injected into it.

use std::time::Duration;

use mynah_model::Point;
use serde_json::Value;

use super::FrameState;
use crate::{
    Error, Result, Tab,
    cdp::{
        Command, by_value,
        dom::{self, BackendNodeId},
        runtime::{CallArgument, CallFunctionOnParams, ExecutionContextId, RemoteObjectId},
    },
};

/// How long a new document gets to start the script.
const CONTEXT_TIMEOUT: Duration = Duration::from_millis(500);
const LONGEST_EXCEPTION: usize = 300;

/// How a function of the injected script is called.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    ForValue,
    /// As `ForValue`, for a function that a browser allows only after a click.
    AsUser,
    /// For an object that has no JSON, such as an element.
    ForHandle,
}

#[derive(Clone)]
pub struct Frame {
    pub tab: Tab,
    pub(crate) id: String,
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Frame {
    fn state(&self) -> Option<FrameState> {
        self.tab.browser.shared.state.lock().frames.get(&self.id).cloned()
    }

    pub fn exists(&self) -> bool {
        self.state().is_some()
    }

    pub fn url(&self) -> String {
        self.state().map(|frame| frame.url).unwrap_or_default()
    }

    pub fn parent(&self) -> Option<Frame> {
        Some(self.tab.frame(self.state()?.parent?))
    }

    /// The session and the context's id and unique id, once the script is there.
    async fn context(&self) -> Result<(String, i64, String)> {
        let ready = || match self.state() {
            Some(FrameState { session, context, .. }) => context.map(|(id, unique)| Ok((session, id, unique))),
            None => Some(Err(Error::Navigated)),
        };
        let context = self.tab.browser.wait_for(CONTEXT_TIMEOUT, ready).await;
        match () {
            () if self.tab.browser.is_closed() => Err(Error::Closed),
            () if self.tab.is_closed() => Err(Error::TabClosed),
            () => context.unwrap_or(Err(Error::Navigated)),
        }
    }

    async fn send<C: Command>(&self, command: impl FnOnce(i64, String) -> C) -> Result<Value> {
        let (session, id, unique) = self.context().await?;
        let calling = self.tab.browser.shared.cdp.call(&session, command(id, unique));
        calling.await
    }

    /// Arguments travel as values, so that no text of a user's or a page's is ever code.
    pub(crate) async fn invoke(&self, function: &str, arguments: Vec<CallArgument>, manner: Manner) -> Result<Value> {
        tracing::trace!(function, "page call");
        let call = |_, context| CallFunctionOnParams {
            arguments: Some([by_value(function.into())].into_iter().chain(arguments).collect()),
            unique_context_id: Some(context),
            await_promise: Some(true),
            return_by_value: Some(manner != Manner::ForHandle),
            user_gesture: Some(manner == Manner::AsUser),
            ..CallFunctionOnParams::new("(name, ...rest) => (mynahStart(), mynah[name](...rest))")
        };
        let mut reply = self.send(call).await?;
        match reply["exceptionDetails"]["exception"]["description"].as_str() {
            Some(exception) if exception.contains("mynahStart is not defined") => Err(Error::Navigated),
            Some(exception) => Err(Error::Script(mynah_model::shorten(exception, LONGEST_EXCEPTION))),
            None if manner == Manner::ForHandle => Ok(reply["result"]["objectId"].take()),
            None => Ok(reply["result"]["value"].take()),
        }
    }

    /// A DOM node as an argument for the injected script.
    pub(crate) async fn handle_of(&self, node: i64) -> Result<CallArgument> {
        let resolve = |context, _| dom::ResolveNodeParams {
            backend_node_id: Some(BackendNodeId::new(node)),
            execution_context_id: Some(ExecutionContextId::new(context)),
            ..Default::default()
        };
        let resolved = self.send(resolve).await?;
        Ok(CallArgument { object_id: object_id(&resolved["object"]["objectId"]), ..Default::default() })
    }

    /// The DOM node that `invoke` gave a handle to.
    pub(crate) async fn node_of(&self, handle: &Value) -> Result<i64> {
        let describe = dom::DescribeNodeParams { object_id: object_id(handle), ..Default::default() };
        self.send(|_, _| describe).await?["node"]["backendNodeId"].as_i64().ok_or(Error::Navigated)
    }

    pub(crate) async fn closed_root_of(&self, host: &Value) -> Result<Option<i64>> {
        let describe = dom::DescribeNodeParams { object_id: object_id(host), ..Default::default() };
        let described = self.send(|_, _| describe).await?;
        let root = &described["node"]["shadowRoots"][0];
        Ok(root["backendNodeId"].as_i64().filter(|_| root["shadowRootType"] == "closed"))
    }

    /// The path of the `File` that `invoke` gave a handle to, which pages themselves cannot know.
    pub(crate) async fn path_of(&self, handle: &Value) -> Option<String> {
        let ask = dom::GetFileInfoParams::new(object_id(handle)?);
        self.send(|_, _| ask).await.ok()?["path"].as_str().map(Into::into)
    }

    pub async fn set_files(&self, node: i64, paths: &[String]) -> Result<()> {
        let set = dom::SetFileInputFilesParams {
            backend_node_id: Some(BackendNodeId::new(node)),
            ..dom::SetFileInputFilesParams::new(paths.to_vec())
        };
        self.send(|_, _| set).await.map(drop)
    }

    /// The element that holds a child frame.
    pub(crate) async fn owner_of(&self, child: &Frame) -> Result<i64> {
        let owner = self.send(|_, _| dom::GetFrameOwnerParams::new(child.id.clone())).await?;
        owner["backendNodeId"].as_i64().ok_or(Error::Navigated)
    }

    /// A point of this frame in the tab's coordinates. `None` if the frame is covered there.
    pub async fn to_tab(&self, mut point: Point) -> Result<Option<Point>> {
        let mut frame = self.clone();
        while let Some(parent) = frame.parent() {
            let node = parent.owner_of(&frame).await?;
            let Some(outer) = parent.frame_point(node, point).await? else { return Ok(None) };
            (point, frame) = (outer, parent);
        }
        Ok(Some(point))
    }
}

fn object_id(id: &Value) -> Option<RemoteObjectId> {
    id.as_str().map(RemoteObjectId::new)
}
