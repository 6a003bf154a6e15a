package coverage

import "testing"

func TestAWeakerOrDifferentPassageCoversNothing(t *testing.T) {
	for fact, passage := range map[string]string{
		"The billing worker is written in Go": "The billing worker is written in Rust.",
		"All exports are encrypted":           "Some exports are encrypted.",
		"Emails are sent through Mailgun":     "Until 2023, the emails were sent through Mailgun.",
		"The queue moved to Kafka":            "We plan to move the queue to Kafka next year.",
		"The installer needs elevated rights": "On Windows, the installer needs elevated rights.",
	} {
		docs, err := Read(t.Context(), map[string][]byte{"a.md": []byte(passage)}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if found, err := docs.Check(t.Context(), fact); err != nil || found.Verdict == Covered {
			t.Errorf("%q is covered by %q, or else: %v", fact, passage, err)
		}
	}
}
