-- Each term starts with its owner's key, so a search never reads another user's lists.
CREATE TABLE memory_terms (
    term TEXT COLLATE "C" NOT NULL,
    key  BIGINT NOT NULL,
    PRIMARY KEY (term, key)
);
CREATE INDEX memory_terms_by_entry ON memory_terms (key);

-- Who runs each session now. A crash empties the table, which ends every hold: that is safe, and
-- spares a sync for each.
CREATE UNLOGGED TABLE holds (
    agent     TEXT COLLATE "C" NOT NULL,
    user_name TEXT COLLATE "C" NOT NULL,
    session   TEXT COLLATE "C" NOT NULL,
    node      BIGINT NOT NULL,
    token     BIGINT NOT NULL,
    -- Someone on another node has cancelled the turn.
    stop      BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (agent, user_name, session),
    UNIQUE (node, token)
);
