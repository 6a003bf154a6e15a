package importer

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
)

// A mem0Record has each field as mem0's Python client spells it, and as its Node client does.
type mem0Record struct {
	ID         foreignID
	Memory     string
	Categories tagList
	Metadata   json.RawMessage

	User    foreignID `json:"user_id"`
	Agent   foreignID `json:"agent_id"`
	Run     foreignID `json:"run_id"`
	Created date      `json:"created_at"`
	Updated date      `json:"updated_at"`
	Expires date      `json:"expiration_date"`

	NodeUser    foreignID `json:"userId"`
	NodeAgent   foreignID `json:"agentId"`
	NodeRun     foreignID `json:"runId"`
	NodeCreated date      `json:"createdAt"`
	NodeUpdated date      `json:"updatedAt"`
	NodeExpires date      `json:"expirationDate"`
}

func (r mem0Record) rows() ([]Row, error) {
	if r.Memory == "" {
		return nil, lacks("memory")
	}
	metadata := map[string]string{
		"agent_id": string(cmp.Or(r.Agent, r.NodeAgent)),
		"run_id":   string(cmp.Or(r.Run, r.NodeRun)),
	}
	own, _ := value{data: r.Metadata}.metadata() // it may be null
	maps.Copy(metadata, own)

	user := cmp.Or(string(r.User), string(r.NodeUser), clueIn(own, ownerClue))
	private := user != "" || isPrivateWord(strings.ToLower(clueIn(own, visibilityClue)))
	m := memory.Memory{
		Text: r.Memory, Ref: string(r.ID), At: cmp.Or(r.Created, r.NodeCreated, r.Updated, r.NodeUpdated).Time,
		User: user, Private: private, Tags: r.Categories, Metadata: withoutEmpty(metadata),
	}
	// mem0 shows a memory until the end of its last day, in UTC.
	if last := cmp.Or(r.Expires, r.NodeExpires); !last.IsZero() {
		const day = 24 * time.Hour
		m.ExpiresAt = last.Truncate(day).Add(day)
	}
	return []Row{{Memory: m}}, nil
}
