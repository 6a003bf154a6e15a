package cli

import (
	"reflect"
	"strings"
	"testing"
)

func FuzzAConfigFileMeansTheSameWithWindowsLineEnds(f *testing.F) {
	f.Add("store: a.db\ntenant: 007\nkeep_secrets: true\nllm_apply_verdicts: true\n---\nuser: \"a\"\n")
	f.Add("sign_in:\n  issuer: x\n  oauth_scopes: [a, b]\n  rules:\n    - claims: {groups: 1.10}\n      role: &r reader\n    - role: *r\n")
	f.Add("retention:\n  rules:\n    - scope: |\n        a\nlint:\n  targets:\n    - !!map {scope: a}\n")
	f.Fuzz(func(t *testing.T, file string) {
		var unix, windows config
		unixErr := unix.parse([]byte(file))
		if strings.Contains(file, "\r") {
			return
		}
		windowsErr := windows.parse([]byte(strings.ReplaceAll(file, "\n", "\r\n")))
		if (unixErr == nil) != (windowsErr == nil) || unixErr == nil && !reflect.DeepEqual(unix, windows) {
			t.Fatalf("got %+v, %v; and then %+v, %v", unix, unixErr, windows, windowsErr)
		}
	})
}
