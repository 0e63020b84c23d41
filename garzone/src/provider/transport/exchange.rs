//! One whole request and reply, to a route of Garzone's own server other than the stream.

use http::header::ACCEPT;
use http::{HeaderValue, Method, Request, Response};

use super::pool::Link;
use super::{Provider, mask};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::provider::Failure;

/// Well above the largest body that a server can be set to take.
const MAX_REPLY: u64 = 128 << 20;

impl Provider {
    /// The reply from `route`, a path beside the stream's, with any status but those that ask for a retry.
    pub(in crate::provider) fn exchange(
        &self,
        method: &Method,
        route: &str,
        body: &[u8],
        cancel: &Cancel,
    ) -> Result<Response<Vec<u8>>> {
        self.retrying(cancel, |link| {
            let mut request = mask::request(&self.endpoint, method.clone(), Some(route), body)?;
            request.headers_mut().insert(ACCEPT, HeaderValue::from_static("application/json"));
            let reply = self.send(link, request).map_err(|failure| {
                let may_have_written = method != Method::GET && !link.watch.found_stale();
                if may_have_written { failure.lasting() } else { failure }
            })?;
            match reply.status().as_u16() {
                // Even a write may be sent again. Should a slow save have gone through, its revision is spent.
                status @ (429 | 503) => Err(self.endpoint.failure(status, reply.headers(), reply.body())),
                _ => Ok(reply),
            }
        })
    }

    fn send(&self, link: &Link, request: Request<&[u8]>) -> Result<Response<Vec<u8>>, Failure> {
        let Link { agent, watch, .. } = link;
        let broken = |cause| self.broken(watch.take_stop(), cause);
        let sent =
            if request.body().is_empty() { agent.run(request.map(|_| ())) } else { agent.run(request) };
        let (head, body) = sent.map_err(broken)?.into_parts();
        watch.received();
        let body = body.into_with_config().limit(MAX_REPLY).read_to_vec().map_err(broken)?;
        Ok(Response::from_parts(head, body))
    }
}
