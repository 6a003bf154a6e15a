package web

import (
	"strconv"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// A pager holds the addresses of the pages before and after this part of a list. The template "more" shows it.
type pager struct{ Previous, Next string }

// link returns this page's address with one parameter changed.
func (v *visit) link(name string, values ...string) string {
	query := v.r.URL.Query()
	query[name] = values
	return v.r.URL.Path + "?" + query.Encode()
}

// listPageSize is how many items [page] returns.
const listPageSize = 15

// limitForPage returns how much of a list to read, so that [page] can return the part that a parameter asks for.
func (v *visit) limitForPage(parameter string) int {
	return min(v.pageNumber(parameter, memory.MaxResults)*listPageSize+1, memory.MaxResults)
}

// page returns the part of a list that a parameter asks for.
func page[T any](v *visit, parameter string, all []T) ([]T, pager) {
	const size = listPageSize
	last := max(1, (len(all)+size-1)/size)
	n := v.pageNumber(parameter, last)
	return all[(n-1)*size : min(len(all), n*size)], v.numberedPager(parameter, n, n < last)
}

// pageNumber returns the page that a parameter asks for, from 1 to last.
func (v *visit) pageNumber(parameter string, last int) int {
	n, _ := strconv.Atoi(v.Form(parameter))
	return min(max(n, 1), last)
}

// numberedPager returns the pager of page n.
func (v *visit) numberedPager(parameter string, n int, hasNext bool) (p pager) {
	if n > 1 {
		p.Previous = v.link(parameter, strconv.Itoa(n-1))
	}
	if hasNext {
		p.Next = v.link(parameter, strconv.Itoa(n+1))
	}
	return p
}

// cursor returns the cursor of the page that is asked for, or "" for the first page.
// A cursor leads only forwards, so the address also keeps those of the pages before, latest first.
func (v *visit) cursor() string { return v.Form("cursor") }

// cursorPager returns the pager of a list that is read by cursor. The cursor of its next page is next, or "" if it has none.
// An address has room for the cursors of some dozens of pages. From the earliest of those, Previous leads to the first page.
func (v *visit) cursorPager(next string) (p pager) {
	const maxTrailBytes = 3000
	trail := v.r.URL.Query()["cursor"]
	if v.cursor() != "" && len(trail) > 0 {
		p.Previous = v.link("cursor", trail[1:]...)
	}
	if next == "" {
		return p
	}
	kept := []string{next}
	for _, earlier := range trail {
		if len(strings.Join(kept, "&cursor=")) > maxTrailBytes {
			break
		}
		kept = append(kept, earlier)
	}
	p.Next = v.link("cursor", kept...)
	return p
}
