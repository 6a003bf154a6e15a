package core

import "strings"

// A folder can name anyone as an author, so the names that come from one are stored with a mark. It shows
// wherever the name does, and no caller may have it.

// unverifiedMark ends such a name. It is a stored format.
const unverifiedMark = "(unverified)"

// Unverified returns a user's name with the mark.
func Unverified(user string) string {
	return strings.TrimSpace(ClaimedUser(user) + " " + unverifiedMark)
}

// HasUnverifiedMark reports whether a name has the mark.
func HasUnverifiedMark(name string) bool { return strings.HasSuffix(name, unverifiedMark) }

// ClaimedUser returns a name without the mark.
func ClaimedUser(name string) string {
	for HasUnverifiedMark(name) {
		name = strings.TrimSpace(strings.TrimSuffix(name, unverifiedMark))
	}
	return name
}

// NamesOf returns the names under which a user is stored, or nil if there is no user.
func NamesOf(user string) []string {
	if user == "" {
		return nil
	}
	return []string{user, Unverified(user)}
}

// IsUser reports whether a stored name stands for a user, verified or not.
func IsUser(name, user string) bool { return name == user || user != "" && ClaimedUser(name) == user }
