package compat_test

import (
	"encoding/json"
	"fmt"
	"go/types"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/serve/api"
)

// An operation is a method of loam.Engine or of conversation.Memory. Each needs a client method, a route
// and a command, unless it is listed here with the reason.
var (
	localOnly = map[string]string{
		"Engine.Close":        "it ends the use of an engine, and does nothing to a store",
		"Engine.Backup":       "it copies every tenant to a file on the store's machine",
		"Engine.Embed":        "a server embeds in the background, and Upkeep makes it catch up",
		"Engine.Writer":       "it is a buffer in front of RememberAll",
		"Conversations.Close": "it stops this process's summarising",
		"Conversations.Flush": "it waits for this process's summarising",
		"Conversations.With":  "it changes the window, which each request to a server carries",
	}
	notCalledByACommand = map[string]string{
		"Engine.Related":     "'loam remember' calls it through tools.Remember",
		"Engine.RememberAll": "'loam import' is the command that stores many memories",
		"Engine.Lookup":      "it fills an agent's slots; a person finds a key with 'loam recall'",
	}
)

// betweenStores lists the routes that have no client method. They are the protocol of 'loam sync', and
// are of no use to a program that has no store.
var betweenStores = []string{"POST /v1/sync/pull", "POST /v1/sync/push"}

// A service is a set of operations, in its three forms.
type service struct {
	local  reflect.Type
	shared reflect.Type // the interface that commands use
	remote reflect.Value
}

func TestEveryOperationHasAClientMethodARouteAndACommand(t *testing.T) {
	server := newRouteRecorder(t)
	c, err := client.New(server.URL, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	conversations := c.Conversations(conversation.Window{})
	services := []service{
		{reflect.TypeFor[*loam.Engine](), reflect.TypeFor[api.Engine](), reflect.ValueOf(c)},
		{reflect.TypeFor[*conversation.Memory](), reflect.TypeFor[api.Conversations](), reflect.ValueOf(conversations)},
	}
	calledByCommands := operationsCalledBy(t, module+"/internal/cli")

	var operations []string
	for _, s := range services {
		for method := range s.local.Methods() {
			name := s.shared.Name() + "." + method.Name
			operations = append(operations, name)
			if localOnly[name] != "" {
				continue
			}
			// The compiler checks that the client implements the interface, with the engine's signatures.
			if _, ok := s.shared.MethodByName(method.Name); !ok {
				t.Errorf("%s is not in api.%s; add it there and to package client, or list it in localOnly", name, s.shared.Name())
				continue
			}
			if !server.reachedBy(t, s.remote.MethodByName(method.Name)) {
				t.Errorf("the client's %s reaches no route; add one in internal/serve/server, and run 'make record'", name)
			}
			isExcused := notCalledByACommand[name] != ""
			if !calledByCommands[name] && !isExcused {
				t.Errorf("no command calls %s; add one in internal/cli, or list it in notCalledByACommand", name)
			}
			if calledByCommands[name] && isExcused {
				t.Errorf("a command calls %s; take it out of notCalledByACommand", name)
			}
		}
	}
	for _, exceptions := range []map[string]string{localOnly, notCalledByACommand} {
		for name := range exceptions {
			if !slices.Contains(operations, name) {
				t.Errorf("%s is listed as an exception, but is not an operation", name)
			}
		}
	}

	// Lint is a function of package promote, so the loop above has not called it.
	if !server.reachedBy(t, reflect.ValueOf(c.Lint)) {
		t.Error("the client's Lint reaches no route")
	}
	for _, route := range server.routes {
		if !slices.Contains(server.requested(), route) && !slices.Contains(betweenStores, route) {
			t.Errorf("no client method reaches the route %s", route)
		}
	}
}

// operationsCalledBy returns the methods of package api's interfaces that a package uses, such as "Engine.Recall".
func operationsCalledBy(t *testing.T, pkg string) map[string]bool {
	mode := packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo
	loaded, err := packages.Load(&packages.Config{Mode: mode}, pkg)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load %s: %v", pkg, err)
	}
	called := map[string]bool{}
	for _, object := range loaded[0].TypesInfo.Uses {
		function, ok := object.(*types.Func)
		if !ok {
			continue
		}
		// A method's full name is "(path.Type).Method".
		if name, ok := strings.CutPrefix(function.FullName(), "("+module+"/internal/serve/api."); ok {
			called[strings.Replace(name, ")", "", 1)] = true
		}
	}
	return called
}

// A routeRecorder is a server that has the routes in compat/openapi.json, and notes which are requested.
// Another test holds that file to the real server.
type routeRecorder struct {
	*httptest.Server
	routes []string

	mu       sync.Mutex
	requests []string
}

func newRouteRecorder(t *testing.T) *routeRecorder {
	data, err := os.ReadFile("../../../compat/openapi.json")
	if err != nil {
		t.Fatal(err)
	}
	var document struct{ Paths map[string]map[string]any }
	if err := json.Unmarshal(data, &document); err != nil {
		t.Fatal(err)
	}
	r := &routeRecorder{}
	mux := http.NewServeMux()
	for path, methods := range document.Paths {
		for method := range methods {
			route := strings.ToUpper(method) + " " + path
			r.routes = append(r.routes, route)
			mux.HandleFunc(route, r.record)
		}
	}
	r.Server = httptest.NewServer(mux)
	t.Cleanup(r.Close)
	return r
}

func (r *routeRecorder) record(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = append(r.requests, request.Pattern)
	fmt.Fprint(w, "{}")
}

func (r *routeRecorder) requested() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}

// reachedBy calls a client's method with empty arguments, and reports whether that requested a route.
func (r *routeRecorder) reachedBy(t *testing.T, method reflect.Value) bool {
	args := []reflect.Value{reflect.ValueOf(t.Context())}
	for i := 1; i < method.Type().NumIn(); i++ {
		switch parameter := method.Type().In(i); parameter {
		case reflect.TypeFor[io.Reader]():
			args = append(args, reflect.ValueOf(strings.NewReader("")))
		case reflect.TypeFor[io.Writer]():
			args = append(args, reflect.ValueOf(io.Discard))
		default:
			args = append(args, reflect.Zero(parameter))
		}
	}
	before := len(r.requested())
	if method.Type().IsVariadic() {
		method.CallSlice(args)
	} else {
		method.Call(args)
	}
	return len(r.requested()) > before
}
