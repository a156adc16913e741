/**
 * The store's version is the number of these that have run. Never change one that was released: add another.
 * `$own` stands for the store's schema, and `$jobs` for Graphile Worker's, which only workers create.
 *
 * Every change is one statement, so a process that freezes never holds a lock. Events and summaries are JSON in `text`:
 * `jsonb` refuses a NUL and half a surrogate pair. Whatever changes a session's log or work locks its row first.
 */
export const MIGRATIONS = [
  `CREATE TABLE $own.sessions (
     id text COLLATE "C" PRIMARY KEY,
     number bigint GENERATED ALWAYS AS IDENTITY,
     key text NOT NULL,
     seq integer NOT NULL DEFAULT 0,
     updated bigint NOT NULL,
     waiting boolean NOT NULL,
     summary text NOT NULL
   );
   CREATE INDEX sessions_by_key ON $own.sessions (key, updated, number);
   CREATE INDEX sessions_waiting ON $own.sessions (key, updated, number) WHERE waiting;
   CREATE TABLE $own.events (
     session text COLLATE "C" REFERENCES $own.sessions ON DELETE CASCADE,
     seq integer,
     event text NOT NULL,
     PRIMARY KEY (session, seq)
   );
   CREATE TABLE $own.leases (name text PRIMARY KEY, holder text NOT NULL, process text, expires timestamptz NOT NULL);
   CREATE TABLE $own.rules (
     id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
     key text NOT NULL,
     digest text NOT NULL,
     subject text NOT NULL,
     text text NOT NULL,
     about text,
     folded text NOT NULL,
     UNIQUE (key, digest)
   );
   CREATE INDEX rules_by_subject ON $own.rules USING hash (subject) WHERE subject != '';
   CREATE TABLE $own.facts (key text, digest text, value text NOT NULL, PRIMARY KEY (key, digest));
   CREATE TABLE $own.grants (key text, digest text, prefix text NOT NULL, id bigserial, PRIMARY KEY (key, digest));
   -- The sessions that a worker runs or must look at. One that waits for a person has no row.
   CREATE TABLE $own.work (
     session text COLLATE "C" PRIMARY KEY REFERENCES $own.sessions ON DELETE CASCADE,
     losses integer NOT NULL DEFAULT 0
   );

   CREATE FUNCTION $own.enqueue(_session text, _priority integer) RETURNS void LANGUAGE plpgsql AS $$
   BEGIN
     PERFORM $jobs.add_job('session', to_json(_session), job_key := _session, job_key_mode := 'preserve_run_at',
       priority := _priority);
   END $$;

   CREATE FUNCTION $own.is_leased(_session text) RETURNS boolean LANGUAGE sql AS $$
     SELECT EXISTS (SELECT FROM $own.leases WHERE name = 'session ' || _session AND expires > clock_timestamp())
   $$;

   CREATE FUNCTION $own.append(_session text, _key text, _expected integer, _events text[], _holder text, _wake boolean,
     _summary text, _updated bigint, _waiting boolean, _channel text, _again boolean) RETURNS text LANGUAGE plpgsql AS $$
   DECLARE
     _last integer;
     _next integer := _expected + cardinality(_events);
   BEGIN
     SELECT seq INTO _last FROM $own.sessions WHERE id = _session AND key = _key FOR NO KEY UPDATE;
     IF NOT FOUND THEN RETURN 'deleted'; END IF;
     -- An earlier try was stored, and its answer was lost with the connection.
     IF _again AND _events = ARRAY(
       SELECT event FROM $own.events WHERE session = _session AND seq > _expected AND seq <= _next ORDER BY seq
     ) THEN RETURN 'stored'; END IF;
     IF _holder IS NOT NULL AND NOT EXISTS (
       SELECT FROM $own.leases WHERE name = 'session ' || _session AND holder = _holder
     ) THEN RETURN 'lease lost'; END IF;
     IF _last != _expected THEN RETURN 'stale'; END IF;

     INSERT INTO $own.events SELECT _session, _expected + n, event FROM unnest(_events) WITH ORDINALITY AS e (event, n);
     UPDATE $own.sessions SET seq = _next, summary = coalesce(_summary, summary), updated = coalesce(_updated, updated),
       waiting = coalesce(_waiting, waiting) WHERE id = _session;
     IF _wake THEN
       INSERT INTO $own.work VALUES (_session) ON CONFLICT DO NOTHING;
       -- A worker that has the session sees these events, at the latest when it finishes.
       IF NOT $own.is_leased(_session) THEN PERFORM $own.enqueue(_session, 0); END IF;
     END IF;
     PERFORM pg_notify(_channel, _session || ' ' || _next);
     RETURN 'stored';
   END $$;

   CREATE FUNCTION $own.claim(_session text, _holder text, _lease interval, _may_take_over boolean, _most_losses integer)
     RETURNS TABLE (claimed boolean, key text, losses integer, seq integer, summary text) LANGUAGE plpgsql AS $$
   DECLARE
     _before $own.leases;
   BEGIN
     SELECT s.key, s.seq, s.summary INTO key, seq, summary FROM $own.sessions s WHERE id = _session FOR NO KEY UPDATE;
     SELECT w.losses INTO losses FROM $own.work w WHERE session = _session;
     IF NOT FOUND THEN RETURN; END IF;
     SELECT * INTO _before FROM $own.leases WHERE name = 'session ' || _session FOR UPDATE;
     IF _before.holder != _holder THEN
       IF _before.expires > clock_timestamp() OR NOT _may_take_over THEN RETURN; END IF;
       losses := losses + 1;
     END IF;
     claimed := _most_losses IS NULL OR losses <= _most_losses;
     IF claimed THEN
       INSERT INTO $own.leases AS l VALUES ('session ' || _session, _holder, NULL, clock_timestamp() + _lease)
         ON CONFLICT (name) DO UPDATE SET holder = _holder, process = NULL, expires = excluded.expires
         WHERE l.holder = _before.holder;
       IF NOT FOUND THEN RETURN; END IF;
       UPDATE $own.work SET losses = claim.losses WHERE session = _session;
       -- From here on the lease stands for the work, and the job is never tried again.
       PERFORM $jobs.remove_job(_session);
     END IF;
     RETURN NEXT;
   END $$;

   CREATE FUNCTION $own.finish(_session text, _holder text, _settled integer) RETURNS void LANGUAGE plpgsql AS $$
   DECLARE
     _last integer;
   BEGIN
     SELECT seq INTO _last FROM $own.sessions WHERE id = _session FOR NO KEY UPDATE;
     DELETE FROM $own.leases WHERE name = 'session ' || _session AND holder = _holder;
     IF NOT FOUND OR _last IS NULL THEN RETURN; END IF;
     IF _last = _settled THEN
       DELETE FROM $own.work WHERE session = _session;
     ELSE
       UPDATE $own.work SET losses = 0 WHERE session = _session;
       PERFORM $own.enqueue(_session, -1);
     END IF;
   END $$;

   -- Graphile Worker frees a dead worker's jobs only after four hours. This frees them after a lease, deletes those
   -- that were claimed, and queues the work that has neither a lease nor a job, ahead of new work.
   CREATE FUNCTION $own.sweep(_lease interval) RETURNS void LANGUAGE plpgsql AS $$
   BEGIN
     IF NOT pg_try_advisory_xact_lock(hashtext('sweep $own')) THEN RETURN; END IF;
     PERFORM $jobs.force_unlock_workers(ARRAY(SELECT DISTINCT locked_by FROM $jobs.jobs WHERE locked_at < now() - _lease));
     PERFORM $jobs.complete_jobs(ARRAY(SELECT id FROM $jobs.jobs WHERE locked_at IS NULL AND attempts >= max_attempts));
     PERFORM $own.enqueue(session, -1) FROM (
       SELECT session FROM $own.work EXCEPT SELECT key FROM $jobs.jobs
     ) AS unqueued WHERE NOT $own.is_leased(session);
   END $$;`,
];
