// Generated from the server's OpenAPI document by `npm run generate`. Do not edit.

export interface paths {
    "/v1/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List erasures, and exports of others' private memories */
        get: operations["audit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brief": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get what an agent should know before it starts work */
        get: operations["brief"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the facts that were added, corrected and retracted, latest first */
        get: operations["changes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Check that the tenant's memory is sound */
        get: operations["check"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/conversations/clear": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Erase the conversation's turns and summaries */
        post: operations["conversation-clear"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/conversations/context": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Get the messages to send to the model */
        post: operations["conversation-context"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/conversations/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** See how the summary is doing */
        get: operations["conversation-health"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/conversations/restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make the conversation what a snapshot says */
        post: operations["conversation-restore"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/conversations/snapshot": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the whole conversation */
        get: operations["conversation-snapshot"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/conversations/take-back": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Remove the last message */
        post: operations["conversation-take-back"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/conversations/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Estimate the size of the context */
        get: operations["conversation-tokens"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/conversations/turns": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Add a turn */
        post: operations["conversation-add"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/erase": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Destroy memories for good */
        post: operations["erase"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Write out memories with their history, as JSON Lines */
        get: operations["export"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Store the memories in a JSON Lines, JSON or CSV file */
        post: operations["import"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/lint": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Propose well-used facts for the server's docs targets, and archive unused ones */
        post: operations["lint"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/lookup": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Get the nearest current memory with each key */
        post: operations["lookup"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List memories, newest first */
        get: operations["list"];
        put?: never;
        /** Store a memory */
        post: operations["remember"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/batch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Store several memories, all or none */
        post: operations["remember-all"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get one memory */
        get: operations["get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/{id}/contest": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Dispute a fact */
        post: operations["contest"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/{id}/fork": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Add a conditional variant of a fact */
        post: operations["fork"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/{id}/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a memory's lineage, changes and uses */
        get: operations["history"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/{id}/resolve": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make a contested fact active again */
        post: operations["resolve"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/{id}/restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Bring back a retracted or archived memory */
        post: operations["restore"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/{id}/supersede": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Replace a fact that has changed */
        post: operations["supersede"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/{id}/supersede-by": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Have an existing fact replace another */
        post: operations["supersede-by"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/merge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Replace several facts with one */
        post: operations["merge"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/profile": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the user's standing instructions and personal facts */
        get: operations["profile"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/recall": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Find the memories that answer a query */
        post: operations["recall"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/related": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Find current facts that say something close to a text */
        post: operations["related"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/repair": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Finish erasures, drop broken links, and rebuild this node's indexes */
        post: operations["repair"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/retain": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Apply the server's retention rules now */
        post: operations["retain"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/retract": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Say that facts were never true */
        post: operations["retract"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/review": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List likely updates, likely duplicates and contested facts */
        get: operations["review"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/review/accept": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Do what items of a review propose */
        post: operations["accept"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/review/dismiss": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Keep the facts of items as they are, for good */
        post: operations["dismiss"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/set": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Change memories' importance, pin, tags or expiry */
        post: operations["set"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count what the caller may read */
        get: operations["stats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sync/pull": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Get what a local copy lacks */
        post: operations["sync-pull"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sync/push": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Merge the changes of a local copy */
        post: operations["sync-push"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/upkeep": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Work off the background jobs' backlog now */
        post: operations["upkeep"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/used": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Report that memories were relied on */
        post: operations["mark-used"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Actor: {
            agent?: string;
            session?: string;
            user?: string;
        };
        Added: {
            duplicate?: boolean;
            ids: string[];
            masked?: string[];
        };
        Anchor: {
            bound?: boolean;
            defined?: boolean;
            hash?: string;
            kind: string;
            name: string;
            path: string;
        };
        Anchors: {
            commit?: string;
            items?: components["schemas"]["Anchor"][];
            repository: string;
        };
        "AnswerStruct {}Body": Record<string, never>;
        AuditEntry: {
            action: string;
            actor?: components["schemas"]["Actor"];
            /** Format: date-time */
            at?: string;
            change?: string;
            id?: string;
            reason?: string;
            ref?: string;
            status?: string;
            /** Format: date-time */
            time: string;
            /** Format: date-time */
            until?: string;
        };
        AuditResponse: {
            audit: components["schemas"]["AuditEntry"][];
        };
        BatchRequest: {
            memories: components["schemas"]["Draft"][];
        };
        BatchResponse: {
            results: components["schemas"]["Remembered"][];
        };
        Briefing: {
            last_conversation?: components["schemas"]["Recap"];
            memories: components["schemas"]["Memory"][];
            more_review?: boolean;
            /** Format: int64 */
            omitted: number;
            /** Format: int64 */
            review: number;
            /** Format: int64 */
            standing: number;
        };
        Change: {
            actor?: components["schemas"]["Actor"];
            kind: string;
            memory: components["schemas"]["Memory"];
            reason?: string;
            replacement?: components["schemas"]["Memory"];
            /** Format: date-time */
            time: string;
        };
        ChangeLog: {
            changes: components["schemas"]["Change"][];
            more?: boolean;
        };
        ChatMessage: {
            /** @description Text, or a list of parts that have text */
            content?: unknown;
            /** @description Whatever else a framework needs to rebuild the message; not searched or summarised */
            extra?: string;
            /** @enum {string} */
            role: "system" | "developer" | "user" | "assistant" | "tool";
            speaker?: string;
            tool_call_id?: string;
            tool_calls?: components["schemas"]["ToolCall"][];
        } & {
            [key: string]: unknown;
        };
        Checkup: {
            jobs?: components["schemas"]["JobStatus"][];
            /** Format: int64 */
            memories: number;
            problems: components["schemas"]["Finding"][];
            set_aside?: string[];
        };
        ClearResponse: {
            /** Format: int64 */
            erased: number;
        };
        Contest: {
            by: string;
            reason?: string;
        };
        ContestRequest: {
            /** @description Another memory's id, or outside evidence */
            by: string;
            reason?: string;
        };
        Context: {
            health: string;
            messages: components["schemas"]["ChatMessage"][];
            recalled?: string[];
            summary?: string;
            /** Format: int64 */
            tokens: number;
        };
        ContextRequest: {
            /** @description What to recall for: usually the new message */
            query?: string;
        };
        Draft: {
            anchors?: {
                commit?: string;
                items?: {
                    bound?: boolean;
                    defined?: boolean;
                    hash?: string;
                    kind: string;
                    name: string;
                    path: string;
                }[];
                repository: string;
            };
            /** Format: date-time */
            at?: string;
            derived_from?: string[];
            /** Format: date-time */
            expires_at?: string;
            /** Format: int64 */
            importance?: number;
            key?: string;
            kind?: string;
            learn?: boolean;
            metadata?: {
                [key: string]: string;
            };
            pinned?: boolean;
            private?: boolean;
            reason?: string;
            ref?: string;
            scope?: string;
            speaker?: string;
            tags?: string[];
            text: string;
        };
        Dropped: {
            id: string;
            rule: string;
            scope: string;
        };
        DryRunRequest: {
            dry_run?: boolean;
        };
        Erased: {
            /** Format: int64 */
            blanked?: number;
            /** Format: int64 */
            erased: number;
            memories?: components["schemas"]["Memory"][];
            shared?: components["schemas"]["Memory"][];
            /** Format: int64 */
            unlinked?: number;
        };
        Erasure: {
            approved?: string[];
            dry_run?: boolean;
            ids?: string[];
            no_private?: boolean;
            of_scope?: string;
            of_user?: string;
            shared?: boolean;
            subtree?: boolean;
        };
        Finding: {
            check: string;
            detail: string;
            id?: string;
        };
        Function: {
            arguments: string;
            name: string;
        };
        History: {
            audit: components["schemas"]["AuditEntry"][];
            /** Format: int64 */
            damaged?: number;
            memories: components["schemas"]["Memory"][];
            uses?: {
                [key: string]: components["schemas"]["Use"][];
            };
        };
        Imported: {
            /** Format: date-time */
            began?: string;
            behind?: string[];
            /** Format: int64 */
            changed?: number;
            /** Format: int64 */
            created: number;
            dry_run?: boolean;
            /** Format: int64 */
            duplicates: number;
            ignored?: string[];
            /** Format: int64 */
            masked?: number;
            /** Format: int64 */
            more_rejected?: number;
            rejected: components["schemas"]["Rejection"][];
            removed?: components["schemas"]["RemovedLine"][];
            scopes?: {
                [key: string]: number;
            };
        };
        Item: {
            id: string;
            path?: string;
            reason?: string;
            text?: string;
        };
        JobStatus: {
            /** Format: int64 */
            backlog: number;
            /** Format: int64 */
            done: number;
            error?: string;
            /** Format: date-time */
            failing_since?: string;
            name: string;
        };
        Link: {
            to: string;
            type: string;
        };
        LookupRequest: {
            keys: string[];
            scope?: string;
        };
        MemoriesResponse: {
            memories: components["schemas"]["Memory"][];
        };
        Memory: {
            agent?: string;
            anchors?: components["schemas"]["Anchors"];
            /** Format: date-time */
            at?: string;
            conflicts?: string[];
            contests?: components["schemas"]["Contest"][];
            duplicates?: string[];
            /** Format: date-time */
            expires_at?: string;
            /** Format: int64 */
            hits?: number;
            id: string;
            /** Format: int64 */
            importance?: number;
            key?: string;
            kind: string;
            links?: components["schemas"]["Link"][];
            metadata?: {
                [key: string]: string;
            };
            newer?: string[];
            pinned?: boolean;
            private?: boolean;
            /** Format: date-time */
            recorded_at: string;
            ref?: string;
            /** Format: date-time */
            retired_at?: string;
            /** Format: double */
            salience?: number;
            scope: string;
            /** Format: int64 */
            seq?: number;
            session?: string;
            speaker?: string;
            stale?: components["schemas"]["Stale"][];
            status: string;
            tags?: string[];
            text: string;
            /** Format: date-time */
            until?: string;
            user?: string;
        };
        MemoryResponse: {
            memory: components["schemas"]["Memory"];
        };
        Merge: {
            ids: string[];
        };
        MergeRequest: {
            anchors?: {
                commit?: string;
                items?: {
                    bound?: boolean;
                    defined?: boolean;
                    hash?: string;
                    kind: string;
                    name: string;
                    path: string;
                }[];
                repository: string;
            };
            /** Format: date-time */
            at?: string;
            /** Format: date-time */
            expires_at?: string;
            ids: string[];
            /** Format: int64 */
            importance?: number;
            key?: string;
            metadata?: {
                [key: string]: string;
            };
            pinned?: boolean;
            private?: boolean;
            reason?: string;
            ref?: string;
            scope?: string;
            tags?: string[];
            text: string;
        };
        Page: {
            /** Format: int64 */
            damaged?: number;
            memories: components["schemas"]["Memory"][];
            next?: string;
        };
        Problem: {
            detail: string;
            /** @enum {string} */
            kind?: "invalid" | "identity_required" | "forbidden" | "not_found" | "conflict" | "immutable" | "too_large" | "unavailable" | "closed";
            /** Format: int64 */
            status: number;
            title: string;
        };
        Profile: {
            memories: components["schemas"]["Memory"][];
            /** Format: int64 */
            omitted?: number;
        };
        Proposal: {
            branch: string;
            diff?: string;
            scope: string;
            url?: string;
        };
        ReasonRequest: {
            reason?: string;
        };
        RecallRequest: {
            after?: string;
            /** @description Every status */
            all?: boolean;
            /** @description What was true then */
            as_of?: string;
            before?: string;
            /**
             * Format: int64
             * @description The most tokens to return. By default there is no limit
             */
            budget?: number;
            explain?: boolean;
            /** @description Facts anchored to this file or folder */
            file?: string;
            kind?: string;
            /** @description Any of these */
            kinds?: string[];
            /** @description What was current in the store then */
            known_at?: string;
            /** Format: int64 */
            limit?: number;
            /** @description Each of these keys must have exactly this value. A key cannot be empty or contain = */
            metadata?: {
                [key: string]: string;
            };
            of_agent?: string;
            of_session?: string;
            of_user?: string;
            query?: string;
            rerank?: boolean;
            /** @description Read with its ancestors. The default is the key's scope, or / */
            scope?: string;
            /** @description Any of these */
            statuses?: string[];
            /** @description Only what plainly bears on the query */
            strict?: boolean;
            subtree?: boolean;
            /** @description All of these */
            tags?: string[];
        };
        Recalled: {
            /** Format: int64 */
            archived?: number;
            /** Format: int64 */
            backlog?: number;
            /** Format: int64 */
            damaged?: number;
            /** Format: int64 */
            omitted: number;
            results: components["schemas"]["Result"][];
            words_only?: string;
        };
        Recap: {
            files?: string[];
            last_request?: components["schemas"]["Memory"];
            outcome?: components["schemas"]["Memory"][];
            session: string;
            task?: components["schemas"]["Memory"];
            work_left?: components["schemas"]["Memory"][];
        };
        Rejection: {
            /** Format: int64 */
            line: number;
            reason: string;
        };
        RelatedRequest: {
            /** @description The id of the text's own memory, which is left out. Facts that it probably replaces have it in newer */
            id?: string;
            key?: string;
            scope?: string;
            text: string;
        };
        RememberResponse: {
            masked?: string[];
            memory: components["schemas"]["Memory"];
            outcome: string;
            related: components["schemas"]["Memory"][];
        };
        Remembered: {
            masked?: string[];
            memory: components["schemas"]["Memory"];
            outcome: string;
        };
        RemovedLine: {
            archived?: boolean;
            id: string;
            ref: string;
            text: string;
        };
        Report: {
            archived: components["schemas"]["Item"][];
            declined: components["schemas"]["Item"][];
            drift: components["schemas"]["Item"][];
            merges: components["schemas"]["Merge"][];
            promoted: components["schemas"]["Item"][];
            proposals: components["schemas"]["Proposal"][];
            proposed: components["schemas"]["Item"][];
            skipped: components["schemas"]["Item"][];
            warnings?: string[];
        };
        Result: {
            agent?: string;
            anchors?: components["schemas"]["Anchors"];
            /** Format: date-time */
            at?: string;
            conflicts?: string[];
            contests?: components["schemas"]["Contest"][];
            cut?: boolean;
            duplicates?: string[];
            /** Format: date-time */
            expires_at?: string;
            /** Format: int64 */
            hits?: number;
            id: string;
            /** Format: int64 */
            importance?: number;
            key?: string;
            kind: string;
            links?: components["schemas"]["Link"][];
            metadata?: {
                [key: string]: string;
            };
            newer?: string[];
            pinned?: boolean;
            private?: boolean;
            /** Format: date-time */
            recorded_at: string;
            ref?: string;
            /** Format: date-time */
            retired_at?: string;
            /** Format: double */
            salience?: number;
            scope: string;
            /** Format: double */
            score: number;
            /** Format: int64 */
            seq?: number;
            session?: string;
            signals?: {
                [key: string]: number;
            };
            speaker?: string;
            stale?: components["schemas"]["Stale"][];
            status: string;
            tags?: string[];
            text: string;
            /** Format: date-time */
            until?: string;
            user?: string;
            via?: string;
        };
        Retained: {
            archived: components["schemas"]["Dropped"][];
            erased: components["schemas"]["Dropped"][];
            kept: {
                [key: string]: number;
            };
        };
        RetractRequest: {
            ids: string[];
            reason?: string;
        };
        Review: {
            items: components["schemas"]["ReviewItem"][];
            more?: boolean;
        };
        ReviewItem: {
            id: string;
            kind: string;
            memories: components["schemas"]["Memory"][];
            model?: string;
            reason: string;
        };
        Revision: {
            anchors?: {
                commit?: string;
                items?: {
                    bound?: boolean;
                    defined?: boolean;
                    hash?: string;
                    kind: string;
                    name: string;
                    path: string;
                }[];
                repository: string;
            };
            /** Format: date-time */
            at?: string;
            /** Format: date-time */
            expires_at?: string;
            /** Format: int64 */
            importance?: number;
            key?: string;
            metadata?: {
                [key: string]: string;
            };
            pinned?: boolean;
            private?: boolean;
            reason?: string;
            ref?: string;
            scope?: string;
            tags?: string[];
            text: string;
        };
        SetRequest: {
            add_tags?: string[];
            anchors?: {
                commit?: string;
                items?: {
                    bound?: boolean;
                    defined?: boolean;
                    hash?: string;
                    kind: string;
                    name: string;
                    path: string;
                }[];
                repository: string;
            };
            /** Format: date-time */
            expires_at?: string;
            ids: string[];
            /** Format: int64 */
            importance?: number;
            pinned?: boolean;
            reason?: string;
            remove_tags?: string[];
            tags?: string[];
        };
        SettleRequest: {
            items: string[];
            reason?: string;
        };
        Snapshot: {
            health?: string;
            scope?: string;
            /** Format: int64 */
            summarised?: number;
            summary?: string;
            turns: components["schemas"]["Turn"][];
        };
        Stale: {
            name: string;
            now?: string;
            other_branch?: boolean;
            why: string;
        };
        Stats: {
            /** Format: int64 */
            backlog: number;
            by_kind: {
                [key: string]: number;
            };
            by_scope: {
                [key: string]: number;
            };
            by_status: {
                [key: string]: number;
            };
            current_private?: {
                [key: string]: number;
            };
            current_shared?: {
                [key: string]: number;
            };
            /** Format: int64 */
            hits: number;
            jobs?: components["schemas"]["JobStatus"][];
            /** Format: int64 */
            memories: number;
            model?: string;
            /** Format: int64 */
            private: number;
            time_to_promotion?: components["schemas"]["TimeToPromotion"];
            weeks?: components["schemas"]["Week"][];
        };
        Status: {
            /** Format: int64 */
            backlog: number;
            /** Format: int64 */
            dropped: number;
            health: string;
            /** Format: int64 */
            turns: number;
        };
        SupersedeByRequest: {
            /** @description The id of the fact that stays */
            by: string;
            reason?: string;
        };
        SyncCopy: {
            agent?: string;
            anchors?: components["schemas"]["Anchors"];
            /** Format: date-time */
            at?: string;
            audit?: components["schemas"]["AuditEntry"][];
            conflicts?: string[];
            contests?: components["schemas"]["Contest"][];
            duplicates?: string[];
            erased?: boolean;
            /** Format: date-time */
            expires_at?: string;
            /** Format: int64 */
            hits?: number;
            id?: string;
            /** Format: int64 */
            importance?: number;
            key?: string;
            kind?: string;
            links?: components["schemas"]["Link"][];
            metadata?: {
                [key: string]: string;
            };
            newer?: string[];
            pinned?: boolean;
            private?: boolean;
            /** Format: date-time */
            recorded_at?: string;
            ref?: string;
            /** Format: date-time */
            retired_at?: string;
            /** Format: double */
            salience?: number;
            scope?: string;
            /** Format: int64 */
            seq?: number;
            session?: string;
            speaker?: string;
            stale?: components["schemas"]["Stale"][];
            status?: string;
            tags?: string[];
            text: string;
            /** Format: date-time */
            until?: string;
            user?: string;
            uses?: components["schemas"]["Use"][];
        };
        SyncHead: {
            end: string;
            private?: boolean;
            scope: string;
        };
        SyncIdentity: {
            private_only?: boolean;
            role: string;
            store: string;
            tenant: string;
            user: string;
            within?: string;
        };
        SyncPullRequest: {
            /** @description The next of the page before */
            after?: string;
            /** @description Asks which of these have been erased */
            ids?: string[];
            /** @description The listing of an earlier answer. If it still holds, the shards are left out */
            listed?: string;
            /** @description Asks for this shard's changes */
            shard?: {
                private?: boolean;
                scope: string;
            };
        };
        SyncPullResponse: {
            copies?: components["schemas"]["SyncCopy"][];
            identity?: components["schemas"]["SyncIdentity"];
            /** @description A digest of the identity and the shards */
            listing?: string;
            more?: boolean;
            next?: string;
            /** @description The shard does not know the cursor, and has started again */
            restarted?: boolean;
            shards?: components["schemas"]["SyncHead"][];
        };
        SyncPushRequest: {
            copies: {
                agent?: string;
                anchors?: {
                    commit?: string;
                    items?: {
                        bound?: boolean;
                        defined?: boolean;
                        hash?: string;
                        kind: string;
                        name: string;
                        path: string;
                    }[];
                    repository: string;
                };
                /** Format: date-time */
                at?: string;
                audit?: {
                    action: string;
                    actor?: {
                        agent?: string;
                        session?: string;
                        user?: string;
                    };
                    /** Format: date-time */
                    at?: string;
                    change?: string;
                    id?: string;
                    reason?: string;
                    ref?: string;
                    status?: string;
                    /** Format: date-time */
                    time: string;
                    /** Format: date-time */
                    until?: string;
                }[];
                conflicts?: string[];
                contests?: {
                    by: string;
                    reason?: string;
                }[];
                duplicates?: string[];
                erased?: boolean;
                /** Format: date-time */
                expires_at?: string;
                /** Format: int64 */
                hits?: number;
                id?: string;
                /** Format: int64 */
                importance?: number;
                key?: string;
                kind?: string;
                links?: {
                    to: string;
                    type: string;
                }[];
                metadata?: {
                    [key: string]: string;
                };
                newer?: string[];
                pinned?: boolean;
                private?: boolean;
                /** Format: date-time */
                recorded_at?: string;
                ref?: string;
                /** Format: date-time */
                retired_at?: string;
                /** Format: double */
                salience?: number;
                scope?: string;
                /** Format: int64 */
                seq?: number;
                session?: string;
                speaker?: string;
                stale?: {
                    name: string;
                    now?: string;
                    other_branch?: boolean;
                    why: string;
                }[];
                status?: string;
                tags?: string[];
                text: string;
                /** Format: date-time */
                until?: string;
                user?: string;
                uses?: {
                    actor?: {
                        agent?: string;
                        session?: string;
                        user?: string;
                    };
                    /** Format: date-time */
                    time: string;
                }[];
            }[];
            /** @description Asks for this shard's end after the merge */
            shard?: {
                private?: boolean;
                scope: string;
            };
        };
        SyncPushResponse: {
            changed?: string[];
            conflicts?: string[];
            end?: string;
            refused?: components["schemas"]["SyncRefusal"][];
        };
        SyncRefusal: {
            id: string;
            reason: string;
        };
        TakeBackResponse: {
            message: components["schemas"]["ChatMessage"];
        };
        TimeToPromotion: {
            /** Format: int64 */
            facts: number;
            /** Format: double */
            median_hours: number;
            /** Format: double */
            p90_hours: number;
        };
        TokensResponse: {
            /** Format: int64 */
            tokens: number;
        };
        ToolCall: {
            function: components["schemas"]["Function"];
            id: string;
            type?: string;
        };
        Turn: {
            /** Format: date-time */
            at?: string;
            id?: string;
            messages: components["schemas"]["ChatMessage"][];
        };
        Upkept: {
            jobs: components["schemas"]["JobStatus"][];
        };
        Use: {
            actor?: components["schemas"]["Actor"];
            /** Format: date-time */
            time: string;
        };
        UsedRequest: {
            ids: string[];
        };
        Week: {
            /** Format: int64 */
            archived: number;
            /** Format: int64 */
            promoted: number;
            /** Format: date-time */
            start: string;
            /** Format: int64 */
            written: number;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    audit: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    brief: {
        parameters: {
            query?: {
                scope?: string;
                /** @description Where the user's conversations are kept, if not in scope */
                chat_scope?: string;
                /** @description The most tokens to return. The default is 2000 */
                budget?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Briefing"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    changes: {
        parameters: {
            query?: {
                scope?: string;
                subtree?: boolean;
                /** @description A date or an RFC 3339 time. The default is seven days ago */
                since?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChangeLog"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    check: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Checkup"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "conversation-clear": {
        parameters: {
            query?: {
                /** @description Where a new conversation is stored */
                scope?: string;
                /** @description none, truncation or rolling_summary, which is the default */
                strategy?: string;
                /** @description The most tokens of context; default 4000 */
                budget?: number;
                /** @description The turns that rolling_summary keeps word for word; default 4 */
                recent?: number;
                /** @description Learn from what the user says, and put their profile in the context */
                learn?: boolean;
                /** @description Keep each message's extra in the context, and give such turns as they were stored */
                extras?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClearResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "conversation-context": {
        parameters: {
            query?: {
                /** @description Where a new conversation is stored */
                scope?: string;
                /** @description none, truncation or rolling_summary, which is the default */
                strategy?: string;
                /** @description The most tokens of context; default 4000 */
                budget?: number;
                /** @description The turns that rolling_summary keeps word for word; default 4 */
                recent?: number;
                /** @description Learn from what the user says, and put their profile in the context */
                learn?: boolean;
                /** @description Keep each message's extra in the context, and give such turns as they were stored */
                extras?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["ContextRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Context"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "conversation-health": {
        parameters: {
            query?: {
                /** @description Where a new conversation is stored */
                scope?: string;
                /** @description none, truncation or rolling_summary, which is the default */
                strategy?: string;
                /** @description The most tokens of context; default 4000 */
                budget?: number;
                /** @description The turns that rolling_summary keeps word for word; default 4 */
                recent?: number;
                /** @description Learn from what the user says, and put their profile in the context */
                learn?: boolean;
                /** @description Keep each message's extra in the context, and give such turns as they were stored */
                extras?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Status"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "conversation-restore": {
        parameters: {
            query?: {
                /** @description Where a new conversation is stored */
                scope?: string;
                /** @description none, truncation or rolling_summary, which is the default */
                strategy?: string;
                /** @description The most tokens of context; default 4000 */
                budget?: number;
                /** @description The turns that rolling_summary keeps word for word; default 4 */
                recent?: number;
                /** @description Learn from what the user says, and put their profile in the context */
                learn?: boolean;
                /** @description Keep each message's extra in the context, and give such turns as they were stored */
                extras?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Snapshot"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AnswerStruct {}Body"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "conversation-snapshot": {
        parameters: {
            query?: {
                /** @description Where a new conversation is stored */
                scope?: string;
                /** @description none, truncation or rolling_summary, which is the default */
                strategy?: string;
                /** @description The most tokens of context; default 4000 */
                budget?: number;
                /** @description The turns that rolling_summary keeps word for word; default 4 */
                recent?: number;
                /** @description Learn from what the user says, and put their profile in the context */
                learn?: boolean;
                /** @description Keep each message's extra in the context, and give such turns as they were stored */
                extras?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Snapshot"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "conversation-take-back": {
        parameters: {
            query?: {
                /** @description Where a new conversation is stored */
                scope?: string;
                /** @description none, truncation or rolling_summary, which is the default */
                strategy?: string;
                /** @description The most tokens of context; default 4000 */
                budget?: number;
                /** @description The turns that rolling_summary keeps word for word; default 4 */
                recent?: number;
                /** @description Learn from what the user says, and put their profile in the context */
                learn?: boolean;
                /** @description Keep each message's extra in the context, and give such turns as they were stored */
                extras?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TakeBackResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "conversation-tokens": {
        parameters: {
            query?: {
                /** @description Where a new conversation is stored */
                scope?: string;
                /** @description none, truncation or rolling_summary, which is the default */
                strategy?: string;
                /** @description The most tokens of context; default 4000 */
                budget?: number;
                /** @description The turns that rolling_summary keeps word for word; default 4 */
                recent?: number;
                /** @description Learn from what the user says, and put their profile in the context */
                learn?: boolean;
                /** @description Keep each message's extra in the context, and give such turns as they were stored */
                extras?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TokensResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "conversation-add": {
        parameters: {
            query?: {
                /** @description Where a new conversation is stored */
                scope?: string;
                /** @description none, truncation or rolling_summary, which is the default */
                strategy?: string;
                /** @description The most tokens of context; default 4000 */
                budget?: number;
                /** @description The turns that rolling_summary keeps word for word; default 4 */
                recent?: number;
                /** @description Learn from what the user says, and put their profile in the context */
                learn?: boolean;
                /** @description Keep each message's extra in the context, and give such turns as they were stored */
                extras?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Turn"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Added"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    erase: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Erasure"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erased"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    export: {
        parameters: {
            query?: {
                of_user?: string;
                of_scope?: string;
                subtree?: boolean;
                /** @description Leave out private memories */
                no_private?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/jsonl": unknown;
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    import: {
        parameters: {
            query?: {
                /** @description For rows that name none */
                scope?: string;
                /** @description Make those rows private */
                private_unscoped?: boolean;
                /** @description Make every row private */
                private?: boolean;
                date_order?: "dmy" | "mdy";
                /** @description Learn private facts from the private episodes that the user said */
                learn?: boolean;
                /** @description Report what the import would do, and store nothing */
                dry_run?: boolean;
                /** @description The body is in the form in which the loam command sends pages and parts of files */
                sections?: boolean;
                /** @description With sections, archive the facts that a page no longer says */
                prune?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Imported"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    lint: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DryRunRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Report"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    lookup: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["LookupRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoriesResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list: {
        parameters: {
            query?: {
                /** @description Read with its ancestors. The default is the key's scope, or / */
                scope?: string;
                subtree?: boolean;
                kind?: string;
                /** @description Any of these */
                kinds?: string[];
                /** @description All of these */
                tags?: string[];
                of_agent?: string;
                of_user?: string;
                of_session?: string;
                /** @description Facts anchored to this file or folder */
                file?: string;
                after?: string;
                before?: string;
                /** @description Every status */
                all?: boolean;
                /** @description Any of these */
                statuses?: string[];
                /** @description What was true then */
                as_of?: string;
                /** @description What was current in the store then */
                known_at?: string;
                /** @description All of these, each as KEY=VALUE. The key ends at the first =, and so cannot contain one */
                metadata?: string[];
                limit?: number;
                /** @description The next of the page before */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    remember: {
        parameters: {
            query?: {
                /** @description Look for related facts */
                related?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Draft"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RememberResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "remember-all": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["BatchRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BatchResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoryResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    contest: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ContestRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoryResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    fork: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Revision"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Remembered"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    history: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["History"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resolve: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReasonRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoryResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    restore: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReasonRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoryResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    supersede: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Revision"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Remembered"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "supersede-by": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SupersedeByRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoryResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    merge: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MergeRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Remembered"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    profile: {
        parameters: {
            query?: {
                scope?: string;
                /** @description The most tokens of text; default 1000 */
                budget?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Profile"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    recall: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RecallRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recalled"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    related: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RelatedRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoriesResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    repair: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AnswerStruct {}Body"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    retain: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DryRunRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Retained"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    retract: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RetractRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoriesResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    review: {
        parameters: {
            query?: {
                scope?: string;
                subtree?: boolean;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Review"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    accept: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SettleRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Review"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    dismiss: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SettleRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Review"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoriesResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    stats: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Stats"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "sync-pull": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SyncPullRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SyncPullResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "sync-push": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SyncPushRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SyncPushResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    upkeep: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Upkept"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "mark-used": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UsedRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoriesResponse"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
