-- Times are microseconds since 1970, and flags are 0 or 1.

CREATE TABLE sessions (
    key          INTEGER PRIMARY KEY AUTOINCREMENT,
    agent        TEXT NOT NULL,
    user_name    TEXT NOT NULL,
    id           TEXT NOT NULL,
    title        TEXT,
    last_seq     INTEGER NOT NULL,
    -- The first event that models still see.
    window_start INTEGER NOT NULL DEFAULT 1,
    -- Its last turn has not ended.
    running      INTEGER NOT NULL,
    -- When its last turn began, and when the user last wrote.
    updated_at   INTEGER NOT NULL,
    wrote_at     INTEGER,
    -- The last event that memory has taken in.
    remembered   INTEGER NOT NULL DEFAULT 0,
    UNIQUE (agent, user_name, id)
) STRICT;
CREATE INDEX sessions_by_update ON sessions (agent, user_name, updated_at);
CREATE INDEX sessions_running ON sessions (key) WHERE running = 1;
CREATE INDEX sessions_not_remembered ON sessions (remembered, agent, user_name) WHERE remembered = 0;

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

-- `session` is empty for a user: key, and `user_name` too for an app: key.
CREATE TABLE state (
    agent     TEXT NOT NULL,
    user_name TEXT NOT NULL,
    session   TEXT NOT NULL,
    key       TEXT NOT NULL,
    value     TEXT NOT NULL,
    PRIMARY KEY (agent, user_name, session, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE approvals (
    position  INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL UNIQUE,
    session   INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    user_name TEXT NOT NULL,
    -- JSON, or NULL while it waits.
    verdict   TEXT,
    body      TEXT NOT NULL
) STRICT;
CREATE INDEX approvals_waiting ON approvals (user_name, session) WHERE verdict IS NULL;
CREATE INDEX approvals_by_session ON approvals (session);

-- `user_name` and `session` are empty once the user has been erased.
CREATE TABLE receipts (
    position  INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL UNIQUE,
    agent     TEXT NOT NULL,
    user_name TEXT NOT NULL,
    session   TEXT NOT NULL,
    undoes    TEXT UNIQUE,
    body      TEXT NOT NULL
) STRICT;
CREATE INDEX receipts_by_agent ON receipts (agent, user_name, position);
CREATE INDEX receipts_by_user ON receipts (user_name, position);
CREATE INDEX receipts_by_session ON receipts (user_name, session, position);

-- Outside actions from when they begin until their outcome is known. One whose outcome stays
-- unknown keeps its row.
CREATE TABLE unknown_actions (
    position  INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL UNIQUE,
    session   INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    user_name TEXT NOT NULL,
    at        INTEGER NOT NULL,
    tool      TEXT NOT NULL,
    args      TEXT NOT NULL,
    -- NULL until its turn has given up on it.
    reason    TEXT,
    -- NULL until a person settles it.
    done      INTEGER
) STRICT;
CREATE INDEX unknown_actions_by_session ON unknown_actions (session);
CREATE INDEX unknown_actions_open ON unknown_actions (user_name, position) WHERE done IS NULL;

CREATE TABLE collections (
    agent          TEXT NOT NULL,
    name           TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    -- These three are JSON.
    span           TEXT NOT NULL,
    opened_to      TEXT NOT NULL,
    subject        TEXT NOT NULL,
    PRIMARY KEY (agent, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE records (
    position       INTEGER PRIMARY KEY AUTOINCREMENT,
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
CREATE INDEX records_in_order ON records (agent, collection, position);

CREATE TABLE indexed_fields (
    key        INTEGER PRIMARY KEY AUTOINCREMENT,
    agent      TEXT NOT NULL,
    collection TEXT NOT NULL,
    -- Empty for the owner, which is indexed here in a collection with a span.
    field      TEXT NOT NULL,
    UNIQUE (agent, collection, field)
) STRICT;

-- A row for each value, or item of a list, in an indexed field.
CREATE TABLE record_keys (
    field    INTEGER NOT NULL REFERENCES indexed_fields ON DELETE CASCADE,
    value    TEXT NOT NULL,
    -- The record's last and first day, or empty. The last leads, so a search skips the past.
    until    TEXT NOT NULL,
    position INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    since    TEXT NOT NULL,
    PRIMARY KEY (field, value, until, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX record_keys_by_record ON record_keys (position);

CREATE TABLE timers (
    position INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    agent    TEXT NOT NULL,
    -- By the calendar's clock.
    due      INTEGER NOT NULL,
    zone     TEXT NOT NULL
) STRICT;
CREATE INDEX timers_by_time ON timers (agent, due);

CREATE TABLE notifications (
    position  INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL UNIQUE,
    user_name TEXT NOT NULL,
    seen      INTEGER NOT NULL DEFAULT 0,
    body      TEXT NOT NULL
) STRICT;
CREATE INDEX notifications_by_user ON notifications (user_name, position);
CREATE INDEX notifications_unread ON notifications (user_name, seen) WHERE seen = 0;

CREATE TABLE webhooks (
    user_name TEXT PRIMARY KEY,
    -- A digest of its URL.
    channel   TEXT NOT NULL,
    failure   TEXT,
    body      TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX webhooks_by_channel ON webhooks (channel);

CREATE TABLE outbox (
    notification INTEGER PRIMARY KEY REFERENCES notifications ON DELETE CASCADE,
    user_name    TEXT NOT NULL,
    attempts     INTEGER NOT NULL DEFAULT 0,
    -- By the real clock.
    due          INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX outbox_by_time ON outbox (due);

CREATE TABLE accounts (
    key    INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The name in the form that is searched, so that no two differ only in letter case.
    folded TEXT NOT NULL UNIQUE,
    active INTEGER NOT NULL,
    body   TEXT NOT NULL
) STRICT;

CREATE TABLE credentials (
    position   INTEGER PRIMARY KEY AUTOINCREMENT,
    hash       TEXT NOT NULL UNIQUE,
    account    INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    id         TEXT NOT NULL,
    expires_at INTEGER,
    body       TEXT NOT NULL
) STRICT;
CREATE INDEX credentials_by_account ON credentials (account, kind);

CREATE TABLE notes (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- `session` is empty for a user: name.
CREATE TABLE artifacts (
    position  INTEGER PRIMARY KEY AUTOINCREMENT,
    agent     TEXT NOT NULL,
    user_name TEXT NOT NULL,
    session   TEXT NOT NULL,
    name      TEXT NOT NULL,
    version   INTEGER NOT NULL,
    size      INTEGER NOT NULL,
    info      TEXT NOT NULL,
    UNIQUE (agent, user_name, session, name, version)
) STRICT;

-- Apart, so that lists never read a file's pages.
CREATE TABLE artifact_contents (
    artifact INTEGER PRIMARY KEY REFERENCES artifacts ON DELETE CASCADE,
    bytes    BLOB NOT NULL
) STRICT;

CREATE TABLE memory_owners (
    key       INTEGER PRIMARY KEY AUTOINCREMENT,
    agent     TEXT NOT NULL,
    user_name TEXT NOT NULL,
    -- The number of its newest entry. Numbers are never used again.
    newest    INTEGER NOT NULL DEFAULT 0,
    entries   INTEGER NOT NULL DEFAULT 0,
    facts     INTEGER NOT NULL DEFAULT 0,
    -- The embedding model that made its vectors.
    model     TEXT,
    UNIQUE (agent, user_name)
) STRICT;

-- `key` is the owner's key shifted left by 32 bits, plus the entry's number, so that one user's
-- rows lie together here and in the tables below.
CREATE TABLE memories (
    key      INTEGER PRIMARY KEY,
    owner    INTEGER NOT NULL REFERENCES memory_owners,
    id       TEXT NOT NULL,
    -- JSON.
    kind     TEXT NOT NULL,
    at       INTEGER NOT NULL,
    -- NULL for a fact.
    session  TEXT,
    embedded INTEGER NOT NULL,
    text     TEXT NOT NULL,
    UNIQUE (owner, id)
) STRICT;
CREATE INDEX memories_by_session ON memories (owner, session, key);
CREATE INDEX memories_unembedded ON memories (owner, (session IS NULL), key) WHERE embedded = 0;

CREATE TABLE memory_vectors (
    key    INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    vector BLOB NOT NULL
) STRICT;

-- The sketches of up to 256 entries. `block` is their key without its last byte, and that byte
-- stands before each sketch.
CREATE TABLE memory_sketches (
    block    INTEGER PRIMARY KEY,
    width    INTEGER NOT NULL,
    sketches BLOB NOT NULL
) STRICT;

-- Made from the text of documents, and made again if lost. It has row ids, since without them
-- SQLite gives each row of over 1,000 bytes a page of its own.
CREATE TABLE passage_vectors (
    agent  TEXT NOT NULL,
    digest TEXT NOT NULL,
    vector BLOB NOT NULL,
    PRIMARY KEY (agent, digest)
) STRICT;
