package gitrepo

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// parseBlobs returns the contents, by id, that `git cat-file --batch` printed. With an error,
// it returns the blobs before the one that git could not read.
func parseBlobs(out []byte) (map[string][]byte, error) {
	contents := map[string][]byte{}
	for len(out) > 0 {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		id, size, err := parseBlobHeader(header)
		if err != nil || len(rest) <= size {
			return contents, errUnreadableBlob(header)
		}
		contents[id] = rest[:size:size]
		out = rest[size+1:]
	}
	return contents, nil
}

func parseBlobHeader(line []byte) (id string, size int, err error) {
	id, sizeText, _ := strings.Cut(strings.TrimSpace(string(line)), " blob ")
	if size, err = strconv.Atoi(sizeText); err != nil {
		return "", 0, errUnreadableBlob(line)
	}
	return id, size, nil
}

func errUnreadableBlob(answer []byte) error {
	return memory.Errorf(memory.ErrUnavailable, "git cannot read a committed file: %s", bytes.TrimSpace(answer))
}
