package compat_test

import (
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/loam-memory/loam/internal/testkit/compat"
)

const module = "github.com/loam-memory/loam"

func TestTheGoAPIKeepsItsPromises(t *testing.T) {
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, module+"/...")
	if err != nil || packages.PrintErrors(all) > 0 {
		t.Fatal("cannot load the packages: ", err)
	}
	api := goAPI{compat.Facts{}}
	for _, p := range all {
		if p.Name == "main" || strings.Contains(p.PkgPath, "/internal/") {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				api.object(path(p.Types)+"."+name, object)
			}
		}
	}
	for fact := range api.Facts {
		if strings.Contains(fact, "internal/") {
			t.Errorf("a type that users cannot name is exported: %s", fact)
		}
	}
	compat.Keep(t, "../../../compat/go.txt", api.Bytes(), compat.Lines)
}

type goAPI struct{ compat.Facts }

func (api goAPI) object(place string, object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		api.Add(place, "is the constant %s %s", spell(object.Type()), object.Val().ExactString())
	case *types.Var:
		api.Add(place, "is a variable %s", spell(object.Type()))
	case *types.Func:
		api.Add(place, "is %s", spell(object.Type()))
	case *types.TypeName:
		api.named(place, object.Type())
	}
}

func (api goAPI) named(place string, t types.Type) {
	if n, ok := t.(*types.Named); ok && n.TypeParams() != nil {
		api.Add(place, "is declared as %s", spell(t))
	}
	switch under := t.Underlying().(type) {
	case *types.Struct:
		api.Add(place, "is a struct")
		for i := range under.NumFields() {
			if f := under.Field(i); f.Exported() {
				api.Add(place, "%s %s", map[bool]string{false: "has the field", true: "embeds"}[f.Embedded()], strings.TrimSpace(f.Name()+" "+spell(f.Type())+" "+under.Tag(i)))
			}
		}
	case *types.Interface:
		api.Add(place, "is an interface")
		for m := range under.Methods() {
			api.Add(place, "needs the method %s", m.Name())
		}
	default:
		api.Add(place, "is a %s", spell(under))
	}
	if types.Comparable(t) {
		api.Add(place, "is comparable")
	}
	values := types.NewMethodSet(t)
	for receiver, set := range map[string]*types.MethodSet{"method": values, "pointer method": types.NewMethodSet(types.NewPointer(t))} {
		for m := range set.Methods() {
			if m.Obj().Exported() && (set == values || values.Lookup(nil, m.Obj().Name()) == nil) {
				api.Add(place, "has the %s %s%s", receiver, m.Obj().Name(), strings.TrimPrefix(spell(m.Type()), "func"))
			}
		}
	}
}

func path(p *types.Package) string {
	return strings.TrimPrefix(strings.TrimPrefix(p.Path(), module+"/"), "github.com/loam-memory/")
}

// spell leaves out the names of a function's parameters, which no caller depends on.
func spell(t types.Type) string { return types.TypeString(nameless(t), path) }

func nameless(t types.Type) types.Type {
	s, ok := t.(*types.Signature)
	if !ok || s.TypeParams() != nil {
		return t
	}
	strip := func(named *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range named.Variables() {
			vars = append(vars, types.NewParam(0, nil, "", nameless(v.Type())))
		}
		return types.NewTuple(vars...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(s.Params()), strip(s.Results()), s.Variadic())
}
