package tools

import (
	"context"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/anchor"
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
			"supersede: it has changed; give the new text, or by if a stored fact already says it. retract: it was never true. " +
			"merge: two or more say one thing; give the text. fork: add a variant that holds under some condition; give the text. " +
			"contest: you have evidence against it but are not sure; give by. resolve: a contested one is right after all. " +
			"dismiss: it is marked as replaced, but both facts hold; give by. confirm: it is marked stale, but still holds.",
		Schema: objectSchema(map[string]Schema{
			"action": stringSchema("", "supersede", "fork", "merge", "retract", "contest", "resolve", "dismiss", "confirm"),
			"ids":    listSchema("The memory's id; several for merge or retract"),
			"reason": stringSchema("Why, for whoever reads the history"),
			"text":   stringSchema("The whole new text"),
			"by":     stringSchema("The other memory's id. For contest, also a URL, file or commit"),
			"key":    stringSchema("The new memory's key. Needed only to merge different keys"),
		}, "action", "ids", "reason"),
	}, func(ctx context.Context, env Env, args reviseArgs) (any, error) {
		if err := args.check(); err != nil {
			return nil, err
		}
		var result loam.Remembered
		var retracted []memory.Memory
		var err error
		id := args.IDs[0]
		rev := loam.Revision{Text: args.Text, Reason: args.Reason, Key: args.Key}
		switch args.Action {
		case memory.ActionSupersede:
			if args.By == "" {
				result, err = env.Engine.Supersede(ctx, env.Caller, id, rev)
			} else {
				result.Memory, err = env.Engine.SupersedeBy(ctx, env.Caller, id, args.By, args.Reason)
			}
		case memory.ActionDismiss:
			var dismissed loam.Review
			if dismissed, err = env.Engine.Dismiss(ctx, env.Caller, []string{id + "-" + args.By}, args.Reason); err == nil {
				result.Memory = dismissed.Items[0].Memories[0]
			}
		case memory.ActionConfirm:
			if inCheckout, ok := env.Engine.(anchor.Engine); ok {
				result.Memory, err = inCheckout.Confirm(ctx, env.Caller, id, args.Reason)
			} else {
				err = memory.Errorf(memory.ErrInvalid, "confirm needs a git checkout, and there is none here")
			}
		case memory.ActionFork:
			result, err = env.Engine.Fork(ctx, env.Caller, id, rev)
		case memory.ActionMerge:
			result, err = env.Engine.Merge(ctx, env.Caller, args.IDs, rev)
		case memory.ActionContest:
			result.Memory, err = env.Engine.Contest(ctx, env.Caller, id, args.By, args.Reason)
		case memory.ActionResolve:
			result.Memory, err = env.Engine.Resolve(ctx, env.Caller, id, args.Reason)
		case memory.ActionRetract:
			if retracted, err = env.Engine.Retract(ctx, env.Caller, args.IDs, args.Reason); err == nil {
				result.Memory = retracted[0]
			}
		default:
			err = memory.Errorf(memory.ErrInvalid,
				"unknown action %.40q; use supersede, fork, merge, retract, contest, resolve, dismiss or confirm", args.Action)
		}
		if len(retracted) == 1 { // the one memory is in result already
			retracted = nil
		}
		return struct {
			Memory   excerpt   `json:"memory"`
			Memories []excerpt `json:"memories,omitempty"`
			Masked   []string  `json:"masked,omitempty"`
		}{excerpts(result.Memory)[0], excerpts(retracted...), result.Masked}, err
	})
}

// check refuses arguments that the action would otherwise silently ignore.
func (args reviseArgs) check() error {
	var problem string
	switch a := args.Action; {
	case len(args.IDs) == 0:
		problem = "ids is empty"
	case strings.TrimSpace(args.Reason) == "":
		problem = "give a reason"
	case len(args.IDs) > 1 && a != memory.ActionMerge && a != memory.ActionRetract:
		problem = "only merge and retract take several ids"
	case args.Text != "" && (a == memory.ActionRetract || a == memory.ActionContest || a == memory.ActionResolve || a == memory.ActionConfirm):
		problem = string(a) + " takes no text; to give a new one, supersede"
	case a == memory.ActionDismiss && (args.By == "" || args.Text != ""):
		problem = "dismiss takes no text; give by, the id of the other fact"
	case a == memory.ActionSupersede && args.By != "" && (args.Text != "" || args.Key != nil):
		problem = "give either a new text or by, the id of a stored fact; put any evidence in the reason"
	case args.By != "" && a != memory.ActionContest && a != memory.ActionSupersede && a != memory.ActionDismiss:
		problem = "only contest, supersede and dismiss take by; put the evidence in the reason"
	default:
		return nil
	}
	return memory.Errorf(memory.ErrInvalid, "%s", problem)
}
