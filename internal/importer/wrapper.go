package importer

import (
	"bytes"
	"slices"
)

// openWrapper steps into the list of an object like {"memories": […]}, and reports whether
// the object is one. The members are those of the object, or as many as could be scanned.
func (j *jsonFile) openWrapper(members []member) bool {
	list := j.wrappedList(members)
	if list < 0 {
		return false
	}
	j.binder.owner = j.wrapperOwner(members)
	j.ignoreMembers(members[:list])
	j.in.consume(members[list].offset + len("["))
	j.inList = true
	j.wrapped = true
	return true
}

// wrappedList returns the index of the member that holds a list of rows, or -1.
func (j *jsonFile) wrappedList(members []member) int {
	memories, other := -1, -1
	for i, m := range members {
		if !startsList(m.value) {
			continue
		}
		switch string(bytes.ToLower(unquote(m.name))) {
		case "memories":
			memories = i
		case "results", "items", "data", "rows", "records", "entries", "notes", "facts":
			if other < 0 {
				other = i
			}
		}
	}
	// An object with a text of its own is a row, unless its list is called "memories".
	if memories < 0 && other >= 0 && !slices.ContainsFunc(members, j.isText) {
		return other
	}
	return memories
}

func (j *jsonFile) isText(m member) bool {
	return !startsList(m.value) && j.binder.column(unquote(m.name)).field == textField
}

// wrapperOwner returns the user id that a wrapper gives to its whole list, if any.
func (j *jsonFile) wrapperOwner(members []member) string {
	var found rowClues
	for _, m := range members {
		if len(m.value) > 0 && j.binder.column(unquote(m.name)).clue == ownerClue {
			found.values[ownerClue] = jsonValue(m.value)
		}
	}
	return found.text(ownerClue)
}

// closeWrapper consumes the bracket that ends a wrapper's list, and the rest of the
// wrapper. If the rest is broken, it is left to be reported as a row.
func (j *jsonFile) closeWrapper() {
	if rest, err := j.outline(scanObjectEnd); err == nil {
		j.ignoreMembers(rest.members)
		j.in.consume(rest.size)
	} else {
		j.in.consume(len("]"))
	}
	j.inList = false
	j.wrapped = false
	j.binder.owner = ""
}

// ignoreMembers reports the members of a wrapper that are not imported, and any link to a next page.
func (j *jsonFile) ignoreMembers(members []member) {
	for _, m := range members {
		switch name := string(unquote(m.name)); {
		case name == "next":
			if next := jsonValue(m.value); next.kind == jsonString && next.filled() && j.binder.opts.Partial != nil {
				j.binder.opts.Partial()
			}
		case name == "omitted": // Loam's own paging
		case j.binder.owner != "" && clues[foldName(name)] == ownerClue:
		default:
			j.binder.ignore(name)
		}
	}
}
