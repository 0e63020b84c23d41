//! One whole request and reply, to a route of Garzone's own server other than the stream.

use http::header::ACCEPT;
use http::{HeaderValue, Method, Request, Response};

use super::pool::Link;
use super::{Provider, watch};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::provider::Failure;
use crate::provider::endpoint::config;

/// Well above the largest body that a server can be set to take.
const MAX_REPLY: u64 = 128 << 20;

impl Provider {
    /// The reply from `route`, a path beside the stream's, whatever its status.
    pub(in crate::provider) fn exchange(
        &self,
        method: &Method,
        route: &str,
        body: &[u8],
        cancel: &Cancel,
    ) -> Result<Response<Vec<u8>>> {
        let url = self.endpoint.url().to_string();
        let (path, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let url = format!("{}{route}{query}", path.strip_suffix("stream").unwrap_or(path));
        let mut request = Request::new(body);
        request.method_mut().clone_from(method);
        *request.uri_mut() = url.parse().map_err(|_| config("the base URL and the route make no address"))?;
        request.headers_mut().clone_from(self.endpoint.headers());
        request.headers_mut().insert(ACCEPT, HeaderValue::from_static("application/json"));

        let mut retries = 0;
        loop {
            cancel.check()?;
            let link = self.pool.take(cancel);
            let (failure, outcome) = match self.send(&link, request.clone()) {
                Ok(reply) => {
                    self.pool.put_back(link);
                    // Even a write may be sent again. Should a slow save have gone through, its revision is spent.
                    let status = reply.status().as_u16();
                    if !matches!(status, 429 | 503) {
                        return Ok(reply);
                    }
                    (self.endpoint.failure(status, reply.headers(), reply.body()), Ok(reply))
                }
                Err(failure) if link.watch.found_stale() && failure.retry_delay(0).is_some() => {
                    self.pool.clear();
                    continue;
                }
                Err(failure) if method == Method::GET => (failure.clone(), Err(failure.into())),
                Err(failure) => return Err(failure.into()),
            };
            match failure.retry_delay(retries).filter(|_| retries < self.max_retries) {
                Some(delay) => watch::sleep(delay, cancel)?,
                None => return outcome,
            }
            retries += 1;
        }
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
