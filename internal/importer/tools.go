package importer

import (
	"fmt"
	"strings"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// An mcpRecord is an entity or a relation of the reference MCP memory server.
type mcpRecord struct {
	Name, EntityType       string
	Observations           []string
	From, To, RelationType string
}

func (r mcpRecord) rows() (rows []Row, _ error) {
	if r.From != "" && r.To != "" && r.RelationType != "" {
		text := r.From + " " + strings.ReplaceAll(r.RelationType, "_", " ") + " " + r.To
		return []Row{{Memory: memory.Memory{Text: text, Ref: r.From}}}, nil
	}
	if r.Name == "" {
		return nil, lacks("name")
	}
	if int64(len(r.Name))*int64(len(r.Observations)) > maxRecordBytes {
		return nil, errRepeats
	}
	if len(r.Observations) == 0 {
		r.Observations = []string{r.EntityType}
	}
	for _, seen := range r.Observations {
		if strings.TrimSpace(seen) != "" {
			rows = append(rows, Row{Memory: memory.Memory{Text: r.Name + ": " + seen, Tags: []string{r.EntityType}, Ref: r.Name}})
		}
	}
	return rows, nil
}

type engramExport struct {
	Exported              date `json:"exported_at"`
	Sessions              []struct{ ID, Directory string }
	Observations, Prompts []engramRecord
}

type engramRecord struct {
	ID                                   foreignID
	Type, Title, Content, Project, Scope string
	Session                              string `json:"session_id"`
	Topic                                string `json:"topic_key"`
	Created                              date   `json:"created_at"`
	Deleted                              date   `json:"deleted_at"`
}

func (e engramExport) rows() (rows []Row, _ error) {
	if e.Exported.IsZero() && e.Observations == nil && e.Sessions == nil && e.Prompts == nil {
		return nil, lacks("observations")
	}
	dirs := map[string]string{}
	for _, s := range e.Sessions {
		dirs[s.ID] = s.Directory
	}
	add := func(r engramRecord, row Row) {
		row.Dir = dirs[r.Session]
		if r.Project != "" {
			row.Scope = "repo/" + r.Project
		}
		if r.Deleted.IsZero() && strings.TrimSpace(r.Content) != "" {
			rows = append(rows, row)
		}
	}
	for _, r := range e.Observations {
		add(r, Row{Memory: memory.Memory{
			Text: titled(r.Title, r.Content), Key: r.Topic, Tags: []string{r.Type},
			Private: r.Scope == "personal", Ref: string(r.ID), At: r.Created.Time,
		}})
	}
	for _, r := range e.Prompts {
		add(r, turn(r.Session, string(r.ID), "user", r.Content, r.Created))
	}
	return rows, nil
}

type rigRecord struct {
	ID                                foreignID
	Repo, Scope, Kind, Title, Content string
	Tags                              tagList
	Importance                        level
	Role                              string `json:"agent_role"`
	Author                            string `json:"written_by_agent"`
	Created                           date   `json:"created_at"`
	Expires                           date   `json:"expires_at"`
}

func (r rigRecord) rows() ([]Row, error) {
	m := memory.Memory{
		Text: titled(r.Title, r.Content), Tags: append(r.Tags, r.Kind), Importance: int(r.Importance), Private: r.Scope == "session",
		Ref: string(r.ID), At: r.Created.Time, ExpiresAt: r.Expires.Time,
		Metadata: withoutEmpty(map[string]string{"agent_role": r.Role, "written_by_agent": r.Author}),
	}
	switch {
	case r.Content == "":
		return nil, lacks("content")
	case r.Scope == "rig":
		m.Scope = policy.RootScope
	case r.Scope != "repo" && r.Scope != "session" && r.Scope != "":
		return nil, fmt.Errorf("unknown scope %.40q; use repo, rig or session", r.Scope)
	case r.Repo != "":
		m.Scope = "repo/" + r.Repo
	}
	return []Row{{Memory: m}}, nil
}

// titled puts a title before a text that does not begin with it.
func titled(title, text string) string {
	title = strings.TrimSpace(title)
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, title) {
		return text
	}
	return strings.TrimSuffix(title+": "+text, ": ")
}
