//! One frame, and calls to the script that is injected into it.

use std::time::Duration;

use mynah_model::Point;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Error, Result, Tab, state::FrameState};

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
        let context = self.tab.browser.wait_for(Duration::from_millis(500), ready).await;
        match () {
            () if self.tab.browser.is_closed() => Err(Error::Closed),
            () if self.tab.is_closed() => Err(Error::TabClosed),
            () => context.unwrap_or(Err(Error::Navigated)),
        }
    }

    async fn send(&self, method: &'static str, params: impl FnOnce(i64, String) -> Value) -> Result<Value> {
        let (session, id, unique) = self.context().await?;
        self.tab.browser.shared.cdp.call(&session, method, params(id, unique)).await
    }

    /// Arguments travel as values, so that no text of a user's or a page's is ever code.
    async fn invoke(&self, function: &str, arguments: Vec<Value>, by_value: bool, as_user: bool) -> Result<Value> {
        let arguments: Vec<_> = [json!({"value": function})].into_iter().chain(arguments).collect();
        let call = |_, context| {
            json!({
                "functionDeclaration": "(name, ...rest) => (mynahStart(), mynah[name](...rest))", "arguments": arguments,
                "uniqueContextId": context, "awaitPromise": true, "returnByValue": by_value, "userGesture": as_user,
            })
        };
        let mut reply = self.send("Runtime.callFunctionOn", call).await?;
        match reply["exceptionDetails"]["exception"]["description"].as_str() {
            Some(exception) if exception.contains("mynahStart is not defined") => Err(Error::Navigated),
            Some(exception) => Err(Error::Script(mynah_model::shorten(exception, 300))),
            None => Ok(reply["result"].take()),
        }
    }

    async fn invoke_for<T: DeserializeOwned>(&self, function: &str, arguments: Vec<Value>) -> Result<T> {
        let value = self.invoke(function, arguments, true, false).await?["value"].take();
        serde_json::from_value(value).map_err(|error| Error::Script(format!("{function}: {error}")))
    }

    /// Calls a function that the injected script offers, with a JSON array of arguments.
    pub async fn call<T: DeserializeOwned>(&self, function: &str, arguments: Value) -> Result<T> {
        self.invoke_for(function, as_arguments(&arguments)).await
    }

    /// For a function that a browser allows only after a click.
    pub(crate) async fn call_as_user(&self, function: &str) -> Result<Value> {
        Ok(self.invoke(function, Vec::new(), true, true).await?["value"].take())
    }

    /// Calls a function with a DOM node as its first argument.
    pub async fn call_on<T: DeserializeOwned>(&self, function: &str, node: i64, rest: Value) -> Result<T> {
        let resolved =
            self.send("DOM.resolveNode", |id, _| json!({"backendNodeId": node, "executionContextId": id})).await?;
        let first = json!({"objectId": resolved["object"]["objectId"]});
        self.invoke_for(function, [first].into_iter().chain(as_arguments(&rest)).collect()).await
    }

    /// The DOM node that a function returns.
    pub async fn node_from(&self, function: &str, arguments: Value) -> Result<i64> {
        let object = self.invoke(function, as_arguments(&arguments), false, false).await?;
        let described = self.send("DOM.describeNode", |_, _| json!({"objectId": object["objectId"]})).await?;
        described["node"]["backendNodeId"].as_i64().ok_or(Error::Navigated)
    }

    /// The path of the `File` that a function returns, which pages themselves cannot know.
    pub async fn path_from(&self, function: &str, arguments: Value) -> Option<String> {
        let object = self.invoke(function, as_arguments(&arguments), false, false).await.ok()?;
        let info = self.send("DOM.getFileInfo", |_, _| json!({"objectId": object["objectId"]})).await.ok()?;
        info["path"].as_str().map(Into::into)
    }

    pub async fn set_files(&self, node: i64, paths: &[String]) -> Result<()> {
        self.send("DOM.setFileInputFiles", |_, _| json!({"backendNodeId": node, "files": paths})).await.map(drop)
    }

    /// A point of this frame in the tab's coordinates. `None` if the frame is covered there.
    pub async fn to_tab(&self, mut point: Point) -> Result<Option<Point>> {
        let mut frame = self.clone();
        while let Some(parent) = frame.parent() {
            let owner = parent.send("DOM.getFrameOwner", |_, _| json!({"frameId": frame.id})).await?;
            let node = owner["backendNodeId"].as_i64().ok_or(Error::Navigated)?;
            let Some(outer) = parent.call_on("framePoint", node, json!([point])).await? else { return Ok(None) };
            (point, frame) = (outer, parent);
        }
        Ok(Some(point))
    }
}

fn as_arguments(array: &Value) -> Vec<Value> {
    array.as_array().into_iter().flatten().map(|value| json!({"value": value})).collect()
}
