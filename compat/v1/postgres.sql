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
    checksum bigint
);
ALTER TABLE ONLY loam_memories ALTER COLUMN speaker SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN ref SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN tags SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN metadata SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN audit SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN text SET STATISTICS 0;
ALTER TABLE ONLY loam_memories ALTER COLUMN checksum SET STATISTICS 0;
CREATE TABLE loam_positions (
    place bigint NOT NULL,
    token bigint NOT NULL
);
CREATE TABLE loam_receipts (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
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
INSERT INTO loam_memories VALUES (4294967297, 4294967299, 'default', 'dyvm5bf5jdbr', 7595944997241505477, 'team', 'fact', 'db', 'superseded', false, 3, false, 1735689600000000, 1767225600000000, 1798215334211962, 1798215334248205, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.211962Z","status":"active"},{"action":"supersede","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.248205Z","ref":"5nyjvk9nak3v","status":"superseded","until":"2026-01-01T00:00:00Z"}]', 'Orders are in MySQL', -357153192);
INSERT INTO loam_memories VALUES (4294967298, NULL, 'default', '5nyjvk9nak3v', 5671600560580359831, 'team', 'fact', 'db', 'active', false, 3, true, 1767225600000000, NULL, 1798215334248205, NULL, NULL, 'cli', 'ana', NULL, NULL, 'docs/db.md:3', '["ops","db"]', NULL, '[{"type":"supersedes","to":"dyvm5bf5jdbr"}]', '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.248205Z","status":"active"}]', 'Orders are in PostgreSQL', 2135993204);
INSERT INTO loam_memories VALUES (4294967300, 4294967301, 'default', 'nhy9k4deebb6', -7125338760855880301, 'team', 'fact', NULL, 'superseded', false, 3, false, 1798215334286708, 1798215334322190, 1798215334286708, 1798215334322190, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.286708Z","status":"active"},{"action":"supersede","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.32219Z","reason":"too short","ref":"r57bwv6ms0ds","status":"superseded","until":"2026-12-25T16:15:34.32219Z"}]', 'Calls time out in 10 s', 803413274);
INSERT INTO loam_memories VALUES (4294967302, 4294967305, 'default', 'r57bwv6ms0ds', -3752896782264830095, 'team', 'fact', NULL, 'superseded', false, 3, false, 1798215334322190, 1798215334398448, 1798215334322190, 1798215334398448, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, '[{"type":"supersedes","to":"nhy9k4deebb6"}]', '[{"action":"supersede","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.32219Z","reason":"too short","status":"active"},{"action":"fork","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.355536Z","ref":"6ydxehdr2h5v","status":"active"},{"action":"merge","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.398448Z","ref":"wd6bdbjsy8p9","status":"superseded","until":"2026-12-25T16:15:34.398448Z"}]', 'Calls time out in 30 s', -2049755570);
INSERT INTO loam_memories VALUES (4294967304, 4294967306, 'default', '6ydxehdr2h5v', 8901466260366964213, 'team', 'fact', NULL, 'superseded', false, 3, false, 1798215334355536, 1798215334398448, 1798215334355536, 1798215334398448, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, '[{"type":"derived_from","to":"r57bwv6ms0ds"}]', '[{"action":"fork","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.355536Z","status":"active"},{"action":"merge","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.398448Z","ref":"wd6bdbjsy8p9","status":"superseded","until":"2026-12-25T16:15:34.398448Z"}]', 'In tests, calls time out in 1 s', 1177034653);
INSERT INTO loam_memories VALUES (4294967307, NULL, 'default', 'wd6bdbjsy8p9', -4223507923355906619, 'team', 'fact', NULL, 'active', false, 3, false, 1798215334398448, NULL, 1798215334398448, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, '[{"type":"derived_from","to":"r57bwv6ms0ds"},{"type":"derived_from","to":"6ydxehdr2h5v"}]', '[{"action":"merge","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.398448Z","status":"active"}]', 'Calls time out in 30 s, or 1 s in tests', -1055738283);
INSERT INTO loam_memories VALUES (4294967309, 4294967310, 'default', 'qzcxskz5547m', -3490480632234983081, 'team', 'fact', NULL, 'active', false, 3, false, 1798215334475403, NULL, 1798215334475403, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.475403Z","status":"active"}]', 'Flags may stay', -1207757531);
INSERT INTO loam_memories VALUES (4294967308, 4294967311, 'default', '7pfm2npffg4x', 7118055163791741161, 'team', 'fact', NULL, 'contested', false, 3, false, 1798215334439955, NULL, 1798215334439955, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, '[{"type":"contested_by","to":"qzcxskz5547m"}]', '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.439955Z","status":"active"},{"action":"contest","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.510633Z","reason":"they differ","ref":"qzcxskz5547m","status":"contested"}]', 'Flags go after a month', -1223506583);
INSERT INTO loam_memories VALUES (4294967312, 4294967313, 'default', 'kpw7khq4rvq9', -149866341469653891, 'team', 'fact', NULL, 'retracted', false, 3, false, 1798215334544108, NULL, 1798215334544108, 1798215334582494, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.544108Z","status":"active"},{"action":"retract","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.582494Z","reason":"it is not","status":"retracted"}]', 'The moon is cheese', -1694214932);
INSERT INTO loam_memories VALUES (4294967314, 4294967315, 'default', '09fwya2pgwkk', 5268556066836248655, 'team', 'fact', NULL, 'active', false, 2, false, 1798215334637315, NULL, 1798215334637315, NULL, 32472144000000000, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.637315Z","status":"active"},{"action":"set","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.694673Z","change":"importance 3 → 2, expires never → 2999-01-01T00:00:00Z","status":"active"}]', 'Invoices', 47384269);
INSERT INTO loam_memories VALUES (8589934593, NULL, 'default', 'jb9g8vw5xqqm', 7739121597925311587, 'team', 'fact', NULL, 'active', true, 3, false, 1798215334833441, NULL, 1798215334833441, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.833441Z","status":"active"}]', 'I prefer tabs', -1911144313);
INSERT INTO loam_memories VALUES (12884901889, NULL, 'default', 'tmvkdxrc2m87', 1720484946375014063, 'team', 'working', NULL, 'active', true, 3, false, 1798215334871545, NULL, 1798215334871545, NULL, 32472144000000000, 'cli', 'ana', 'work', NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"work"},"time":"2026-12-25T16:15:34.871545Z","status":"active"}]', 'Half way through the refactor', -1601005687);
INSERT INTO loam_memories VALUES (17179869185, NULL, 'other', 'gybjenx8ce8s', -6562803889001410857, 'team', 'fact', NULL, 'active', false, 3, false, 1798215334903843, NULL, 1798215334903843, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.903843Z","status":"active"}]', 'Another tenant''s', 1698073527);
INSERT INTO loam_memories VALUES (4294967318, 4294967319, 'default', 'hen2rzktjgjm', -6305495468830994943, 'team', 'fact', NULL, 'archived', false, 3, false, 1798215334939255, NULL, 1798215334939255, 1798215334972485, NULL, 'cli', 'ana', NULL, NULL, NULL, '["stale"]', NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.939255Z","status":"active"},{"action":"archive","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.972485Z","reason":"drop_label: stale","status":"archived"}]', 'The old office has a kettle', -418851790);
INSERT INTO loam_memories VALUES (21474836481, NULL, 'default', '3qmhjr5tb0mw', NULL, 'chats', 'episode', NULL, 'active', false, 3, false, 1772625600000001, NULL, 1798215335003759, NULL, NULL, 'cli', 'ana', 'chat', 'Zoë', NULL, NULL, NULL, NULL, '[{"action":"import","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:35.003759Z","status":"active"}]', 'We land in Lisbon on 3 May', -272927473);
INSERT INTO loam_memories VALUES (21474836482, NULL, 'default', 'ec40rkpv7612', NULL, 'chats', 'episode', NULL, 'active', false, 3, false, 1798215335003759, NULL, 1798215335003759, NULL, NULL, 'cli', 'ana', 'chat', NULL, NULL, NULL, '{"channel":"#旅行"}', NULL, '[{"action":"import","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:35.003759Z","status":"active"}]', 'ok', 2015570235);
INSERT INTO loam_memories VALUES (21474836483, NULL, 'default', 'akwzehrts60t', NULL, 'chats', 'episode', NULL, 'active', false, 3, false, 1798215335003759, NULL, 1798215335003759, NULL, NULL, 'cli', 'ana', 'chat', NULL, NULL, NULL, '{"channel":"#旅行"}', NULL, '[{"action":"import","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:35.003759Z","status":"active"}]', 'ok', -1041409152);
INSERT INTO loam_memories VALUES (8589934594, NULL, 'default', 'anvf5vv7pfyp', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798215335030910, NULL, 1798215335030910, NULL, NULL, 'cli', 'ana', 'trip', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"trip","dedup_key":"44bb4adbebae469c36e0e35d588f75ff1f88beef73535afd3e7dfa4a292399a6","kind":"demoted_message","message":"0","schema_version":"1","scope":"team","turn":"0"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.03091Z","status":"active"}]', 'Book room 100 at the Avenida.', -397262198);
INSERT INTO loam_memories VALUES (8589934595, NULL, 'default', 'ev73b0j4zp2p', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798215335030910, NULL, 1798215335030910, NULL, NULL, 'cli', 'ana', 'trip', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"trip","dedup_key":"f3c2ae3f3313b25abf57bb7f36187d2836d975b6c2bc121308f97378619e13c5","kind":"demoted_message","message":"1","schema_version":"1","scope":"team","turn":"0"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.03091Z","status":"active"}]', 'Booked.', 391315342);
INSERT INTO loam_memories VALUES (8589934596, NULL, 'default', 'zbev5ctdk6ww', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798215335069753, NULL, 1798215335069753, NULL, NULL, 'cli', 'ana', 'trip', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"trip","dedup_key":"044546b81f9745bbdbae5979b530927b76292ca8116d543fb28563bd4c95e414","kind":"demoted_message","message":"2","schema_version":"1","scope":"team","turn":"1"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.069753Z","status":"active"}]', 'Book room 101 at the Avenida.', 1288780541);
INSERT INTO loam_memories VALUES (8589934597, NULL, 'default', '5f2rzkcr7ace', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798215335069753, NULL, 1798215335069753, NULL, NULL, 'cli', 'ana', 'trip', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"trip","dedup_key":"f3c2ae3f3313b25abf57bb7f36187d2836d975b6c2bc121308f97378619e13c5","kind":"demoted_message","message":"3","schema_version":"1","scope":"team","turn":"1"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.069753Z","status":"active"}]', 'Booked.', 139408187);
INSERT INTO loam_memories VALUES (8589934598, NULL, 'default', 'an92g3q0zz7r', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798215335098157, NULL, 1798215335098157, NULL, NULL, 'cli', 'ana', 'trip', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"trip","dedup_key":"75cf6c9355d82b3c45bb54995a9b6fb7bb2d7d64692ea2093eeaa51ba541b409","kind":"demoted_message","message":"4","schema_version":"1","scope":"team","turn":"2"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.098157Z","status":"active"}]', 'Book room 102 at the Avenida.', -1518099468);
INSERT INTO loam_memories VALUES (8589934599, NULL, 'default', 'qg1zh4138ccx', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798215335098157, NULL, 1798215335098157, NULL, NULL, 'cli', 'ana', 'trip', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"trip","dedup_key":"f3c2ae3f3313b25abf57bb7f36187d2836d975b6c2bc121308f97378619e13c5","kind":"demoted_message","message":"5","schema_version":"1","scope":"team","turn":"2"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.098157Z","status":"active"}]', 'Booked.', 1061519057);
INSERT INTO loam_memories VALUES (8589934600, NULL, 'default', 'nw3r4eecnj2r', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798215335130440, NULL, 1798215335130440, NULL, NULL, 'cli', 'ana', 'trip', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"trip","dedup_key":"c19383581176656af6bed81b78b354f0c9e1f0d03793227e1130e21fce894ba5","kind":"demoted_message","message":"6","schema_version":"1","scope":"team","turn":"3"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.13044Z","status":"active"}]', 'Book room 103 at the Avenida.', 1826936734);
INSERT INTO loam_memories VALUES (8589934601, NULL, 'default', 'z7ysaxw2s2rd', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798215335130440, NULL, 1798215335130440, NULL, NULL, 'cli', 'ana', 'trip', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"trip","dedup_key":"f3c2ae3f3313b25abf57bb7f36187d2836d975b6c2bc121308f97378619e13c5","kind":"demoted_message","message":"7","schema_version":"1","scope":"team","turn":"3"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.13044Z","status":"active"}]', 'Booked.', 1328769211);
INSERT INTO loam_memories VALUES (8589934602, NULL, 'default', '6tqegqz0skjb', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798215335162985, NULL, 1798215335162985, NULL, NULL, 'cli', 'ana', 'trip', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"trip","dedup_key":"a6290fa19aa4c893b3f274796eb2ae5e028eec778934c3926113200dd2ab4747","kind":"demoted_message","message":"8","schema_version":"1","scope":"team","turn":"4"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.162985Z","status":"active"}]', 'Book room 104 at the Avenida.', -885296147);
INSERT INTO loam_memories VALUES (8589934603, NULL, 'default', '0t861hzvgdwe', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798215335162985, NULL, 1798215335162985, NULL, NULL, 'cli', 'ana', 'trip', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"trip","dedup_key":"f3c2ae3f3313b25abf57bb7f36187d2836d975b6c2bc121308f97378619e13c5","kind":"demoted_message","message":"9","schema_version":"1","scope":"team","turn":"4"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.162985Z","status":"active"}]', 'Booked.', 1680554345);
INSERT INTO loam_memories VALUES (8589934605, NULL, 'default', 'mg3aww5fc52p', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798215335212493, NULL, 1798215335212493, NULL, NULL, 'cli', 'ana', 'trip', 'user', NULL, NULL, '{"chat_role":"user","conversation_id":"trip","dedup_key":"0fe42d5af2942e964ed7374680f4f628789140910ef68f9e400557fadb9b9db6","kind":"demoted_message","message":"10","schema_version":"1","scope":"team","turn":"5"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.212493Z","status":"active"}]', 'Book room 105 at the Avenida.', 885162938);
INSERT INTO loam_memories VALUES (8589934606, NULL, 'default', 'ygtg10d6gnzk', NULL, 'team', 'episode', NULL, 'active', true, 3, false, 1798215335212493, NULL, 1798215335212493, NULL, NULL, 'cli', 'ana', 'trip', 'assistant', NULL, NULL, '{"chat_role":"assistant","conversation_id":"trip","dedup_key":"f3c2ae3f3313b25abf57bb7f36187d2836d975b6c2bc121308f97378619e13c5","kind":"demoted_message","message":"11","schema_version":"1","scope":"team","turn":"5"}', NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.212493Z","status":"active"}]', 'Booked.', 1910168998);
INSERT INTO loam_memories VALUES (8589934604, 8589934607, 'default', 'h8t99d7d6xgz', 4947667881888332163, 'team', 'summary', NULL, 'superseded', true, 3, false, 1798215335177691, 1798215335224565, 1798215335177691, 1798215335224565, NULL, 'cli', 'ana', 'trip', NULL, 'turns 1-1', NULL, '{"chat_role":"system","conversation_id":"trip","dedup_key":"596ebeac0be42896bd8292b5b9eecef55cd200568498b5777c59fc3b0471259c","kind":"compaction_summary","schema_version":"1","scope":"team"}', '[{"type":"derived_from","to":"anvf5vv7pfyp"},{"type":"derived_from","to":"ev73b0j4zp2p"}]', '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.177691Z","status":"active"},{"action":"supersede","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.224565Z","ref":"36sjpm0m2f02","status":"superseded","until":"2026-12-25T16:15:35.224565Z"}]', 'user: Book room 100 at the Avenida.
assistant: Booked.', 1675671374);
INSERT INTO loam_memories VALUES (8589934608, NULL, 'default', '36sjpm0m2f02', 7256300793880771223, 'team', 'summary', NULL, 'active', true, 3, false, 1798215335224565, NULL, 1798215335224565, NULL, NULL, 'cli', 'ana', 'trip', NULL, 'turns 1-2', NULL, '{"chat_role":"system","conversation_id":"trip","dedup_key":"8d5d1006d706f8f70506b33f56f5e37e6f3be7e86a8a46edd0808db03b65323a","kind":"compaction_summary","schema_version":"1","scope":"team"}', '[{"type":"derived_from","to":"zbev5ctdk6ww"},{"type":"derived_from","to":"5f2rzkcr7ace"},{"type":"supersedes","to":"h8t99d7d6xgz"}]', '[{"action":"remember","actor":{"user":"ana","agent":"cli","session":"trip"},"time":"2026-12-25T16:15:35.224565Z","status":"active"}]', 'user: Book room 100 at the Avenida.
user: Book room 101 at the Avenida.
assistant: Booked.', 1642024482);
INSERT INTO loam_memories VALUES (4294967320, 4294967321, 'default', 'ke1kxdtbka5e', -612016734021335837, 'team', 'fact', NULL, 'active', false, 5, false, 1798215335268080, NULL, 1798215335268080, NULL, NULL, 'cli', 'ana', NULL, NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:35.26808Z","status":"active"},{"action":"promote","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:35.631641Z","change":"docs/learnings.md","status":"active"}]', 'Releases go out through the Argo pipeline', 474159681);
INSERT INTO loam_memories VALUES (4294967322, NULL, 'default', 'xyaahgg2a7br', 4761734355899976613, 'team', 'fact', 'diet', 'active', false, 3, false, 1798215335731918, NULL, 1798215335731918, NULL, NULL, 'api', 'ana', 'trip', NULL, NULL, NULL, NULL, NULL, '[{"action":"remember","actor":{"user":"ana","agent":"api","session":"trip"},"time":"2026-12-25T16:15:35.731918Z","status":"active"}]', 'Ana is vegetarian', -1358555307);
INSERT INTO loam_positions VALUES (4294967317, 4675085379838905333);
INSERT INTO loam_positions VALUES (8589934593, 4552367561149250389);
INSERT INTO loam_positions VALUES (12884901889, 1442341969597775421);
INSERT INTO loam_positions VALUES (17179869185, 4193016809667208863);
INSERT INTO loam_positions VALUES (4294967318, 5498709446225183257);
INSERT INTO loam_positions VALUES (4294967319, 1919213527706654421);
INSERT INTO loam_positions VALUES (21474836483, 6616987993133574327);
INSERT INTO loam_positions VALUES (8589934595, 5738712623618341147);
INSERT INTO loam_positions VALUES (8589934597, 341270583288471297);
INSERT INTO loam_positions VALUES (8589934599, 2028143830651017501);
INSERT INTO loam_positions VALUES (8589934601, 7642626171045425043);
INSERT INTO loam_positions VALUES (8589934603, 2831710234715102543);
INSERT INTO loam_positions VALUES (8589934604, 6778908744099305527);
INSERT INTO loam_positions VALUES (8589934606, 8738191264229731713);
INSERT INTO loam_positions VALUES (8589934608, 351283955087318259);
INSERT INTO loam_positions VALUES (4294967320, 879979994688558437);
INSERT INTO loam_positions VALUES (4294967321, 1004990176327576011);
INSERT INTO loam_positions VALUES (4294967322, 234010365972343291);
INSERT INTO loam_positions VALUES (12884901890, 2210203222942962615);
INSERT INTO loam_positions VALUES (8589934623, 5568587152581205095);
INSERT INTO loam_positions VALUES (4294967335, 6681355671962541085);
INSERT INTO loam_positions VALUES (21474836486, 8858511084505089347);
INSERT INTO loam_receipts VALUES (610701670088163397, '2026-12-25 16:15:34.213184+00');
INSERT INTO loam_receipts VALUES (5816350330254156145, '2026-12-25 16:15:34.2537+00');
INSERT INTO loam_receipts VALUES (395355950396709217, '2026-12-25 16:15:34.289687+00');
INSERT INTO loam_receipts VALUES (717163901303446713, '2026-12-25 16:15:34.326682+00');
INSERT INTO loam_receipts VALUES (8084700656742431309, '2026-12-25 16:15:34.360419+00');
INSERT INTO loam_receipts VALUES (7446513095728275149, '2026-12-25 16:15:34.411249+00');
INSERT INTO loam_receipts VALUES (4309072015470472011, '2026-12-25 16:15:34.443317+00');
INSERT INTO loam_receipts VALUES (1000367125131009899, '2026-12-25 16:15:34.478397+00');
INSERT INTO loam_receipts VALUES (783445174894043419, '2026-12-25 16:15:34.514197+00');
INSERT INTO loam_receipts VALUES (4192242023371349323, '2026-12-25 16:15:34.547322+00');
INSERT INTO loam_receipts VALUES (7411979497782777921, '2026-12-25 16:15:34.587756+00');
INSERT INTO loam_receipts VALUES (7434452400689207873, '2026-12-25 16:15:34.643116+00');
INSERT INTO loam_receipts VALUES (4516934905100997161, '2026-12-25 16:15:34.699529+00');
INSERT INTO loam_receipts VALUES (3363991728022439663, '2026-12-25 16:15:34.737558+00');
INSERT INTO loam_receipts VALUES (9183175500507489473, '2026-12-25 16:15:34.789379+00');
INSERT INTO loam_receipts VALUES (5665495325147933037, '2026-12-25 16:15:34.793479+00');
INSERT INTO loam_receipts VALUES (4972864712585970105, '2026-12-25 16:15:34.835115+00');
INSERT INTO loam_receipts VALUES (2905681835927514719, '2026-12-25 16:15:34.872748+00');
INSERT INTO loam_receipts VALUES (4609235409269280433, '2026-12-25 16:15:34.905359+00');
INSERT INTO loam_receipts VALUES (690673267376662407, '2026-12-25 16:15:34.94205+00');
INSERT INTO loam_receipts VALUES (2405838012668202867, '2026-12-25 16:15:34.973836+00');
INSERT INTO loam_receipts VALUES (9096031004772176581, '2026-12-25 16:15:35.006044+00');
INSERT INTO loam_receipts VALUES (2293782769046541699, '2026-12-25 16:15:35.034067+00');
INSERT INTO loam_receipts VALUES (5299630183387539475, '2026-12-25 16:15:35.072731+00');
INSERT INTO loam_receipts VALUES (4439942187385685895, '2026-12-25 16:15:35.1013+00');
INSERT INTO loam_receipts VALUES (1406804156302176185, '2026-12-25 16:15:35.136457+00');
INSERT INTO loam_receipts VALUES (6773531680806425485, '2026-12-25 16:15:35.166201+00');
INSERT INTO loam_receipts VALUES (3151127269210461297, '2026-12-25 16:15:35.176865+00');
INSERT INTO loam_receipts VALUES (6953187150834056831, '2026-12-25 16:15:35.179764+00');
INSERT INTO loam_receipts VALUES (8499709150911316109, '2026-12-25 16:15:35.216816+00');
INSERT INTO loam_receipts VALUES (8421822591474631675, '2026-12-25 16:15:35.223663+00');
INSERT INTO loam_receipts VALUES (6051465967182631495, '2026-12-25 16:15:35.225617+00');
INSERT INTO loam_receipts VALUES (4057092297526710331, '2026-12-25 16:15:35.27065+00');
INSERT INTO loam_receipts VALUES (6789062858770643223, '2026-12-25 16:15:35.305277+00');
INSERT INTO loam_receipts VALUES (1292749868339286905, '2026-12-25 16:15:35.335377+00');
INSERT INTO loam_receipts VALUES (929073166022122907, '2026-12-25 16:15:35.369419+00');
INSERT INTO loam_receipts VALUES (3157980897960102425, '2026-12-25 16:15:35.4002+00');
INSERT INTO loam_receipts VALUES (8205546139228250949, '2026-12-25 16:15:35.427399+00');
INSERT INTO loam_receipts VALUES (3682619063119390493, '2026-12-25 16:15:35.535906+00');
INSERT INTO loam_receipts VALUES (6806912210034152179, '2026-12-25 16:15:35.536869+00');
INSERT INTO loam_receipts VALUES (2497186824652146047, '2026-12-25 16:15:35.537327+00');
INSERT INTO loam_receipts VALUES (6201901277580796005, '2026-12-25 16:15:35.633593+00');
INSERT INTO loam_receipts VALUES (1497290734830893119, '2026-12-25 16:15:35.648584+00');
INSERT INTO loam_receipts VALUES (5224026157858726347, '2026-12-25 16:15:35.687755+00');
INSERT INTO loam_receipts VALUES (1980285303934400159, '2026-12-25 16:15:35.736207+00');
INSERT INTO loam_receipts VALUES (8985304674510946145, '2026-12-25 16:15:35.784067+00');
INSERT INTO loam_receipts VALUES (3645254675560409301, '2026-12-25 16:15:35.787481+00');
INSERT INTO loam_receipts VALUES (4407652853136402161, '2026-12-25 16:15:35.789368+00');
INSERT INTO loam_receipts VALUES (4673058238843011635, '2026-12-25 16:15:35.7923+00');
INSERT INTO loam_receipts VALUES (6595715426086395033, '2026-12-25 16:15:35.798359+00');
INSERT INTO loam_receipts VALUES (8969809262500572337, '2026-12-25 16:15:35.800763+00');
INSERT INTO loam_receipts VALUES (8074502083107377677, '2026-12-25 16:15:35.804919+00');
INSERT INTO loam_receipts VALUES (8036507859773334383, '2026-12-25 16:15:35.808008+00');
INSERT INTO loam_receipts VALUES (5523659843115756071, '2026-12-25 16:15:35.815741+00');
INSERT INTO loam_shards OVERRIDING SYSTEM VALUE VALUES (4, 'other', '', '', 'team', 1, 4193016809667208863);
INSERT INTO loam_shards OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'ana', 'work', 'team', 2, 2210203222942962615);
INSERT INTO loam_shards OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'ana', '', 'team', 31, 5568587152581205095);
INSERT INTO loam_shards OVERRIDING SYSTEM VALUE VALUES (1, 'default', '', '', 'team', 39, 6681355671962541085);
INSERT INTO loam_shards OVERRIDING SYSTEM VALUE VALUES (5, 'default', '', '', 'chats', 6, 8858511084505089347);
INSERT INTO loam_states VALUES ('default', 'memory.erased', 'f9amvxc0gnz5', '', '', 6916383128756559489, '{"action":"erase","actor":{"user":"ana","agent":"cli"},"time":"2026-12-25T16:15:34.779395Z"}');
INSERT INTO loam_states VALUES ('default', 'memory.state', '7c2f27ca6355acca63bde950d509d4cb', 'ana', '', 2190295124169692625, '{"scope":"team","session":"trip","seed":"2th80ygfc8ca","end":{"episode":12,"turn":6},"folded":{"episode":4,"turn":2},"summary":"36sjpm0m2f02","recent":4,"summary_tokens":1000,"health":"healthy"}');
INSERT INTO loam_states VALUES ('default', 'memory.promotion', 'ke1kxdtbka5e', '', '', 902659936875248633, '{"scope":"team","status":"promoted","recorded_at":"2026-12-25T16:15:35.26808Z","path":"docs/learnings.md","promoted_at":"2026-12-25T16:15:35.631492Z"}');
INSERT INTO loam_states VALUES ('default', 'memory.lint', 'loam/team-3b57', '', '', 3583304941622410285, '{"own":"1cca0b23369f4826d922c023beadc362e5d9c566","scope":"team"}');
INSERT INTO loam_states VALUES ('system', 'key', 'bbzcrdqbnayy', '', '', 523581512699692493, '{"id":"bbzcrdqbnayy","tenant":"default","user":"ana","agent":"api","role":"writer","created_at":"2026-12-25T16:15:35Z","hash":"Fp6AwqOWt9TVbrQXnDopOxD7TrsB5gxScPw111ZZkvg="}');
INSERT INTO loam_states VALUES ('system', 'locked', 'since', '', '', 2540439033352816233, 'true');
INSERT INTO loam_states VALUES ('default', 'memory.effect', '92c6f5fee759c14b20187f4453c15a7b', 'ana', '', 219050293375866117, '{"arguments":"f5df058e593360c5ec493f699515e676","time":"2026-12-25T16:15:35.731918Z","ids":["xyaahgg2a7br"],"outcomes":["created"]}');
INSERT INTO loam_states VALUES ('default', 'memory.model', 'remote:words', '', '', 9123890870900463591, '{"name":"remote:words/256","dims":256,"chance":0.07803652,"spread":0.124299705,"latin_only":false}');
INSERT INTO loam_store VALUES ('1789f416a509da1b', '2026-12-25 16:15:34.190435+00', 1);
INSERT INTO loam_uses VALUES (4294967320, 'ana
agent0
session review', 'ana', 'agent0', 'review', 1798215335303204);
INSERT INTO loam_uses VALUES (4294967320, 'ana
agent1
session review', 'ana', 'agent1', 'review', 1798215335332913);
INSERT INTO loam_uses VALUES (4294967320, 'ana
agent2
session review', 'ana', 'agent2', 'review', 1798215335363931);
INSERT INTO loam_uses VALUES (4294967320, 'ana
agent3
session review', 'ana', 'agent3', 'review', 1798215335394326);
INSERT INTO loam_uses VALUES (4294967320, 'ana
agent4
session review', 'ana', 'agent4', 'review', 1798215335424918);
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
SELECT pg_catalog.setval('loam_shards_id_seq', 5, true);
ALTER TABLE ONLY loam_memories
    ADD CONSTRAINT loam_memories_pkey PRIMARY KEY (place);
ALTER TABLE ONLY loam_memories
    ADD CONSTRAINT loam_memories_tenant_id_key UNIQUE (tenant, id);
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
ALTER TABLE ONLY loam_uses
    ADD CONSTRAINT loam_uses_place_fkey FOREIGN KEY (place) REFERENCES loam_memories(place) ON DELETE CASCADE;
ALTER TABLE ONLY loam_vectors
    ADD CONSTRAINT loam_vectors_place_fkey FOREIGN KEY (place) REFERENCES loam_memories(place) ON DELETE CASCADE;
