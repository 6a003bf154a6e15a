package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// retentionConfig is the retention section of the config file.
type retentionConfig struct {
	Rules   []ruleConfig `yaml:"rules"`
	Default string       `yaml:"default"`
}

// A ruleConfig has one rule's name with its value, and perhaps subtree and erase.
type ruleConfig map[string]string

const ruleNames = "keep_summaries, keep_kind, keep_scope, keep_from_seq, keep_label, " +
	"drop_written_before, drop_accessed_before, drop_outside_scope, drop_label"

// readRetention reads the config file again, so that a server follows changes to it.
func (s *settings) readRetention() (policy.Retention, error) {
	c, err := s.rereadConfig()
	if err != nil {
		return policy.Retention{}, err
	}
	retention, err := c.Retention.policy(time.Now())
	if err != nil {
		return retention, memory.Errorf(memory.ErrInvalid, "%s: %w", s.configFile(), err)
	}
	return retention, nil
}

// policy returns the rules, with lengths of time counted back from now.
func (r retentionConfig) policy(now time.Time) (policy.Retention, error) {
	var retention policy.Retention
	switch strings.ToLower(r.Default) {
	case "", "defer":
		retention.Default = policy.Defer
	case "keep":
		retention.Default = policy.Keep
	case "drop":
		retention.Default = policy.Drop
	default:
		return retention, fmt.Errorf("the retention default is %q; use keep, drop or defer", r.Default)
	}
	for i, c := range r.Rules {
		rule, err := c.rule(now)
		if err != nil {
			return retention, fmt.Errorf("retention rule %d: %w", i+1, err)
		}
		retention.Rules = append(retention.Rules, rule)
	}
	return retention, nil
}

func (c ruleConfig) rule(now time.Time) (policy.Rule, error) {
	isModifier := func(name string) bool { return name == "subtree" || name == "erase" }
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(c)), isModifier)
	if len(names) != 1 {
		return policy.Rule{}, fmt.Errorf("it names %d rules (%s); start each with a dash, and name one of %s",
			len(names), strings.Join(names, ", "), ruleNames)
	}
	rule, err := c.namedRule(names[0], now)
	if err != nil {
		return rule, fmt.Errorf("%s: %w", names[0], err)
	}
	return rule, nil
}

// namedRule returns the rule of that name, with subtree and erase applied.
func (c ruleConfig) namedRule(name string, now time.Time) (policy.Rule, error) {
	value := strings.TrimSpace(c[name])
	subtree, subtreeErr := c.modifier("subtree")
	erase, eraseErr := c.modifier("erase")
	reach := policy.Exact
	if subtree {
		reach = policy.Subtree
	}
	rule, ruleErr := makeRule(name, value, reach, now)
	if err := errors.Join(subtreeErr, eraseErr, ruleErr); err != nil {
		return rule, err
	}
	switch {
	case value == "":
		return rule, errors.New("it has no value")
	case subtree && !strings.HasSuffix(name, "_scope"):
		return rule, errors.New("subtree is for scope rules")
	case erase && rule.Verdict != policy.Drop:
		return rule, errors.New("erase is for drop rules")
	}
	rule.Name = name + ": " + value
	rule.Erase = erase
	return rule, nil
}

// modifier returns the value of subtree or erase, which is false if it is not given.
func (c ruleConfig) modifier(name string) (bool, error) {
	value, given := c[name]
	if !given {
		return false, nil
	}
	return parseBool(name, value)
}

func parseBool(name, value string) (bool, error) {
	switch strings.ToLower(value) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%s is %q; use true or false", name, value)
}

func makeRule(name, value string, reach policy.Reach, now time.Time) (policy.Rule, error) {
	switch name {
	case "keep_summaries":
		on, err := parseBool(name, value)
		rule := policy.KeepSummaries()
		if !on {
			rule.Verdict = policy.Defer
		}
		return rule, err
	case "keep_kind":
		kinds := append(memory.Kinds(), memory.Kind(policy.DemotedMessage), memory.Kind(policy.CompactionSummary))
		if kind := memory.Kind(strings.ToLower(value)); slices.Contains(kinds, kind) {
			return policy.KeepKind(kind), nil
		}
		return policy.Rule{}, fmt.Errorf("unknown kind %q; use one of %s", value, kinds)
	case "keep_scope":
		return policy.KeepScope(value, reach), nil
	case "drop_outside_scope":
		return policy.DropOutsideScope(value, reach), nil
	case "keep_label":
		return policy.KeepLabel(value), nil
	case "drop_label":
		return policy.DropLabel(value), nil
	case "keep_from_seq":
		first, err := strconv.ParseInt(value, 10, 64)
		if err != nil {
			err = fmt.Errorf("%q is not a whole number", value)
		}
		return policy.KeepFromSeq(first), err
	case "drop_written_before":
		t, err := parseAge(value, now)
		return policy.DropWrittenBefore(t), err
	case "drop_accessed_before":
		t, err := parseAge(value, now)
		return policy.DropAccessedBefore(t), err
	}
	return policy.Rule{}, fmt.Errorf("there is no such rule; use one of %s", ruleNames)
}
