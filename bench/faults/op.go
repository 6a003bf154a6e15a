package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

const scope = "team"

// An op is one call of the engine. Each changes memories in at most one transaction, so it must take
// effect whole or not at all.
type op struct {
	Kind   string
	Writer int
	// Texts are the texts of the memories that it creates, and IDs the memories that it acts on.
	Texts, IDs []string
	Key        string
	Importance int
	// Token is a random string that is unique to this op.
	Token string

	about []string // the names that go with IDs
}

// A target is where ops are performed.
type target struct {
	api.Engine
	turns api.Conversations
}

func localTarget(e *loam.Engine) target {
	return target{e, must(conversation.New(e, conversation.Options{Window: conversation.Window{Scope: scope}}))}
}

// perform returns the ids of the memories that o made, if the call gives them.
func (t target) perform(o op) (ids []string, err error) {
	who, label := admin, fmt.Sprint("stale", o.Writer)
	made := func(r loam.Remembered, err error) ([]string, error) { return []string{r.Memory.ID}, err }
	var drafts []loam.Draft
	var lines strings.Builder
	for _, text := range o.Texts {
		drafts = append(drafts, loam.Draft{Scope: scope, Text: text, Key: o.Key})
		check(json.NewEncoder(&lines).Encode(memory.Memory{ID: importedID(text), Scope: scope, Text: text}))
	}
	switch o.Kind {
	case "remember", "keyed":
		return made(t.Remember(ctx, who, drafts[0]))
	case "annotated":
		drafts[0].Metadata, drafts[0].Anchors = map[string]string{"ticket": o.Token}, anchorsAt(o.Token)
		return made(t.Remember(ctx, who, drafts[0]))
	case "batch":
		results, err := t.RememberAll(ctx, who, drafts)
		for _, r := range results {
			ids = append(ids, r.Memory.ID)
		}
		return ids, err
	case "import":
		_, err = t.Import(ctx, who, strings.NewReader(lines.String()), loam.ImportOptions{})
		for _, text := range o.Texts {
			ids = append(ids, importedID(text))
		}
	case "turn":
		who.Session = fmt.Sprint("chat", o.Writer)
		added, err := t.turns.Add(ctx, who, chat.Exchange(o.Texts[0], o.Texts[1]))
		return added.IDs, err
	case "supersede":
		return made(t.Supersede(ctx, who, o.IDs[0], loam.Revision{Text: o.Texts[0]}))
	case "fork":
		return made(t.Fork(ctx, who, o.IDs[0], loam.Revision{Text: o.Texts[0]}))
	case "merge":
		return made(t.Merge(ctx, who, o.IDs, loam.Revision{Text: o.Texts[0]}))
	case "retract":
		_, err = t.Retract(ctx, who, o.IDs, "")
	case "contest":
		_, err = t.Contest(ctx, who, o.IDs[0], o.Token, "")
	case "resolve":
		_, err = t.Resolve(ctx, who, o.IDs[0], "")
	case "supersede-by":
		_, err = t.SupersedeBy(ctx, who, o.IDs[0], o.IDs[1], "")
	case "accept-pair", "accept-contest":
		_, err = t.Accept(ctx, who, []string{strings.Join(o.IDs, "-")}, "")
	case "dismiss-pair", "dismiss-contest":
		_, err = t.Dismiss(ctx, who, []string{strings.Join(o.IDs, "-")}, "")
	case "anchor":
		_, err = t.Set(ctx, who, loam.Changes{Anchors: anchorsAt(o.Token)}, o.IDs...)
	case "restore", "undo":
		_, err = t.Restore(ctx, who, o.IDs[0], "")
	case "set":
		_, err = t.Set(ctx, who, loam.Changes{Importance: &o.Importance, AddTags: []string{label}}, o.IDs...)
	case "used":
		who.Session = o.Token
		_, err = t.MarkUsed(ctx, who, o.IDs...)
	case "erase":
		_, err = t.Erase(ctx, who, loam.Erasure{IDs: o.IDs})
	case "retain":
		_, err = t.Retain(ctx, who, loam.RetainOptions{Policy: policy.Retention{Rules: []policy.Rule{policy.DropLabel(label)}}})
	case "embed":
		_, err = t.Engine.(*loam.Engine).Embed(ctx, who, loam.EmbedOptions{OwnWrites: true})
	case "updates", "scrubbing":
		err = drain(t.Engine.(*loam.Engine), o.Kind)
	case "recall":
		var answer loam.Recalled
		answer, err = t.Recall(ctx, who, loam.Query{Text: o.Key, Filter: loam.Filter{Scope: scope}, Limit: 50})
		for _, r := range answer.Results {
			if r.ID == o.IDs[0] {
				return nil, nil
			}
		}
		if err == nil {
			err = errors.New("recall misses " + o.Key)
		}
	}
	return ids, err
}

// anchorsAt returns anchors with a cite, which every later version of a fact inherits.
func anchorsAt(commit string) *memory.Anchors {
	cite := memory.Anchor{Kind: memory.AnchorCite, Name: commit + ".go", Path: commit + ".go", Hash: "5d41402a"}
	return &memory.Anchors{Repository: "shop", Commit: commit, Items: []memory.Anchor{cite}}
}

// drain works off the backlog of one job. An upkeep would also embed, and so wait for the leases of killed writers.
func drain(e *loam.Engine, name string) error {
	c, err := core.Of(e).BeginAsTenantAdmin(ctx, admin, "run upkeep")
	if err != nil {
		return err
	}
	defer c.End()
	jobs := c.Jobs()
	i := slices.IndexFunc(jobs, func(j *core.Job) bool { return j.Name == name })
	_, err = jobs[i].Drain(c, func(core.JobStatus) {})
	return err
}

// importedID is the id that a line is given, since an import returns none.
func importedID(text string) string { return "line0" + text[1:2] + text[3:9] }
