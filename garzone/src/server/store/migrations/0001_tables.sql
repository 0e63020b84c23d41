-- The same text runs on SQLite and PostgreSQL. Times are Unix seconds.

-- The ids of the master keys in use, so that a replica with the wrong one does not start.
CREATE TABLE garzone_master_key (
    id TEXT NOT NULL PRIMARY KEY
);

CREATE TABLE garzone_byok_key (
    user_id TEXT NOT NULL,
    provider TEXT NOT NULL,
    master_id TEXT NOT NULL,
    sealed TEXT NOT NULL,
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (user_id, provider)
);

CREATE TABLE garzone_usage (
    user_id TEXT NOT NULL,
    day TEXT NOT NULL,
    requests BIGINT NOT NULL,
    tokens BIGINT NOT NULL,
    PRIMARY KEY (user_id, day)
);

-- Each user's last revision. None is given twice, even after a conversation is deleted and made again.
CREATE TABLE garzone_revision (
    user_id TEXT NOT NULL PRIMARY KEY,
    revision BIGINT NOT NULL
);

-- The body comes last, so that SQLite reads the other columns without it.
CREATE TABLE garzone_conversation (
    user_id TEXT NOT NULL,
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    title TEXT NOT NULL,
    revision BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    bytes BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (user_id, project, id)
);
