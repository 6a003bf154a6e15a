package describe

import (
	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/anchor"
)

var itemTitles = map[loam.ReviewKind]string{
	loam.ReviewUpdate:    "likely update",
	loam.ReviewDuplicate: "likely duplicate",
	loam.ReviewConflict:  "likely conflict, and the dates do not tell which is newer",
	anchor.ReviewStale:   "stale in this checkout",
	loam.ReviewContested: "contested",
	loam.ReviewShare:     "an instruction that you could share",
	loam.ReviewRemoved:   "removed from its page",
}

// ItemTitle says what sort of item this is.
func ItemTitle(item loam.ReviewItem) string {
	if lostInSync(item) {
		return "conflict from a sync"
	}
	return itemTitles[item.Kind]
}

// lostInSync reports whether a sync has already replaced the first fact of a pair, to settle a conflict.
func lostInSync(item loam.ReviewItem) bool {
	return item.Kind == loam.ReviewConflict && !item.Memories[0].Status.Current()
}

// WhyListed says why an item is listed. It returns "" for a contested fact, which is shown with its disputes.
func WhyListed(item loam.ReviewItem) string {
	switch {
	case item.Kind == loam.ReviewContested:
		return ""
	case item.Model != "":
		return item.Model + ": " + item.Reason
	}
	return item.Reason
}

// Choices says what each decision would do to an item. Reverse is empty where it is no choice.
type Choices struct{ Accept, Reverse, Dismiss string }

// ChoicesFor returns the choices that an item offers.
func ChoicesFor(item loam.ReviewItem) Choices {
	switch {
	case lostInSync(item):
		return Choices{Accept: "keep the second", Dismiss: "keep both"}
	case len(item.Memories) == 2:
		return Choices{Accept: "keep the second", Reverse: "keep the first", Dismiss: "keep both"}
	case item.Kind == loam.ReviewShare:
		return Choices{Accept: "share it with the team", Dismiss: "keep it private"}
	case item.Kind == loam.ReviewRemoved:
		return Choices{Accept: "archive it", Dismiss: "keep it"}
	case item.Kind == anchor.ReviewStale:
		return Choices{Accept: "correct its paths or end it", Dismiss: "it still holds"}
	}
	return Choices{Accept: "end the fact", Dismiss: "it still holds"}
}
