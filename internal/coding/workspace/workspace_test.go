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

func TestAddressesOfOneRepositoryAgree(t *testing.T) {
	for want, urls := range map[string][]string{
		"repo/acme/api":     {"git@github.com:Acme/API.git", "ssh://git@ssh.github.com:443/acme/api", "github-work:acme/api"},
		"repo/org/shop/api": {"https://org@dev.azure.com/org/shop/_git/api", "git@ssh.dev.azure.com:v3/org/shop/api"},
		"repo/pay/api":      {"https://git.example/scm/PAY/api.git", "ssh://git@git.example:7999/pay/api.git"},
	} {
		for _, url := range urls {
			if got := describe("/a/.git", url); got.usualScope != want || got.id != describe("/b/.git", urls[0]).id {
				t.Errorf("%s is %+v, want %s and the id of %s", url, got, want, urls[0])
			}
		}
	}
}

func TestOriginIsTheSameOnlyForClonesOfOneRepository(t *testing.T) {
	originOf := func(url string) string {
		dir := t.TempDir()
		for _, args := range [][]string{{"init"}, {"config", "remote.origin.url", url}} {
			if _, err := git(t.Context(), dir, args...); err != nil {
				t.Fatal(err)
			}
		}
		return Origin(t.Context(), dir)
	}
	overSSH := originOf("ssh://git@git.example:7999/pay/api.git")
	if overHTTPS := originOf("https://git.example/scm/PAY/api.git"); overHTTPS != overSSH {
		t.Errorf("two addresses of one repository give %q and %q", overSSH, overHTTPS)
	}
	if originOf("https://other.example/pay/api.git") == overSSH {
		t.Error("a repository on another host has the same origin")
	}
	if got := originOf(""); got != "" {
		t.Errorf("no remote gives %q", got)
	}
}
