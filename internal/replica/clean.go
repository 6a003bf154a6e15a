package replica

import (
	"cmp"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

// lastYear leaves room to date a change after any entry that is accepted.
const lastYear = 9998

// clean validates and masks a copy that is not an erasure. It does not check the caller's rights.
func clean(c *core.Call, in Copy) (Copy, error) {
	unconfined := &core.Call{Kernel: c.Kernel, Ctx: c.Ctx}
	m, err := unconfined.Prepare(asItTravels(in.Memory))
	if err != nil {
		return Copy{}, err
	}
	if m.At.IsZero() || m.RecordedAt.IsZero() {
		return Copy{}, core.Invalid("it lacks at or recorded_at")
	}
	if err := core.CheckLinks(m.Links); err != nil {
		return Copy{}, err
	}
	out := Copy{Memory: m.Memory, Audit: slices.Clone(in.Audit), Uses: slices.Clone(in.Uses)}
	secrets := c.Masker()
	for i, e := range out.Audit {
		if out.Audit[i], err = secrets.PastEntry(e); err != nil {
			return Copy{}, err
		}
		if e.Time.IsZero() || e.Time.Year() > lastYear {
			return Copy{}, core.Invalid("an audit entry has no time, or one after the year %d", lastYear)
		}
	}
	for i := range out.Uses {
		u := &out.Uses[i]
		if err := cmp.Or(core.CheckActor(u.Actor), core.CleanTimes(&u.Time)); err != nil {
			return Copy{}, err
		}
	}
	return out, nil
}

// asItTravels returns a stored memory without what belongs to one store or one read.
func asItTravels(m memory.Memory) memory.Memory {
	m.Seq = 0
	m.Hits = 0
	m.Salience = 0
	m.Contests = nil
	return m
}

// withStoredText lets a copy match a stored memory that has a secret which was not masked when it was written.
func withStoredText(c *core.Call, in, stored Copy) Copy {
	if in.Text == stored.Text && in.Key == stored.Key {
		return in
	}
	masked, err := clean(c, stored)
	if err == nil && masked.Text == in.Text && masked.Key == in.Key {
		in.Text = stored.Text
		in.Key = stored.Key
	}
	return in
}
