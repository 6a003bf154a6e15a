-- The tables of messages that OpenCode 1.19.5 wrote in one turn with a mock model. The paths were changed.
CREATE TABLE `message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_message_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
INSERT INTO "message" VALUES('msg_2c28594430013uwL2A8OSI5uIr','ses_d3d7a6be9ffewMTliz1qwUqjRr',1798559863875,1798559864764,'{"role":"user","time":{"created":1798559863875},"agent":"build","model":{"providerID":"mock","modelID":"mock"},"summary":{"diffs":[]}}');
INSERT INTO "message" VALUES('msg_2c2859760001R7iaA12VZD1vfg','ses_d3d7a6be9ffewMTliz1qwUqjRr',1798559864672,1798559865253,'{"parentID":"msg_2c28594430013uwL2A8OSI5uIr","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/me/shop","root":"/home/me/shop"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"mock","providerID":"mock","time":{"created":1798559864672,"completed":1798559865252},"finish":"stop"}');
CREATE TABLE `part` (
          `id` text PRIMARY KEY,
          `message_id` text NOT NULL,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_part_message_id_message_id_fk` FOREIGN KEY (`message_id`) REFERENCES `message`(`id`) ON DELETE CASCADE
        );
INSERT INTO "part" VALUES('prt_2c2859449001eUdHsEAmaKuL0B','msg_2c28594430013uwL2A8OSI5uIr','ses_d3d7a6be9ffewMTliz1qwUqjRr',1798559863884,1798559863885,'{"type":"text","text":"\"From now on, write the test first.\""}');
INSERT INTO "part" VALUES('prt_2c285998000124elRhelp6yKM5','msg_2c2859760001R7iaA12VZD1vfg','ses_d3d7a6be9ffewMTliz1qwUqjRr',1798559865216,1798559865219,'{"snapshot":"4b825dc642cb6eb9a060e54bf8d69288fbee4904","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2c28599840014FWHcepkxR5UmX','msg_2c2859760001R7iaA12VZD1vfg','ses_d3d7a6be9ffewMTliz1qwUqjRr',1798559865220,1798559865223,'{"type":"text","text":"I will write the test first.","time":{"start":1798559865220,"end":1798559865222}}');
INSERT INTO "part" VALUES('prt_2c2859992001lsqgwPnfz2AOQJ','msg_2c2859760001R7iaA12VZD1vfg','ses_d3d7a6be9ffewMTliz1qwUqjRr',1798559865234,1798559865236,'{"reason":"stop","snapshot":"4b825dc642cb6eb9a060e54bf8d69288fbee4904","type":"step-finish","tokens":{"input":0,"output":0,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
