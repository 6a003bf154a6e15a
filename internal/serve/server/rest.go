package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/loam-memory/loam/internal/serve/api"
)

// useProblems makes the framework report its own refusals as an [api.Problem].
var useProblems = sync.OnceFunc(func() {
	huma.NewError = func(status int, detail string, causes ...error) huma.StatusError {
		if status == http.StatusUnprocessableEntity {
			status = http.StatusBadRequest
		}
		const maxCauses = 10
		for _, cause := range causes[:min(len(causes), maxCauses)] {
			if d, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
				detail += "; " + api.Abridge(d.Location) + ": " + api.Abridge(d.Message)
			}
		}
		if len(causes) > maxCauses {
			detail += fmt.Sprintf("; and %d more", len(causes)-maxCauses)
		}
		return api.NewProblem(status, detail)
	}
})

// streamJSON writes what [json.Encoder] would, without first holding all of it in memory.
func streamJSON(w io.Writer, v any) error {
	if err := jsonv2.MarshalWrite(w, v, jsonv1.DefaultOptionsV1()); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func (s *Server) newRouter(mux *http.ServeMux) *router {
	useProblems()
	format := huma.Format{
		Marshal: streamJSON,
		Unmarshal: func(data []byte, v any) error {
			if err := checkUnicode(data); err != nil {
				return err
			}
			return json.Unmarshal(data, v)
		},
	}
	config := huma.DefaultConfig("Loam", "1")
	// The framework adds no routes, and no links to schemas, of its own.
	config.OpenAPIPath = ""
	config.DocsPath = ""
	config.SchemasPath = ""
	config.CreateHooks = nil
	config.Formats = map[string]huma.Format{"application/json": format, "json": format}
	config.RejectUnknownQueryParameters = true
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"key": {}}}
	rest := &router{ServeMux: mux, guard: s.guard, routes: map[string]route{}}
	rest.api = humago.New(rest, config)

	document := sync.OnceValues(func() ([]byte, error) { return json.Marshal(rest.api.OpenAPI()) })
	for _, path := range []string{"/openapi.json", "/v1/openapi.json"} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
			data, err := document()
			if err != nil {
				refuse(w, api.ProblemOf(err))
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(data) // the client has gone
		})
	}
	return rest
}

// Headers documents the headers that the guard reads. It is exported because the framework
// passes over embedded types that are not.
type Headers struct {
	Session string `header:"Loam-Session" doc:"The conversation, which owns working memories"`
	User    string `header:"Loam-User" minLength:"1" doc:"The user that a service key acts for"`
	Shared  bool   `header:"Loam-Shared" doc:"Lets a service key's user write shared memories"`
	Home    string `header:"Loam-Scope" doc:"The scope for what names none"`
	Within  string `header:"Loam-Within" doc:"Confines this request more narrowly than its key does"`
	Tenant  string `header:"Loam-Tenant" doc:"The tenant, on a server that has no keys"`
	Agent   string `header:"Loam-Agent" doc:"The agent, on a server that has no keys"`
	Zone    string `header:"Loam-Time-Zone" doc:"The user's zone, such as America/Los_Angeles or -08:00. The default is UTC"`
	Request string `header:"Idempotency-Key" doc:"Makes a write happen once, however often it is sent"`
}

// The inputs of most routes.
type (
	byID struct {
		Headers
		ID string `path:"id"`
	}
	body[T any] struct {
		Headers
		Body T
	}
	bodyByID[T any] struct {
		Headers
		ID   string `path:"id"`
		Body T
	}
	answer[T any] struct{ Body T }
)
