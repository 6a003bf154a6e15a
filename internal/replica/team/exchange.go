package team

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/memory"
)

// An exchange brings one shard to the same state on both sides. A cursor is saved only after the work that it covers.
type exchange struct {
	*run
	progress
	// isAfresh says that the shard is being exchanged from its start.
	isAfresh bool
}

// errRestarted says that one side no longer knows its cursor.
var errRestarted = errors.New("a shard has started again")

// complete pushes and then pulls, so that it is the server that settles clashes. An end is "" if that side has no such shard.
func (x *exchange) complete(localEnd, serverEnd string) error {
	if terms := x.terms(x.SyncShard); x.Terms != terms {
		x.Terms = terms
		x.Sent = ""
	}
	if x.Sent == localEnd && x.Received == serverEnd && x.Pushed == "" {
		return nil
	}
	if x.opts.DryRun {
		x.isAfresh = true
		return x.receive()
	}
	err := errRestarted
	hasVanished := localEnd == "" && x.Sent != "" || serverEnd == "" && x.Received+x.Pushed != ""
	if !hasVanished {
		err = x.resume(serverEnd)
	}
	if errors.Is(err, errRestarted) {
		return x.startAfresh()
	}
	return err
}

func (x *exchange) resume(serverEnd string) error {
	if x.Pushed != "" { // the last sync was stopped before it had pulled
		answer, err := x.pull(PullRequest{Shard: &x.SyncShard, After: x.Pushed})
		if err != nil {
			return err
		}
		if answer.Restarted {
			return errRestarted
		}
	}
	if err := x.sendChanges(nil); err != nil {
		return err
	}
	if x.Pushed == "" && x.Received == serverEnd {
		return nil
	}
	return x.receive()
}

// startAfresh exchanges the whole shard. It first asks for the erasures, of which a shard that has gone can no longer tell.
func (x *exchange) startAfresh() error {
	x.isAfresh = true
	for after, more := "", true; more; {
		page, err := changesAfter(x.Call, x.of(x.User), after)
		if err != nil {
			return err
		}
		for some := range slices.Chunk(idsOf(page.Copies), mostIDs) {
			answer, err := x.pull(PullRequest{IDs: some})
			if err != nil {
				return err
			}
			if err := x.merge(answer.Copies); err != nil {
				return err
			}
		}
		after = formatCursor(page.Next)
		more = page.More
	}
	x.Sent = ""
	x.Received = ""
	x.Pushed = ""
	if err := x.sendChanges(nil); err != nil {
		return err
	}
	return x.receive()
}

// sendChanges pushes the local changes, apart from those that the server is known to hold.
func (x *exchange) sendChanges(onServer map[string]replica.Copy) error {
	for {
		page, err := changesAfter(x.Call, x.of(x.User), x.Sent)
		if err != nil {
			return err
		}
		if page.Restarted && !x.isAfresh {
			return errRestarted
		}
		if err := x.push(page.Copies, onServer); err != nil {
			return err
		}
		x.Sent = formatCursor(page.Next)
		if err := x.save(); err != nil || !page.More {
			return err
		}
	}
}

// push offers the server those of some local copies that may leave, and that have news for it.
func (x *exchange) push(copies []replica.Copy, onServer map[string]replica.Copy) error {
	var outgoing []replica.Copy
	for _, local := range copies {
		local, goes := x.leaving(local)
		if held, isKnown := onServer[local.ID]; goes && (!isKnown || hasNews(local, held)) {
			outgoing = append(outgoing, local)
		}
	}
	if len(outgoing) == 0 {
		return nil
	}
	x.count(len(outgoing))
	if x.key.Role == memory.Reader {
		return x.refuseAll(outgoing, "this key may only read")
	}
	return x.offer(outgoing)
}

// offer sends copies in one request, or in several if that is too large.
func (x *exchange) offer(copies []replica.Copy) error {
	successors, err := x.successorsOf(copies)
	if err != nil {
		return err
	}
	req := PushRequest{Shard: &x.SyncShard}
	for _, local := range slices.Concat(copies, successors) {
		req.Copies = append(req.Copies, renamed(local, x.serverName))
	}
	var answer PushResponse
	err = x.post("push", req, &answer)
	switch {
	case errors.Is(err, memory.ErrTooLarge) && len(copies) == 1:
		return x.refuseAll(copies, err.Error())
	case errors.Is(err, memory.ErrTooLarge):
		if err := x.offer(copies[:len(copies)/2]); err != nil {
			return err
		}
		return x.offer(copies[len(copies)/2:])
	case err != nil:
		return err
	}
	x.Pushed = answer.End
	if answer.End == "" { // an erasure has emptied the shard, so all that a restored backup has there is news
		x.Received = ""
	}
	addAll(x.sent, answer.Changed)
	addAll(x.conflicts, answer.Conflicts)
	var erased []replica.Copy
	for _, r := range answer.Refused {
		if isOfErased(r) {
			erased = append(erased, replica.Copy{Memory: memory.Memory{ID: r.ID}, Erased: true})
		}
	}
	if err := x.merge(erased); err != nil {
		return err
	}
	return noteRefusals(x.Call, x.link, slices.DeleteFunc(answer.Refused, isOfErased))
}

// isOfErased reports whether a copy was refused since the other side has erased it, which is no fault.
func isOfErased(r replica.Refusal) bool {
	return r.Reason == replica.ErasedHere
}

// successorsOf returns the shared facts with which the user has replaced other people's, if they are not among
// the copies. The server takes such a change only once it has the successor.
func (x *exchange) successorsOf(copies []replica.Copy) (successors []replica.Copy, _ error) {
	included := map[string]bool{"": true}
	addAll(included, idsOf(copies))
	var ids []string
	for _, old := range copies {
		for _, e := range old.Audit {
			replaces := e.Action == memory.ActionSupersede || e.Action == memory.ActionMerge
			if replaces && old.User != x.User && e.Actor.User == x.User && !included[e.Ref] {
				included[e.Ref] = true
				ids = append(ids, e.Ref)
			}
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := replica.Lookup(x.Call, ids)
	for _, successor := range found {
		if successor, goes := x.leaving(successor); goes && !successor.Private && !successor.Erased {
			successors = append(successors, successor)
		}
	}
	return successors, err
}

func (x *exchange) refuseAll(copies []replica.Copy, reason string) error {
	refused := make([]replica.Refusal, len(copies))
	for i, local := range copies {
		refused[i] = replica.Refusal{ID: local.ID, Reason: reason}
	}
	return noteRefusals(x.Call, x.link, refused)
}

// receive pulls and merges the server's changes.
func (x *exchange) receive() error {
	for {
		answer, err := x.pull(PullRequest{Shard: &x.SyncShard, After: x.Received})
		if err != nil {
			return err
		}
		if answer.Restarted && !x.isAfresh {
			return errRestarted
		}
		if answer.More && answer.Next == x.Received {
			return fmt.Errorf("the server at %s keeps sending the same page", x.peer.Server)
		}
		if err := x.merge(answer.Copies); err != nil {
			return err
		}
		x.count(len(answer.Copies))
		if !answer.More {
			x.Pushed = ""
		}
		x.Received = answer.Next
		if !x.opts.DryRun {
			err = x.reply(answer.Copies)
		}
		if err != nil || !answer.More {
			return err
		}
	}
}

func (x *exchange) merge(copies []replica.Copy) error {
	if len(copies) == 0 {
		return nil
	}
	merged, err := replica.Merge(x.Call, copies, replica.Rules{Admit: x.arriving, DryRun: x.opts.DryRun})
	addAll(x.received, merged.Changed)
	addAll(x.conflicts, merged.Conflicts)
	if err != nil || x.opts.DryRun {
		return err
	}
	merged.Refused = slices.DeleteFunc(merged.Refused, isOfErased)
	for i := range merged.Refused {
		merged.Refused[i].Reason = "this store cannot take the server's copy: " + merged.Refused[i].Reason
	}
	return noteRefusals(x.Call, x.link, merged.Refused)
}

// reply sends whatever the local store knows beyond the copies that it has just received, as it may
// when the server has been restored. It then moves the local cursor past those copies, without echoing them.
func (x *exchange) reply(received []replica.Copy) error {
	onServer := make(map[string]replica.Copy, len(received))
	for _, arrived := range received {
		onServer[arrived.ID] = arrived
	}
	local, err := replica.Lookup(x.Call, idsOf(received))
	if err != nil {
		return err
	}
	if err := x.push(local, onServer); err != nil {
		return err
	}
	for _, offered := range local {
		onServer[offered.ID] = offered
	}
	return x.sendChanges(onServer)
}

func (x *exchange) save() error {
	x.Link = x.link.key()
	return save(x.Call, state.SyncCursor, digest(x.Link, x.SyncShard), x.progress)
}

func idsOf(copies []replica.Copy) []string {
	ids := make([]string, len(copies))
	for i := range copies {
		ids[i] = copies[i].ID
	}
	return ids
}
