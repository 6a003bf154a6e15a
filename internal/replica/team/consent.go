package team

import (
	"maps"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/replica"
)

// A Preview is what would leave the machine. Working it out makes no request.
type Preview struct {
	// User is who the local user is on the server.
	User   string         `json:"user"`
	Scopes []ScopePreview `json:"scopes"`
	// ChatKeptBack counts the captured memories that stay here.
	ChatKeptBack int `json:"chat_kept_back"`
	// First says that the user has yet to agree to syncing with this server.
	First bool `json:"first"`
}

// A ScopePreview counts the memories of one scope that would be sent.
type ScopePreview struct {
	Scope   string `json:"scope"`
	Shared  int    `json:"shared"`
	Private int    `json:"private"`
	Chat    int    `json:"chat"`
	Erased  int    `json:"erased"`
}

// Total counts the memories that would be sent.
func (p *Preview) Total() (total int) {
	for _, s := range p.Scopes {
		total += s.Shared + s.Private + s.Chat + s.Erased
	}
	return total
}

func (p *Preview) add(shard SyncShard, c replica.Copy) {
	if len(p.Scopes) == 0 || p.Scopes[len(p.Scopes)-1].Scope != shard.Scope {
		p.Scopes = append(p.Scopes, ScopePreview{Scope: shard.Scope})
	}
	counts := &p.Scopes[len(p.Scopes)-1]
	switch {
	case c.Erased:
		counts.Erased++
	case isChat(c):
		counts.Chat++
	case c.Private:
		counts.Private++
	default:
		counts.Shared++
	}
}

// preview counts the local changes that have not been sent.
func preview(c *core.Call, b boundary, shards map[SyncShard]progress) (*Preview, error) {
	p := &Preview{User: b.key.User, Scopes: []ScopePreview{}}
	localEnds, err := ends(c, b.reaches)
	if err != nil {
		return nil, err
	}
	for _, shard := range sortedShards(localEnds) {
		after := shards[shard].Sent
		if shards[shard].Terms != b.terms(shard) {
			after = ""
		}
		for more := after != localEnds[shard]; more; {
			page, err := changesAfter(c, shard.of(c.User), after)
			if err != nil {
				return nil, err
			}
			for _, changed := range page.Copies {
				if _, goes := b.leaving(changed); goes {
					p.add(shard, changed)
				} else if b.keepsBackChat(changed) {
					p.ChatKeptBack++
				}
			}
			after = formatCursor(page.Next)
			more = page.More
		}
	}
	return p, nil
}

// settleConsent decides whose chat goes, and asks the user if more would leave than has been agreed to.
// In a dry run it asks nothing, and returns the preview.
func (r *run) settleConsent() (*Preview, error) {
	agreed, err := r.peer.chatConsents(r.Call)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(agreed, func(_ string, consent chatConsent) bool { return !r.peer.Captures(r.Ctx, consent.Dir) })
	r.chat = maps.Clone(agreed)
	addsChat := false
	if r.opts.Dir != "" && r.peer.Captures(r.Ctx, r.opts.Dir) {
		here, isNoted := agreed[r.opts.Scope]
		addsChat = !isNoted || !here.Since.IsZero()
		r.chat[r.opts.Scope] = chatConsent{Dir: r.opts.Dir}
	}
	isFirst := r.link.Agreed.IsZero()
	if isFirst && r.opts.Agree == nil && !r.opts.DryRun {
		return nil, ErrNotAgreed
	}

	if isFirst || addsChat || r.opts.DryRun {
		leaving, err := preview(r.Call, r.boundary, r.shards)
		if err != nil {
			return nil, err
		}
		leaving.First = isFirst
		if r.opts.DryRun {
			return leaving, nil
		}
		if r.opts.Agree == nil || !r.opts.Agree(*leaving) {
			if isFirst {
				return nil, ErrNotAgreed
			}
			r.chat = agreed
		}
	}
	if err := r.Ctx.Err(); err != nil { // a git that was stopped says that capture is off
		return nil, err
	}
	if isFirst {
		r.link.Agreed = r.Now()
		if err := save(r.Call, state.SyncLink, r.link.key(), r.link); err != nil {
			return nil, err
		}
	}
	return nil, save(r.Call, state.SyncChat, digest(r.peer.address(), r.User), r.chat)
}
