//! What Garzone's own server keeps for one user: conversations, provider keys and usage.

use http::Method;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::failure::RawFailure;
use super::{Provider, ProviderOptions, WireFormat};
use crate::cancel::Cancel;
use crate::engine::Conversation;
use crate::error::{Error, Result};

/// One user's data on a `garzone serve`. Clones share their connections, and any thread may use one.
///
/// A refused token is [`ErrorKind::Auth`](crate::ErrorKind::Auth). Every call blocks.
///
/// ```no_run
/// let account = garzone::Account::new("https://garzone.example.com", "the user's JWT")?;
/// let saved = account.load("website", "hero")?;
/// let (revision, conversation) = saved.map(|saved| (saved.info.revision, saved.conversation)).unwrap_or_default();
/// // ... run a request with the conversation ...
/// account.save("website", "hero", &conversation, revision, Some("The hero section"))?;
/// # Ok::<(), garzone::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Account {
    provider: Provider,
    cancel: Cancel,
}

/// A saved conversation, without its messages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ConversationInfo {
    /// Its name within the project.
    pub id: String,
    /// What a list may show; empty if none was given.
    pub title: String,
    /// What the next save must pass. It grows with each save, not always by one.
    pub revision: u64,
    /// When it was saved, in Unix seconds.
    pub updated_at: u64,
}

/// A conversation as the server holds it. As JSON, the fields of `info` stand beside `conversation`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedConversation {
    /// Its id, title and revision.
    #[serde(flatten)]
    pub info: ConversationInfo,
    /// Its messages.
    pub conversation: Conversation,
}

/// A key that the user has set. The key itself never comes back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KeyInfo {
    /// Such as `anthropic`.
    pub provider: String,
    /// When the key was set, in Unix seconds.
    pub updated_at: u64,
}

/// How much of the operator's pool the user has had today.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DailyUsage {
    /// Whether the pool is open. If not, both limits are zero.
    pub metering: bool,
    /// Model turns.
    pub requests: Allowance,
    /// Tokens read and written, and those set aside for turns that are still running.
    pub tokens: Allowance,
    /// The next midnight in UTC, in Unix seconds.
    pub resets_at: u64,
}

/// A count and its daily limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allowance {
    /// So far today.
    pub used: u64,
    /// The most in a day.
    pub limit: u64,
}

impl Account {
    /// The user whose JWT is `token`, on the server at `base_url`. Nothing is sent yet.
    pub fn new(base_url: &str, token: &str) -> Result<Self> {
        let (base_url, api_key) = (Some(base_url.to_owned()), Some(token.to_owned()));
        Self::of(&Provider::with_options(&ProviderOptions {
            base_url,
            api_key,
            ..ProviderOptions::new("proxy")
        })?)
    }

    /// The user of a `proxy` provider, with its address, token, options and connections.
    ///
    /// # Errors
    /// [`ErrorKind::Config`](crate::ErrorKind::Config) for any other provider.
    pub fn of(provider: &Provider) -> Result<Self> {
        if provider.endpoint().format() != WireFormat::Proxy {
            return Err(Error::config(
                "only a proxy keeps conversations, keys and usage: name the model proxy/…",
            ));
        }
        Ok(Self { provider: provider.clone(), cancel: Cancel::new() })
    }

    /// The same account, whose calls `cancel` can stop.
    #[must_use]
    pub fn with_cancel(&self, cancel: &Cancel) -> Self {
        Self { provider: self.provider.clone(), cancel: cancel.clone() }
    }

    /// The project's conversations, the last saved first.
    pub fn list(&self, project: &str) -> Result<Vec<ConversationInfo>> {
        #[derive(Deserialize)]
        struct List {
            conversations: Vec<ConversationInfo>,
        }
        let path = format!("projects/{}/conversations", segment("a project", project)?);
        Ok(self.call::<List>(Method::GET, &path, &[])?.conversations)
    }

    /// One conversation, if there is one by that id.
    pub fn load(&self, project: &str, id: &str) -> Result<Option<SavedConversation>> {
        self.find(Method::GET, &conversation_path(project, id)?, &[])
    }

    /// Saves over `revision`, which is 0 for a new conversation. Without a title, the old one stays.
    ///
    /// # Errors
    /// [`ErrorKind::Conflict`](crate::ErrorKind::Conflict) if the server holds another revision, which it then keeps.
    pub fn save(
        &self,
        project: &str,
        id: &str,
        conversation: &Conversation,
        revision: u64,
        title: Option<&str>,
    ) -> Result<ConversationInfo> {
        #[derive(Serialize)]
        struct Save<'a> {
            revision: u64,
            title: Option<&'a str>,
            conversation: &'a Conversation,
        }
        let body = serde_json::to_vec(&Save { revision, title, conversation }).expect("plain data");
        self.call(Method::PUT, &conversation_path(project, id)?, &body)
    }

    /// Deletes a conversation, and says whether there was one.
    pub fn delete(&self, project: &str, id: &str) -> Result<bool> {
        Ok(self.find::<IgnoredAny>(Method::DELETE, &conversation_path(project, id)?, &[])?.is_some())
    }

    /// The providers for which the user has set a key.
    pub fn keys(&self) -> Result<Vec<KeyInfo>> {
        #[derive(Deserialize)]
        struct List {
            keys: Vec<KeyInfo>,
        }
        Ok(self.call::<List>(Method::GET, "keys", &[])?.keys)
    }

    /// Stores the user's own key for a provider. Turns with that provider then use it, and are not metered.
    pub fn set_key(&self, provider: &str, key: &str) -> Result<KeyInfo> {
        self.call(Method::PUT, &key_path(provider)?, json!({ "key": key }).to_string().as_bytes())
    }

    /// Deletes the user's key for a provider, and says whether there was one.
    pub fn delete_key(&self, provider: &str) -> Result<bool> {
        Ok(self.find::<IgnoredAny>(Method::DELETE, &key_path(provider)?, &[])?.is_some())
    }

    /// Today's use of the pool, its limits, and when they reset.
    pub fn usage(&self) -> Result<DailyUsage> {
        self.call(Method::GET, "usage", &[])
    }

    fn call<T: DeserializeOwned>(&self, method: Method, path: &str, body: &[u8]) -> Result<T> {
        self.find(method, path, body)?
            .ok_or_else(|| self.failed(RawFailure::protocol("the server found nothing")))
    }

    /// `None` only if the server itself says that the thing is missing: a wrong base URL is a 404 too.
    fn find<T: DeserializeOwned>(&self, method: Method, path: &str, body: &[u8]) -> Result<Option<T>> {
        let (head, reply) = self.provider.exchange(&method, path, body, &self.cancel)?.into_parts();
        if head.status.is_success() {
            let malformed = RawFailure::protocol("the reply is not a Garzone server's; check the base URL");
            let json = if reply.is_empty() { &b"null"[..] } else { &reply };
            return serde_json::from_slice(json)
                .map(Some)
                .map_err(|cause| self.failed(malformed.quoting(cause)));
        }
        if serde_json::from_slice::<Value>(&reply).is_ok_and(|json| json["error"]["code"] == "not_found") {
            return Ok(None);
        }
        Err(self.provider.endpoint().failure(head.status.as_u16(), &head.headers, &reply).into())
    }

    fn failed(&self, failure: RawFailure) -> Error {
        self.provider.endpoint().explain(failure).into()
    }
}

fn conversation_path(project: &str, id: &str) -> Result<String> {
    Ok(format!("projects/{}/conversations/{}", segment("a project", project)?, segment("an id", id)?))
}

fn key_path(provider: &str) -> Result<String> {
    // Checked here, so that swapped arguments cannot put a key into an address, which proxies log.
    Ok(format!("keys/{}", super::Service::named(provider)?.name))
}

fn segment(what: &str, name: &str) -> Result<String> {
    check_name(what, name)?;
    Ok(utf8_percent_encode(name, NON_ALPHANUMERIC).to_string())
}

/// The rule for the name of a user, a project or a conversation. Any proxy would rewrite a path with `..`.
pub(crate) fn check_name(what: &str, name: &str) -> Result<()> {
    const MAX_NAME: usize = 255;
    if matches!(name, "" | "." | "..") || name.len() > MAX_NAME || name.contains(char::is_control) {
        let rule = format!("{what} must be 1 to {MAX_NAME} bytes with no control character, and not . or ..");
        return Err(Error::invalid_input(rule));
    }
    Ok(())
}
