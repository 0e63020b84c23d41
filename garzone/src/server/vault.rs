//! Users' keys at rest: AES-256-GCM under a master key, bound to the user and the provider.

use ring::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce};
use ring::hkdf::{HKDF_SHA256, Salt};

use super::data::random;
use crate::error::{Error, ErrorKind, Result};

/// Part of every derivation, so that another format would get other keys and other ids.
const FORMAT: &[u8] = b"garzone_byok_key 1";

/// The master keys. The first seals, and any opens what it sealed.
pub struct Vault(Vec<Master>);

struct Master {
    id: String,
    // "Less safe" only in that the caller picks the nonces, which are random here.
    key: LessSafeKey,
}

/// A key as the database holds it.
pub struct Sealed {
    pub master_id: String,
    /// The nonce, the ciphertext and the tag, in hex.
    pub data: String,
}

impl Vault {
    /// `secrets` must not be empty.
    pub fn new(secrets: &[String]) -> Self {
        let derive = |secret: &String| {
            let root = Salt::new(HKDF_SHA256, FORMAT).extract(secret.as_bytes());
            let mut id = [0; 32];
            root.expand(&[b"id"], HKDF_SHA256).and_then(|bytes| bytes.fill(&mut id)).expect("one block");
            let key = root.expand(&[b"key"], &AES_256_GCM).expect("one block").into();
            Master { id: hex::encode(&id[..8]), key: LessSafeKey::new(key) }
        };
        Self(secrets.iter().map(derive).collect())
    }

    /// The id of the master key that seals.
    pub fn current(&self) -> &str {
        &self.0[0].id
    }

    pub fn has(&self, id: &str) -> bool {
        self.0.iter().any(|master| master.id == id)
    }

    pub fn seal(&self, user: &str, provider: &str, key: &str) -> Result<Sealed> {
        let (Master { id, key: master }, nonce) = (&self.0[0], random::<12>()?);
        let mut bytes = key.as_bytes().to_vec();
        master
            .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), owner(user, provider), &mut bytes)
            .map_err(|_| Error::new(ErrorKind::Internal, "the key could not be encrypted"))?;
        Ok(Sealed { master_id: id.clone(), data: hex::encode(nonce) + &hex::encode(bytes) })
    }

    /// `None` if the master key is missing, or the row was altered or is another's.
    pub fn open(&self, user: &str, provider: &str, sealed: &Sealed) -> Option<String> {
        let master = self.0.iter().find(|master| master.id == sealed.master_id)?;
        let mut bytes = hex::decode(&sealed.data).ok()?;
        let (nonce, rest) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
        let key = master.key.open_in_place(Nonce::assume_unique_for_key(*nonce), owner(user, provider), rest);
        String::from_utf8(key.ok()?.to_vec()).ok()
    }
}

/// No provider's name holds a slash, so no two owners read the same.
fn owner(user: &str, provider: &str) -> Aad<String> {
    Aad::from(format!("{provider}/{user}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_opens_only_for_its_user_provider_and_master_key() {
        let [old, new] = ["old", "new"].map(String::from);
        let vault = Vault::new(std::slice::from_ref(&old));
        let sealed = vault.seal("ann", "openai", "sk-1").unwrap();
        assert_ne!(sealed.data, vault.seal("ann", "openai", "sk-1").unwrap().data);
        assert_eq!(vault.open("ann", "openai", &sealed).unwrap(), "sk-1");
        assert_eq!(vault.open("bob", "openai", &sealed), None);
        assert_eq!(vault.open("ann", "groq", &sealed), None);
        assert_eq!(Vault::new(std::slice::from_ref(&new)).open("ann", "openai", &sealed), None);
        assert_eq!(Vault::new(&[new, old]).open("ann", "openai", &sealed).unwrap(), "sk-1");
        for length in 0..sealed.data.len() {
            let cut = Sealed { master_id: sealed.master_id.clone(), data: sealed.data[..length].into() };
            assert_eq!(vault.open("ann", "openai", &cut), None);
        }
    }
}
