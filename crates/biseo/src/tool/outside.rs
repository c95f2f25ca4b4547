//! A tool's calls of outside services, which the trace shows and an evaluation stands in for.

use biseo_core::plan::ServiceCall;
use serde_json::Value;

use super::context::check_size;
use crate::Read;

const MAX_KEPT_BYTES: usize = 32 << 10;

/// The failure that an evaluation's stub gave in place of a service's answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct StubError(String);

impl Read {
    /// Awaits `call`, which asks the service `name` for `request`. In an evaluation, the case's
    /// stub of that name answers instead, and `call` is never started.
    ///
    /// The trace keeps the request and the answer, so leave keys out of both.
    pub async fn outside<E: From<StubError>>(
        &self,
        name: &str,
        request: Value,
        call: impl Future<Output = Result<Value, E>>,
    ) -> Result<Value, E> {
        let answer = match &self.scene.stubs {
            Some(stubs) => stubs.service(name, &request).map_err(|it| StubError(it).into()),
            None => call.await,
        };
        let is_small = |value: &&Value| check_size(name, value, MAX_KEPT_BYTES).is_ok();
        let [request, kept] = [Some(&request), answer.as_ref().ok()].map(|it| it.filter(is_small));
        let noted = ServiceCall::new(name, request.cloned().into(), kept.cloned());
        self.draft().plan.services.push(noted);
        answer
    }
}
