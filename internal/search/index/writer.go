package index

// A sharedTerm is made by an [analyzer], which hands out the same one for each repeat of its chunk.
// The analyzer never looks inside it again, so the writer may run on another goroutine.
type sharedTerm struct {
	text string
	// list is the term's list in dict, where the writer last met it.
	list *list
	dict *dictionary
}

// A writer adds the terms of docs to dictionaries.
type writer struct {
	pending []*list // the lists of the doc being added
}

// add indexes terms as doc in d.
func (w *writer) add(d *dictionary, doc uint32, terms []*sharedTerm) {
	for _, t := range terms {
		if t.dict != d {
			t.dict = d
			t.list = d.list(t.text)
		}
		t.list.pending++
		if t.list.pending == 1 {
			w.pending = append(w.pending, t.list)
		}
	}
	for _, l := range w.pending {
		d.post(l, doc, l.pending)
		l.pending = 0
	}
	w.pending = w.pending[:0]
}
