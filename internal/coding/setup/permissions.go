package setup

import "slices"

// readOnlyTools are Claude Code's names for the tools that change no memory.
var readOnlyTools = []string{"mcp__loam__recall", "mcp__loam__inspect"}

var allowList = path{"permissions", "allow"}

// allowReading lets Claude Code call the read-only tools without asking. When headless, it would refuse them.
// It leaves out a tool for which the file already has a rule.
func allowReading(d *document) {
	for _, tool := range readOnlyTools {
		if hasRuleFor(d, tool) {
			continue
		}
		end := allowList.to(len(d.itemsAt(allowList)))
		d.edit(end, tool, "+ permission: Claude Code may call "+tool+", which only reads, without asking")
	}
}

func hasRuleFor(d *document, tool string) bool {
	for _, list := range []string{"allow", "ask", "deny"} {
		for _, at := range d.itemsAt(path{"permissions", list}) {
			if rule := d.get(at); rule == tool || rule == "mcp__loam" || rule == "mcp__loam__*" {
				return true
			}
		}
	}
	return false
}

// revokeReading undoes allowReading, and removes the list and the object that held nothing else.
func revokeReading(d *document) {
	for _, at := range slices.Backward(d.itemsAt(allowList)) {
		tool, _ := d.get(at).(string)
		if !slices.Contains(readOnlyTools, tool) {
			continue
		}
		if len(d.itemsAt(allowList)) == 1 {
			at = allowList
			if len(d.get(allowList[:1]).(map[string]any)) == 1 {
				at = allowList[:1]
			}
		}
		d.edit(at, nil, "- permission for "+tool)
	}
}
