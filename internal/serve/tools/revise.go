package tools

import (
	"context"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

type reviseArgs struct {
	Action           memory.Action
	IDs              []string
	Reason, Text, By string
	Key              *string
}

func revise() Tool {
	return define(Tool{
		Name: "revise", Title: "Correct a memory", Alters: true,
		Description: "Correct memory rather than repeat or contradict it. The past is kept. " +
			"supersede: it has changed; give the new text. retract: it was never true. " +
			"merge: two or more say one thing; give the text. fork: add a variant that holds under some condition; give the text. " +
			"contest: you have evidence against it but are not sure; give by. resolve: a contested one is right after all.",
		Schema: object(map[string]Schema{
			"action": str("", "supersede", "fork", "merge", "retract", "contest", "resolve"),
			"ids":    strs("The memory's id; several for merge or retract"),
			"reason": str("Why, for whoever reads the history"),
			"text":   str("The whole new text"),
			"by":     str("What contests it: another memory's id, or a URL, file or commit"),
			"key":    str("The new memory's key. Needed only to merge different keys"),
		}, "action", "ids", "reason"),
	}, func(ctx context.Context, env Env, args reviseArgs) (any, error) {
		if err := args.check(); err != nil {
			return nil, err
		}
		var made loam.Remembered
		var all []memory.Memory
		var err error
		e, caller, id := env.Engine, env.Caller, args.IDs[0]
		rev := loam.Revision{Text: args.Text, Reason: args.Reason, Key: args.Key}
		switch args.Action {
		case memory.ActionSupersede:
			made, err = e.Supersede(ctx, caller, id, rev)
		case memory.ActionFork:
			made, err = e.Fork(ctx, caller, id, rev)
		case memory.ActionMerge:
			made, err = e.Merge(ctx, caller, args.IDs, rev)
		case memory.ActionContest:
			made.Memory, err = e.Contest(ctx, caller, id, args.By, args.Reason)
		case memory.ActionResolve:
			made.Memory, err = e.Resolve(ctx, caller, id, args.Reason)
		case memory.ActionRetract:
			if all, err = e.Retract(ctx, caller, args.IDs, args.Reason); err == nil {
				made.Memory = all[0]
			}
		default:
			err = memory.Errorf(memory.ErrInvalid, "unknown action %.40q; use supersede, fork, merge, retract, contest or resolve", args.Action)
		}
		if len(all) == 1 { // it is in made
			all = nil
		}
		return struct {
			Memory   glimpse   `json:"memory"`
			Memories []glimpse `json:"memories,omitempty"`
			Masked   []string  `json:"masked,omitempty"`
		}{glimpses(made.Memory)[0], glimpses(all...), made.Masked}, err
	})
}

// check refuses what would otherwise be dropped without a word.
func (args reviseArgs) check() error {
	var problem string
	switch a := args.Action; {
	case len(args.IDs) == 0:
		problem = "ids is empty"
	case strings.TrimSpace(args.Reason) == "":
		problem = "give a reason"
	case len(args.IDs) > 1 && a != memory.ActionMerge && a != memory.ActionRetract:
		problem = "only merge and retract take several ids"
	case args.Text != "" && (a == memory.ActionRetract || a == memory.ActionContest || a == memory.ActionResolve):
		problem = string(a) + " takes no text; to give a new one, supersede"
	case args.By != "" && a != memory.ActionContest:
		problem = "only contest takes by; put the evidence in the reason"
	default:
		return nil
	}
	return memory.Errorf(memory.ErrInvalid, "%s", problem)
}
