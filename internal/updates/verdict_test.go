package updates

import (
	"context"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/store"
)

// A fixedModel gives one reply to any question.
type fixedModel struct {
	chat.Model
	reply string
}

func (m fixedModel) ReplyJSON(context.Context, []chat.Message) (string, error) { return m.reply, nil }

func FuzzAnyReplyIsAVerdictOrLeavesTheMark(f *testing.F) {
	f.Add(`{"verdict":" Update ","reason":"the port\u0000\nchanged"}`)
	f.Add(`{"verdict":"compatible","reason":"` + strings.Repeat("é ", 200) + `"}`)
	f.Add(`{"verdict":["duplicate"]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		pair := core.Pair{Fact: new(store.Record), OtherFact: new(store.Record)}
		pair.Kind = core.MarkUpdate
		v, err := ask(t.Context(), fixedModel{reply: reply}, pair)
		if err != nil {
			t.Fatalf("the job would ask again for ever: %v", err)
		}
		if kind, isVerdict := v.kindOf(pair); !isVerdict && kind != core.MarkUpdate {
			t.Errorf("%+v is no verdict, and made the mark %v", v, kind)
		}
		reason := oneLine(v.Reason, mostReasonBytes)
		if len(reason) > mostReasonBytes || !utf8.ValidString(reason) || strings.ContainsFunc(reason, unicode.IsControl) {
			t.Errorf("an audit entry cannot hold the reason %q", reason)
		}
	})
}
