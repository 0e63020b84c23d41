//! Saved conversations, by user, project and id.

use http::StatusCode;
use jsonwebtoken::get_current_timestamp as now;
use sqlx::{query, query_as, query_scalar};

use super::database::{signed, unsigned};
use super::pools::{Store, with_timeout};
use crate::error::ErrorKind;
use crate::provider::ConversationInfo;
use crate::server::api_error::ApiError;

/// For each user. It bounds a list, and the sum that each save takes.
const MAX_CONVERSATIONS: i64 = 10_000;

pub struct Save<'a> {
    pub user: &'a str,
    pub project: &'a str,
    pub id: &'a str,
    /// The revision that it replaces, or 0.
    pub revision: u64,
    pub title: Option<&'a str>,
    pub json: &'a str,
}

fn info(id: String, title: String, revision: i64, updated_at: i64) -> ConversationInfo {
    ConversationInfo { id, title, revision: unsigned(revision), updated_at: unsigned(updated_at) }
}

impl Store {
    pub async fn conversations(&self, user: &str, project: &str) -> Result<Vec<ConversationInfo>, ApiError> {
        let select = query_as(
            "SELECT id, title, revision, updated_at FROM garzone_conversation
             WHERE user_id = $1 AND project = $2 ORDER BY revision DESC",
        );
        let rows = with_timeout(select.bind(user).bind(project).fetch_all(&self.records)).await?;
        Ok(rows.into_iter().map(|(id, title, revision, time)| info(id, title, revision, time)).collect())
    }

    /// With its JSON.
    pub async fn conversation(
        &self,
        user: &str,
        project: &str,
        id: &str,
    ) -> Result<Option<(ConversationInfo, String)>, ApiError> {
        let select = query_as(
            "SELECT title, revision, updated_at, body FROM garzone_conversation
             WHERE user_id = $1 AND project = $2 AND id = $3",
        );
        let row =
            with_timeout(select.bind(user).bind(project).bind(id).fetch_optional(&self.records)).await?;
        Ok(row.map(|(title, revision, time, json)| (info(id.into(), title, revision, time), json)))
    }

    pub async fn delete_conversation(&self, user: &str, project: &str, id: &str) -> Result<bool, ApiError> {
        let delete =
            query("DELETE FROM garzone_conversation WHERE user_id = $1 AND project = $2 AND id = $3");
        let delete = delete.bind(user).bind(project).bind(id);
        Ok(with_timeout(delete.execute(&self.records)).await?.rows_affected() > 0)
    }

    /// `max_bytes` is for all of the user's conversations together.
    pub async fn save_conversation(
        &self,
        save: Save<'_>,
        max_bytes: u64,
    ) -> Result<ConversationInfo, ApiError> {
        with_timeout(self.try_save(save, max_bytes)).await?
    }

    async fn try_save(
        &self,
        save: Save<'_>,
        max_bytes: u64,
    ) -> sqlx::Result<Result<ConversationInfo, ApiError>> {
        let Save { user, project, id, revision, title, json } = save;
        let mut transaction = self.records.begin().await?;
        // This also locks the user's row, so that their saves take turns, on whichever replica.
        let next = query_scalar(
            "INSERT INTO garzone_revision (user_id, revision) VALUES ($1, 1)
             ON CONFLICT (user_id) DO UPDATE SET revision = garzone_revision.revision + 1 RETURNING revision",
        );
        let next: i64 = next.bind(user).fetch_one(&mut *transaction).await?;

        let held = query_as(
            "SELECT revision, title, bytes FROM garzone_conversation WHERE user_id = $1 AND project = $2 AND id = $3",
        );
        let held = held.bind(user).bind(project).bind(id).fetch_optional(&mut *transaction).await?;
        let (held_revision, held_title, held_bytes): (i64, String, i64) = held.unwrap_or_default();
        if unsigned(held_revision) != revision {
            return Ok(Err(stale(held_revision)));
        }

        let totals = query_as(
            "SELECT COUNT(*), CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM garzone_conversation WHERE user_id = $1",
        );
        let (count, total): (i64, i64) = totals.bind(user).fetch_one(&mut *transaction).await?;
        let bytes = json.len() as i64;
        let is_too_large = bytes > held_bytes && total - held_bytes + bytes > signed(max_bytes);
        if is_too_large || (revision == 0 && count >= MAX_CONVERSATIONS) {
            let message = format!(
                "a user may keep {MAX_CONVERSATIONS} conversations, of {max_bytes} bytes in all; delete some"
            );
            return Ok(Err(ApiError::new(StatusCode::FORBIDDEN, "history_full", ErrorKind::Quota, message)));
        }

        // Not an upsert, which would undo a deletion that has come in between.
        let write = query(if revision == 0 {
            "INSERT INTO garzone_conversation (user_id, project, id, title, revision, updated_at, bytes, body)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)"
        } else {
            "UPDATE garzone_conversation SET title = $4, revision = $5, updated_at = $6, bytes = $7, body = $8
             WHERE user_id = $1 AND project = $2 AND id = $3"
        });
        let (title, time) = (title.map_or(held_title, Into::into), signed(now()));
        let write =
            write.bind(user).bind(project).bind(id).bind(&title).bind(next).bind(time).bind(bytes).bind(json);
        if write.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(Err(stale(0)));
        }
        transaction.commit().await?;
        Ok(Ok(info(id.into(), title, next, time)))
    }
}

fn stale(held: i64) -> ApiError {
    let message = match held {
        0 => "the conversation was deleted, or never saved; save it with revision 0".into(),
        _ => format!("the conversation is now at revision {held}; load it before you save"),
    };
    ApiError::new(StatusCode::CONFLICT, "stale_revision", ErrorKind::Conflict, message)
}
