package mcp

import (
	"cmp"
	"context"
	"os/exec"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core"
)

// statusMethod is Loam's own, so no client shows it to a model.
const statusMethod = "loam/status"

// Status is where a server keeps the memories of its folder.
type Status struct {
	Store string `json:"store,omitempty"`
	// Scope is empty outside any repository.
	Scope string `json:"scope,omitempty"`
}

type statusParams struct{ sdk.ParamsBase }

type statusResult struct {
	sdk.ResultBase
	Status
}

// status reads from the store, so that a refused key or a server that is down shows.
func (s *server) status(ctx context.Context, _ *sdk.ServerSession, _ *statusParams) (_ *statusResult, err error) {
	place := workspace.Workspace{Home: core.HomeIn(s.Scope)}
	if place.Personal { // no scope was chosen
		if place, err = workspace.Find(ctx, s.Dir); err != nil {
			return nil, err
		}
	}
	if err := place.Settle(ctx, s.workspaces.evidence); err != nil {
		return nil, err
	}
	status := Status{Store: s.Store}
	if !place.Personal {
		status.Scope = place.Scope
	}
	caller := s.Caller
	caller.Agent = cmp.Or(caller.Agent, "mcp")
	_, err = s.Engine.List(ctx, caller, loam.Listing{Filter: loam.Filter{Scope: s.homeOf(place).Scope}, Limit: 1})
	return &statusResult{Status: status}, err
}

// Probe starts a server, asks for its status and stops it.
func Probe(ctx context.Context, start *exec.Cmd) (Status, error) {
	client := sdk.NewClient(&sdk.Implementation{Name: "loam-doctor"}, nil)
	if err := sdk.AddSendingCustomMethod[*statusParams, *statusResult](client, statusMethod); err != nil {
		return Status{}, err
	}
	start.WaitDelay = time.Second
	session, err := client.Connect(ctx, &sdk.CommandTransport{Command: start, TerminateDuration: time.Second}, nil)
	if err != nil {
		return Status{}, err
	}
	defer session.Close()
	result, err := sdk.CallCustomMethod[*statusParams, *statusResult](ctx, session, statusMethod, &statusParams{})
	if err != nil {
		return Status{}, err
	}
	return result.Status, nil
}
