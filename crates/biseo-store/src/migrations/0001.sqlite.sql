-- Each term starts with its owner's key, so a search never reads another user's lists.
CREATE VIRTUAL TABLE memory_terms USING fts5(
    terms, content = '', contentless_delete = 1, detail = none, tokenize = ascii
);
