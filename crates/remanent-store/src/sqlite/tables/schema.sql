-- Format 1. Users' names and keys are BLOBs, which compare by their bytes whatever they hold.

CREATE TABLE partitions (
    id         INTEGER PRIMARY KEY,
    tenant     BLOB NOT NULL,
    user       BLOB NOT NULL,
    epoch      INTEGER NOT NULL,
    version    INTEGER NOT NULL,
    log_floor  INTEGER NOT NULL, -- the log holds every change after this version
    log_length INTEGER NOT NULL, -- how many changes that is
    UNIQUE (tenant, user)
) STRICT;

-- Values stay out of the index, so a search never reads a large one, and new rows are appended.
CREATE TABLE records (
    id         INTEGER PRIMARY KEY,
    partition  INTEGER NOT NULL,
    collection TEXT NOT NULL,
    key        BLOB NOT NULL,
    version    INTEGER NOT NULL,
    value      BLOB NOT NULL,
    UNIQUE (partition, collection, key)
) STRICT;

-- One row for each batch that had logged writes.
CREATE TABLE log (
    id        INTEGER PRIMARY KEY,
    partition INTEGER NOT NULL,
    version   INTEGER NOT NULL,
    length    INTEGER NOT NULL,
    changes   BLOB NOT NULL, -- collection, key, collection, ...; each after its 32-bit big-endian size
    UNIQUE (partition, version)
) STRICT;

CREATE TABLE backlog (
    queue     TEXT NOT NULL,
    partition INTEGER NOT NULL,
    PRIMARY KEY (queue, partition)
) STRICT, WITHOUT ROWID;

CREATE TABLE leases (
    partition INTEGER NOT NULL,
    name      TEXT NOT NULL,
    holder    INTEGER NOT NULL,
    expires   INTEGER NOT NULL, -- milliseconds since 1970
    PRIMARY KEY (partition, name)
) STRICT, WITHOUT ROWID;

-- One row: how many erasures there have been, and how many of them have left the files.
CREATE TABLE erasures (
    latest   INTEGER NOT NULL,
    scrubbed INTEGER NOT NULL
) STRICT;
INSERT INTO erasures VALUES (0, 0);

-- One row: the header's schema cookie, unless another program has rewritten the file.
CREATE TABLE seal (
    cookie INTEGER NOT NULL
) STRICT;
INSERT INTO seal VALUES (0);
