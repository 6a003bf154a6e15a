package workspace

import "testing"

func TestRemoteName(t *testing.T) {
	for url, want := range map[string]string{
		"git@github.com:acme/api.git":                 "acme/api",
		"https://github.com/acme/api/":                "acme/api",
		"https://ci:pa/ss@git.example:8443/api.git":   "api",
		"ssh://git@git.example:22/group/sub/api.git":  "sub/api",
		"https://dev.azure.com/org/project/_git/api":  "project/api",
		"https://git.example/acme/api.git?token=abcd": "acme/api",
		"../api/.git":       "api",
		`C:\repos\acme\api`: "acme/api",
		"":                  "",
	} {
		if got := remoteName(url); got != want {
			t.Errorf("remoteName(%q) = %q, want %q", url, got, want)
		}
	}
}
