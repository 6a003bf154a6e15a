package server

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/internal/serve/web"
)

// unrouted refuses what no route of mux takes, and names the methods that its path has, if any.
func unrouted(mux *http.ServeMux) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// A path with a route of its own, such as /v1/memories/batch, does not get the methods of /v1/memories/{id}.
		var exact, wild []string
		probe := r.Clone(r.Context())
		for _, method := range []string{http.MethodGet, http.MethodHead, http.MethodPost} {
			probe.Method = method
			_, pattern := mux.Handler(probe)
			if strings.Contains(pattern, "{") {
				wild = append(wild, method)
			} else if pattern != r.Pattern {
				exact = append(exact, method)
			}
		}
		allowed := cmp.Or(strings.Join(exact, ", "), strings.Join(wild, ", "))
		if allowed == "" {
			refuseAnyone(w, r, api.NewProblem(http.StatusNotFound, "there is no such route for "+r.Method+"; /v1/openapi.json lists them"))
			return
		}
		w.Header().Set("Allow", allowed)
		refuseAnyone(w, r, api.NewProblem(http.StatusMethodNotAllowed, "this route does not take "+r.Method+"; it takes "+allowed))
	}
}

// refuseAnyone answers a browser with a page, and any other client with JSON.
func refuseAnyone(w http.ResponseWriter, r *http.Request, p *api.Problem) {
	if isForAPI(r) || !strings.Contains(r.Header.Get("Accept"), "text/html") {
		refuse(w, p)
		return
	}
	web.Refuse(w, r, p)
}

func isForAPI(r *http.Request) bool {
	return r.URL.Path == mcpPath || strings.HasPrefix(r.URL.Path, "/v1/")
}
