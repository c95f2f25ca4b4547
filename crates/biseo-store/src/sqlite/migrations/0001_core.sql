CREATE TABLE sessions (
    key      INTEGER PRIMARY KEY,
    agent    TEXT NOT NULL,
    user     TEXT NOT NULL,
    id       TEXT NOT NULL,
    last_seq INTEGER NOT NULL DEFAULT 0,
    -- The first event that models still see.
    window   INTEGER NOT NULL DEFAULT 1,
    -- When the user last wrote, in microseconds since 1970, like every time in this file.
    wrote_at INTEGER,
    UNIQUE (agent, user, id)
) STRICT;
CREATE INDEX sessions_by_time ON sessions (agent, user, wrote_at);

CREATE TABLE events (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    seq     INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (session, seq)
) STRICT;

CREATE TABLE turn_keys (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    key     TEXT NOT NULL,
    seq     INTEGER NOT NULL,
    PRIMARY KEY (session, key)
) STRICT, WITHOUT ROWID;

-- `session` is empty for a user: key, and `user` too for an app: key.
CREATE TABLE state (
    agent   TEXT NOT NULL,
    user    TEXT NOT NULL,
    session TEXT NOT NULL,
    key     TEXT NOT NULL,
    value   TEXT NOT NULL,
    PRIMARY KEY (agent, user, session, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE approvals (
    id      TEXT NOT NULL UNIQUE,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    user    TEXT NOT NULL,
    -- NULL while it waits.
    verdict TEXT,
    body    TEXT NOT NULL
) STRICT;
CREATE INDEX approvals_waiting ON approvals (user, session) WHERE verdict IS NULL;

CREATE TABLE receipts (
    position INTEGER PRIMARY KEY,
    id       TEXT NOT NULL UNIQUE,
    agent    TEXT NOT NULL,
    user     TEXT NOT NULL,
    undoes   TEXT UNIQUE,
    body     TEXT NOT NULL
) STRICT;
CREATE INDEX receipts_by_user ON receipts (agent, user);

CREATE TABLE collections (
    agent          TEXT NOT NULL,
    name           TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (agent, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE records (
    position       INTEGER PRIMARY KEY,
    agent          TEXT NOT NULL,
    collection     TEXT NOT NULL,
    id             TEXT NOT NULL,
    owner          TEXT NOT NULL,
    session        TEXT NOT NULL,
    -- The receipt that last changed it.
    version        TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    fields         TEXT NOT NULL,
    UNIQUE (agent, collection, id)
) STRICT;
CREATE INDEX records_by_owner ON records (agent, collection, owner);
