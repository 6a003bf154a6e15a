package pagediff

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyWhatIsPlainlyTheSameLineIsMatched(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []int
	}{
		{"Install packages with npm", "Install packages with pnpm", []int{0}},
		{"Net: Port: 80", "Net: Port: 81", []int{0}},
		{"数据库使用五号端口", "数据库使用六号端口", []int{0}},
		{"Rules: Commit to main", "Rules: Never do these: Commit to main", []int{0}},
		{"Prefers email.", "Priya Nair: Prefers email.", []int{0}},
		{"Rules of the whole team: Use tabs", "Rules of the whole team: Deploy weekly", []int{None}},
		{"Staging: 8080|a", "a|Metrics: 8080", []int{1, None}},
		{"a|Install packages with npm|b|c", "a|b|Install packages with pnpm|c", []int{0, 2, None, 3}},
		{"Run the tests with jest", "Run the tests with vitest|Run the tests with pytest", []int{None, None}},
		{"Lint with ruff first|Build with make", "New rule|Lint with flake8 first|Build with just", []int{None, 0, 1}},
	} {
		before, after := strings.Split(c.before, "|"), strings.Split(c.after, "|")
		var same, got []int
		for _, line := range after {
			same = append(same, slices.Index(before, line))
		}
		for _, m := range Compare(before, after, same) {
			got = append(got, m.Old)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q to %q: got %v, want %v", c.before, c.after, got, c.want)
		}
	}
}
