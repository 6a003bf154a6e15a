CREATE TABLE loam_erasures (
    place bigint NOT NULL,
    seq bigint NOT NULL,
    id text NOT NULL
);
CREATE TABLE loam_memories (
    place bigint NOT NULL,
    changed bigint,
    tenant text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    digest bigint,
    scope text NOT NULL,
    kind text NOT NULL,
    key text COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    private boolean NOT NULL,
    importance bigint NOT NULL,
    pinned boolean NOT NULL,
    at bigint,
    until bigint,
    recorded_at bigint,
    retired_at bigint,
    expires_at bigint,
    agent text,
    "user" text,
    session text,
    speaker text,
    ref text,
    tags text,
    metadata text,
    links text,
    audit text,
    text text NOT NULL,
    checksum bigint,
    anchors text
);
ALTER TABLE ONLY loam_memories ALTER COLUMN speaker SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN ref SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN tags SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN metadata SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN audit SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN text SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN checksum SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN anchors SET STATISTICS 0;
CREATE TABLE loam_mentions (
    hash bigint NOT NULL,
    block bigint NOT NULL
);
ALTER TABLE ONLY loam_mentions ALTER COLUMN hash SET STATISTICS 0;
CREATE TABLE loam_positions (
    place bigint NOT NULL,
    token bigint NOT NULL,
    forgets boolean DEFAULT false NOT NULL
);
CREATE TABLE loam_receipts (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    format integer DEFAULT 1 NOT NULL
);
CREATE TABLE loam_shards (
    id integer NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C",
    "user" text NOT NULL COLLATE pg_catalog."C",
    session text NOT NULL COLLATE pg_catalog."C",
    scope text NOT NULL COLLATE pg_catalog."C",
    seq bigint DEFAULT 0 NOT NULL,
    token bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='50');
ALTER TABLE loam_shards ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME loam_shards_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE loam_state_mentions (
    tenant text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    hash bigint NOT NULL
);
ALTER TABLE ONLY loam_state_mentions ALTER COLUMN hash SET STATISTICS 0;
CREATE TABLE loam_states (
    tenant text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    "user" text NOT NULL,
    session text NOT NULL,
    version bigint NOT NULL,
    value text NOT NULL
);
CREATE TABLE loam_store (
    id text DEFAULT "left"(md5((gen_random_uuid())::text), 16) NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    format integer NOT NULL
);
CREATE TABLE loam_use_positions (
    place bigint NOT NULL,
    token bigint NOT NULL,
    seq bigint NOT NULL,
    CONSTRAINT loam_use_positions_place_check CHECK (((place & '4294967295'::bigint) <> 0))
);
CREATE TABLE loam_uses (
    place bigint NOT NULL,
    occasion text NOT NULL COLLATE pg_catalog."C",
    "user" text NOT NULL,
    agent text NOT NULL,
    session text NOT NULL,
    "time" bigint NOT NULL
);
CREATE TABLE loam_vectors (
    written bigint NOT NULL,
    place bigint NOT NULL,
    model text NOT NULL COLLATE pg_catalog."C",
    data bytea NOT NULL
);
ALTER TABLE ONLY loam_vectors ALTER COLUMN data SET STATISTICS 0;
ALTER TABLE ONLY loam_vectors ALTER COLUMN data SET STORAGE EXTERNAL;
INSERT INTO loam_erasures VALUES (4294967317, 20, 'sgc0k405k2mw');
INSERT INTO loam_erasures VALUES (25769803789, 12, 'txanqgbcgfk4');
INSERT INTO loam_memories VALUES (4294967297, 4294967299, 'default', 'ht9hvprtmma3', 7595944997241505477, 'team', 'fact', 'db', 'superseded', false, 3, false, 1735689600000000, 1767225600000000, 1798698745971603, 1798698746213055, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:25.971603Z","status":"active"},{"action":"supersede","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:26.213055Z","ref":"y48cgbqefn4f","status":"superseded","until":"2026-01-01T00:00:00Z"}]', 'Orders are in MySQL', 948368605, NULL);
INSERT INTO loam_memories VALUES (4294967298, NULL, 'default', 'y48cgbqefn4f', 5671600560580359831, 'team', 'fact', 'db', 'active', false, 3, true, 1767225600000000, NULL, 1798698746213055, NULL, NULL, 'cli', 'ana', NULL, NULL, 'docs/db.md:3', '["ops","db"]', NULL, '[{"type":"supersedes","to":"ht9hvprtmma3"}]', '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:26.213055Z","status":"active"}]', 'Orders are in PostgreSQL', 2036283423, NULL);
INSERT INTO loam_memories VALUES (4294967300, 4294967301, 'default', 'j6wdtd24pstk', -7125338760855880301, 'team', 'fact', NULL, 'superseded', false, 3, false, 1798698746449165, 1798698746592263, 1798698746449165, 1798698746592263, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:26.449165Z","status":"active"},{"action":"supersede","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:26.592263Z","reason":"too short","ref":"swt0mngw956p","status":"superseded","until":"2026-12-31T06:32:26.592263Z"}]', 'Calls time out in 10 s', -478890172, NULL);
INSERT INTO loam_memories VALUES (4294967302, 4294967305, 'default', 'swt0mngw956p', -3752896782264830095, 'team', 'fact', NULL, 'superseded', false, 3, false, 1798698746592263, 1798698746912206, 1798698746592263, 1798698746912206, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, '[{"type":"supersedes","to":"j6wdtd24pstk"}]', '[{"action":"supersede","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:26.592263Z","reason":"too short","status":"active"},{"action":"fork","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:26.757206Z","ref":"0pc2k2w74wtk","status":"active"},{"action":"merge","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:26.912206Z","ref":"f3n38q80qfdh","status":"superseded","until":"2026-12-31T06:32:26.912206Z"}]', 'Calls time out in 30 s', -863618092, NULL);
INSERT INTO loam_memories VALUES (4294967304, 4294967306, 'default', '0pc2k2w74wtk', 8901466260366964213, 'team', 'fact', NULL, 'superseded', false, 3, false, 1798698746757206, 1798698746912206, 1798698746757206, 1798698746912206, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, '[{"type":"derived_from","to":"swt0mngw956p"}]', '[{"action":"fork","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:26.757206Z","status":"active"},{"action":"merge","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:26.912206Z","ref":"f3n38q80qfdh","status":"superseded","until":"2026-12-31T06:32:26.912206Z"}]', 'In tests, calls time out in 1 s', 438379882, NULL);
INSERT INTO loam_memories VALUES (4294967307, NULL, 'default', 'f3n38q80qfdh', -4223507923355906619, 'team', 'fact', NULL, 'active', false, 3, false, 1798698746912206, NULL, 1798698746912206, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, '[{"type":"derived_from","to":"swt0mngw956p"},{"type":"derived_from","to":"0pc2k2w74wtk"}]', '[{"action":"merge","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:26.912206Z","status":"active"}]', 'Calls time out in 30 s, or 1 s in tests', -100919618, NULL);
INSERT INTO loam_memories VALUES (4294967309, 4294967310, 'default', 'qb65kcyx82e4', -3490480632234983081, 'team', 'fact', NULL, 'active', false, 3, false, 1798698747362157, NULL, 1798698747362157, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:27.362157Z","status":"active"}]', 'Flags may stay', -361132435, NULL);
INSERT INTO loam_memories VALUES (4294967308, 4294967311, 'default', '7tmqdgfzajv7', 7118055163791741161, 'team', 'fact', NULL, 'contested', false, 3, false, 1798698747083621, NULL, 1798698747083621, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, '[{"type":"contested_by","to":"qb65kcyx82e4"}]', '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:27.083621Z","status":"active"},{"action":"contest","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:27.65206Z","reason":"they differ","ref":"qb65kcyx82e4","status":"contested"}]', 'Flags go after a month', -1079435088, NULL);
INSERT INTO loam_memories VALUES (4294967312, 4294967313, 'default', 'q4rw80ad3sjw', -149866341469653891, 'team', 'fact', NULL, 'retracted', false, 3, false, 1798698747817474, NULL, 1798698747817474, 1798698747999135, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:27.817474Z","status":"active"},{"action":"retract","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:27.999135Z","reason":"it is not","status":"retracted"}]', 'The moon is cheese', 88798850, NULL);
INSERT INTO loam_memories VALUES (4294967314, 4294967315, 'default', 'sxdw102btzba', 5268556066836248655, 'team', 'fact', NULL, 'active', false, 2, false, 1798698748150234, NULL, 1798698748150234, NULL, 32472144000000000, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:28.150234Z","status":"active"},{"action":"set","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:28.361214Z","change":"importance 3 → 2, expires never → 2999-01-01T00:00:00Z","status":"active"}]', 'Invoices', -435585531, NULL);
INSERT INTO loam_memories VALUES (8589934593, NULL, 'default', 'g7majsx5qgpt', 7739121597925311587, 'team', 'fact', NULL, 'active', true, 3, false, 1798698749201751, NULL, 1798698749201751, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:29.201751Z","status":"active"}]', 'I prefer tabs', 550934411, NULL);
INSERT INTO loam_memories VALUES (12884901889, NULL, 'default', 'zahdz2h2rg8m', 1720484946375014063, 'team', 'working', NULL, 'active', true, 3, false, 1798698749574436, NULL, 1798698749574436, NULL, 32472144000000000, 'cli', 'ana', 'work', NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"work"},"time":"2026-12-31T06:32:29.574436Z","status":"active"}]', 'Half way through the refactor', -2016781006, NULL);
INSERT INTO loam_memories VALUES (17179869185, NULL, 'other', '72sd5m6m0kbc', -6562803889001410857, 'team', 'fact', NULL, 'active', false, 3, false, 1798698749811921, NULL, 1798698749811921, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:29.811921Z","status":"active"}]', 'Another tenant''s', -1488443855, NULL);
INSERT INTO loam_memories VALUES (4294967318, 4294967319, 'default', 'gn2h8xha98dx', -6305495468830994943, 'team', 'fact', NULL, 'archived', false, 3, false, 1798698750086116, NULL, 1798698750086116, 1798698750461744, NULL, 'cli', 'ana', NULL, NULL, NULL, '["stale"]', NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:30.086116Z","status":"active"},{"action":"archive","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:30.461744Z","reason":"drop_label: stale","status":"archived"}]', 'The old office has a kettle', 472045247, NULL);
INSERT INTO loam_memories VALUES (21474836481, NULL, 'default', '3qmhjr5tb0mw', NULL, 'chats', 'episode', NULL, 'active', false, 3, false, 1772625600000001, NULL, 1798698750691077, NULL, NULL, 'cli', 'ana', 'chat', 'Zoë', NULL, NULL, NULL, NULL, '[{"action":"import","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:30.691077Z","status":"active"}]', 'We land in Lisbon on 3 May', -659095783, NULL);
INSERT INTO loam_memories VALUES (21474836482, NULL, 'default', 'ec40rkpv7612', NULL, 'chats', 'episode', NULL, 'active', false, 3, false, 1798698750691077, NULL, 1798698750691077, NULL, NULL, 'cli', 'ana', 'chat', NULL, NULL, NULL, '{"channel":"#旅行"}', NULL, '[{"action":"import","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:30.691077Z","status":"active"}]', 'ok', 131937162, NULL);
INSERT INTO loam_memories VALUES (21474836483, NULL, 'default', 'akwzehrts60t', NULL, 'chats', 'episode', NULL, 'active', false, 3, false, 1798698750691077, NULL, 1798698750691077, NULL, NULL, 'cli', 'ana', 'chat', NULL, NULL, NULL, '{"channel":"#旅行"}', NULL, '[{"action":"import","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:30.691077Z","status":"active"}]', 'ok', -1106034383, NULL);
INSERT INTO loam_memories VALUES (8589934594, NULL, 'default', 's5q6jztkg250', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698751014132, NULL, 1798698751014132, NULL, NULL, 'cli', 'ana', 'trip', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"trip","dedup_key":"44bb4adbebae469c36e0e35d588f75ff1f88beef73535afd3e7dfa4a292399a6","kind":"demoted_message","message":"0","schema_version":"1","scope":"team","turn":"0"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:31.014132Z","status":"active"}]', 'Book room 100 at the Avenida.', 194758184, NULL);
INSERT INTO loam_memories VALUES (8589934595, NULL, 'default', 'k20y559zra7m', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698751014132, NULL, 1798698751014132, NULL, NULL, 'cli', 'ana', 'trip', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"trip","dedup_key":"f3c2ae3f3313b25abf57bb7f36187d2836d975b6c2bc121308f97378619e13c5","kind":"demoted_message","message":"1","schema_version":"1","scope":"team","turn":"0"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:31.014132Z","status":"active"}]', 'Booked.', -75606915, NULL);
INSERT INTO loam_memories VALUES (8589934596, NULL, 'default', 'nw8pe1f77kw8', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698751270521, NULL, 1798698751270521, NULL, NULL, 'cli', 'ana', 'trip', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"trip","dedup_key":"044546b81f9745bbdbae5979b530927b76292ca8116d543fb28563bd4c95e414","kind":"demoted_message","message":"2","schema_version":"1","scope":"team","turn":"1"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:31.270521Z","status":"active"}]', 'Book room 101 at the Avenida.', -2106234079, NULL);
INSERT INTO loam_memories VALUES (8589934597, NULL, 'default', 'fcnwd1qygfah', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698751270521, NULL, 1798698751270521, NULL, NULL, 'cli', 'ana', 'trip', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"trip","dedup_key":"f3c2ae3f3313b25abf57bb7f36187d2836d975b6c2bc121308f97378619e13c5","kind":"demoted_message","message":"3","schema_version":"1","scope":"team","turn":"1"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:31.270521Z","status":"active"}]', 'Booked.', 885639780, NULL);
INSERT INTO loam_memories VALUES (8589934598, NULL, 'default', 'apdysaaxegjz', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698751548872, NULL, 1798698751548872, NULL, NULL, 'cli', 'ana', 'trip', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"trip","dedup_key":"75cf6c9355d82b3c45bb54995a9b6fb7bb2d7d64692ea2093eeaa51ba541b409","kind":"demoted_message","message":"4","schema_version":"1","scope":"team","turn":"2"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:31.548872Z","status":"active"}]', 'Book room 102 at the Avenida.', -1395061987, NULL);
INSERT INTO loam_memories VALUES (8589934599, NULL, 'default', 'j6vp82z3nfv4', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698751548872, NULL, 1798698751548872, NULL, NULL, 'cli', 'ana', 'trip', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"trip","dedup_key":"f3c2ae3f3313b25abf57bb7f36187d2836d975b6c2bc121308f97378619e13c5","kind":"demoted_message","message":"5","schema_version":"1","scope":"team","turn":"2"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:31.548872Z","status":"active"}]', 'Booked.', 785554207, NULL);
INSERT INTO loam_memories VALUES (8589934600, NULL, 'default', '8tb92vgjpe3s', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698751820837, NULL, 1798698751820837, NULL, NULL, 'cli', 'ana', 'trip', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"trip","dedup_key":"c19383581176656af6bed81b78b354f0c9e1f0d03793227e1130e21fce894ba5","kind":"demoted_message","message":"6","schema_version":"1","scope":"team","turn":"3"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:31.820837Z","status":"active"}]', 'Book room 103 at the Avenida.', -129297777, NULL);
INSERT INTO loam_memories VALUES (8589934601, NULL, 'default', 'z4ks7v690ycz', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698751820837, NULL, 1798698751820837, NULL, NULL, 'cli', 'ana', 'trip', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"trip","dedup_key":"f3c2ae3f3313b25abf57bb7f36187d2836d975b6c2bc121308f97378619e13c5","kind":"demoted_message","message":"7","schema_version":"1","scope":"team","turn":"3"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:31.820837Z","status":"active"}]', 'Booked.', -1133649948, NULL);
INSERT INTO loam_memories VALUES (8589934602, NULL, 'default', 'a2f4he091qva', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698752162461, NULL, 1798698752162461, NULL, NULL, 'cli', 'ana', 'trip', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"trip","dedup_key":"a6290fa19aa4c893b3f274796eb2ae5e028eec778934c3926113200dd2ab4747","kind":"demoted_message","message":"8","schema_version":"1","scope":"team","turn":"4"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:32.162461Z","status":"active"}]', 'Book room 104 at the Avenida.', 1344368666, NULL);
INSERT INTO loam_memories VALUES (8589934603, NULL, 'default', 'av026g8c82q9', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698752162461, NULL, 1798698752162461, NULL, NULL, 'cli', 'ana', 'trip', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"trip","dedup_key":"f3c2ae3f3313b25abf57bb7f36187d2836d975b6c2bc121308f97378619e13c5","kind":"demoted_message","message":"9","schema_version":"1","scope":"team","turn":"4"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:32.162461Z","status":"active"}]', 'Booked.', 2118845241, NULL);
INSERT INTO loam_memories VALUES (8589934605, NULL, 'default', 'b5r85kp8jhkt', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698752585126, NULL, 1798698752585126, NULL, NULL, 'cli', 'ana', 'trip', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"trip","dedup_key":"0fe42d5af2942e964ed7374680f4f628789140910ef68f9e400557fadb9b9db6","kind":"demoted_message","message":"10","schema_version":"1","scope":"team","turn":"5"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:32.585126Z","status":"active"}]', 'Book room 105 at the Avenida.', 1247940123, NULL);
INSERT INTO loam_memories VALUES (8589934606, NULL, 'default', '6a3s49nzbzx9', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698752585126, NULL, 1798698752585126, NULL, NULL, 'cli', 'ana', 'trip', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"trip","dedup_key":"f3c2ae3f3313b25abf57bb7f36187d2836d975b6c2bc121308f97378619e13c5","kind":"demoted_message","message":"11","schema_version":"1","scope":"team","turn":"5"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:32.585126Z","status":"active"}]', 'Booked.', 1441561555, NULL);
INSERT INTO loam_memories VALUES (8589934604, 8589934607, 'default', 'czyd018q14h8', 4947667881888332163, 'team', 'summary', NULL, 'superseded', true, 3, false, 1798698752264387, 1798698752726249, 1798698752264387, 1798698752726249, NULL, 'cli', 'ana', 'trip', NULL, 'turns 1-1', NULL, '{"chat_role":"system","conversation_id":"trip","dedup_key":"596ebeac0be42896bd8292b5b9eecef55cd200568498b5777c59fc3b0471259c","kind":"compaction_summary","schema_version":"1","scope":"team"}', '[{"type":"derived_from","to":"s5q6jztkg250"},{"type":"derived_from","to":"k20y559zra7m"}]', '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:32.264387Z","status":"active"},{"action":"supersede","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:32.726249Z","ref":"6ns0es39x4zh","status":"superseded","until":"2026-12-31T06:32:32.726249Z"}]', 'user: Book room 100 at the Avenida.
assistant: Booked.', -258632840, NULL);
INSERT INTO loam_memories VALUES (8589934608, NULL, 'default', '6ns0es39x4zh', 7256300793880771223, 'team', 'summary', NULL, 'active', true, 3, false, 1798698752726249, NULL, 1798698752726249, NULL, NULL, 'cli', 'ana', 'trip', NULL, 'turns 1-2', NULL, '{"chat_role":"system","conversation_id":"trip","dedup_key":"8d5d1006d706f8f70506b33f56f5e37e6f3be7e86a8a46edd0808db03b65323a","kind":"compaction_summary","schema_version":"1","scope":"team"}', '[{"type":"derived_from","to":"nw8pe1f77kw8"},{"type":"derived_from","to":"fcnwd1qygfah"},{"type":"supersedes","to":"czyd018q14h8"}]', '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-31T06:32:32.726249Z","status":"active"}]', 'user: Book room 100 at the Avenida.
user: Book room 101 at the Avenida.
assistant: Booked.', 468237799, NULL);
INSERT INTO loam_memories VALUES (4294967320, 4294967321, 'default', 'm4f5138vc0ef', -612016734021335837, 'team', 'fact', NULL, 'active', false, 5, false, 1798698752978007, NULL, 1798698752978007, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:32.978007Z","status":"active"},{"action":"promote","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:35.793917Z","change":"docs/learnings.md","status":"active"}]', 'Releases go out through the Argo pipeline', -86472356, NULL);
INSERT INTO loam_memories VALUES (4294967322, NULL, 'default', 'j1dx4gqt6e9d', 4761734355899976613, 'team', 'fact', 'diet', 'active', false, 3, false, 1798698756234995, NULL, 1798698756234995, NULL, NULL, 'api', 'ana', 'trip', NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"api","session":"trip"},"time":"2026-12-31T06:32:36.234995Z","status":"active"}]', 'Ana is vegetarian', 636878289, NULL);
INSERT INTO loam_memories VALUES (25769803778, NULL, 'second', 'f56rqrfxjj29', -9033107426097860007, 'team', 'fact', NULL, 'active', false, 3, false, 1770249600000000, NULL, 1798698757629473, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:37.629473Z","status":"active"}]', 'Staging listens on port 9090', 1811736801, NULL);
INSERT INTO loam_memories VALUES (25769803777, 25769803779, 'second', '6t49qzdgfzpn', 3937274356097385553, 'team', 'fact', NULL, 'active', false, 3, false, 1767571200000000, NULL, 1798698757334290, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:37.33429Z","status":"active"},{"action":"dismiss","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:38.464652Z","reason":"it has both","ref":"f56rqrfxjj29","status":"active"}]', 'Staging listens on port 8080', -1507911117, NULL);
INSERT INTO loam_memories VALUES (25769803780, NULL, 'second', 'y32khb4e7wzp', -7301901765168479303, 'team', 'fact', NULL, 'active', false, 3, false, 1767571200000000, NULL, 1798698758914014, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:38.914014Z","status":"active"}]', 'The build pipeline runs on CircleCI', -2129536735, '{"repository":"81fde230ae92f0ff","commit":"a0a5590c31536dc94b6593e9d81fb2a66099b111"}');
INSERT INTO loam_memories VALUES (25769803781, NULL, 'second', 'zrck7jd2ymy4', 2347900188511400455, 'team', 'fact', NULL, 'active', false, 3, false, 1770249600000000, NULL, 1798698759367250, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:39.36725Z","status":"active"}]', 'The build pipeline moved to GitHub Actions', 535831652, '{"repository":"81fde230ae92f0ff","commit":"a0a5590c31536dc94b6593e9d81fb2a66099b111"}');
INSERT INTO loam_memories VALUES (25769803782, 25769803784, 'second', '832p23jannyf', 4375007792368853523, 'team', 'fact', NULL, 'superseded', false, 3, false, 1798698759832259, 1798698760260662, 1798698759832259, 1798698760614301, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:39.832259Z","status":"active"},{"action":"supersede","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:40.614301Z","ref":"5s27h5axv1x4","change":"replaced by an existing fact","status":"superseded","until":"2026-12-31T06:32:40.260662Z"}]', 'Lunch is at noon', -1292946538, NULL);
INSERT INTO loam_memories VALUES (25769803783, 25769803785, 'second', '5s27h5axv1x4', 8787577880974699551, 'team', 'fact', NULL, 'active', false, 3, false, 1798698760260662, NULL, 1798698760260662, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, '[{"type":"supersedes","to":"832p23jannyf"}]', '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:40.260662Z","status":"active"}]', 'We eat at one', -484487893, NULL);
INSERT INTO loam_memories VALUES (25769803786, NULL, 'second', 'qq8eb2d7a6tv', -863609630417496883, 'team', 'fact', NULL, 'active', false, 3, false, 1798698761034535, NULL, 1798698761034535, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, '{"ticket":"412"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:41.034535Z","status":"active"}]', 'Requests give up quickly', -335142410, '{"repository":"81fde230ae92f0ff","commit":"a0a5590c31536dc94b6593e9d81fb2a66099b111","items":[{"kind":"cite","name":"app.yaml:2","path":"app.yaml","hash":"3:faf8516c99824415"}]}');
INSERT INTO loam_memories VALUES (30064771074, NULL, 'second', 'ad21xnjw9ara', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698761684124, NULL, 1798698761684124, NULL, NULL, 'cli', 'ana', 'chat', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"chat","dedup_key":"d96cccbd62b910c9f54e98a2bde3b0472471d4e1d028c2043fa076deebb2984a","kind":"demoted_message","message":"1","schema_version":"1","scope":"team","turn":"0"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"chat"},"time":"2026-12-31T06:32:41.684124Z","status":"active"}]', 'Understood.', -259172626, NULL);
INSERT INTO loam_memories VALUES (30064771073, 30064771076, 'second', 'ws7t9m2rzzq0', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798698761684124, NULL, 1798698761684124, NULL, NULL, 'cli', 'ana', 'chat', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"chat","dedup_key":"3f79e1956a614a275ef4b496b1b16947d5e48083a6706f4ac1148683c94ad73c","kind":"demoted_message","message":"0","schema_version":"1","scope":"team","turn":"0"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"chat"},"time":"2026-12-31T06:32:41.684124Z","status":"active"}]', 'From now on write shell scripts in POSIX sh.', 1354059952, NULL);
INSERT INTO loam_memories VALUES (30064771075, NULL, 'second', '4te14tvv0120', 5114553842492899009, 'team', 'fact', NULL, 'active', true, 3, false, 1798698761684124, NULL, 1798698761853353, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, '["learned","instruction"]', NULL, '[{"type":"derived_from","to":"ws7t9m2rzzq0"}]', '[{"action":"remember","actor":{"user":"ana","agent":"loam"},"time":"2026-12-31T06:32:41.853353Z","reason":"learned from what the user said","status":"active"}]', 'From now on write shell scripts in POSIX sh', 1190652544, NULL);
INSERT INTO loam_memories VALUES (25769803787, NULL, 'second', 'gr16p76hf63h', -5200977391786782645, 'team', 'fact', NULL, 'active', false, 3, false, 1798698762283002, NULL, 1798698762283002, NULL, NULL, 'cli', 'ana', NULL, NULL, 'NOTES.md:3', NULL, NULL, NULL, '[{"action":"import","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:42.283002Z","reason":"a line of a page","status":"active"}]', 'Notes: Prices are whole cents', 489378501, NULL);
INSERT INTO loam_mentions VALUES (-146874578240212553, 4294967296);
INSERT INTO loam_mentions VALUES (7275632749659804849, 4294967296);
INSERT INTO loam_mentions VALUES (-4024819190254461959, 4294967296);
INSERT INTO loam_mentions VALUES (-6626644048645919619, 4294967296);
INSERT INTO loam_mentions VALUES (-6090369135088774594, 4294967296);
INSERT INTO loam_mentions VALUES (-3496123158254360427, 4294967296);
INSERT INTO loam_mentions VALUES (2368987164450776891, 4294967296);
INSERT INTO loam_mentions VALUES (-7881191845745675478, 4294967296);
INSERT INTO loam_mentions VALUES (-4803231982502898600, 4294967296);
INSERT INTO loam_mentions VALUES (-2370194209810716269, 4294967296);
INSERT INTO loam_mentions VALUES (-7568735455719592320, 4294967296);
INSERT INTO loam_mentions VALUES (-6612181671774821014, 4294967296);
INSERT INTO loam_mentions VALUES (-2304361475804715902, 4294967296);
INSERT INTO loam_mentions VALUES (2016244382793373062, 4294967296);
INSERT INTO loam_mentions VALUES (7844846781553101962, 4294967296);
INSERT INTO loam_mentions VALUES (-1551687264017505521, 4294967296);
INSERT INTO loam_mentions VALUES (7275632749659804849, 8589934592);
INSERT INTO loam_mentions VALUES (7275632749659804849, 12884901888);
INSERT INTO loam_mentions VALUES (8710374831592864653, 12884901888);
INSERT INTO loam_mentions VALUES (4752304289843386204, 17179869184);
INSERT INTO loam_mentions VALUES (-5006129545797705628, 4294967296);
INSERT INTO loam_mentions VALUES (6245822852628014622, 4294967296);
INSERT INTO loam_mentions VALUES (8108851730151453878, 4294967296);
INSERT INTO loam_mentions VALUES (-7508567659934616986, 21474836480);
INSERT INTO loam_mentions VALUES (-5197590286413737221, 21474836480);
INSERT INTO loam_mentions VALUES (7275632749659804849, 21474836480);
INSERT INTO loam_mentions VALUES (-9096367613943695568, 8589934592);
INSERT INTO loam_mentions VALUES (1413482158843733058, 8589934592);
INSERT INTO loam_mentions VALUES (-6687649628122718365, 8589934592);
INSERT INTO loam_mentions VALUES (-6906210912570934130, 8589934592);
INSERT INTO loam_mentions VALUES (2964246415291146930, 8589934592);
INSERT INTO loam_mentions VALUES (7329237221492939551, 8589934592);
INSERT INTO loam_mentions VALUES (-7510964777236653149, 8589934592);
INSERT INTO loam_mentions VALUES (-1039799423124738465, 8589934592);
INSERT INTO loam_mentions VALUES (4064934629548098635, 8589934592);
INSERT INTO loam_mentions VALUES (8631443613884828657, 8589934592);
INSERT INTO loam_mentions VALUES (5192128283707152434, 4294967296);
INSERT INTO loam_mentions VALUES (-9053714104815594098, 30064771072);
INSERT INTO loam_mentions VALUES (-3272436083609042223, 30064771072);
INSERT INTO loam_mentions VALUES (-1061148973846954658, 30064771072);
INSERT INTO loam_mentions VALUES (2932981483748017736, 30064771072);
INSERT INTO loam_mentions VALUES (-8739740416973730489, 30064771072);
INSERT INTO loam_mentions VALUES (-8663680960127768643, 30064771072);
INSERT INTO loam_mentions VALUES (-1812944777552502974, 30064771072);
INSERT INTO loam_mentions VALUES (-16390951265100799, 30064771072);
INSERT INTO loam_mentions VALUES (2224041773587184830, 30064771072);
INSERT INTO loam_mentions VALUES (6092990551282685560, 30064771072);
INSERT INTO loam_mentions VALUES (6142001052985494291, 30064771072);
INSERT INTO loam_mentions VALUES (6993162877797972028, 30064771072);
INSERT INTO loam_mentions VALUES (8164097758753314291, 30064771072);
INSERT INTO loam_mentions VALUES (8725316612169514836, 30064771072);
INSERT INTO loam_mentions VALUES (-9053714104815594098, 25769803776);
INSERT INTO loam_mentions VALUES (-1812944777552502974, 25769803776);
INSERT INTO loam_mentions VALUES (1387444678183360728, 25769803776);
INSERT INTO loam_mentions VALUES (2579981107039132836, 25769803776);
INSERT INTO loam_mentions VALUES (8164097758753314291, 25769803776);
INSERT INTO loam_mentions VALUES (-3218382441158134217, 25769803776);
INSERT INTO loam_mentions VALUES (-3913951800543095483, 25769803776);
INSERT INTO loam_mentions VALUES (-8243535552832575135, 25769803776);
INSERT INTO loam_mentions VALUES (-5414549784512251922, 25769803776);
INSERT INTO loam_mentions VALUES (1059822054933984180, 25769803776);
INSERT INTO loam_positions VALUES (4294967297, 1094714044955415125, false);
INSERT INTO loam_positions VALUES (4294967299, 2002919879986657111, false);
INSERT INTO loam_positions VALUES (4294967300, 8653042057413896593, false);
INSERT INTO loam_positions VALUES (4294967302, 1901257273072421423, false);
INSERT INTO loam_positions VALUES (4294967304, 3001971049569624617, false);
INSERT INTO loam_positions VALUES (4294967307, 4855614514298965267, false);
INSERT INTO loam_positions VALUES (4294967308, 469521498758920855, false);
INSERT INTO loam_positions VALUES (4294967309, 436578770660086335, false);
INSERT INTO loam_positions VALUES (4294967311, 2351949702339887917, false);
INSERT INTO loam_positions VALUES (4294967312, 1108083575674122357, false);
INSERT INTO loam_positions VALUES (4294967313, 8896439270612092433, false);
INSERT INTO loam_positions VALUES (4294967314, 2370681068267586119, false);
INSERT INTO loam_positions VALUES (4294967315, 7939825877060961663, false);
INSERT INTO loam_positions VALUES (4294967316, 8322914298045028147, false);
INSERT INTO loam_positions VALUES (4294967317, 6388962723037230687, true);
INSERT INTO loam_positions VALUES (8589934593, 8561529496573250261, false);
INSERT INTO loam_positions VALUES (12884901889, 1710212404458634085, false);
INSERT INTO loam_positions VALUES (17179869185, 2418776387949939991, false);
INSERT INTO loam_positions VALUES (4294967318, 8862711590126528187, false);
INSERT INTO loam_positions VALUES (4294967319, 6429893335110899967, false);
INSERT INTO loam_positions VALUES (21474836483, 3005273856992559917, false);
INSERT INTO loam_positions VALUES (8589934595, 3312600145997162659, false);
INSERT INTO loam_positions VALUES (8589934597, 4042482471166316517, false);
INSERT INTO loam_positions VALUES (8589934599, 7670695365207063775, false);
INSERT INTO loam_positions VALUES (8589934601, 6367912647660760729, false);
INSERT INTO loam_positions VALUES (8589934603, 4666014850567081009, false);
INSERT INTO loam_positions VALUES (8589934604, 2034961454844185919, false);
INSERT INTO loam_positions VALUES (8589934606, 6328653812406537437, false);
INSERT INTO loam_positions VALUES (8589934608, 6522053788016814633, false);
INSERT INTO loam_positions VALUES (4294967320, 6873265961027979329, false);
INSERT INTO loam_positions VALUES (4294967321, 4221360526611310151, false);
INSERT INTO loam_positions VALUES (4294967322, 5862157957387476047, false);
INSERT INTO loam_positions VALUES (12884901890, 2156579478686233907, false);
INSERT INTO loam_positions VALUES (8589934623, 2526808797007771607, false);
INSERT INTO loam_positions VALUES (4294967335, 7352254566130220487, false);
INSERT INTO loam_positions VALUES (21474836486, 8478065178564824683, false);
INSERT INTO loam_positions VALUES (25769803777, 6737454033992931933, false);
INSERT INTO loam_positions VALUES (25769803778, 4718081515284511565, false);
INSERT INTO loam_positions VALUES (25769803779, 2579031321126560763, false);
INSERT INTO loam_positions VALUES (25769803780, 4752675002664576479, false);
INSERT INTO loam_positions VALUES (25769803781, 1529985930075604541, false);
INSERT INTO loam_positions VALUES (25769803782, 6748774954957960459, false);
INSERT INTO loam_positions VALUES (25769803783, 8672971445137747737, false);
INSERT INTO loam_positions VALUES (25769803785, 506842958749482977, false);
INSERT INTO loam_positions VALUES (25769803786, 2170582082072535571, false);
INSERT INTO loam_positions VALUES (30064771074, 2170505752537504241, false);
INSERT INTO loam_positions VALUES (30064771076, 7972885874210152599, false);
INSERT INTO loam_positions VALUES (25769803787, 7152999039259112777, false);
INSERT INTO loam_positions VALUES (25769803788, 9054395544859939383, false);
INSERT INTO loam_positions VALUES (25769803789, 858649966595216537, true);
INSERT INTO loam_receipts VALUES (463389234880416033, '2026-12-31 06:32:25.982336+00', 2);
INSERT INTO loam_receipts VALUES (5755932141981358293, '2026-12-31 06:32:26.039438+00', 2);
INSERT INTO loam_receipts VALUES (6342848790694157877, '2026-12-31 06:32:26.234308+00', 2);
INSERT INTO loam_receipts VALUES (8264442680613334549, '2026-12-31 06:32:26.312096+00', 2);
INSERT INTO loam_receipts VALUES (2710243157658713131, '2026-12-31 06:32:26.461171+00', 2);
INSERT INTO loam_receipts VALUES (3072156092167832391, '2026-12-31 06:32:26.494997+00', 2);
INSERT INTO loam_receipts VALUES (4509337029904415839, '2026-12-31 06:32:26.607716+00', 2);
INSERT INTO loam_receipts VALUES (559918039186639951, '2026-12-31 06:32:26.637628+00', 2);
INSERT INTO loam_receipts VALUES (8521312431921647229, '2026-12-31 06:32:26.772858+00', 2);
INSERT INTO loam_receipts VALUES (5116886312372540027, '2026-12-31 06:32:26.79242+00', 2);
INSERT INTO loam_receipts VALUES (8026135907650853065, '2026-12-31 06:32:26.923857+00', 2);
INSERT INTO loam_receipts VALUES (4804925690890315861, '2026-12-31 06:32:26.950206+00', 2);
INSERT INTO loam_receipts VALUES (7978614741301828795, '2026-12-31 06:32:27.098363+00', 2);
INSERT INTO loam_receipts VALUES (7488580400038268179, '2026-12-31 06:32:27.146098+00', 2);
INSERT INTO loam_receipts VALUES (4733299447342633579, '2026-12-31 06:32:27.404011+00', 2);
INSERT INTO loam_receipts VALUES (647083310213851971, '2026-12-31 06:32:27.5069+00', 2);
INSERT INTO loam_receipts VALUES (4370709330933178093, '2026-12-31 06:32:27.665969+00', 2);
INSERT INTO loam_receipts VALUES (1773508009376643453, '2026-12-31 06:32:27.830369+00', 2);
INSERT INTO loam_receipts VALUES (6294875244013391601, '2026-12-31 06:32:27.866371+00', 2);
INSERT INTO loam_receipts VALUES (8568025487533504899, '2026-12-31 06:32:28.004261+00', 2);
INSERT INTO loam_receipts VALUES (2780124718574813859, '2026-12-31 06:32:28.161523+00', 2);
INSERT INTO loam_receipts VALUES (3116582247678337585, '2026-12-31 06:32:28.213092+00', 2);
INSERT INTO loam_receipts VALUES (998521052496026439, '2026-12-31 06:32:28.382244+00', 2);
INSERT INTO loam_receipts VALUES (1696551332424868763, '2026-12-31 06:32:28.49478+00', 2);
INSERT INTO loam_receipts VALUES (6401877059642302621, '2026-12-31 06:32:28.568695+00', 2);
INSERT INTO loam_receipts VALUES (886460918394554453, '2026-12-31 06:32:28.920193+00', 2);
INSERT INTO loam_receipts VALUES (7898948836510645935, '2026-12-31 06:32:28.993992+00', 2);
INSERT INTO loam_receipts VALUES (7746414772710282649, '2026-12-31 06:32:28.994805+00', 2);
INSERT INTO loam_receipts VALUES (1581709718403349641, '2026-12-31 06:32:29.229429+00', 2);
INSERT INTO loam_receipts VALUES (4275882347589935079, '2026-12-31 06:32:29.375355+00', 2);
INSERT INTO loam_receipts VALUES (2230735010060445881, '2026-12-31 06:32:29.591409+00', 2);
INSERT INTO loam_receipts VALUES (3073569298757992917, '2026-12-31 06:32:29.839137+00', 2);
INSERT INTO loam_receipts VALUES (1916944664589982263, '2026-12-31 06:32:29.972742+00', 2);
INSERT INTO loam_receipts VALUES (1178676991526535055, '2026-12-31 06:32:30.118036+00', 2);
INSERT INTO loam_receipts VALUES (6687144790510277761, '2026-12-31 06:32:30.309578+00', 2);
INSERT INTO loam_receipts VALUES (1974895479524463543, '2026-12-31 06:32:30.470564+00', 2);
INSERT INTO loam_receipts VALUES (615830895630560441, '2026-12-31 06:32:30.708017+00', 2);
INSERT INTO loam_receipts VALUES (3457178911989192821, '2026-12-31 06:32:31.034745+00', 2);
INSERT INTO loam_receipts VALUES (878175562803611165, '2026-12-31 06:32:31.313949+00', 2);
INSERT INTO loam_receipts VALUES (6875984542466512673, '2026-12-31 06:32:31.585911+00', 2);
INSERT INTO loam_receipts VALUES (1647561136861312863, '2026-12-31 06:32:31.871983+00', 2);
INSERT INTO loam_receipts VALUES (1902819155757495681, '2026-12-31 06:32:32.209141+00', 2);
INSERT INTO loam_receipts VALUES (2150893668019853953, '2026-12-31 06:32:32.256462+00', 2);
INSERT INTO loam_receipts VALUES (7925637954995251045, '2026-12-31 06:32:32.27452+00', 2);
INSERT INTO loam_receipts VALUES (6774356861796526583, '2026-12-31 06:32:32.629086+00', 2);
INSERT INTO loam_receipts VALUES (9061129235031195707, '2026-12-31 06:32:32.697473+00', 2);
INSERT INTO loam_receipts VALUES (6153865667214065093, '2026-12-31 06:32:32.747036+00', 2);
INSERT INTO loam_receipts VALUES (948906708176769357, '2026-12-31 06:32:33.003659+00', 2);
INSERT INTO loam_receipts VALUES (4871593631229568363, '2026-12-31 06:32:33.128788+00', 2);
INSERT INTO loam_receipts VALUES (7727088651077067737, '2026-12-31 06:32:33.357962+00', 2);
INSERT INTO loam_receipts VALUES (803704421145110461, '2026-12-31 06:32:33.662192+00', 2);
INSERT INTO loam_receipts VALUES (897190366624206391, '2026-12-31 06:32:33.924105+00', 2);
INSERT INTO loam_receipts VALUES (1233292235917623237, '2026-12-31 06:32:34.157024+00', 2);
INSERT INTO loam_receipts VALUES (7495456612279623589, '2026-12-31 06:32:34.284897+00', 2);
INSERT INTO loam_receipts VALUES (3729860229794002255, '2026-12-31 06:32:35.291659+00', 2);
INSERT INTO loam_receipts VALUES (293974306052531875, '2026-12-31 06:32:35.298531+00', 2);
INSERT INTO loam_receipts VALUES (7846665773512152687, '2026-12-31 06:32:35.303803+00', 2);
INSERT INTO loam_receipts VALUES (8563986720448803395, '2026-12-31 06:32:35.803185+00', 2);
INSERT INTO loam_receipts VALUES (6035065286006463395, '2026-12-31 06:32:35.886005+00', 2);
INSERT INTO loam_receipts VALUES (1679545796860263681, '2026-12-31 06:32:36.054118+00', 2);
INSERT INTO loam_receipts VALUES (2928989070400050149, '2026-12-31 06:32:36.250148+00', 2);
INSERT INTO loam_receipts VALUES (7640294532800731327, '2026-12-31 06:32:36.560796+00', 2);
INSERT INTO loam_receipts VALUES (4705338821715235293, '2026-12-31 06:32:36.580719+00', 2);
INSERT INTO loam_receipts VALUES (8648534393518742209, '2026-12-31 06:32:36.603074+00', 2);
INSERT INTO loam_receipts VALUES (9078198109522410131, '2026-12-31 06:32:36.622401+00', 2);
INSERT INTO loam_receipts VALUES (375933264212890061, '2026-12-31 06:32:36.638159+00', 2);
INSERT INTO loam_receipts VALUES (6237388940193861255, '2026-12-31 06:32:36.651586+00', 2);
INSERT INTO loam_receipts VALUES (4856957003861822293, '2026-12-31 06:32:36.689938+00', 2);
INSERT INTO loam_receipts VALUES (2134040204470564557, '2026-12-31 06:32:36.725132+00', 2);
INSERT INTO loam_receipts VALUES (7388595323893184799, '2026-12-31 06:32:36.739808+00', 2);
INSERT INTO loam_receipts VALUES (7079732972234826817, '2026-12-31 06:32:37.349583+00', 2);
INSERT INTO loam_receipts VALUES (714575588144286407, '2026-12-31 06:32:37.468867+00', 2);
INSERT INTO loam_receipts VALUES (2266985914712959701, '2026-12-31 06:32:37.647906+00', 2);
INSERT INTO loam_receipts VALUES (8970361083783730141, '2026-12-31 06:32:37.685927+00', 2);
INSERT INTO loam_receipts VALUES (5169275970241400623, '2026-12-31 06:32:38.48357+00', 2);
INSERT INTO loam_receipts VALUES (5344360125986128121, '2026-12-31 06:32:38.940199+00', 2);
INSERT INTO loam_receipts VALUES (8824420622583267513, '2026-12-31 06:32:39.072492+00', 2);
INSERT INTO loam_receipts VALUES (8718148623496916741, '2026-12-31 06:32:39.401931+00', 2);
INSERT INTO loam_receipts VALUES (7286147726083886095, '2026-12-31 06:32:39.582572+00', 2);
INSERT INTO loam_receipts VALUES (3523328260423034783, '2026-12-31 06:32:39.880426+00', 2);
INSERT INTO loam_receipts VALUES (8427032157128081451, '2026-12-31 06:32:40.002508+00', 2);
INSERT INTO loam_receipts VALUES (4448195090104547165, '2026-12-31 06:32:40.289901+00', 2);
INSERT INTO loam_receipts VALUES (3725602279292148711, '2026-12-31 06:32:40.397816+00', 2);
INSERT INTO loam_receipts VALUES (4446683773497017399, '2026-12-31 06:32:40.635033+00', 2);
INSERT INTO loam_receipts VALUES (5936237200699730003, '2026-12-31 06:32:41.071126+00', 2);
INSERT INTO loam_receipts VALUES (1910354313614239895, '2026-12-31 06:32:41.239698+00', 2);
INSERT INTO loam_receipts VALUES (8929520725521611623, '2026-12-31 06:32:41.44089+00', 2);
INSERT INTO loam_receipts VALUES (754448470918306125, '2026-12-31 06:32:41.695734+00', 2);
INSERT INTO loam_receipts VALUES (5414284972959141049, '2026-12-31 06:32:41.867629+00', 2);
INSERT INTO loam_receipts VALUES (113345036312367323, '2026-12-31 06:32:41.936494+00', 2);
INSERT INTO loam_receipts VALUES (2397353135327641585, '2026-12-31 06:32:42.367566+00', 2);
INSERT INTO loam_receipts VALUES (2384076918123686045, '2026-12-31 06:32:42.567654+00', 2);
INSERT INTO loam_receipts VALUES (5277135792507742407, '2026-12-31 06:32:42.770915+00', 2);
INSERT INTO loam_receipts VALUES (7810095045916944261, '2026-12-31 06:32:42.863431+00', 2);
INSERT INTO loam_receipts VALUES (4257658343140697351, '2026-12-31 06:32:43.645357+00', 2);
INSERT INTO loam_receipts VALUES (1857701087394756551, '2026-12-31 06:32:43.716389+00', 2);
INSERT INTO loam_receipts VALUES (3501317458462324621, '2026-12-31 06:32:44.041547+00', 2);
INSERT INTO loam_receipts VALUES (1787835461867033105, '2026-12-31 06:32:44.052663+00', 2);
INSERT INTO loam_receipts VALUES (566853234723064457, '2026-12-31 06:32:44.147571+00', 2);
INSERT INTO loam_receipts VALUES (804481645703028069, '2026-12-31 06:32:44.191541+00', 2);
INSERT INTO loam_receipts VALUES (1146746332620252077, '2026-12-31 06:32:44.222646+00', 2);
INSERT INTO loam_receipts VALUES (253674941455789623, '2026-12-31 06:32:44.634631+00', 2);
INSERT INTO loam_receipts VALUES (4916986796668381141, '2026-12-31 06:32:44.713938+00', 2);
INSERT INTO loam_receipts VALUES (1037675031757440475, '2026-12-31 06:32:44.735664+00', 2);
INSERT INTO loam_receipts VALUES (23859568959254391, '2026-12-31 06:32:45.224025+00', 2);
INSERT INTO loam_receipts VALUES (470883784138940765, '2026-12-31 06:32:45.650889+00', 2);
INSERT INTO loam_receipts VALUES (7132424078600399939, '2026-12-31 06:32:45.686985+00', 2);
INSERT INTO loam_receipts VALUES (9088170906118044317, '2026-12-31 06:32:45.93119+00', 2);
INSERT INTO loam_receipts VALUES (8897862418198324001, '2026-12-31 06:32:46.270543+00', 2);
INSERT INTO loam_shards OVERRIDING SYSTEM VALUE VALUES (4, 'other', '', '', 'team', 1, 2418776387949939991);
INSERT INTO loam_shards OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'ana', 'work', 'team', 2, 2156579478686233907);
INSERT INTO loam_shards OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'ana', '', 'team', 31, 2526808797007771607);
INSERT INTO loam_shards OVERRIDING SYSTEM VALUE VALUES (1, 'default', '', '', 'team', 39, 7352254566130220487);
INSERT INTO loam_shards OVERRIDING SYSTEM VALUE VALUES (5, 'default', '', '', 'chats', 6, 8478065178564824683);
INSERT INTO loam_shards OVERRIDING SYSTEM VALUE VALUES (7, 'second', 'ana', '', 'team', 4, 7972885874210152599);
INSERT INTO loam_shards OVERRIDING SYSTEM VALUE VALUES (6, 'second', '', '', 'team', 13, 858649966595216537);
INSERT INTO loam_state_mentions VALUES ('default', 'memory.marks', '7tmqdgfzajv7', 7844846781553101962);
INSERT INTO loam_state_mentions VALUES ('default', 'memory.erased', 'sgc0k405k2mw', 7275632749659804849);
INSERT INTO loam_state_mentions VALUES ('second', 'memory.marks', 'y32khb4e7wzp', 3171392151110750381);
INSERT INTO loam_state_mentions VALUES ('second', 'memory.erased', 'txanqgbcgfk4', -9053714104815594098);
INSERT INTO loam_states VALUES ('default', 'memory.marks', '7tmqdgfzajv7', '', '', 2394454364840994863, '{"scope":"team","marks":[{"other":"qb65kcyx82e4","kind":"possible","time":"2026-12-31T06:32:27.497828Z"}]}');
INSERT INTO loam_states VALUES ('default', 'memory.erased', 'sgc0k405k2mw', '', '', 3754731440668943091, '{"action":"erase","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:28.835789Z"}');
INSERT INTO loam_states VALUES ('default', 'memory.marks.fence', 'fence', '', '', 1378532334042598447, '{}');
INSERT INTO loam_states VALUES ('default', 'memory.marks.cursor', '5571101b1f7426b534aeb13219258c76', '', '', 52907798483394537, '{"words":1}');
INSERT INTO loam_states VALUES ('other', 'memory.marks.cursor', '66460d4576d8b01a2cbcfc76d5228f3c', '', '', 2946165994486917595, '{"words":1}');
INSERT INTO loam_states VALUES ('default', 'memory.state', '7c2f27ca6355acca63bde950d509d4cb', 'ana', '', 1825795067562082791, '{"scope":"team","session":"trip","seed":"zcep0hjm6sy3","end":{"episode":12,"turn":6},"folded":{"episode":4,"turn":2},"summary":"6ns0es39x4zh","recent":4,"summary_tokens":1000,"health":"healthy"}');
INSERT INTO loam_states VALUES ('default', 'memory.marks.cursor', '66460d4576d8b01a2cbcfc76d5228f3c', '', '', 9167437099601613129, '{"words":24}');
INSERT INTO loam_states VALUES ('default', 'memory.promotion', 'm4f5138vc0ef', '', '', 77632838823539497, '{"scope":"team","status":"promoted","recorded_at":"2026-12-31T06:32:32.978007Z","path":"docs/learnings.md","promoted_at":"2026-12-31T06:32:35.793677Z"}');
INSERT INTO loam_states VALUES ('default', 'memory.lint', 'loam/team-3b57', '', '', 6482749443102196607, '{"own":"f3c1b07cd1c658d69d7bcae052a7cfa9dc180a28","scope":"team"}');
INSERT INTO loam_states VALUES ('system', 'key', 'y7y601n32xmy', '', '', 7651846735110920079, '{"id":"y7y601n32xmy","tenant":"default","user":"ana","agent":"api","role":"writer","created_at":"2026-12-31T06:32:36Z","hash":"PfS0kIltiBZoqd8DHpnfUqGlsGV2u+qADY9XmEDMVto="}');
INSERT INTO loam_states VALUES ('system', 'locked', 'since', '', '', 1059891821518825589, 'true');
INSERT INTO loam_states VALUES ('default', 'memory.effect', '92c6f5fee759c14b20187f4453c15a7b', 'ana', '', 7000555181082531975, '{"arguments":"f5df058e593360c5ec493f699515e676","time":"2026-12-31T06:32:36.234995Z","ids":["j1dx4gqt6e9d"],"outcomes":["created"]}');
INSERT INTO loam_states VALUES ('default', 'memory.model', 'remote:words', '', '', 4242280828839388941, '{"name":"remote:words/256","centre":[-0.008559521,-0.006402064,0.009189116,0.021392796,0.013901414,0.02752294,0.018868854,0.0037855553,-0.005607374,0.0119849015,0.012867102,0.014849565,-0.023477633,0.041115414,0.030262643,0.020539304,0.01938337,-0.017718581,0.02242797,0.008436262,0.019623931,0.02575126,0.0009749897,-0.0088586975,-0.015699709,-0.002297294,0.017078126,-0.03247854,0.0047026738,0.012836124,0.0062134266,0.012960154,0.014022343,0.04694707,0.0058985506,-0.007293382,-0.017908454,0.022635564,0.0011398429,-0.0046463134,0.0075295595,-0.043576002,0.00036662546,0.006562695,0.00053642533,0.015805349,-0.025793742,-0.0048409933,-0.018365696,-0.009395781,0.03054306,-0.031692255,-0.023809176,0.015017649,-0.014518106,-0.018254725,-0.014945071,-0.021780314,0.017129153,-0.011916254,0.004767533,0.028786384,-0.026448468,-0.019228198,-0.037008002,0.017985785,-0.0026604484,-0.009142045,-0.0059146555,0.040883403,-0.03978232,0.0018074977,-0.024279257,0.018353015,0.03961311,0.039360292,0.0008610186,-0.0046667745,0.011248409,-0.0024951939,0.019275974,0.038384464,0.008864072,-0.008508938,-0.023585178,0.013530688,0.011546029,-0.015490328,-0.0105846245,-0.00859855,-0.008120985,-0.01699682,0.008108344,0.002486512,-0.005463908,0.006282421,-0.01849754,0.009536985,-0.042724866,0.01643724,-0.00714172,-0.0009267557,0.030051893,-0.023421578,0.00830177,-0.026215011,-0.038179003,0.01911614,-0.0042877267,0.0018018992,0.022147322,-0.019889044,0.011118153,-0.025289299,-0.02213819,-0.013203554,0.028100414,-0.02864281,-0.016172485,0.003157499,-0.004669948,0.028398324,0.004594397,-0.038406394,0.03517574,-0.010571921,-0.030979855,0.013181527,-0.034133267,0.016914992,-0.028240548,0.028817985,0.03130126,0.0033260908,-0.013341727,-0.004941808,0.000642035,0.03619446,-0.0046444326,0.040983766,0.01161495,0.061465364,0.05543498,-0.0029484476,-0.0067574903,-0.02085903,0.01842162,0.0052888626,-0.0062219226,0.011907728,-0.005317086,0.022689996,-0.028232343,-0.009087434,0.038674157,0.02789092,0.0077052624,-0.013053714,-0.002547869,0.005361849,-0.028628176,-0.0005569068,-0.025361048,-0.00861787,0.008995773,0.026143571,-0.0202026,0.018533586,0.0077785673,-0.03695321,0.009745073,0.048196357,-0.01614391,-0.0077257613,-0.009340838,0.0052944836,0.021535357,-0.05474542,-0.0017873836,0.0013259716,-0.02799325,0.026968328,-0.020938313,-0.04529318,-0.0023947374,-0.014636316,-0.01952392,0.028369624,0.011306241,-0.026656123,0.0029362817,0.027326088,-0.016971944,-0.021682547,0.017952958,-0.029969236,-0.04081318,0.03758737,0.030450799,-0.007074155,0.015813325,-0.01372617,-0.022761272,-0.03586831,-0.042842228,0.04935075,-0.038818154,0.030585546,0.040795077,0.0073590134,-0.03222714,-0.000954726,0.0011553583,-0.013046865,0.0061014597,-0.021112269,0.005182811,-0.024459738,-0.025405066,0.0021016435,-0.024229553,-0.018197713,-0.0054134307,-0.011979565,0.007955029,-0.00567137,0.0155566465,0.038081236,0.03243573,0.0048089963,-0.020448308,-0.005934058,-0.010290246,0.028450947,-0.0019311432,0.040794656,0.02344565,0.020014415,0.039685182,0.0048934226,-0.0053087934,-0.02911057,0.024843037,-0.0058143833,0.008482413,0.021220926,0.014365516,0.0007089141,-0.03894053,0.0049955156,0.019877862,0.014389786,-0.010828617,-0.02578757,0.041311976,0.0031974798],"dims":256,"chance":-0.02022648,"spread":0.09195733,"unknown":["latin","han","other"]}');
INSERT INTO loam_states VALUES ('second', 'memory.marks.shown', 'y32khb4e7wzp', '', '', 3647936300256411487, '{"scope":"team","latest":"2026-12-31T06:32:39.57576Z"}');
INSERT INTO loam_states VALUES ('second', 'memory.marks', 'y32khb4e7wzp', '', '', 7919282156202607349, '{"scope":"team","marks":[{"other":"zrck7jd2ymy4","kind":"update","reason":"the same subject, with another value and words of change","time":"2026-12-31T06:32:39.57576Z"}]}');
INSERT INTO loam_states VALUES ('second', 'memory.state', 'aff572bf52ba5e23d24f7419f7acdd4b', 'ana', '', 4854142841822528477, '{"scope":"team","session":"chat","seed":"wxqj6xf9kkk4","end":{"episode":2,"turn":1},"folded":{"episode":0,"turn":0},"recent":4,"summary_tokens":1000,"health":"healthy"}');
INSERT INTO loam_states VALUES ('second', 'memory.marks.cursor', '5571101b1f7426b534aeb13219258c76', '', '', 101593520993900393, '{"words":4}');
INSERT INTO loam_states VALUES ('second', 'memory.page', '67a9edb59c23c505bd107c9e.9df70d6b924f21b8357469a7ad5f7518', '', '', 7750274535563065715, '{"facts":["gr16p76hf63h"],"version":"cd504255","copies":{"8c39d39b1867c6eb":"cd504255"}}');
INSERT INTO loam_states VALUES ('second', 'memory.marks.cursor', '66460d4576d8b01a2cbcfc76d5228f3c', '', '', 5828677263973074157, '{"words":12}');
INSERT INTO loam_states VALUES ('second', 'sync.folder.bucket', '1463ede438614fd8 b6e1288527a6032c', '', '', 2778682310536053355, '{"f56rqrfxjj29.0bbe9ca5047978ff.json":{"id":"f56rqrfxjj29","size":479,"time":1798698763603771042}}');
INSERT INTO loam_states VALUES ('second', 'sync.folder.bucket', '1463ede438614fd8 183ee0870433a102', '', '', 2932944374323296015, '{"gr16p76hf63h.dfddfbcaee74e90f.json":{"id":"gr16p76hf63h","size":544,"time":1798698763611771042}}');
INSERT INTO loam_states VALUES ('second', 'sync.folder.bucket', '1463ede438614fd8 d5ce2b19fbda14a2', '', '', 5922274921475573903, '{"qq8eb2d7a6tv.cd6913c07263cc41.json":{"id":"qq8eb2d7a6tv","size":795,"time":1798698763611771042},"qq8eb2d7a6tv.use.884bc3d0701d7d91.json":{"id":"qq8eb2d7a6tv","size":126,"time":1798698763600901367}}');
INSERT INTO loam_states VALUES ('second', 'sync.folder.bucket', '1463ede438614fd8 1a3abb995226bef4', '', '', 6688233865593844497, '{"6t49qzdgfzpn.589114db5ba95d7f.json":{"id":"6t49qzdgfzpn","size":719,"time":1798698763600901367}}');
INSERT INTO loam_states VALUES ('second', 'sync.folder.bucket', '1463ede438614fd8 bbb965ab0c80d653', '', '', 2168190775918409335, '{"832p23jannyf.14f16e9797a81130.json":{"id":"832p23jannyf","size":878,"time":1798698763611771042}}');
INSERT INTO loam_states VALUES ('second', 'sync.folder.bucket', '1463ede438614fd8 ab67eec2395b9f39', '', '', 7326345199281353129, '{"y32khb4e7wzp.1f65c0835541ddbc.json":{"id":"y32khb4e7wzp","size":601,"time":1798698763595771042}}');
INSERT INTO loam_states VALUES ('second', 'sync.folder.bucket', '1463ede438614fd8 853982a0764eba5e', '', '', 2532359988871979753, '{"zrck7jd2ymy4.b6e6f850ba8b6928.json":{"id":"zrck7jd2ymy4","size":606,"time":1798698763603771042}}');
INSERT INTO loam_states VALUES ('second', 'sync.folder.bucket', '1463ede438614fd8 93e3d8c5b10657d2', '', '', 1607920790009034061, '{"5s27h5axv1x4.42ce6f968616e5c6.json":{"id":"5s27h5axv1x4","size":556,"time":1798698763600901367}}');
INSERT INTO loam_states VALUES ('second', 'sync.folder.following', 'ca8b22d0db83a22d', '', '', 2889232768476112951, '{"b3b3bddcb8ac5aaf":{".loam":{}}}');
INSERT INTO loam_states VALUES ('second', 'sync.server.chat', '86c6562747e8953794b37234', '', '', 7685357080098380719, '{}');
INSERT INTO loam_states VALUES ('second', 'sync.server.cursor', 'f939b35c6a1aab3d283b1ed5', '', '', 7679696045275944315, '{"scope":"team","private":true,"link":"ef0420459e91ede033f45fa4","sent":"CK6CtfC73bCl3QEIAAAA","terms":"56dd19e81cf793338778ec72"}');
INSERT INTO loam_states VALUES ('second', 'memory.erased', 'txanqgbcgfk4', '', '', 1436352198091476005, '{"action":"erase","actor":{"user":"ana","agent":"cli"},"time":"2026-12-31T06:32:44.528628Z"}');
INSERT INTO loam_states VALUES ('second', 'memory.marks.fence', 'fence', '', '', 8478086595384419713, '{}');
INSERT INTO loam_states VALUES ('second', 'sync.folder.bucket', '1463ede438614fd8 1b5b9ccb3e8d006a', '', '', 2539236779670448193, '{"txanqgbcgfk4.2da2ce2160afedfe.json":{"id":"txanqgbcgfk4","size":57,"time":1798698765187770968},"txanqgbcgfk4.erased.json":{"id":"txanqgbcgfk4","size":57,"time":1798698765183770968}}');
INSERT INTO loam_states VALUES ('second', 'sync.server.cursor', '8be670ff0783731870ad06d4', '', '', 7665611356707328697, '{"scope":"team","link":"ef0420459e91ede033f45fa4","sent":"GrLS-NSM5sTqFxoCtpjM76CMwJY7Ag","received":"FJKQgOvQqZf13QEUAvqcv7uFusa4vwEC","terms":"56dd19e81cf793338778ec72"}');
INSERT INTO loam_states VALUES ('second', 'sync.folder', '1463ede438614fd8', '', '', 3122272324940980781, '{"cursors":{"team":"GrLS-NSM5sTqFxoCtpjM76CMwJY7Ag"},"buckets":{"5s":{"time":1798698763615771041,"files":1},"6t":{"time":1798698763611771042,"files":1},"83":{"time":1798698763611771042,"files":1},"f5":{"time":1798698763615771041,"files":1},"gr":{"time":1798698763615771041,"files":1},"qq":{"time":1798698763615346273,"files":2},"tx":{"files":2},"y3":{"time":1798698763611771042,"files":1},"zr":{"time":1798698763615771041,"files":1}}}');
INSERT INTO loam_states VALUES ('second', 'sync.server', 'ef0420459e91ede033f45fa4', '', '', 4011036830201427439, '{"server":"http://127.0.0.1:39729","local_user":"ana","identity":{"store":"a956c1e639cd8ab1","tenant":"default","user":"ana","role":"admin"},"agreed":"2026-12-31T06:32:44.040237Z","listing":"21f74fd9a295d0ad928a479f"}');
INSERT INTO loam_store VALUES ('405860f3e2a5d1ff', '2026-12-31 06:32:25.864539+00', 2);
INSERT INTO loam_use_positions VALUES (4294967297, 7837379711929253891, 24);
INSERT INTO loam_use_positions VALUES (4294967298, 9025990256714631667, 24);
INSERT INTO loam_use_positions VALUES (4294967299, 4603377110591629467, 24);
INSERT INTO loam_use_positions VALUES (4294967300, 6457995225522425835, 24);
INSERT INTO loam_use_positions VALUES (4294967301, 2837559981465530919, 24);
INSERT INTO loam_use_positions VALUES (25769803777, 2132032421665277467, 10);
INSERT INTO loam_uses VALUES (4294967320, 'ana
agent0
session review', 'ana', 'agent0', 'review', 1798698753345544);
INSERT INTO loam_uses VALUES (4294967320, 'ana
agent1
session review', 'ana', 'agent1', 'review', 1798698753644940);
INSERT INTO loam_uses VALUES (4294967320, 'ana
agent2
session review', 'ana', 'agent2', 'review', 1798698753902807);
INSERT INTO loam_uses VALUES (4294967320, 'ana
agent3
session review', 'ana', 'agent3', 'review', 1798698754150176);
INSERT INTO loam_uses VALUES (4294967320, 'ana
agent4
session review', 'ana', 'agent4', 'review', 1798698754282629);
INSERT INTO loam_uses VALUES (25769803786, 'ana
cli
2026-12-31', 'ana', 'cli', '', 1798698761427532);
INSERT INTO loam_vectors VALUES (12884901890, 12884901889, 'remote:words/256', '\x00011503dfd52b1eba17fe1ac602353a11d621ae2c16e30869dd3b0d2d09460bc229feb03fb3f94506dfcbcced9de114d7bf100d01bf0720e1f51ad307a7f468853a2a49bd041fe9fbdaacf9e54900df09422c76f79a0526df1fb511b551a6c834c8a6bea63ad663f0e0eba1f8fa0bd84eb240da1ac160b3a060381c1ad848bf8d0ce017c8f02f36e6084e13e75225ff4f519fca091bcb0aa46c91f0050bed3beaacf0f106b14714c7cce0d219eadc4bc8f65503280bb126d7bfbc13d82237da19bf3c09501bda2c12a056cc0cb1c81de42e3c02e67df1ea2a0c2681c625d91c2df3e69ded04f2e3b5eb23313875fa083502a9254f58c6f940dc8c50cb1ac3951c20');
INSERT INTO loam_vectors VALUES (8589934609, 8589934593, 'remote:words/256', '\x00012b043bafc5dc13d00138f61412d781fc35a117d9de0cab3101c4cec12ab441321927c3e3f8260dfb1fdf392310f21015f225e7d64300e512ae0ae11dca2649ed14c12dc11ff906fafc2502231538c642d737ddbc37500ec83a1a27eb0fd00fccf0d11e00b7ed20b6c0e901c8a8c9cdecaac6021fa72115c708e2e9bef50af73cbcbcb4c4cad7d9f104ef03371d12f742f612de19143837b507b830c7aa563e03fcb8ef1cf72628d005e917e718511a1505d005f7edee030143f2d6e8fb19ef26e408bc16d3be08531f18b5fb0435101b372229d5c04efbf560d0e1b9243d09ce08e11637fcf2e2d50bf61217442103f82226dc2027bbbd2c0cbe31dbcc4ee01b');
INSERT INTO loam_vectors VALUES (8589934610, 8589934594, 'remote:words/256', '\x0001d634e3b4f6244c042f2c4c073f0e110426f9370400473cd8cde6141ed6c2f009ea15031d182aeb32f3cb161df7ee8d70d0080702f943c8052baaf6feec18f92cf7f1c5f6d616c021d82f4ae0d6c7ebfedefcffdee3d918decbcceaf941f3e2fa05cfb6d91107fb0e46a80104cbf716f61d06c0db3f19f3ef04dab2f5ffafaf48891ce30a2855ecefee61f3ceff0a7ffe1dad16edf8371225e6f9d3f5dce60021e628eff30438f8f5f82f070e062a06ed16cc17172627f40131b71bccc411562b630c18229f2cf31b052038cce5d6b4f444ddd42f6fd3169cc7b7fe2103c722f0d7285401cf17eff418d4cbb4360ab4b8b4b2290437c7d84d30cfe903181bf018');
INSERT INTO loam_vectors VALUES (8589934611, 8589934595, 'remote:words/256', '\x0001523d9dcc163826ced8bb9bdceeb91b0d2442f0f1cb1221f7254de0142e5a7168d93ce9fe044812f7fbb3e3f314efc9c7fa343c57a030c4ff94d5d1f9c8fc3e330d24fc2600e2fd4ffd2aed4c9a0d5f2dbfd3de343fe71fe23ad9d1162b5bf412d925d5ed2e3ce907e9011de75848a5b7dad5f316dd1cc7fc2b98175aac8118021df66491a50ed1fc22eded471e2c030aafb55ffc2d1bbcb6efe3b6ad1d53455258cd6329de02c407c5cb10db360c0c11fb01541617164fae10f3f9b4c5122ed0ca9cb4ef16a00214cb0b99175ffde2290b452a31e01b10081dc42bc326fd85b6af6cd202fb97e98b225af8d743dfb1d201e315f7da11241ce2c6cd0d1cfef6fe');
INSERT INTO loam_vectors VALUES (8589934612, 8589934596, 'remote:words/256', '\x0001d701b2d3f00d74294b42410d29110bee24da2825ff4328d5cff202f7f3c3ed0d0f2608f93c33e93524b3f81022e3b46bed151bfa1c48d30811b22be6f014200d100cd5e3c20cc30cdb1123d5eed6092103f300edefdf3befbd00dbfa30f7c9d4fde9c4c50cdfe23345a12d0db0041c021920a2e62ef009e9fdf5dd0efde7e24c8a39b7232243dff1f957f4d407357ffa06c824e90a36e51fef09aced0cef0c15bb0cfaf7ff3a0e03150efa03ef2a06d711d10009341e13fb01cb2dcca714551a2fde0d1ab725d0221bfa44aa04c2a01059c7d22c64d321a4d7b9100d23d330f7c70b2df5d901f51b09fcbdee2cf1e0abcada0cf824acf3401de2f52f2b0f16ef');
INSERT INTO loam_vectors VALUES (8589934613, 8589934597, 'remote:words/256', '\x0001523d9dcc163826ced8bb9bdceeb91b0d2442f0f1cb1221f7254de0142e5a7168d93ce9fe044812f7fbb3e3f314efc9c7fa343c57a030c4ff94d5d1f9c8fc3e330d24fc2600e2fd4ffd2aed4c9a0d5f2dbfd3de343fe71fe23ad9d1162b5bf412d925d5ed2e3ce907e9011de75848a5b7dad5f316dd1cc7fc2b98175aac8118021df66491a50ed1fc22eded471e2c030aafb55ffc2d1bbcb6efe3b6ad1d53455258cd6329de02c407c5cb10db360c0c11fb01541617164fae10f3f9b4c5122ed0ca9cb4ef16a00214cb0b99175ffde2290b452a31e01b10081dc42bc326fd85b6af6cd202fb97e98b225af8d743dfb1d201e315f7da11241ce2c6cd0d1cfef6fe');
INSERT INTO loam_vectors VALUES (8589934614, 8589934598, 'remote:words/256', '\x0001b401d1dc103341262d2235403cee0f171afd221ff83828d3d0cb15f9dacff30cf31d23f74029de3514a7e90d1cf3a950b51918dd001902fc2ab322f4fe16151ae5eab4eebae8b2fee91849dce6b1e32d052a05e1c3c3460394e6d30142e1b5e0efcfa9cf03dcd3124ed11701a5024018fb01b4f255ecdcd513eab50c12e4c6519413cd124b31d40fdb60e4d8001969d5278d0ddaed390a14e507cc050eeefe45bc23e4ddf706f411f51ae315fc40f7f40ebf0e372c0519111cbf1fcbcfee7f1352f30405c534d12e11274dacd7c2a4016fc7c41d40fb12a0c6cf03f71db42006d5193df0b90cf9091ff6e4cf2015bccfede131d23ed0061b1704d12a08fd0216');
INSERT INTO loam_vectors VALUES (8589934615, 8589934599, 'remote:words/256', '\x0001523d9dcc163826ced8bb9bdceeb91b0d2442f0f1cb1221f7254de0142e5a7168d93ce9fe044812f7fbb3e3f314efc9c7fa343c57a030c4ff94d5d1f9c8fc3e330d24fc2600e2fd4ffd2aed4c9a0d5f2dbfd3de343fe71fe23ad9d1162b5bf412d925d5ed2e3ce907e9011de75848a5b7dad5f316dd1cc7fc2b98175aac8118021df66491a50ed1fc22eded471e2c030aafb55ffc2d1bbcb6efe3b6ad1d53455258cd6329de02c407c5cb10db360c0c11fb01541617164fae10f3f9b4c5122ed0ca9cb4ef16a00214cb0b99175ffde2290b452a31e01b10081dc42bc326fd85b6af6cd202fb97e98b225af8d743dfb1d201e315f7da11241ce2c6cd0d1cfef6fe');
INSERT INTO loam_vectors VALUES (8589934616, 8589934600, 'remote:words/256', '\x0001ac21a7e6f50b660242483a1b3504fbe927e94dfa0a454de0cecc25f7eed1f320f83003fe41240920f8bdf2f906f2b04dd1001ed40c1bec04f4ae07e1f8dc0a09f1f49ac1e2ead427d30a4d03e5ce08070d0dead2f4ca2de7abd2eef43dfdd0c5f0b7cef10afe022b4b952c2bc8e90a131d149bfc3014eee11e09bde210d6de358136c0214153c306053b02d2ea426cd8fc980addeb19e518b6059df0d516212dea11db050129f30e121d1630fc1bfb0136caf40d3dff112003c520e4c8e7621d48ec08eea818f6ff22ff31cde8e2a6fe7de3a11f73ed28a1c3c80115f5b010feed2a5df2eae2191012d2b4e629fecbb7cbcf0ae52ca6123029c8cafe31f5f8e4');
INSERT INTO loam_vectors VALUES (8589934617, 8589934601, 'remote:words/256', '\x0001523d9dcc163826ced8bb9bdceeb91b0d2442f0f1cb1221f7254de0142e5a7168d93ce9fe044812f7fbb3e3f314efc9c7fa343c57a030c4ff94d5d1f9c8fc3e330d24fc2600e2fd4ffd2aed4c9a0d5f2dbfd3de343fe71fe23ad9d1162b5bf412d925d5ed2e3ce907e9011de75848a5b7dad5f316dd1cc7fc2b98175aac8118021df66491a50ed1fc22eded471e2c030aafb55ffc2d1bbcb6efe3b6ad1d53455258cd6329de02c407c5cb10db360c0c11fb01541617164fae10f3f9b4c5122ed0ca9cb4ef16a00214cb0b99175ffde2290b452a31e01b10081dc42bc326fd85b6af6cd202fb97e98b225af8d743dfb1d201e315f7da11241ce2c6cd0d1cfef6fe');
INSERT INTO loam_vectors VALUES (8589934618, 8589934602, 'remote:words/256', '\x0001c723b2e91e3d3f1a34442c283feb120402cb422a11593beaf8d1f428ceeaef200d20280c1a3eea17fdc90e180add9966d0f3faf0f333fdd6019afffdd60bfdf8f1f9cbecc303b425e2085bfee6b6e232f0f704dbcbc33fe6cdd501e321d6deebe3edc6f406fee60047c8271fd4d836fe050bcd0c2cfde50e16ece1f3f8b4e1268120cc072b45c317e327e2e90e0c57d203bf39cb064304f4f1fec703e0ebf440c527e7d9f21bf205fefef72a0d40170723e10222161c05020dce27c4bee67f3b3fdf13f0cf25f40e001924c1e3cdc80c65d7c52655e82fa6d4c3ecf20fdb0f01e80430f5b70cfd231bf1d0d22d09c0dabcd616d322afec4f43d2f6191707f619');
INSERT INTO loam_vectors VALUES (8589934619, 8589934603, 'remote:words/256', '\x0001523d9dcc163826ced8bb9bdceeb91b0d2442f0f1cb1221f7254de0142e5a7168d93ce9fe044812f7fbb3e3f314efc9c7fa343c57a030c4ff94d5d1f9c8fc3e330d24fc2600e2fd4ffd2aed4c9a0d5f2dbfd3de343fe71fe23ad9d1162b5bf412d925d5ed2e3ce907e9011de75848a5b7dad5f316dd1cc7fc2b98175aac8118021df66491a50ed1fc22eded471e2c030aafb55ffc2d1bbcb6efe3b6ad1d53455258cd6329de02c407c5cb10db360c0c11fb01541617164fae10f3f9b4c5122ed0ca9cb4ef16a00214cb0b99175ffde2290b452a31e01b10081dc42bc326fd85b6af6cd202fb97e98b225af8d743dfb1d201e315f7da11241ce2c6cd0d1cfef6fe');
INSERT INTO loam_vectors VALUES (8589934620, 8589934604, 'remote:words/256', '\x0001fd49bca5003754ef1a0a19f731ef1b0932162bfeea4844d8e2090424eeef2234dc2cf9191844f529f2b0071500e8814dd21d2027d251b404f9a1e3fbd614143dfe02c907da07c53fda3c3a03afd21511c6e9f1f701d323d5e8c1d9034d1be002f4e4abd42320f20f35b10df9f616edd80af3c1e82a22dcef16b2c41cdc82c141a11510dafe53daeffe4fedf10c1c7402f8953ced0c3df302e1edb8d3ec0b1d400d0e1a06f533dff9e0140dfd1c2b0bf611d2381e2c2c16de33b916b1b117601243e0f618b2fff521ef2207db10d9af0742feea3f56e31baad9a5100413ccebd2b9523801d2e8e7c324fecdab4dfb9bacbcae2eff21d4eb511ebbd6082118ee15');
INSERT INTO loam_vectors VALUES (8589934621, 8589934605, 'remote:words/256', '\x0001c301bddf0106670b5b2c2f2728221a1611cf4524f12f42e1d0f81813eacff11807390a02231ddb2812b2edfef5dac35ad00d01d91746eefef79b0fee060b1a141820cef2bef2c8f0df315300eccaf004f52312e9e1d536e6a1ee02e310d6d9e406d3aede08edde134ad01513c9f71cf623feaa0c2d16eb0408febaf014cfd1278529b50e1f2ccef9082e13dae60d7fef16b701e8ee3af50ed9eeba03fbf4033cc624f4ede10deae80d2c0420e14122d52dbdf21d1121130602d907bbd00c762758e4181baa24d31b0a1e4dbc0be99de64fcbdd3456e221b7d0d8000d0aeb06e8f0284b15e1141009f2f7deca0d02eeb3cad82c0912c4fd353ff1e61f25160bfe');
INSERT INTO loam_vectors VALUES (8589934622, 8589934606, 'remote:words/256', '\x0001523d9dcc163826ced8bb9bdceeb91b0d2442f0f1cb1221f7254de0142e5a7168d93ce9fe044812f7fbb3e3f314efc9c7fa343c57a030c4ff94d5d1f9c8fc3e330d24fc2600e2fd4ffd2aed4c9a0d5f2dbfd3de343fe71fe23ad9d1162b5bf412d925d5ed2e3ce907e9011de75848a5b7dad5f316dd1cc7fc2b98175aac8118021df66491a50ed1fc22eded471e2c030aafb55ffc2d1bbcb6efe3b6ad1d53455258cd6329de02c407c5cb10db360c0c11fb01541617164fae10f3f9b4c5122ed0ca9cb4ef16a00214cb0b99175ffde2290b452a31e01b10081dc42bc326fd85b6af6cd202fb97e98b225af8d743dfb1d201e315f7da11241ce2c6cd0d1cfef6fe');
INSERT INTO loam_vectors VALUES (8589934623, 8589934608, 'remote:words/256', '\x0001e927b4b9f824690c34272f02300014fc2df82b12f34939d5d7fe030fefd70822f42b000a2b3fee310bae001311e49560dd1a1f12f550c00605a506f0e1151b270707cdf5cc0ac128d92931eccbd2101ae2edf8f2f8d731e0d1ded8ff410ad3eaf8e5b4ca1901e92240a51e03d10e04ec1209aee62e0af2eb0ad1ce16ebb0cf4a9128e3fd104fdbeffc57efe10a2a7ffeffaa33ea0b3dec11e7faafdefbfd162de40e0bfefa39f6fefa120400062d09e612cf1e15322715eb1cbf22bba8165f173cde011ab113e223040f27c00bcba30c51e2dc3861d91fa2d6ab11091ccd0de3bc3235fbd4f4eded18fdc2c940f5b9a7c0c11ffc24bdee4c1fcce41d28140202');
INSERT INTO loam_vectors VALUES (4294967323, 4294967297, 'remote:words/256', '\x000113b132f162e9cafcc54bec40defbceed97f92e1305ecefe81907f80344360b5321ef0315a7b3cbfd18f8de7f05f53d9dcac600e10d3ce2e4ea0803dbe3f5c5c0e8b01ac93f492ed6ca1a6c2e1edcdda0f11e0555fef5a5f93fa00578e4ef481e48011fd7f957f2986a15ad023703f3fa10d6b20bfa6a20e624183be47f2acb4d03f02c00fddb0cdf4f20e3e8c1bc3e8de80d2e2e71c4faa9d80636d50fdac3e305bec55c0c19d60e0e0fa63dc9f3b0dff10237d7feca26f18e1bcf155b1c06f6ebfe28164f0cdc0a34e8e91713cf0f5ed4160192e9ef75c4dcc8417e1a7c3929df02440a163618b71129e33e391653152fb1420507de2736efc01c08f606f9de');
INSERT INTO loam_vectors VALUES (4294967324, 4294967298, 'remote:words/256', '\x0001e49534d443cfea1df024fcf911fde3f1e0e755e509e903ea09fa3f1c2f2b161b2efd0cd8a9b2bdcadcebd95ddcf529aefc13dee9e937dcf20df515ecffd2e4c8d8a91ed3320431dac5f67bed3eddfca4fe00f430dc20870c1fe53e420afb7afc402bf5d8e427d6a0300a9c1a4fe8cedf4b0ba028e72f57e5e62c27d2561df7210bf10c43caac16d546d5b7d6cfd22b81cbc9420c3bd712c2df1a2200edb5f4babccfc43ee911fef0253ba142ee05e7e21300410debcc2213b5fed9183021340e381417ec4036f7035dd4d6eefc980659d32d25b5add77fe303d23759db60fb2ff1153ae5f63514bd2b06f23830075515f3cd280e00da235104df2508e71ef69b');
INSERT INTO loam_vectors VALUES (4294967325, 4294967300, 'remote:words/256', '\x0001f2f039b03af212ef0c2fd32c3f051c0feb422f0211f8031410eb28ec3807d00d1d38e9f67db122c0ffd6d9e3edc5f7114b0fc9ebfb1caaafd011f60b25e1d5f8c828c4f25c06affbf03c04c83ce3e22cdc3d3652fe16e3053a36e9f5ff24ee602821fc2af4e7cdcc2805f8fc0b56e73f34f1d3ef12fd24f9beca2018f01005ef06010e5001fc0f01fddc01183812c5ad2c08db0c4cfcb4eafb0d1b1820f8fee7fc2acee3fbcc1cfa13f209697fcf37ff5c1afae5152ff1fa3910dae4ca3302fae5c1e4c3490794f3b0000d9abd1a15252b0925e6adcafbc8cff3cc420c32c12619f63500eeeb24c90afc180911ef210821c60802d20110daeaf9e006e2111fbe');
INSERT INTO loam_vectors VALUES (4294967326, 4294967302, 'remote:words/256', '\x00010fe92ca11dda1cbbe32bd73e4ae30b18e73f1007fb28362609bf5ef84300f6061e36c1f14fb5fbc0dcded208f1d22b023bfaaaeb1707d0beca0cf2d40ea7cd00f048b4eb2f20c8e90f3a2ace2d00c234e54e345d1614ed275528c0122120f74c34081d2d1214a2ad1802caec142fcc492216dffa010014f7bef02d17dfff19cd0912d7371529f301fdb4efeb25eed08b333ed02431e3d7b2e9181be9f905dd00ee3308e805f04e0011e21f7f79ef3a27510f12def827f5f925f5d80adf49edddd1c01bba5efe8615baf8098997331b3b43fcf1fe9adffdc7de0bd177f02bbd1e101052d911e700f5e61f3314021644e521b10f1fab1f2adac4f7f725df2512e2');
INSERT INTO loam_vectors VALUES (4294967327, 4294967304, 'remote:words/256', '\x0001eddc31c821fbdad3ea44f5711908241dbd594204e3cf3d3d11f437f740feeb0b3537d40b6999e6ebd7ebfff3e7d7ffe02f01c9f2f919c2a1e6fd08e635cac828b326d4075407cff9d13c31982ffad109c41d336b0204fe1d4237da191806f3382e0c2127f239adcf29e0f00b0661d32b3be2f3e315d11224d0c826171bf41bfbdc2bc05e0828fbccf1c220006501fbbe4813cc542ce7cbf5c9ebeffb1e20050de904d3d42df4f1152eea415a5b0a5af0390618de01090ef5481007d6021420cfebe43ce851fdc8f5b0d02781a30f0a1b46f5f2e781ac27d5b9d5cf67f02ea72ce00b64f63b1f16f90f082a15fc0053fc24c0050ae51e15c5f8dbef14fc0723d6');
INSERT INTO loam_vectors VALUES (4294967328, 4294967307, 'remote:words/256', '\x000126d01de51addf5c5ed25e8381cd7221bdc1b2ae5d7003a2501f512191800f0eb1c18dc0a3ed9f0ec04f9d6020cd512042aecc0f0dc08b8c0c0fef1d40aeed401bf24cc001c16cc07073c29c71ce8ef02d51f44531b212f1a231dc4380e1428392106184b0e25ace4fd0ad9030e35bd2f1f06cfe32dddf217dcdd1f1e08fc36edeb0aa633f920e0e10adcf3022afafcc5224bc2381ff9f1bfe404eadf13070313d4fcdfea1de5f1f603ec2d4650f92f1628002c07fa1a0a121af8fdf6ef32f9f5e0ee3ace4b02c906cbea08b8b4171824f7fcebde9ddae1decdebf37fce4ec61d0c292ff01d0a311fff06472d01ea3adcf3b5103baf3024d8d9e4f822d110f9df');
INSERT INTO loam_vectors VALUES (4294967329, 4294967308, 'remote:words/256', '\x000101483206e5eee6f929f41991307e300427ef4f09e63ac758e3bedceb35e334dbe4520931f6d3491a4d5c003acbe9da227f010ec8290b09afc2ccfd8dfb072ce6ca0e1e19c428d907e5f06dfd3d1331a8f637c2eee43748051238c5dadd5c443904ebd40195b2ffef2025052e23071f3ae107d3edf33315da4714f9c1e5e6e55a2c5b0315baddf5cdc52b0ce943356cde642aa457ff113ef6f11b01e24e1f0005dc21b912f9aee0d9a8081f38c8079e32fa05bde609a630e6c53a360e113ef94d7af8e678995d0439cac3d952a9fa1fef26f6453e500e0e0eeeb711cf42a65d1ce4f3111161a6e59e32bcf2f5f166321804fe471fa1cb1f18f2ce082434de1a4b');
INSERT INTO loam_vectors VALUES (4294967330, 4294967309, 'remote:words/256', '\x0001b22742acf4baece91dd350f742dad0eaef10570ace09e24ac8ffbf3025051d02ebcbee2928e4203d55196fbd0a17ee0317fdb7cf4de0ededa42121b0de2d3cb1af241eb5c4e5e23607dcf9a51f0a0ad41deb21f5fe1759decebfd6eaeb1604352476d249e49dbbf8091e3dfb1fe4d134c914febfd83504170afad7ddfa2ea2314a4748290cb729efca36fd3a1f0602dc1efaf2fbc761e51309e1aed7eab5d60703d8bc0b23f9ce03cc4f14d7d83035d3d65edc3afbd92e41c710151ac903d53dfc5f1bdaed0dc514f2c5c35dc9f4ddb1fffffeeb0cbe1a7715570ba939f01b54fd0f2ed124d4f5b10ae35e43b239d7b3dcf9af67d3c8e730f9e9e4e3d8fb81e4');
INSERT INTO loam_vectors VALUES (4294967331, 4294967312, 'remote:words/256', '\x0001f19e22e436302adbf4f6f13f0737335d3dd6f83c3a3804dece03fb09f205ea305c0a13d5e2f8cfbe2faa24ef4610db350420f1a104290df2d821cd2de40de10eb02f24fee703e81c07432836e5fd74100dee38ddec0a11aff824f6d02becda38ba07bcd031420de613ddda2521201cddea8a08cb6e07ca0bbc1319f03edaafd6e341f235440fda08e902133421022140d5b679b6a32ae7309ae65b00e2ffe7e9da1ce72320fe0dd2fde2ba4deafef63711cc2429a7503288e924f12d06e4120ae7c416c8fa6155c61820e0f2a338cc11e606f52dfdc925e409382ff3cfd1d0d911c92b3248f1c11ae32b2d404122c246d5ef43f4d20305e2816de5fbe4411e41');
INSERT INTO loam_vectors VALUES (4294967332, 4294967314, 'remote:words/256', '\x0001a7d8746aaa323a21e97816a9df578439de0091e459483cd643250b32841287527c0035e479c5f3e897639e32e5e20b21858b1c73129d61ae43656b562918f6c498626007af04738eb1a30a5c6862b055985f7f89be5134b784a3a9c621b6df745aa1a69140cf649f1d8aa7a2d9bad30bfa1da9dff5923b987bf2b4e0919056d9acbc174add7c0e03cbfd8d8fc97cab03a5ca8c82951f452be61faee37c8edb2ce7b50cf983990423f238f2b2a024f4f58b7e2c2a851679c5acbb342170e7b6eee8565855f535697847ccc496bd30315a3bf4de0b6d31b39dd43820637ff376efbbabce5d2cc216fa7b4f54d8101215a0ca1141629953dfa0024400debe3029a9');
INSERT INTO loam_vectors VALUES (4294967333, 4294967318, 'remote:words/256', '\x00011a230637f73ce662f4bc6a3cba38114315d9efe5f31dda3bd2df010ffcf4e5d11029f542db230ff211a6e3fee8399f12e6e860b3bc0222e4c2fa3bde113efe0ccfdad3d92248b80c0ff83c0cfadb3de5471bf8fcc50061021809040911e521ebe4cad145cfc045c006db0456f5cc14eabbb545e01e9be948d43d24a233c4cb128139081710b2d322e36bdd0ad4174ebddd0bd20fc25efa4cdfc83fec39b7d558bdfffcec4ee501e016f9be49d9e6c91417010a11f40a10f7b3380ceffbbb08253cbcddbcea161e4706c11f1f233ec90cdd31e71b1d1e3bf2bdefec25c3d9f5c34723174039f7d3160117e50f36344ec4d6a416f2cb052f2df0111618d0d128eb');
INSERT INTO loam_vectors VALUES (4294967334, 4294967320, 'remote:words/256', '\x000101f5c4cf051f1fb46604d9117f05cde9164817e83cff23f4edc853022b41e3f4023045d2eedad3f8fb00f093f8f5be51272128f7f31deffeccfce2dc1561d6f3f002f8dafc13c1f6d5e10417d649c524ed4a6ecf0ddcf5ed00168d01cbf93cff2d060517dc0c41ea19021f0cfbf1091653ecf80a0ceb052b01df3b12351fabd2332ec5ef387ba3176818da34f53c1911e7b8fa3ff10bfe4cb0ed1b3d6010cc17e14ddb10fce10919d3f83d4603d6f8fa30ded2ba03450df4c1e3f63edcfe090adc03073fbc2903efeb2b23d390c8cb4c0afe03f72026f60de9f0e81c52212d4a52caffcbd1cffdd00e11f3310519343326d90809c2fce6ffb018f308fbb6331c');
INSERT INTO loam_vectors VALUES (4294967335, 4294967322, 'remote:words/256', '\x00019c250fff07cbeab3f3c7d8c899b90d131eeecb02dabcf3fcd6d7fa2fac0dc3f3fe1724e7160cd7d53d20d5f839ffed32fb42cdea2c5a4de98360f5203026fd3d01d6e321feecedcdf9e20f2b62004359fdecae0d21b903b8f31581fe29efdd33940426eff12ca6a90718f818dfa00005ccdaeee52c4db8a9dff1bba809fdf3384d060bee120be3ce1941f1788d5f27fdf8c3281e2030f9e4d5f7dd03da09ea30acf0f0dbedd4e6e3e90ad5c62369f6372218146525d00ec00f1a293916092fefff1e0cf4662e0ecf43d3bd25061ff5c6d298c4f8ffb0fdc3d43fff34c8eca1e141d91a0ddaddd32646202f372fd1a7dff836b9f09d0237f0fbf337aad876a42c');
INSERT INTO loam_vectors VALUES (21474836484, 21474836481, 'remote:words/256', '\x0001ad1bdfec331d1d224df9e1d87f36350fe4f4101f99fcff26a2ede451ef3e17483a33da2e32e50cfbf0250f1c4719cbe51c153c0347dcaaecb9ed16c72c221440fce7bed10a111be8d1fd20f809c6c018f7e51467fe3ee8fa3c11e1edecf5dcf437423b4b4ac0eddcd517231d3cc7e424ece8fededbc8acde00e900723e3306c904fa81000d95192c2fee0612fffe133aecfaf22af5c922d2ac0709ec14fa130f03b8eae2e5faf9bc40143044e52113ade4fcedc8e82b3e16f10ce1feba16efc2063f2cc13d07d18942c32856c21de03fd12dfa0056be13f3bb010cbf050ae81008a725fe2c739cdf17f227429efad5d8dbf02d4aeb011d03dd1a0029aceeceb8');
INSERT INTO loam_vectors VALUES (21474836485, 21474836482, 'remote:words/256', '\x0001593a1ae901456aa2a1e1de8306df8fe61c07f2a9c77ac624d1dea516374fd571413da29c0094ea72e06e7f87faee474d383117e1f4ef8e079d21b1144b8dcab7595d7c827aeceb9510511f2249b2d8ae4ed2e06c908cda2f6d35df6fbff5c6cca9bbcbd4e793f84e24be9c6776def2fe39c1b9e6e76334b44d3a9479cb38cdbed1ed1ecc15419d390c2a62907a43783a5a6155f19a1dbc701c11c77831cec3fced07b802fb283f15409d5f32c147017df7da81fee6318c20f6ea38402862c0b664ac8d5b2218eed5d70fb5f59b4b2f1316c2f71a90c1e60748ae4774218404fa9577bd2a38f310a0a00704c5f6b4db23b5faea29db3b35dadcf5035b504b77d6');
INSERT INTO loam_vectors VALUES (21474836486, 21474836483, 'remote:words/256', '\x0001593a1ae901456aa2a1e1de8306df8fe61c07f2a9c77ac624d1dea516374fd571413da29c0094ea72e06e7f87faee474d383117e1f4ef8e079d21b1144b8dcab7595d7c827aeceb9510511f2249b2d8ae4ed2e06c908cda2f6d35df6fbff5c6cca9bbcbd4e793f84e24be9c6776def2fe39c1b9e6e76334b44d3a9479cb38cdbed1ed1ecc15419d390c2a62907a43783a5a6155f19a1dbc701c11c77831cec3fced07b802fb283f15409d5f32c147017df7da81fee6318c20f6ea38402862c0b664ac8d5b2218eed5d70fb5f59b4b2f1316c2f71a90c1e60748ae4774218404fa9577bd2a38f310a0a00704c5f6b4db23b5faea29db3b35dadcf5035b504b77d6');
SELECT pg_catalog.setval('loam_shards_id_seq', 7, true);
ALTER TABLE loam_receipts
    ADD CONSTRAINT "a newer Loam has upgraded the store, so restart this process" CHECK ((format >= 2)) NOT VALID;
ALTER TABLE ONLY loam_erasures
    ADD CONSTRAINT loam_erasures_pkey PRIMARY KEY (place);
ALTER TABLE ONLY loam_memories
    ADD CONSTRAINT loam_memories_pkey PRIMARY KEY (place);
ALTER TABLE ONLY loam_memories
    ADD CONSTRAINT loam_memories_tenant_id_key UNIQUE (tenant, id);
ALTER TABLE ONLY loam_mentions
    ADD CONSTRAINT loam_mentions_pkey PRIMARY KEY (hash, block);
ALTER TABLE ONLY loam_positions
    ADD CONSTRAINT loam_positions_pkey PRIMARY KEY (place);
ALTER TABLE ONLY loam_receipts
    ADD CONSTRAINT loam_receipts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY loam_shards
    ADD CONSTRAINT loam_shards_pkey PRIMARY KEY (id);
ALTER TABLE ONLY loam_shards
    ADD CONSTRAINT loam_shards_tenant_user_session_scope_key UNIQUE (tenant, "user", session, scope);
ALTER TABLE ONLY loam_states
    ADD CONSTRAINT loam_states_pkey PRIMARY KEY (tenant, kind, key);
ALTER TABLE ONLY loam_use_positions
    ADD CONSTRAINT loam_use_positions_pkey PRIMARY KEY (place);
ALTER TABLE ONLY loam_uses
    ADD CONSTRAINT loam_uses_pkey PRIMARY KEY (place, occasion);
ALTER TABLE ONLY loam_vectors
    ADD CONSTRAINT loam_vectors_pkey PRIMARY KEY (written);
ALTER TABLE ONLY loam_vectors
    ADD CONSTRAINT loam_vectors_place_model_key UNIQUE (place, model);
CREATE INDEX loam_memories_changed_idx ON loam_memories USING btree (changed) WHERE (changed IS NOT NULL);
CREATE INDEX loam_memories_digest_place_idx ON loam_memories USING btree (digest, place) WHERE (digest IS NOT NULL);
CREATE INDEX loam_memories_key_place_idx ON loam_memories USING btree (key, place) WHERE (key IS NOT NULL);
CREATE INDEX loam_memories_key_place_idx1 ON loam_memories USING btree (key, place) WHERE ((key IS NOT NULL) AND (status = ANY (ARRAY['active'::text, 'contested'::text])));
CREATE INDEX loam_mentions_block_idx ON loam_mentions USING btree (block);
CREATE INDEX loam_positions_place_idx ON loam_positions USING btree (place) WHERE forgets;
CREATE INDEX loam_state_mentions_hash_idx ON loam_state_mentions USING btree (hash);
CREATE INDEX loam_state_mentions_tenant_kind_key_idx ON loam_state_mentions USING btree (tenant, kind, key);
CREATE INDEX loam_states_user_tenant_idx ON loam_states USING btree ("user", tenant) WHERE ("user" <> ''::text);
CREATE INDEX loam_uses_user_idx ON loam_uses USING btree ("user") WHERE ("user" <> ''::text);
ALTER TABLE ONLY loam_state_mentions
    ADD CONSTRAINT loam_state_mentions_tenant_kind_key_fkey FOREIGN KEY (tenant, kind, key) REFERENCES loam_states(tenant, kind, key) ON DELETE CASCADE;
ALTER TABLE ONLY loam_uses
    ADD CONSTRAINT loam_uses_place_fkey FOREIGN KEY (place) REFERENCES loam_memories(place) ON DELETE CASCADE;
ALTER TABLE ONLY loam_vectors
    ADD CONSTRAINT loam_vectors_place_fkey FOREIGN KEY (place) REFERENCES loam_memories(place) ON DELETE CASCADE;
