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
		var exact, wild []string // /v1/memories/batch is not one of /v1/memories/{id}
		other := r.Clone(r.Context())
		for _, other.Method = range []string{http.MethodGet, http.MethodHead, http.MethodPost} {
			if _, pattern := mux.Handler(other); strings.Contains(pattern, "{") {
				wild = append(wild, other.Method)
			} else if pattern != r.Pattern {
				exact = append(exact, other.Method)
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
