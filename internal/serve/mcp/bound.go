package mcp

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam/internal/serve/tools"
	"github.com/loam-memory/loam/session"
	"github.com/loam-memory/loam/session/binding"
)

// Bound is a host that a spec has been applied to, and its binding.
type Bound struct {
	Agent   *session.Agent
	Binding *binding.Binding
}

// through returns t with its calls going to the host, which decides the caller and scope.
func (b *Bound) through(t tools.Tool) tools.Tool {
	t.Call = func(ctx context.Context, _ tools.Env, arguments json.RawMessage) (any, error) {
		return b.Agent.Call(ctx, t.Name, session.Call{Arguments: arguments})
	}
	return t
}

func (b *Bound) addSlots(srv *sdk.Server) {
	slots := &sdk.Resource{
		URI: "loam://slots", Name: "slots", MIMEType: "application/json",
		Description: "What is remembered for each of the agent's slots that is filled",
	}
	srv.AddResource(slots, func(ctx context.Context, _ *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		if err := b.Binding.Refresh(ctx); err != nil {
			return nil, err
		}
		data, err := json.Marshal(b.Agent.State().All())
		return &sdk.ReadResourceResult{
			Cacheable: sdk.Cacheable{CacheScope: "private"},
			Contents:  []*sdk.ResourceContents{{URI: slots.URI, MIMEType: slots.MIMEType, Text: string(data)}},
		}, err
	})
}
