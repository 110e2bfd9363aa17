CREATE TABLE entities (
    identity TEXT PRIMARY KEY,
    type TEXT,
    plural INTEGER NOT NULL,
    gender INTEGER NOT NULL DEFAULT 0  -- the sum of its votes; above zero is female
) WITHOUT ROWID;

-- An identity that was merged away still leads to its entity.
CREATE TABLE merged (old TEXT PRIMARY KEY, entity TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE speakers (label TEXT PRIMARY KEY, entity TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX speakers_by_entity ON speakers (entity);

-- A stretch of a conversation during which nobody joins or leaves.
CREATE TABLE sittings (id INTEGER PRIMARY KEY, conversation INTEGER);
CREATE INDEX sittings_by_conversation ON sittings (conversation);

-- The empty person is everyone.
CREATE TABLE presence (sitting INTEGER, person TEXT, PRIMARY KEY (sitting, person)) WITHOUT ROWID;

-- An erased turn has no label or text. Seeded facts come in a turn that belongs to no conversation.
CREATE TABLE turns (
    id INTEGER PRIMARY KEY,
    sitting INTEGER NOT NULL,
    time TEXT NOT NULL,
    speaker TEXT,
    label TEXT,
    text TEXT
);

-- What each mention said of its entity. Without a mention, it comes from a speaker's label or a seed.
CREATE TABLE cues (
    entity TEXT NOT NULL,
    turn INTEGER NOT NULL,
    mention INTEGER,
    key TEXT NOT NULL,
    words TEXT,
    owner TEXT
);
CREATE INDEX cues_by_entity ON cues (entity, turn);
CREATE INDEX cues_by_owner ON cues (owner) WHERE owner IS NOT NULL;
CREATE INDEX cues_by_name ON cues (key, entity) WHERE key GLOB '[wn] *';

-- Cues joined with presence, kept so that a look-up costs the same however much is remembered.
CREATE TABLE knows (
    entity TEXT,
    listener TEXT,
    key TEXT,
    words TEXT,
    sittings INTEGER NOT NULL,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    PRIMARY KEY (entity, listener, key)
) WITHOUT ROWID;
CREATE INDEX knows_by_key ON knows (listener, key, last);

-- Counts the edits after which an open conversation must look at its entities again.
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0);
