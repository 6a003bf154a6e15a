package team

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/memory"
)

// requestTimeout ends a request to a server that hangs.
const requestTimeout = 2 * time.Minute

// A Peer is a team server, as a local store sees it.
type Peer struct {
	// Server is its address.
	Server string
	// Post sends a body to a route under /v1, and decodes the answer. It names a user only for a service key.
	Post func(ctx context.Context, user, route string, body, answer any) error
	// Captures reports whether the repository in dir has capture on for the team.
	Captures func(ctx context.Context, dir string) bool
}

// Options say how to sync.
type Options struct {
	// DryRun works out the result. It writes nothing on either side, and sends no memory.
	DryRun bool
	// Agree is asked before the first sync, and before captured chat from the past is added. Without it, the answer is no.
	Agree func(Preview) bool
	// Unattended leaves refusals to be reported by a later sync.
	Unattended bool
	// Scope and Dir are the repository that the user is in, if any.
	Scope, Dir string
	// Progress is told how many copies have been exchanged so far.
	Progress func(copies int)
}

// A Result is what a sync did.
type Result struct {
	// Sent and Received are the ids of the memories that gained something, on the server and here.
	Sent, Received []string
	// Conflicts are the ids of the review items that it left.
	Conflicts []string
	// Refused has each refusal once, in the first result that a person sees.
	Refused []replica.Refusal
	// Leaving is set by a dry run.
	Leaving *Preview
}

// ErrNotAgreed stops a first sync that the user has not agreed to.
var ErrNotAgreed = errors.New("nothing was synced, since the first sync with a server needs your agreement")

// A run is one sync.
type run struct {
	*core.Call
	boundary
	peer   *Peer
	opts   Options
	link   *link
	shards map[SyncShard]progress
	// actsFor is the user that requests name, which is "" unless the key is a service's.
	actsFor string

	exchanged                 int
	sent, received, conflicts map[string]bool
}

// Sync exchanges changes with the server, for the caller's user. It is safe to stop at any point, and to run again.
func (p *Peer) Sync(c *core.Call, opts Options) (Result, error) {
	r := &run{Call: c, peer: p, opts: opts, sent: map[string]bool{}, received: map[string]bool{}, conflicts: map[string]bool{}}
	listing, err := r.greet()
	if err != nil {
		return Result{}, err
	}
	var result Result
	if result.Leaving, err = r.settleConsent(); err != nil {
		return Result{}, err
	}
	err = r.exchangeAll(listing)
	result.Sent = slices.Sorted(maps.Keys(r.sent))
	result.Received = slices.Sorted(maps.Keys(r.received))
	result.Conflicts = slices.Sorted(maps.Keys(r.conflicts))
	if err == nil && !opts.Unattended {
		result.Refused, err = unreportedRefusals(c, r.link, !opts.DryRun)
	}
	return result, err
}

func (r *run) post(route string, body, answer any) error {
	ctx, cancel := context.WithTimeout(r.Ctx, requestTimeout)
	defer cancel()
	err := r.peer.Post(ctx, r.actsFor, "sync/"+route, body, answer)
	switch {
	case errors.Is(err, memory.ErrNotFound):
		return fmt.Errorf("the server at %s is too old to sync; upgrade Loam there", r.peer.Server)
	case errors.Is(err, context.DeadlineExceeded) && r.Ctx.Err() == nil:
		return memory.Errorf(memory.ErrUnavailable, "the server at %s did not answer in %s", r.peer.Server, requestTimeout)
	}
	return err
}

func (r *run) pull(req PullRequest) (answer PullResponse, _ error) {
	err := r.post("pull", req, &answer)
	for i, arrived := range answer.Copies {
		answer.Copies[i] = renamed(arrived, r.localName)
	}
	return answer, err
}

// greet asks the server who the key is and which shards it has, and finds the link for that.
func (r *run) greet() (listing PullResponse, _ error) {
	if r.User == "" {
		return listing, memory.Errorf(memory.ErrIdentityRequired, "cannot sync with a server without a local user")
	}
	var ask PullRequest
	latest, err := r.peer.latestLink(r.Call)
	if err != nil {
		return listing, err
	}
	if latest != nil {
		ask.Listed = latest.Listing
	}
	listing, err = r.pull(ask)
	if err == nil && listing.Identity.User == "" {
		r.actsFor = r.User
		listing, err = r.pull(ask)
	}
	if err != nil {
		return listing, err
	}
	r.boundary = boundary{localUser: r.User, key: listing.Identity}
	r.link = &link{Server: r.peer.address(), LocalUser: r.User, Identity: listing.Identity}
	links, err := loadAll[link](r.Call, state.SyncLink)
	if err != nil {
		return listing, err
	}
	if i := slices.IndexFunc(links, func(l link) bool { return l.key() == r.link.key() }); i >= 0 {
		r.link.Agreed = links[i].Agreed
	}
	if r.shards, err = loadProgress(r.Call, r.link); err != nil || listing.Listing != ask.Listed {
		return listing, err
	}
	for shard, done := range r.shards { // the server has left out its shards, which are where they were
		if done.Received != "" {
			listing.Shards = append(listing.Shards, SyncHead{SyncShard: shard, End: done.Received})
		}
	}
	return listing, nil
}

// exchangeAll exchanges each shard that either side has, or had.
func (r *run) exchangeAll(listing PullResponse) error {
	localEnds, err := ends(r.Call, r.reaches)
	if err != nil {
		return err
	}
	serverEnds := map[SyncShard]string{}
	for _, head := range listing.Shards {
		serverEnds[head.SyncShard] = head.End
	}
	all := maps.Clone(localEnds)
	maps.Copy(all, serverEnds)
	for shard := range r.shards {
		if r.reaches(shard.of(r.User)) {
			all[shard] = ""
		}
	}
	r.link.Listing = listing.Listing
	for _, shard := range sortedShards(all) {
		x := &exchange{run: r, progress: r.shards[shard]}
		x.SyncShard = shard
		if err := x.complete(localEnds[shard], serverEnds[shard]); err != nil {
			return err
		}
		if x.Received != serverEnds[shard] { // it has moved since the listing
			r.link.Listing = ""
		}
	}
	if r.opts.DryRun {
		return nil
	}
	return save(r.Call, state.SyncLink, r.link.key(), r.link)
}

func (r *run) count(copies int) {
	r.exchanged += copies
	if r.opts.Progress != nil {
		r.opts.Progress(r.exchanged)
	}
}

func addAll(set map[string]bool, ids []string) {
	for _, id := range ids {
		set[id] = true
	}
}
