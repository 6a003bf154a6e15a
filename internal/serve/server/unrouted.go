package server

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/loam-memory/loam/internal/serve/api"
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
			refuse(w, api.NewProblem(http.StatusNotFound, "there is no such route for "+r.Method+"; /v1/openapi.json lists them"))
			return
		}
		w.Header().Set("Allow", allowed)
		refuse(w, api.NewProblem(http.StatusMethodNotAllowed, "this route does not take "+r.Method+"; it takes "+allowed))
	}
}
