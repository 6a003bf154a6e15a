package server

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/loam-memory/loam/memory"
)

// A route is all that is declared about one endpoint, apart from its handler. The guard
// applies its demands before the body is decoded.
type route struct {
	name    string // the operation's id in the OpenAPI document
	pattern string // such as "POST /v1/recall"
	summary string

	// role is the least that may call the route, or empty for any. The refusal says that the caller may not <verb>.
	// The engine checks the role too; checking here spares reading a body that will be refused.
	role memory.Role
	verb string
	// large routes always take a place for a large request: they commit in steps, and so cannot
	// be stopped and run again, or they go through a whole tenant.
	large bool
	// uncapped routes are never refused for how many memories they cover, since the caller cannot ask for fewer.
	uncapped bool
	// takesFile says that the body is a file, which is read a row at a time, so its JSON values are not counted.
	takesFile bool
	// maxItems, if set, replaces the usual limit on a list.
	maxItems int
}

func (rt route) checkRole(role memory.Role) error {
	if rt.role == "" || role == rt.role || role == memory.Admin {
		return nil
	}
	return memory.Errorf(memory.ErrForbidden, "a %s may not %s; that takes the role %s", role, rt.verb, rt.role)
}

// A router is the REST API. It puts every route behind the guard.
type router struct {
	*http.ServeMux
	api    huma.API
	guard  func(route, http.Handler) http.Handler
	routes map[string]route // by pattern
}

// declare notes a route's demands, and returns the operation to register with the framework.
func (r *router) declare(rt route) huma.Operation {
	r.routes[rt.pattern] = rt
	method, path, _ := strings.Cut(rt.pattern, " ")
	const none = -1 // the guard has read the body already, within its own limits
	return huma.Operation{OperationID: rt.name, Method: method, Path: path, Summary: rt.summary, MaxBodyBytes: none, BodyReadTimeout: none}
}

// HandleFunc is called by the framework for each operation that is registered.
func (r *router) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	rt, declared := r.routes[pattern]
	if !declared {
		panic("the route " + pattern + " was registered without being declared")
	}
	r.Handle(pattern, r.guard(rt, http.HandlerFunc(handler)))
}

// handle adds a route that answers with JSON.
func handle[In, Out any](rest *router, rt route, do func(context.Context, *visit, *In) (Out, error)) {
	huma.Register(rest.api, rest.declare(rt), func(ctx context.Context, in *In) (*answer[Out], error) {
		v := visitOf(ctx)
		var out Out
		err := v.room.run(ctx, func(ctx context.Context) (err error) {
			if err := ctx.Err(); err != nil { // the client left while its body was decoded
				return err
			}
			out, err = do(ctx, v, in)
			return err
		})
		if err != nil {
			return nil, v.fail(err)
		}
		return &answer[Out]{out}, nil
	})
}
