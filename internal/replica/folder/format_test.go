package folder

import (
	"bytes"
	"testing"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

func FuzzAFileHoldsOneSharedFactWithinTheFolderScope(f *testing.F) {
	const fact = `{"loam_format":1,"id":"7hq2m4x9c1ab","scope":"./db","kind":"fact","text":"a <b>","tags":["x"],"at":"2026-03-04T05:06:07Z",` +
		`"links":[{"type":"supersedes","to":"9d3kfe02wq7t"}],"audit":[{"action":"remember","time":"2026-03-04T05:06:07+01:00"}]}`
	f.Add([]byte(fact))
	f.Add(append(encodeErasure("7hq2m4x9c1ab"), fact...))
	f.Add(encodeWithdrawal("7hq2m4x9c1ab"))
	f.Add([]byte("\ufeff" + `{"loam_format":1,"id":"7hq2m4x9c1ab","use":{"user":"ana","day":"2026-03-04","occasion":"0123456789abcdef"}}`))
	f.Add([]byte(`{"loam_format":1,"id":"7hq2m4x9c1ab","scope":"./ .. /web","kind":"fact","text":"a"}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		const scope = "repo/acme/api"
		documents, err := decode(file, scope)
		if err != nil {
			return
		}
		for _, doc := range documents {
			if !memory.ValidID(doc.ID) || doc.ID != documents[0].ID {
				t.Fatalf("a file about %q has a document about %q", documents[0].ID, doc.ID)
			}
			if doc.Erased || doc.Withdrawn || doc.Use != nil {
				continue
			}
			if doc.Kind != memory.Fact || doc.Private || !policy.ScopeContains(scope, doc.Scope) {
				t.Fatalf("took %+v", doc.Memory)
			}
			written, err := encodeFact(doc.Copy, scope)
			if err != nil {
				return // a time that JSON can read but not write
			}
			again, err := decode(written, scope)
			if err != nil {
				t.Fatalf("cannot read back %s: %v", written, err)
			}
			if rewritten, _ := encodeFact(again[0].Copy, scope); !bytes.Equal(rewritten, written) {
				t.Fatalf("%s is written back as %s", written, rewritten)
			}
		}
	})
}
