-- Format 1. Each write is one call, so it takes one round trip and no client ever holds a lock.
--
-- Writers to a partition queue on an advisory lock, whose number (the topic) is a hash of its
-- name. Unlike a row lock it works before the partition exists. Each statement after it sees what
-- the previous holder committed.

-- Returns the new head, or no row if a condition does not hold. A key is written at most once.
CREATE FUNCTION apply_batch(
    partition_name bytea, topic bigint, fresh_epoch bigint, erases boolean, notifies boolean,
    if_epochs bigint[], if_versions bigint[], if_leases text[], if_holders bigint[],
    if_collections text[], if_keys bytea[], if_record_versions bigint[],
    put_collections text[], put_keys bytea[], put_values bytea[],
    delete_collections text[], delete_keys bytea[],
    log_collections text[], log_keys bytea[], queues text[]
) RETURNS TABLE (new_epoch bigint, new_version bigint) LANGUAGE plpgsql AS $$
DECLARE
    p partitions;
    dropped integer;
    touched text;
BEGIN
    PERFORM pg_advisory_xact_lock(topic);
    SELECT * INTO p FROM named(partition_name);

    IF coalesce(p.epoch, 0) <> ANY (if_epochs) OR coalesce(p.version, 0) <> ANY (if_versions) THEN
        RETURN;
    END IF;
    FOR i IN 1..cardinality(if_leases) LOOP
        PERFORM FROM leases WHERE partition = p.id AND name = if_leases[i]
            AND holder = if_holders[i] AND expires > clock_timestamp();
        IF NOT FOUND THEN RETURN; END IF;
    END LOOP;
    IF cardinality(if_keys) > 0 THEN
        PERFORM FROM unnest(if_collections, if_keys, if_record_versions) c (collection, key, seen)
            LEFT JOIN LATERAL keyed(p.id, c.collection, c.key) r ON true
            WHERE r.version IS DISTINCT FROM c.seen LIMIT 1;
        IF FOUND THEN RETURN; END IF;
    END IF;

    IF p.id IS NULL THEN
        INSERT INTO partitions VALUES (DEFAULT, fresh_epoch, 0, 0, 0,
            lead_of(partition_name), digest_of(partition_name), tail_of(partition_name))
            RETURNING * INTO p;
    END IF;
    p.version := p.version + 1;

    IF cardinality(delete_keys) > 0 THEN
        DELETE FROM records WHERE ctid = ANY (ARRAY(
            SELECT r.place FROM unnest(delete_collections, delete_keys) d (collection, key),
                LATERAL keyed(p.id, d.collection, d.key) r));
    END IF;
    IF cardinality(put_keys) > 0 THEN
        -- In a select list, unnest streams. After FROM it would copy large values to a file.
        INSERT INTO records
            SELECT p.id, p.version, w.collection, lead_of(w.key), digest_of(w.key), tail_of(w.key),
                w.value
            FROM (SELECT unnest(put_collections), unnest(put_keys), unnest(put_values))
                w (collection, key, value)
            ON CONFLICT (partition, collection, lead, digest)
            DO UPDATE SET version = excluded.version, value = excluded.value;
    END IF;

    FOREACH touched IN ARRAY queues LOOP
        IF touched = ANY (put_collections) THEN
            INSERT INTO backlog VALUES (p.id, touched) ON CONFLICT DO NOTHING;
        ELSIF NOT EXISTS (SELECT FROM records WHERE partition = p.id AND collection = touched) THEN
            DELETE FROM backlog WHERE queue = touched AND partition = p.id;
        END IF;
    END LOOP;

    IF erases THEN
        DELETE FROM log WHERE partition = p.id;
        p.epoch := fresh_epoch;
        p.log_floor := p.version;
        p.log_length := 0;
    ELSIF cardinality(log_keys) > 0 THEN
        INSERT INTO log VALUES (p.id, p.version, cardinality(log_keys), log_collections, log_keys);
        p.log_length := p.log_length + cardinality(log_keys);
        WHILE p.log_length > 10000 LOOP
            DELETE FROM log WHERE partition = p.id AND version = (
                SELECT version FROM log WHERE partition = p.id AND version > p.log_floor
                ORDER BY version LIMIT 1
            ) RETURNING version, length INTO STRICT p.log_floor, dropped;
            p.log_length := p.log_length - dropped;
        END LOOP;
    END IF;

    UPDATE partitions
        SET epoch = p.epoch, version = p.version, log_floor = p.log_floor, log_length = p.log_length
        WHERE id = p.id;
    IF notifies THEN
        PERFORM pg_notify(current_schema(), topic::text);
    END IF;
    RETURN QUERY SELECT p.epoch, p.version;
END $$;

CREATE FUNCTION erase_partition(partition_name bytea, topic bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    erased bigint;
BEGIN
    PERFORM pg_advisory_xact_lock(topic);
    SELECT id INTO erased FROM named(partition_name);
    IF NOT FOUND THEN RETURN; END IF;
    DELETE FROM records WHERE partition = erased;
    DELETE FROM log WHERE partition = erased;
    DELETE FROM backlog WHERE partition = erased;
    DELETE FROM leases WHERE partition = erased;
    DELETE FROM partitions WHERE id = erased;
    PERFORM pg_notify(current_schema(), topic::text);
END $$;

-- A lease that a crash undoes only stops its holder, so neither of these waits for a sync.
CREATE FUNCTION acquire_lease(
    partition_name bytea, topic bigint, lease text, taker bigint, seconds double precision
) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    SET LOCAL synchronous_commit = off;
    PERFORM pg_advisory_xact_lock(topic);
    INSERT INTO leases
        SELECT id, taker, clock_timestamp() + make_interval(secs => seconds), lease
        FROM named(partition_name)
        ON CONFLICT (partition, name) DO UPDATE SET holder = taker, expires = excluded.expires
        WHERE leases.holder = taker OR leases.expires <= clock_timestamp();
    RETURN FOUND;
END $$;

CREATE FUNCTION release_lease(partition_name bytea, topic bigint, lease text, giver bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    SET LOCAL synchronous_commit = off;
    PERFORM pg_advisory_xact_lock(topic);
    DELETE FROM leases WHERE partition = (SELECT id FROM named(partition_name))
        AND name = lease AND holder = giver;
END $$;
