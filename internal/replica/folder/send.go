package folder

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

const (
	pageBytes    = 4 << 20
	viewsPerStep = 500
)

// storeChanges is what has happened in a scope's shared shards since some cursors.
type storeChanges struct {
	ids     []string
	cursors map[string]replica.Cursor
	// mayLackErasures says that the feed has lost its place, so any id in the folder may have been erased.
	mayLackErasures bool
}

func readStoreChanges(c *core.Call, scope string, after map[string]replica.Cursor) (storeChanges, error) {
	changes := storeChanges{cursors: map[string]replica.Cursor{}, mayLackErasures: len(after) == 0}
	ends, err := replica.Shards(c, func(s store.Shard) bool { return core.IsShared(s) && policy.ScopeContains(scope, s.Scope) })
	if err != nil {
		return changes, err
	}
	for shard, end := range ends {
		cursor := after[shard.Scope]
		for more := cursor != end; more; {
			page, err := replica.Changes(c, shard, cursor, pageBytes)
			if err != nil {
				return changes, err
			}
			for _, one := range page.Copies {
				if one.Erased || belongs(&one.Memory, scope) {
					changes.ids = append(changes.ids, one.ID)
				}
			}
			changes.mayLackErasures = changes.mayLackErasures || page.Restarted
			cursor = page.Next
			more = page.More
		}
		changes.cursors[shard.Scope] = cursor
	}
	for known := range after {
		if _, remains := changes.cursors[known]; !remains {
			changes.mayLackErasures = true
		}
	}
	return changes, nil
}

// send writes what the folder lacks of the ids that changed on either side. It returns the cursors that it has reached.
func (x *index) send() (map[string]replica.Cursor, error) {
	changes, err := readStoreChanges(x.c, x.opts.Scope, x.progress.Cursors)
	if err != nil {
		return nil, err
	}
	ids := slices.AppendSeq(changes.ids, maps.Keys(x.touched))
	if changes.mayLackErasures {
		all, err := x.allIDs()
		if err != nil {
			return nil, err
		}
		ids = append(ids, all...)
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)

	done := 0
	isHeldUp := false
	for some := range slices.Chunk(ids, viewsPerStep) {
		x.opts.report(done, len(ids))
		views, err := x.views(some)
		if err != nil {
			return nil, err
		}
		if err := recallErasures(x.c, x.opts, views); err != nil {
			return nil, err
		}
		sentAll, err := x.sendSome(views)
		if err != nil {
			return nil, err
		}
		isHeldUp = isHeldUp || !sentAll
		done += len(some)
	}
	if isHeldUp { // the next sync must come to the same facts again
		return x.progress.Cursors, nil
	}
	return changes.cursors, nil
}

// sendSome writes the files that some ids lack. It reports false if it had to skip an id.
func (x *index) sendSome(views []*view) (sentAll bool, err error) {
	sentAll = true
	filesByID := map[string]map[string][]byte{}
	for _, v := range views {
		files, err := x.filesToWrite(v)
		if err == nil && len(files) > 0 && x.disk.root != nil {
			err = x.disk.checkIsFolder(path.Join(factsDir, bucketOf(v.id)))
		}
		if err != nil {
			x.result.skip(Skip{ID: v.id, Reason: err.Error()})
			sentAll = false
		} else if len(files) > 0 {
			filesByID[v.id] = files
		}
	}
	x.result.Sent += len(filesByID)
	if x.opts.DryRun {
		return sentAll, nil
	}
	if err := x.write(filesByID); err != nil {
		return false, err
	}
	return sentAll, x.c.Ctx.Err()
}

// filesToWrite returns contents by path.
func (x *index) filesToWrite(v *view) (map[string][]byte, error) {
	if v.storeErased || v.folderErased {
		return x.filesToErase(v), nil
	}
	files := map[string][]byte{}
	for _, filePath := range v.toWithdraw {
		files[filePath] = encodeWithdrawal(v.id)
	}
	if v.folderLacksState() {
		state := *v.inStore
		if v.inFolder != nil { // this store keeps what a teammate has erased, and must not write it back
			state = withBlanksOf(state, *v.inFolder)
		}
		content, err := encodeFact(state, x.opts.Scope)
		if err != nil {
			return nil, err
		}
		files[x.freePath(v.id, shortHash(content))] = content
	}
	for _, u := range usesBeyond(v.folderUses, v.storeUses) {
		content, err := encodeUse(v.id, u)
		if err != nil {
			return nil, err
		}
		files[x.freePath(v.id, "use."+shortHash(content))] = content
	}
	return files, nil
}

// filesToErase overwrites each file of an id. It deletes none: git would take a deleted file and a
// similar new one for a rename, and two people's renames conflict.
func (x *index) filesToErase(v *view) map[string][]byte {
	erasure := encodeErasure(v.id)
	files := map[string][]byte{}
	for _, filePath := range x.paths[v.id] {
		f := x.files[filePath]
		isErased := f != nil && f.documents[0].Erased && x.infos[filePath].Size() <= int64(len(erasure)+len("\r"))
		if !isErased {
			files[filePath] = erasure
		}
	}
	if len(files) > 0 && !v.folderErased { // a new file is noticed however the folder is copied
		files[x.freePath(v.id, "erased")] = erasure
	}
	return files
}

// freePath returns the path for a new file. If someone has edited or damaged the file of that name, it is left to them.
func (x *index) freePath(id, label string) string {
	stem := path.Join(factsDir, bucketOf(id), id+"."+label)
	free := stem + ".json"
	for n := 2; x.disk.exists(free); n++ {
		free = fmt.Sprintf("%s.%d.json", stem, n)
	}
	return free
}
