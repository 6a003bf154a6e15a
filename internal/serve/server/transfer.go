package server

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

type importInput struct {
	Headers
	Scope           string `query:"scope" doc:"For rows that name none"`
	PrivateUnscoped bool   `query:"private_unscoped" doc:"Make those rows private"`
	Private         bool   `query:"private" doc:"Make every row private"`
	DateOrder       string `query:"date_order" enum:"dmy,mdy"`
	Learn           bool   `query:"learn" doc:"Learn private facts from the private episodes that the user said"`
	DryRun          bool   `query:"dry_run" doc:"Report what the import would do, and store nothing"`
	Sections        bool   `query:"sections" doc:"The body is in the form in which the loam command sends pages and parts of files"`
	Prune           bool   `query:"prune" doc:"With sections, archive the facts that a page no longer says"`
	RawBody         []byte `contentType:"application/octet-stream"`
}

type exportInput struct {
	Headers
	OfUser    string `query:"of_user"`
	OfScope   string `query:"of_scope"`
	Subtree   bool   `query:"subtree"`
	NoPrivate bool   `query:"no_private" doc:"Leave out private memories"`
}

const jsonLines = "application/jsonl"

// longestExport keeps a slow client from holding one of the places for exports for ever.
const longestExport = 30 * time.Minute

var errTooManyExports = api.NewProblem(http.StatusTooManyRequests,
	fmt.Sprintf("this node is busy with other exports, of which a tenant may have %d; try again", maxExports))

func (s *Server) transferRoutes(rest *router) {
	handle(rest, route{
		name: "import", pattern: "POST /v1/import",
		summary: "Store the memories in a JSON Lines, JSON or CSV file",
		role:    memory.Writer, verb: "import", large: true, takesFile: true,
	}, func(ctx context.Context, v *visit, in *importInput) (loam.Imported, error) {
		opts := loam.ImportOptions{
			Private: in.Private, DateOrder: in.DateOrder, Learn: in.Learn,
			DryRun: in.DryRun, Sections: in.Sections, Prune: in.Prune,
		}
		opts.Scope, opts.PrivateUnscoped = v.home.Place(in.Scope, in.PrivateUnscoped)
		return s.engine.Import(ctx, v.caller, bytes.NewReader(in.RawBody), opts)
	})

	export := rest.declare(route{
		name: "export", pattern: "GET /v1/export",
		summary:  "Write out memories with their history, as JSON Lines",
		uncapped: true,
	})
	export.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{jsonLines: {}}}}
	huma.Register(rest.api, export, func(ctx context.Context, in *exportInput) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(huma.Context) {
			v := visitOf(ctx)
			if !s.capacity.exports.tryTake(v.caller.Tenant) {
				refuse(v, errTooManyExports)
				return
			}
			defer s.capacity.exports.release(v.caller.Tenant)
			// An export cannot be stopped and run again, so its own place is all the room that it has.
			v.room.leave()
			ctx, cancel := context.WithTimeout(meter.With(ctx, meter.Alone{}), longestExport)
			defer cancel()
			v.Header().Set("Content-Type", jsonLines)
			out := &download{to: v}
			selection := loam.Selection{User: in.OfUser, Scope: in.OfScope, Subtree: in.Subtree, NoPrivate: in.NoPrivate}
			err := s.engine.Export(ctx, v.caller, out, selection)
			if err == nil {
				return
			}
			problem := v.fail(err)
			if !out.begun {
				refuse(v, problem)
				return
			}
			// The sound rows of a damaged store are worth having.
			_ = http.NewResponseController(v).Flush()
			panic(http.ErrAbortHandler) // it is too late for a status, and half an export must not pass for all of it
		}}, nil
	})
}

// A download gives up on a client that stops reading.
type download struct {
	to    http.ResponseWriter
	begun bool
}

func (d *download) Write(data []byte) (int, error) {
	d.begun = true
	if err := http.NewResponseController(d.to).SetWriteDeadline(time.Now().Add(30 * time.Second)); err != nil {
		return 0, err
	}
	return d.to.Write(data)
}
