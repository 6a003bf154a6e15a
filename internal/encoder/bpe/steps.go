package bpe

import "slices"

// A step is a normalizer, pre-tokenizer or post-processor in tokenizer.json. Its type says which fields it has.
type step struct {
	Type string `json:"type"`

	// Sequence
	Normalizers   []*step `json:"normalizers"`
	PreTokenizers []*step `json:"pretokenizers"`
	Processors    []*step `json:"processors"`

	// ByteLevel
	AddPrefixSpace bool  `json:"add_prefix_space"`
	UseRegex       *bool `json:"use_regex"` // nil means true

	// Split
	Pattern  struct{ Regex string } `json:"pattern"`
	Behavior string                 `json:"behavior"`
	Invert   bool                   `json:"invert"`

	// TemplateProcessing
	Single  []templateItem `json:"single"`
	Special map[string]struct {
		IDs []int32 `json:"ids"`
	} `json:"special_tokens"`
}

// A templateItem has one of its two fields.
type templateItem struct{ SpecialToken, Sequence *templatePart }

type templatePart struct {
	Name string `json:"id"`
}

// flatten lists the steps that s is made of.
func (s *step) flatten() []*step {
	if s == nil {
		return nil
	}
	if s.Type != "Sequence" {
		return []*step{s}
	}
	var steps []*step
	for _, inner := range slices.Concat(s.Normalizers, s.PreTokenizers, s.Processors) {
		steps = append(steps, inner.flatten()...)
	}
	return steps
}

func (s *settings) readSteps(file *tokenizerFile) error {
	for _, normalizer := range file.Normalizer.flatten() {
		if normalizer.Type != "NFC" {
			return unsupported("it has the normalizer %q", normalizer.Type)
		}
		s.NFC = true
	}
	if err := s.readPattern(file.PreTokenizer.flatten()); err != nil {
		return err
	}
	// As a post-processor, ByteLevel changes only the offsets of tokens.
	processors := slices.DeleteFunc(file.PostProcessor.flatten(), func(p *step) bool { return p.Type == "ByteLevel" })
	if len(processors) != 1 || processors[0].Type != "TemplateProcessing" {
		return unsupported("its post-processor is not one template")
	}
	var err error
	s.Single, err = s.readTemplate(processors[0])
	return err
}

// readPattern accepts ByteLevel with its own pattern, or Split and then ByteLevel without one.
func (s *settings) readPattern(steps []*step) error {
	if len(steps) == 0 || steps[len(steps)-1].Type != "ByteLevel" {
		return unsupported("its pre-tokenizer is not byte-level")
	}
	first, byteLevel := steps[0], steps[len(steps)-1]
	ownPattern := byteLevel.UseRegex == nil || *byteLevel.UseRegex
	switch {
	case byteLevel.AddPrefixSpace:
		return unsupported("it adds a space before the text")
	case len(steps) == 1 && ownPattern:
		s.Pattern = gpt2Pattern
	case len(steps) == 2 && !ownPattern && first.Type == "Split" && first.Behavior == "Isolated" && !first.Invert:
		s.Pattern = first.Pattern.Regex
	default:
		return unsupported("its pre-tokenizer does not split text by one pattern")
	}
	if splitters[s.Pattern] == nil {
		return unsupported("it splits text by the pattern %.80q", s.Pattern)
	}
	return nil
}

// readTemplate reads the template for one text. The one for a pair is not needed, since only a cross-encoder reads pairs.
func (s *settings) readTemplate(processor *step) (template, error) {
	var t template
	var texts []string
	for _, item := range processor.Single {
		if text := item.Sequence; text != nil {
			texts = append(texts, text.Name)
			continue
		}
		if item.SpecialToken == nil || len(processor.Special[item.SpecialToken.Name].IDs) == 0 {
			return t, damaged("the template has a special token with no id")
		}
		ids := processor.Special[item.SpecialToken.Name].IDs
		for _, id := range ids {
			if err := s.countID(id); err != nil {
				return t, err
			}
		}
		if len(texts) == 0 {
			t.Before = append(t.Before, ids...)
		} else {
			t.After = append(t.After, ids...)
		}
	}
	if want := []string{"A"}; !slices.Equal(texts, want) {
		return t, unsupported("its template has the texts %q in place of %q", texts, want)
	}
	if t.len() == 0 {
		return t, unsupported("its template has no special tokens")
	}
	return t, nil
}
