package api

import (
	"context"

	"github.com/loam-memory/loam/memory"
)

// A Post sends a body to a route under /v1, and decodes the answer.
type Post func(ctx context.Context, caller memory.Caller, route string, body, answer any) error

// A Bridge lets the loam command call routes that have no method in package client, whose Client embeds one.
// An unexported method adds nothing to the public API.
type Bridge struct{ send Post }

// NewBridge returns a bridge to post.
func NewBridge(post Post) Bridge { return Bridge{post} }

func (b Bridge) poster() Post { return b.send }

// PostOf returns the Post of a *client.Client.
func PostOf(client interface{ poster() Post }) Post { return client.poster() }
