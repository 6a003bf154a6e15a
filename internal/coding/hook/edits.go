package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/briefing"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/internal/importer"
)

// editTools are the client's tools that change a file.
var editTools = []string{"Edit", "MultiEdit", "Write", "NotebookEdit"}

// mostEdits is how many files are noted for one reply.
const mostEdits = 50

// filesChanged returns the files that the agent changed for the prompts that wait to be stored, the
// latest first. An edit for any other prompt is left out, since that prompt may have been withheld.
func (h *Hook) filesChanged(transcript []byte, n *hookstate.Notes) (files []string) {
	waiting := n.Waiting
	for _, turn := range slices.Backward(editsByTurn(transcript)) {
		if len(waiting) == 0 {
			break
		}
		prompt := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		if prompt.Speaker != "user" || prompt.To != h.Destination || prompt.Scope != h.CaptureScope || !turn.answers(prompt.Text) {
			break
		}
		for _, e := range slices.Backward(turn.edits) {
			file := masked(h.pathInProject(e.path, n.Project))
			if file != "" && len(files) < mostEdits && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// filesMetadata returns the metadata of a reply for which some files were changed.
func filesMetadata(files []string) map[string]string {
	if len(files) == 0 {
		return nil
	}
	return map[string]string{briefing.FilesKey: strings.Join(files, "\n")}
}

// A turn is a prompt, as the transcript has it, and the edits that followed.
type turn struct {
	prompt string
	edits  []edit
}

type edit struct{ callID, path string }

// answers reports whether the turn is that of a prompt. A turn so long that its prompt is not in the
// transcript's tail is the latest prompt's.
func (t turn) answers(prompt string) bool {
	command, _, _ := strings.Cut(prompt, " ")
	return t.prompt == "" || masked(storable(t.prompt)) == prompt || strings.Contains(t.prompt, commandTag+command+"<")
}

// commandTag opens the name of a slash command in a transcript.
const commandTag = "<command-name>"

// A contentBlock is a part of a message: text, a call of a tool, or its result.
type contentBlock struct {
	Type, Text, ID, Name string
	Input                struct {
		FilePath     string `json:"file_path"`
		NotebookPath string `json:"notebook_path"`
	}
	CallID  string `json:"tool_use_id"`
	IsError bool   `json:"is_error"`
}

// editsByTurn returns the turns of a transcript, with the edits that did not fail. It passes over broken lines.
func editsByTurn(transcript []byte) (turns []turn) {
	var current turn
	for data := range bytes.Lines(transcript) {
		var line struct {
			Type                                  string
			IsSidechain, IsMeta, IsCompactSummary bool
			Message                               struct{ Content json.RawMessage }
		}
		if json.Unmarshal(data, &line) != nil {
			continue
		}
		var texts []string
		for _, block := range contentBlocks(line.Message.Content) {
			switch {
			case block.Type == "text":
				texts = append(texts, block.Text)
			case block.Type == "tool_use" && slices.Contains(editTools, block.Name):
				current.edits = append(current.edits, edit{block.ID, cmp.Or(block.Input.FilePath, block.Input.NotebookPath)})
			case block.Type == "tool_result" && block.IsError:
				current.edits = slices.DeleteFunc(current.edits, func(e edit) bool { return e.callID == block.CallID })
			}
		}
		text := strings.Join(texts, "\n\n")
		isTyped := line.Type == "user" && !line.IsSidechain && !line.IsMeta && !line.IsCompactSummary
		if isTyped && (importer.Spoken(text) != "" || strings.Contains(text, commandTag)) {
			if current.prompt != "" {
				turns = append(turns, current)
			}
			current = turn{prompt: text}
		}
	}
	return append(turns, current)
}

// contentBlocks reads a message's content, which is a string or a list of blocks.
func contentBlocks(content json.RawMessage) (blocks []contentBlock) {
	var text string
	if bytes.HasPrefix(content, []byte(`"`)) && json.Unmarshal(content, &text) == nil {
		return []contentBlock{{Type: "text", Text: text}}
	}
	_ = json.Unmarshal(content, &blocks) // another tool's input may have other types, and the rest is still read
	return blocks
}

// pathInProject returns a file's path from the top of its repository, or from the project's folder if it is in
// none. It returns "" unless that is where the conversation began or is now, since only those allowed capture.
func (h *Hook) pathInProject(file, project string) string {
	if file == "" || len(file) > 1000 || strings.ContainsAny(file, "\n\x00") {
		return ""
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(h.Dir, file)
	}
	top := repositoryOf(filepath.Dir(file))
	for _, dir := range []string{h.Dir, project} {
		relative, err := filepath.Rel(cmp.Or(top, dir), file)
		if err == nil && filepath.IsLocal(relative) && repositoryOf(dir) == top {
			return filepath.ToSlash(relative)
		}
	}
	return ""
}

// repositoryOf returns the top of the nearest repository that holds dir, or "".
func repositoryOf(dir string) string {
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}
