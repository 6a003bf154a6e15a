package anchor

import "testing"

func TestACorrectionReplacesOnlyWholePaths(t *testing.T) {
	r := newRepo(t, shop)
	file := r.fact("retry.py is tested by test_retry.py, unlike old/retry.py.")
	folder := r.fact("All jobs are in `jobs`")
	r.run("mv", "jobs", "tasks")
	r.run("mv", "tasks/retry.py", "tasks/again.py")
	r.Check(r.Context(), file)
	if got, want := correctedText(*file), "tasks/again.py is tested by test_retry.py, unlike old/retry.py."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	r.run("mv", "tasks/again.py", "tasks/retry.py")
	r.Check(r.Context(), folder)
	if got, want := correctedText(*folder), "All jobs are in `tasks`"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
