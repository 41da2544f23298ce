//! The macro that turns one declaration into a server function and a trait's method.
//!
//! The server function finds the trait's implementation in the request's context, where `Backend` has put it.

/// Each line is `"endpoint" => fn name(argument: Type) -> Output;`. An argument whose name differs in JSON is written
/// `run_id as "runId": String`. Every operation is async, and may fail with a `Problem`.
macro_rules! operations {
    ($(
        $(#[doc = $about:tt])*
        trait $api:ident {$(
            $(#[doc = $doc:tt])*
            $endpoint:literal => fn $name:ident($($argument:ident $(as $json_name:tt)?: $type:ty),* $(,)?) -> $output:ty;
        )*}
    )*) => {
        use leptos::{prelude::*, server_fn::codec::Json};

        use $crate::api::error::ApiError;

        $(
            $(#[doc = $about])*
            #[cfg(feature = "ssr")]
            #[allow(clippy::too_many_arguments, reason = "they are the fields of a request")]
            #[async_trait::async_trait]
            pub trait $api: Send + Sync {$(
                $(#[doc = $doc])*
                async fn $name(&self, $($argument: $type),*) -> Result<$output, mynah_model::Problem>;
            )*}

            $(
                $(#[doc = $doc])*
                #[server(endpoint = $endpoint, input = Json)]
                pub async fn $name(
                    $($(#[server(rename = $json_name)])? $argument: $type),*
                ) -> Result<$output, ApiError> {
                    Ok($crate::api::operations::service::<dyn $api>()?.$name($($argument),*).await?)
                }
            )*
        )*
    };
}

pub(super) use operations;

#[cfg(feature = "ssr")]
pub(super) fn service<Api: ?Sized + 'static>() -> Result<std::sync::Arc<Api>, mynah_model::Problem> {
    let missing = || mynah_model::ProblemKind::Failed.because("The app was started without its backend.");
    leptos::prelude::use_context().ok_or_else(missing)
}
