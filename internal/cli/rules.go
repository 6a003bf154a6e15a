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

// retention is the section of that name in the config file.
type retention struct {
	Rules   []ruleConfig `yaml:"rules"`
	Default string       `yaml:"default"`
}

// A ruleConfig has one rule's name with its value, and perhaps subtree and erase.
type ruleConfig map[string]string

const ruleNames = "keep_summaries, keep_kind, keep_scope, keep_from_seq, keep_label, " +
	"drop_written_before, drop_accessed_before, drop_outside_scope, drop_label"

// rules reads the config file again, so that a server follows changes to it.
func (s *settings) rules(now time.Time) (p policy.Retention, err error) {
	c, err := s.reread()
	if err != nil {
		return p, err
	}
	if p, err = c.Retention.policy(now); err != nil {
		return p, memory.Errorf(memory.ErrInvalid, "%s: %w", s.file(), err)
	}
	return p, nil
}

// policy returns the rules, with lengths of time counted back from now.
func (r retention) policy(now time.Time) (p policy.Retention, _ error) {
	var known bool
	if p.Default, known = map[string]policy.Verdict{"": policy.Defer, "defer": policy.Defer, "keep": policy.Keep, "drop": policy.Drop}[strings.ToLower(r.Default)]; !known {
		return p, fmt.Errorf("the retention default is %q; use keep, drop or defer", r.Default)
	}
	for i, c := range r.Rules {
		rule, err := c.rule(now)
		if err != nil {
			return p, fmt.Errorf("retention rule %d: %w", i+1, err)
		}
		p.Rules = append(p.Rules, rule)
	}
	return p, nil
}

func (c ruleConfig) rule(now time.Time) (policy.Rule, error) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(name string) bool { return name == "subtree" || name == "erase" })
	if len(names) != 1 {
		return policy.Rule{}, fmt.Errorf("it names %d rules (%s); start each with a dash, and name one of %s", len(names), strings.Join(names, ", "), ruleNames)
	}
	name, value := names[0], strings.TrimSpace(c[names[0]])
	subtree, err := c.flag("subtree")
	erase, eraseErr := c.flag("erase")
	reach := map[bool]policy.Reach{false: policy.Exact, true: policy.Subtree}[subtree]
	rule, ruleErr := makeRule(name, value, reach, now)
	switch err = errors.Join(err, eraseErr, ruleErr); {
	case err != nil:
	case value == "":
		err = errors.New("it has no value")
	case subtree && !strings.HasSuffix(name, "_scope"):
		err = errors.New("subtree is for scope rules")
	case erase && rule.Verdict != policy.Drop:
		err = errors.New("erase is for drop rules")
	}
	if err != nil {
		return rule, fmt.Errorf("%s: %w", name, err)
	}
	rule.Name, rule.Erase = name+": "+value, erase
	return rule, nil
}

func (c ruleConfig) flag(name string) (bool, error) {
	switch value, given := c[name]; strings.ToLower(value) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	default:
		if given {
			return false, fmt.Errorf("%s is %q; use true or false", name, value)
		}
		return false, nil
	}
}

func makeRule(name, value string, reach policy.Reach, now time.Time) (policy.Rule, error) {
	switch name {
	case "keep_summaries":
		on, err := ruleConfig{name: value}.flag(name)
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
