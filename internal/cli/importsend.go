package cli

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"math"

	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// partBytes is the size at which a request is sent off. One more row or page still fits in a server's limit.
const partBytes = api.MaxBodyBytes / 4

// storeRows sends rows to the engine as JSON Lines. A store takes them in one stream,
// and a server in requests that are within its limit.
func (run *importRun) storeRows(ctx context.Context, rows iter.Seq2[rowOrigin, importer.Row]) error {
	next, stop := iter.Pull2(rows)
	defer stop()
	if run.conn.isRemote() {
		return run.storeInParts(ctx, next)
	}
	batch := &rowBatch{next: next, bytesLeft: math.MaxInt64, total: &run.total}
	result, err := run.send(ctx, batch, false)
	run.total.add(result, batch.originOf)
	return err
}

// storeInParts tells the server, with each part, what it would have known had the rows come in one stream.
func (run *importRun) storeInParts(ctx context.Context, next func() (rowOrigin, importer.Row, bool)) error {
	sent := map[[16]byte]uint32{}
	var part importer.Section
	for isFirst := true; ; isFirst = false {
		batch := &rowBatch{next: next, bytesLeft: partBytes, total: &run.total}
		var err error
		if part.Rows, err = io.ReadAll(batch); err != nil {
			return err
		}
		isLast := batch.bytesLeft > 0
		isWhole := isFirst && isLast
		body := bytes.NewBuffer(part.Rows)
		if !isWhole {
			part.Repeats = countRepeats(part.Rows, sent)
			body = new(bytes.Buffer)
			if err := part.Encode(body); err != nil {
				return err
			}
		}
		result, err := run.send(ctx, body, !isWhole)
		run.total.add(result, batch.originOf)
		if err != nil || isLast {
			return err
		}
		if isFirst {
			part.Began = result.Began
		}
	}
}

// countRepeats returns how often each line of rows has been sent before, and then adds the rows to sent.
func countRepeats(rows []byte, sent map[[16]byte]uint32) map[int]uint32 {
	repeats := map[int]uint32{}
	var hashes [][16]byte
	for row := range bytes.Lines(rows) {
		sum := sha256.Sum256(row)
		hash := [16]byte(sum[:])
		hashes = append(hashes, hash)
		if sent[hash] > 0 {
			repeats[len(hashes)] = sent[hash]
		}
	}
	for _, hash := range hashes {
		sent[hash]++
	}
	return repeats
}

// A rowBatch is a reader of rows as JSON Lines. It ends when the rows do, or when bytesLeft is used up.
type rowBatch struct {
	next      func() (rowOrigin, importer.Row, bool)
	bytesLeft int64
	total     *importTotal
	origins   []rowOrigin // of each line
	buf       bytes.Buffer
}

func (b *rowBatch) Read(p []byte) (int, error) {
	for b.buf.Len() == 0 && b.bytesLeft > 0 {
		from, row, ok := b.next()
		if !ok {
			break
		}
		err := row.Encode(&b.buf)
		if err == nil && b.buf.Len() > api.MaxBodyBytes/2 { // a server would refuse the whole request
			err = fmt.Errorf("the row is too large; the limit for a text is %d MiB", memory.MaxTextBytes>>20)
		}
		if err != nil {
			b.buf.Reset()
			b.total.reject(from, err.Error())
			continue
		}
		b.origins = append(b.origins, from)
		b.bytesLeft -= int64(b.buf.Len())
	}
	return b.buf.Read(p)
}

// originOf returns where a line of the batch came from. Lines count from 1, and one out of range is taken for the nearest.
func (b *rowBatch) originOf(line int) rowOrigin {
	line = min(max(line, 1), len(b.origins))
	return b.origins[line-1]
}
