-- Format 1. Users' names and keys are bytea, which compares by its bytes whatever it holds.

CREATE TABLE remanent_format (version integer NOT NULL);

-- An index entry holds at most 2.7 KB. So a name or key is stored as its first 1,024 bytes (lead)
-- and the rest (tail), and only a long one has a digest, which stands for the tail in the index.
CREATE FUNCTION lead_of(bytea) RETURNS bytea LANGUAGE sql IMMUTABLE
    AS $$ SELECT substr($1, 1, 1024) $$;
CREATE FUNCTION tail_of(bytea) RETURNS bytea LANGUAGE sql IMMUTABLE
    AS $$ SELECT substr($1, 1025) $$;
CREATE FUNCTION digest_of(bytea) RETURNS bytea LANGUAGE sql IMMUTABLE
    AS $$ SELECT CASE WHEN length($1) > 1024 THEN sha256($1) ELSE ''::bytea END $$;

-- Each batch rewrites its row, so half of each page is left for that.
CREATE TABLE partitions (
    id         bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    epoch      bigint NOT NULL,
    version    bigint NOT NULL,
    log_floor  bigint NOT NULL, -- the log holds every change after this version
    log_length bigint NOT NULL, -- how many changes that is
    lead       bytea NOT NULL,
    digest     bytea NOT NULL,
    tail       bytea NOT NULL,
    PRIMARY KEY (lead, digest)
) WITH (fillfactor = 50);

-- The partition with this name, if it exists. The planner puts it in line.
CREATE FUNCTION named(bytea) RETURNS SETOF partitions LANGUAGE sql STABLE
    AS $$ SELECT * FROM partitions WHERE lead = lead_of($1) AND digest = digest_of($1) $$;

CREATE TABLE records (
    partition  bigint NOT NULL,
    version    bigint NOT NULL,
    collection text COLLATE "C" NOT NULL,
    lead       bytea NOT NULL,
    digest     bytea NOT NULL,
    tail       bytea NOT NULL,
    value      bytea NOT NULL,
    PRIMARY KEY (partition, collection, lead, digest)
);

-- One record. LIMIT keeps it a look-up for each key, whatever the planner thinks of the table.
CREATE FUNCTION keyed(bigint, text, bytea) RETURNS TABLE (place tid, version bigint, value bytea)
LANGUAGE sql STABLE AS $$
    SELECT r.ctid, r.version, r.value FROM records r
    WHERE r.partition = $1 AND r.collection = $2
        AND r.lead = lead_of($3) AND r.digest = digest_of($3)
    LIMIT 1
$$;

-- One row for each batch that had logged writes.
CREATE TABLE log (
    partition   bigint NOT NULL,
    version     bigint NOT NULL,
    length      integer NOT NULL,
    collections text[] NOT NULL,
    keys        bytea[] NOT NULL,
    PRIMARY KEY (partition, version)
);

CREATE TABLE backlog (
    partition bigint NOT NULL,
    queue     text COLLATE "C" NOT NULL,
    PRIMARY KEY (queue, partition)
);

CREATE TABLE leases (
    partition bigint NOT NULL,
    holder    bigint NOT NULL,
    expires   timestamptz NOT NULL,
    name      text COLLATE "C" NOT NULL,
    PRIMARY KEY (partition, name)
);

-- ANALYZE would copy samples of users' data into the catalog, where no erasure reaches them.
ALTER TABLE partitions ALTER lead SET STATISTICS 0, ALTER digest SET STATISTICS 0,
    ALTER tail SET STATISTICS 0;
ALTER TABLE records ALTER lead SET STATISTICS 0, ALTER digest SET STATISTICS 0,
    ALTER tail SET STATISTICS 0, ALTER value SET STATISTICS 0;
ALTER TABLE log ALTER keys SET STATISTICS 0;
