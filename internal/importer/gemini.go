package importer

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A geminiSession reads a session file of Gemini CLI. It holds the messages until the
// file ends, because a later line may replace a message or take it back.
type geminiSession struct {
	id         string
	isSubagent bool
	turns      [][]Row        // for each message, its row if it has one
	positions  map[string]int // in turns, by the message's id
}

// A geminiRecord is the session's header, a message, or a change to the session.
type geminiRecord struct {
	SessionID, Kind string
	Messages        []geminiRecord // in the earlier layout, where the file is one record

	ID, Type  string
	Timestamp date
	// DisplayContent is what was typed, if Content is what a command or a file's name expanded to.
	Content, DisplayContent geminiText

	RewindTo string `json:"$rewindTo"`
}

// openGemini chooses between the two layouts: a record on each line, or one indented record.
func openGemini(in *input) (parser, error) {
	session := &geminiSession{positions: map[string]int{}}
	if !hasAnyPrefix(in.data, "{\n") {
		return &eventFile{in: in, events: session}, nil
	}
	in.limit = maxRecordBytes
	if err := in.readAll(); err != nil {
		return nil, err
	}
	if _, err := session.readLine(in.data, 1); err != nil {
		return nil, &RowError{1, err.Error()}
	}
	in.consume(len(in.data))
	return &eventFile{in: in, events: session}, nil
}

func (s *geminiSession) readLine(data []byte, number int) ([]Row, error) {
	var record geminiRecord
	if err := unmarshal(data, &record); err != nil {
		return nil, err
	}
	s.id = cmp.Or(s.id, record.SessionID)
	s.isSubagent = s.isSubagent || record.Kind == "subagent"
	if record.RewindTo != "" {
		s.rewind(record.RewindTo)
	}
	for _, message := range append(record.Messages, record) {
		if message.ID != "" && !s.isSubagent {
			s.put(message, number)
		}
	}
	return nil, nil
}

// put adds a message, or replaces its earlier version.
func (s *geminiSession) put(message geminiRecord, number int) {
	var rows []Row
	switch message.Type {
	case "user":
		text := typedInGemini(string(cmp.Or(message.DisplayContent, message.Content)))
		rows = spokenTurn(s.id, "", message.ID, "user", text, message.Timestamp, number)
	case "gemini":
		rows = spokenTurn(s.id, "", message.ID, "assistant", string(message.Content), message.Timestamp, number)
	}
	if i, seen := s.positions[message.ID]; seen {
		s.turns[i] = rows
		return
	}
	s.positions[message.ID] = len(s.turns)
	s.turns = append(s.turns, rows)
}

// rewind takes back a message and all that followed it.
func (s *geminiSession) rewind(id string) {
	if i, seen := s.positions[id]; seen {
		clear(s.turns[i:])
	}
}

func (s *geminiSession) finish() []Row {
	rows := slices.Concat(s.turns...)
	s.turns = nil
	return rows
}

var (
	geminiShell  = regexp.MustCompile("(?s)\\AI ran the following shell command:\n```sh\n(.*?)\n```\n")
	geminiNotice = regexp.MustCompile(`\A\s*(?:<session_context>|<state_snapshot>|System: Please continue\.\z|Please continue\.\z)`)
)

// typedInGemini returns what the user typed of a message that Gemini CLI recorded as theirs.
func typedInGemini(text string) string {
	if command := geminiShell.FindStringSubmatch(text); command != nil {
		return "!" + command[1]
	}
	if geminiNotice.MatchString(text) {
		return ""
	}
	return text
}

// geminiText is the text of a message's content, which is a string, a part, or a list of either.
// The results of tools have none, whatever text comes with them.
type geminiText string

func (t *geminiText) UnmarshalJSON(data []byte) error {
	parts := []json.RawMessage{data}
	if data[0] == '[' {
		parts = nil
		if err := json.Unmarshal(data, &parts); err != nil {
			return err
		}
	}
	var text strings.Builder
	for _, raw := range parts {
		var part struct {
			Text             string
			Thought          bool
			FunctionResponse *struct{}
		}
		var into any = &part
		if raw[0] == '"' {
			into = &part.Text
		}
		if err := json.Unmarshal(raw, into); err != nil || part.FunctionResponse != nil {
			return err
		}
		if !part.Thought {
			text.WriteString(part.Text)
		}
	}
	*t = geminiText(text.String())
	return nil
}

// geminiProjectFile lies beside the folder of a project's sessions, and holds the path of the project.
const geminiProjectFile = ".project_root"

// geminiProject returns the project of the session at a path of fsys, or "" if fsys does not say.
func geminiProject(fsys fs.FS, at string) string {
	const longestPath = 4096
	name := path.Join(at, "..", "..", geminiProjectFile)
	if info, err := fs.Stat(fsys, name); err != nil || !info.Mode().IsRegular() || info.Size() > longestPath {
		return ""
	}
	project, _ := fs.ReadFile(fsys, name)
	return strings.TrimSpace(strings.TrimPrefix(string(project), bom))
}

// geminiProjectOnDisk is geminiProject for a file's name.
func geminiProjectOnDisk(name string) string {
	full, err := filepath.Abs(name)
	if err != nil {
		return ""
	}
	chats := filepath.Dir(full)
	return geminiProject(os.DirFS(filepath.Dir(chats)), path.Join(filepath.Base(chats), filepath.Base(full)))
}
