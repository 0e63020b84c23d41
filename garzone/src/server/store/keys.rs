//! Users' own keys, which only ever get here sealed.

use jsonwebtoken::get_current_timestamp as now;
use sqlx::{query, query_as};

use super::database::{failure, signed, unsigned};
use super::pools::{Store, with_timeout};
use crate::error::{Error, Result};
use crate::provider::KeyInfo;
use crate::server::api_error::ApiError;
use crate::server::vault::{Sealed, Vault};

impl Store {
    pub async fn key(&self, user: &str, provider: &str) -> Result<Option<Sealed>, ApiError> {
        let select =
            query_as("SELECT master_id, sealed FROM garzone_byok_key WHERE user_id = $1 AND provider = $2");
        let row = with_timeout(select.bind(user).bind(provider).fetch_optional(&self.turns)).await?;
        Ok(row.map(|(master_id, data)| Sealed { master_id, data }))
    }

    pub async fn keys(&self, user: &str) -> Result<Vec<KeyInfo>, ApiError> {
        let select = query_as(
            "SELECT provider, updated_at FROM garzone_byok_key WHERE user_id = $1 ORDER BY provider",
        );
        let rows = with_timeout(select.bind(user).fetch_all(&self.records)).await?;
        Ok(rows
            .into_iter()
            .map(|(provider, time)| KeyInfo { provider, updated_at: unsigned(time) })
            .collect())
    }

    pub async fn set_key(&self, user: &str, provider: &str, sealed: Sealed) -> Result<KeyInfo, ApiError> {
        let info = KeyInfo { provider: provider.into(), updated_at: now() };
        let upsert = query(
            "INSERT INTO garzone_byok_key (user_id, provider, master_id, sealed, updated_at)
             VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (user_id, provider) DO UPDATE SET master_id = $3, sealed = $4, updated_at = $5",
        );
        let upsert = upsert.bind(user).bind(provider).bind(sealed.master_id).bind(sealed.data);
        with_timeout(upsert.bind(signed(info.updated_at)).execute(&self.records)).await?;
        Ok(info)
    }

    pub async fn delete_key(&self, user: &str, provider: &str) -> Result<bool, ApiError> {
        let delete = query("DELETE FROM garzone_byok_key WHERE user_id = $1 AND provider = $2");
        Ok(with_timeout(delete.bind(user).bind(provider).execute(&self.records)).await?.rows_affected() > 0)
    }

    /// Moves every key under the current master key. It may be stopped and run again.
    pub async fn reseal_keys(&self, vault: &Vault) -> Result<u64> {
        let select = query_as(
            "SELECT user_id, provider, master_id, sealed FROM garzone_byok_key WHERE master_id <> $1",
        );
        let rows: Vec<(String, String, String, String)> =
            select.bind(vault.current()).fetch_all(&self.records).await.map_err(failure)?;
        let (mut resealed, mut unreadable) = (0, 0);
        for (user, provider, master_id, data) in rows {
            let old = Sealed { master_id, data };
            let Some(key) = vault.open(&user, &provider, &old) else {
                tracing::error!(user, provider, "a stored key cannot be decrypted");
                unreadable += 1;
                continue;
            };
            let new = vault.seal(&user, &provider, &key)?;
            // A key that its user has replaced meanwhile is left alone.
            let update = query(
                "UPDATE garzone_byok_key SET master_id = $1, sealed = $2
                 WHERE user_id = $3 AND provider = $4 AND sealed = $5",
            );
            let update = update.bind(new.master_id).bind(new.data).bind(user).bind(provider).bind(old.data);
            resealed += update.execute(&self.records).await.map_err(failure)?.rows_affected();
        }
        if unreadable > 0 {
            return Err(Error::config(format!(
                "{resealed} keys were encrypted anew, but {unreadable} are damaged; delete the rows that the log names"
            )));
        }
        let retire = query("DELETE FROM garzone_master_key WHERE id <> $1").bind(vault.current());
        retire.execute(&self.records).await.map_err(failure)?;
        Ok(resealed)
    }
}
