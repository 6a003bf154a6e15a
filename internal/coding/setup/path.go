package setup

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A path leads to a value, by keys (strings) and indexes (ints).
type path []any

func (p path) to(steps ...any) path { return slices.Concat(p, steps) }

func (p path) String() string {
	steps := make([]string, len(p))
	for i, step := range p {
		steps[i] = fmt.Sprint(step)
	}
	return strings.Join(steps, ".")
}

// in returns the value that p leads to, or nil.
func (p path) in(value any) any {
	for _, step := range p {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		if key, ok := step.(string); ok {
			value = object[key]
		} else if i := step.(int); i < len(list) {
			value = list[i]
		} else {
			return nil
		}
	}
	return value
}

func (p path) within(outer path) bool {
	return len(p) >= len(outer) && slices.Equal(p[:len(outer)], outer)
}

// nested returns value inside the objects and lists that lead to it.
func nested(at path, value any) any {
	for _, step := range slices.Backward(at) {
		if key, ok := step.(string); ok {
			value = map[string]any{key: value}
		} else {
			value = []any{value}
		}
	}
	return value
}

// without returns value less what lies at a path, and less the objects that then hold
// nothing. If the path leads into a list, the whole list is left out.
func without(value any, at path) any {
	if len(at) == 0 {
		return nil
	}
	key, isKey := at[0].(string)
	object, isObject := value.(map[string]any)
	switch {
	case !isKey:
		return nil
	case !isObject:
		return value
	}
	object = maps.Clone(object)
	if rest := without(object[key], at[1:]); rest == nil {
		delete(object, key)
	} else {
		object[key] = rest
	}
	if len(object) == 0 {
		return nil
	}
	return object
}
