package signin

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// A Rule gives a tenant, a role and a scope to the people who meet all its conditions.
type Rule struct {
	// Claims are the values that claims must have. A claim that is a list must contain its value.
	Claims map[string]string `yaml:"claims"`
	// EmailDomain is what must follow the @ of a verified email address.
	EmailDomain string `yaml:"email_domain"`
	// Everyone stands in place of conditions, so that a rule cannot admit everyone by an oversight.
	Everyone bool `yaml:"everyone"`

	Tenant string      `yaml:"tenant"`
	Role   memory.Role `yaml:"role"`
	Scope  string      `yaml:"scope"`
}

func (r Rule) check() error {
	hasConditions := len(r.Claims) > 0 || r.EmailDomain != ""
	switch {
	case !hasConditions && !r.Everyone:
		return errors.New("say whom it is for, with claims, email_domain or 'everyone: true'")
	case hasConditions && r.Everyone:
		return errors.New("it is for everyone, so it cannot have claims or an email_domain")
	case strings.ContainsAny(r.EmailDomain, "@* "):
		return fmt.Errorf("email_domain is %q; give one whole domain, such as example.com", r.EmailDomain)
	case !slices.Contains([]memory.Role{memory.Reader, memory.Writer, memory.Admin}, r.Role):
		return fmt.Errorf("role is %q; use reader, writer or admin", r.Role)
	}
	for name, value := range r.Claims {
		if value == "" {
			return fmt.Errorf("the claim %s has no value", name)
		}
	}
	return r.key("", unnamedAgent).Validate()
}

func (r Rule) matches(c claims) bool {
	for name, value := range r.Claims {
		if name == emailClaim {
			value = lowerASCII(value)
		}
		if !c.has(name, value) {
			return false
		}
	}
	return r.EmailDomain == "" || strings.HasSuffix(c.text(emailClaim), "@"+lowerASCII(r.EmailDomain))
}

// key returns what the rule allows a user.
func (r Rule) key(user, agent string) keys.Key {
	return keys.Key{Tenant: r.Tenant, User: user, Agent: agent, Role: r.Role, Scope: policy.NormalizeScope(r.Scope)}
}

const emailClaim = "email"

// claims are what a token says of its holder.
type claims map[string]any

// settleEmail puts a verified email address in lower case, and drops any other, since anyone could have typed it.
func (c claims) settleEmail() {
	if c.has("email_verified", "true") {
		c[emailClaim] = lowerASCII(c.text(emailClaim))
	} else {
		delete(c, emailClaim)
	}
}

// value returns the claim of a name, or nil. If no claim has the whole name, a dot in it leads into an object.
func (c claims) value(name string) any {
	if value, ok := c[name]; ok {
		return value
	}
	outer, inner, _ := strings.Cut(name, ".")
	if object, ok := c[outer].(map[string]any); ok {
		return claims(object).value(inner)
	}
	return nil
}

// text returns a claim that is a string, and otherwise "".
func (c claims) text(name string) string {
	text, _ := c.value(name).(string)
	return text
}

// has reports whether a claim is the value, or is a list that contains it.
func (c claims) has(name, want string) bool {
	isWanted := func(value any) bool { return value != nil && fmt.Sprint(value) == want }
	if list, ok := c.value(name).([]any); ok {
		return slices.ContainsFunc(list, isWanted)
	}
	return isWanted(c.value(name))
}

// lowerASCII leaves other letters alone, or an address with the Kelvin sign would become another person's, with a k.
func lowerASCII(s string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return r
		}
		return unicode.ToLower(r)
	}, s)
}
