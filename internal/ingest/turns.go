package ingest

import (
	"crypto/sha256"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A turnIndex finds the turns of a conversation that a shard already has under another session or ref.
// A fork repeats its parent's turns in a new session, and a hook makes up a ref when it cannot read the transcript's.
type turnIndex struct {
	// seq is how far the shard has been read.
	seq int64
	// known holds the identities of the turns that have their source's ref.
	known map[turnHash]bool
	// provisional lists, by speaker and text, the turns with a made-up ref that no line has been matched with.
	provisional map[turnHash][]provisionalTurn
}

type turnHash [16]byte

type provisionalTurn struct {
	session string
	at      time.Time
}

// hookDelay is how far a hook's time for a turn may be from the transcript's.
const hookDelay = 10 * time.Second

var (
	uuidRef = regexp.MustCompile(`\A[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	hookRef = regexp.MustCompile(`\A[0-9a-f]{16}\z`)
)

func isChatTurn(m *memory.Memory) bool {
	return m.Kind == memory.Episode && m.Private && m.Ref != "" && (m.Speaker == "user" || m.Speaker == "assistant")
}

// hashTurn hashes a turn's speaker and text, with any other fields. It allows for the ways in which a stored
// text differs from its source: a hook cuts a long one and may keep the quotes that OpenCode adds,
// and the first release kept ChatGPT's citation marks.
func hashTurn(m *memory.Memory, fields ...string) turnHash {
	const comparedBytes = memory.MaxTextBytes / 4
	text := importer.WithoutArgumentQuotes(importer.WithoutCitations(m.Text))
	fields = append(fields, m.Speaker, text[:min(len(text), comparedBytes)])
	sum := sha256.Sum256([]byte(strings.Join(fields, "\x00")))
	return turnHash(sum[:])
}

// turnIdentity is equal for copies of a turn in any session. A ref that is no UUID may be
// unique only within its session, so then the time has to agree too.
func turnIdentity(m *memory.Memory) turnHash {
	if uuidRef.MatchString(m.Ref) {
		return hashTurn(m, m.Ref)
	}
	return hashTurn(m, m.Ref, strconv.FormatInt(m.At.UnixMicro(), 10))
}

// hasProvisionalRef reports whether a stored turn may have another ref in its transcript.
func hasProvisionalRef(r *store.Record) bool {
	wasImported := len(r.Audit) > 0 && r.Audit[0].Action == memory.ActionImport
	return !wasImported && hookRef.MatchString(r.Ref) || strings.HasPrefix(r.Ref, importer.QueuedRefPrefix)
}

// read adds the turns that were written to the shard since the last call.
func (x *turnIndex) read(tx *core.Tx, shard store.Shard) error {
	for r, err := range tx.Snap.Changes(shard, x.seq) {
		if err != nil {
			return err
		}
		x.seq = r.Seq
		if !isChatTurn(&r.Memory) || r.Expired(tx.Time) {
			continue
		}
		x.known[turnIdentity(&r.Memory)] = true
		if hasProvisionalRef(r) {
			said := hashTurn(&r.Memory)
			x.provisional[said] = append(x.provisional[said], provisionalTurn{r.Session, r.At})
		}
	}
	return nil
}

// claim reports whether a provisional turn stands for m. Each stands for one line only, since people do repeat themselves.
func (x *turnIndex) claim(m *memory.Memory) bool {
	said := hashTurn(m)
	turns := x.provisional[said]
	i := slices.IndexFunc(turns, func(t provisionalTurn) bool { return t.at.Sub(m.At).Abs() <= hookDelay })
	if i < 0 {
		i = slices.IndexFunc(turns, func(t provisionalTurn) bool { return t.session == m.Session })
	}
	if i >= 0 {
		x.provisional[said] = slices.Delete(turns, i, i+1)
	}
	return i >= 0
}

// turnIndexes holds an import's index of each shard to which it brings turns.
type turnIndexes map[store.Shard]*turnIndex

// markRepeats sets repeatsTurn on each line of a batch that is a turn which the store, or an earlier
// line, already has. The records that the lines might repeat exactly must be loaded.
func (indexes turnIndexes) markRepeats(tx *core.Tx, lines []*line) error {
	upToDate := map[store.Shard]bool{}
	for _, l := range lines {
		if l.err != nil || l.Pending == nil || l.verbatim || l.hasOwnID || l.turnChecked || !isChatTurn(&l.Memory) {
			continue
		}
		if l.At.IsZero() && l.Session == "" || tx.Held(l.ID) != nil || len(tx.Duplicates(&l.Record)) > 0 {
			continue
		}
		shard := l.Shard()
		if indexes[shard] == nil {
			indexes[shard] = &turnIndex{known: map[turnHash]bool{}, provisional: map[turnHash][]provisionalTurn{}}
		}
		index := indexes[shard]
		if !upToDate[shard] {
			if err := index.read(tx, shard); err != nil {
				return err
			}
			upToDate[shard] = true
		}
		identity := turnIdentity(&l.Memory)
		isIdentified := !l.At.IsZero() || uuidRef.MatchString(l.Ref)
		l.repeatsTurn = isIdentified && index.known[identity] || index.claim(&l.Memory)
		l.turnChecked = true
		index.known[identity] = true
	}
	return nil
}
