package team

import (
	"slices"
	"time"

	"github.com/loam-memory/loam/memory"
)

// A server records a use under the key's agent, and an erasure takes its user's name. So the two
// sides can hold one use in different forms, which this file matches up.

// occasionOfUser is a use's occasion whatever its agent, since the server records a use under the key's agent.
func occasionOfUser(use memory.Use) string {
	use.Actor.Agent = ""
	return use.Occasion()
}

// latestUses returns the time of the latest use for each [occasionOfUser].
func latestUses(uses []memory.Use) map[string]time.Time {
	latest := make(map[string]time.Time, len(uses))
	for _, use := range uses {
		if occasion := occasionOfUser(use); use.Time.After(latest[occasion]) {
			latest[occasion] = use.Time
		}
	}
	return latest
}

// A useMoment is what neither the server nor an erasure changes of a use.
type useMoment struct {
	micros  int64
	session string
}

func momentOfUse(use memory.Use) useMoment { return useMoment{use.Time.UnixMicro(), use.Actor.Session} }

// withoutBlanked returns the incoming uses, less those that are held with no user.
// Such a use must not count twice, nor take a name again.
func withoutBlanked(incoming, held []memory.Use) []memory.Use {
	isNameless := map[useMoment]bool{}
	for _, use := range held {
		if use.Actor.User == "" {
			isNameless[momentOfUse(use)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(incoming), func(use memory.Use) bool { return isNameless[momentOfUse(use)] })
}

// withStoredAgents returns the server's uses, in which each one that has lost its user's name has the agent
// that it has here. The merge then takes it for the stored use, and blanks that.
func withStoredAgents(incoming, stored []memory.Use) []memory.Use {
	agents := map[useMoment][]string{}
	for _, use := range stored {
		agents[momentOfUse(use)] = append(agents[momentOfUse(use)], use.Actor.Agent)
	}
	uses := slices.Clone(incoming)
	for i, use := range uses {
		known := agents[momentOfUse(use)]
		if use.Actor.User == "" && len(known) > 0 && !slices.Contains(known, use.Actor.Agent) {
			uses[i].Actor.Agent = known[0]
		}
	}
	return uses
}
