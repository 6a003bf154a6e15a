package compat_test

import (
	"cmp"
	"go/types"
	"regexp"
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
	var exported []types.Object
	for _, p := range all {
		if p.Name == "main" || strings.Contains(p.PkgPath, "/internal/") {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				exported = append(exported, object)
			}
		}
	}
	api := goAPI{Facts: compat.Facts{}, publicNames: publicNames(exported)}
	for _, object := range exported {
		api.object(qualifiedName(object), object)
	}
	for fact := range api.Facts {
		if strings.Contains(fact, "internal/") {
			t.Errorf("a type that users cannot name is exported: %s", fact)
		}
	}
	compat.Keep(t, "../../../compat/go.txt", api.Bytes(), compat.Lines)
}

type goAPI struct {
	compat.Facts
	publicNames map[string]string
}

// publicNames maps each internal type that a public package exports through an alias to the alias's name.
func publicNames(exported []types.Object) map[string]string {
	names := map[string]string{}
	for _, object := range exported {
		typeName, ok := object.(*types.TypeName)
		if !ok || !typeName.IsAlias() {
			continue
		}
		if target, ok := types.Unalias(typeName.Type()).(*types.Named); ok {
			names[qualifiedName(target.Obj())] = qualifiedName(object)
		}
	}
	return names
}

func qualifiedName(object types.Object) string { return path(object.Pkg()) + "." + object.Name() }

func (api goAPI) object(place string, object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		api.Add(place, "is the constant %s %s", api.spell(object.Type()), object.Val().ExactString())
	case *types.Var:
		api.Add(place, "is a variable %s", api.spell(object.Type()))
	case *types.Func:
		api.Add(place, "is %s", api.spell(object.Type()))
	case *types.TypeName:
		api.named(place, object.Type())
	}
}

func (api goAPI) named(place string, t types.Type) {
	if n, ok := t.(*types.Named); ok && n.TypeParams() != nil {
		api.Add(place, "is declared as %s", api.spell(t))
	}
	switch under := t.Underlying().(type) {
	case *types.Struct:
		api.Add(place, "is a struct")
		for i := range under.NumFields() {
			if f := under.Field(i); f.Exported() {
				verb := "has the field"
				if f.Embedded() {
					verb = "embeds"
				}
				api.Add(place, "%s %s", verb, strings.TrimSpace(f.Name()+" "+api.spell(f.Type())+" "+under.Tag(i)))
			}
		}
	case *types.Interface:
		api.Add(place, "is an interface")
		for m := range under.Methods() {
			api.Add(place, "needs the method %s", m.Name())
		}
	default:
		api.Add(place, "is a %s", api.spell(under))
	}
	if types.Comparable(t) {
		api.Add(place, "is comparable")
	}
	values := types.NewMethodSet(t)
	for receiver, set := range map[string]*types.MethodSet{"method": values, "pointer method": types.NewMethodSet(types.NewPointer(t))} {
		for m := range set.Methods() {
			if m.Obj().Exported() && (set == values || values.Lookup(nil, m.Obj().Name()) == nil) {
				api.Add(place, "has the %s %s%s", receiver, m.Obj().Name(), strings.TrimPrefix(api.spell(m.Type()), "func"))
			}
		}
	}
}

func path(p *types.Package) string {
	return strings.TrimPrefix(strings.TrimPrefix(p.Path(), module+"/"), "github.com/loam-memory/")
}

var internalType = regexp.MustCompile(`internal/[\w/]+\.\w+`)

// spell writes a type as a user would. It leaves out the names of a function's parameters, which no caller depends on.
func (api goAPI) spell(t types.Type) string {
	return internalType.ReplaceAllStringFunc(types.TypeString(nameless(t), path), func(name string) string {
		return cmp.Or(api.publicNames[name], name)
	})
}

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

func TestTheClientLinksNeitherGitNorAForge(t *testing.T) {
	mode := packages.NeedName | packages.NeedImports | packages.NeedDeps
	client, err := packages.Load(&packages.Config{Mode: mode}, module+"/client")
	if err != nil || packages.PrintErrors(client) > 0 {
		t.Fatal("cannot load the client: ", err)
	}
	packages.Visit(client, nil, func(p *packages.Package) {
		switch path := strings.TrimPrefix(p.PkgPath, module+"/"); path {
		case "promote", "internal/promotion/gitrepo", "internal/promotion/forge":
			t.Errorf("package client links %s", path)
		}
	})
}
