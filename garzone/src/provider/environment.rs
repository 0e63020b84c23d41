//! A provider's options from `GARZONE_<PROVIDER>_OPTIONS`, for the library, the command and the server alike.

use std::path::Path;

use serde_json::{Map, Value};

use super::address::{check_key_is_protected, parse_base_url};
use super::options::{Env, ProviderOptions, variable};
use super::services::{Service, split_name};
use crate::error::{Error, Result};

/// The value of `name`, or the text of the file that `name_FILE` names.
pub(crate) fn variable_or_file(env: Env<'_>, name: &str) -> Result<Option<String>> {
    match (variable(env, name), variable(env, &format!("{name}_FILE"))) {
        (Some(_), Some(_)) => Err(Error::config(format!("set {name} or {name}_FILE, not both"))),
        (None, Some(path)) => {
            read_setting(path.as_ref()).map(Some).map_err(|error| error.at(format!("{name}_FILE")))
        }
        (value, None) => Ok(value),
    }
}

/// A file's text without what an editor leaves around it.
pub(crate) fn read_setting(path: &Path) -> Result<String> {
    let text = std::fs::read_to_string(path).map_err(|cause| Error::io(path, &cause))?;
    Ok(text.trim_start_matches('\u{feff}').trim().to_owned())
}

/// The variable's name and its options, if it is set.
pub(crate) fn options_of(service: &Service, env: Env<'_>) -> Result<Option<(String, ProviderOptions)>> {
    let name = format!("GARZONE_{}_OPTIONS", service.name.to_uppercase());
    let Some(json) = variable_or_file(env, &name)? else { return Ok(None) };
    let options = ProviderOptions::from_json(&json).map_err(|error| error.at(&name))?;
    Ok(Some((name, options)))
}

impl ProviderOptions {
    /// These options, and what they leave out from `GARZONE_<PROVIDER>_OPTIONS`. A `Provider` does this itself.
    ///
    /// # Errors
    /// [`ErrorKind::Config`](crate::ErrorKind::Config) if no model is named, or the variable is malformed.
    pub fn or_env(&self, env: Env<'_>) -> Result<Self> {
        let model = self.model_name(env)?;
        let service = split_name(&model)?.0;
        let mut own = self.clone();
        let Some((name, mut set)) = options_of(service, env)? else { return Ok(own) };
        let address = set.base_url.as_deref().map(parse_base_url).transpose().map_err(|e| e.at(&name))?;
        if let Some(passed) = own.base_url.as_deref().map(parse_base_url).transpose()? {
            match address {
                Some(address)
                    if (address.scheme(), address.authority()) == (passed.scheme(), passed.authority()) => {}
                // Its secrets are meant for its own address.
                Some(_) => (set.api_key, set.headers) = Default::default(),
                None if own.api_key.is_none() && set.api_key.as_ref().is_some_and(|key| !key.is_empty()) => {
                    check_key_is_protected(service, &passed, &format!("the key in {name}"))?;
                }
                None => {}
            }
        }
        set.headers.retain(|name, _| !own.headers.keys().any(|own| own.eq_ignore_ascii_case(name)));
        own.headers.append(&mut set.headers);
        fill(&mut own.extra_body, set.extra_body);
        Ok(Self {
            model: Some(model),
            api_key: own.api_key.or(set.api_key),
            base_url: own.base_url.or(set.base_url),
            headers: own.headers,
            format: own.format.or(set.format),
            max_output_tokens: own.max_output_tokens.or(set.max_output_tokens),
            effort: own.effort.or(set.effort),
            images: own.images.or(set.images),
            extra_body: own.extra_body,
            connect_timeout: own.connect_timeout.or(set.connect_timeout),
            idle_timeout: own.idle_timeout.or(set.idle_timeout),
            turn_timeout: own.turn_timeout.or(set.turn_timeout),
            max_retries: own.max_retries.or(set.max_retries),
            proxy: own.proxy.or(set.proxy),
            root_certificate: own.root_certificate.or(set.root_certificate),
        })
    }
}

/// Adds the fields that `own` lacks, in nested objects too.
fn fill(own: &mut Map<String, Value>, others: Map<String, Value>) {
    for (key, other) in others {
        match (own.get_mut(&key), other) {
            (Some(Value::Object(own)), Value::Object(others)) => fill(own, others),
            (Some(_), _) => {}
            (None, other) => drop(own.insert(key, other)),
        }
    }
}
