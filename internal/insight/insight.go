// Package insight is what the web page shows of promotion and conversations beyond their
// public API. Like package inside, it has variables that another package sets when it is
// imported, which keeps those functions from being a promise.
package insight

import (
	"context"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

// Foresee returns the outlook, under some promote.Options, for the shared facts that the caller
// may read: those of the targets, or with none, all. It changes nothing, and needs no git.
// Package promote sets it.
var Foresee func(ctx context.Context, engine *loam.Engine, caller memory.Caller, options any) (Outlook, error)

// An Outlook is what the next pass of lint is likely to do, judged without the docs.
type Outlook struct {
	// Near is the facts that have been used, meet a threshold and are not in the docs, most
	// used first. One with no reason meets every threshold.
	Near []Fact
	// Ageing is the facts that are due to be archived within two weeks, soonest first.
	Ageing []Fact
	// Merges is the ids of each group of facts that seem to say the same.
	Merges    [][]string
	Proposals []Proposal
}

// A Fact is the start of a fact's text, and why it is listed.
type Fact struct{ ID, Text, Reason string }

// A Proposal is a branch that waits for review, and its pull request if it has one.
type Proposal struct{ Scope, Branch, URL string }

// ListUnhealthy lists the caller's conversations whose summariser is failing, or for an
// admin, everyone's. Package conversation sets it.
var ListUnhealthy func(context.Context, *loam.Engine, memory.Caller) ([]Conversation, error)

// A Conversation is one that is not healthy. See conversation.Status.
type Conversation struct {
	User, Session, Health string
	Backlog, Dropped      int
}
