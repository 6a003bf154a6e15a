package llm

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// Services differ in their status codes and error formats, so an error is classified by the words in its message.
var (
	saysBadKey  = regexp.MustCompile(`api.key|authentication`)
	saysNoModel = regexp.MustCompile(`model.*(not.found|not exist|is required)|(invalid|unknown|no such|provide a) model|param=model`)
	saysUnable  = regexp.MustCompile(`(not|n't) support`)
	saysTooLong = regexp.MustCompile(`too large to process|(exceed|larger than).{0,20}context.(length|size|window)|` +
		`maximum context length|context.?(length|window).?exceeded`)
	saysTooMuch  = regexp.MustCompile(`too (long|large|big|many (tokens|inputs))|tokens.per.request|batch size`)
	saysBadInput = regexp.MustCompile(`param=(input|messages)\b|invalid input\b|\$\.input|` +
		`\binputs? (is|must|cannot|exceeds|length|validation)|content.(filter|policy)`)
)

// These name the part of a chat request that a service did not like.
var (
	namesJSONMode = regexp.MustCompile(`response.format|json`)
	namesLimit    = regexp.MustCompile(`max.(completion.|new.|output.)?tokens`)
)

// A refusalError is a response that trying again would not change. What the service said is
// kept only to choose another form of the request, and is never shown.
type refusalError struct {
	error
	said string
}

func (r *refusalError) Unwrap() error { return r.error }

func (r *refusalError) wantsCompletionLimit() bool {
	return saysUnable.MatchString(r.said) && strings.Contains(r.said, "max_completion_tokens")
}

func (r *refusalError) blamesJSONMode() bool { return namesJSONMode.MatchString(r.said) }

func (r *refusalError) blamesLength() bool {
	return namesLimit.MatchString(r.said) || saysTooLong.MatchString(r.said) || saysTooMuch.MatchString(r.said)
}

// refusal returns the error for a response other than 200, and whether the failure may be temporary.
// It never quotes the service, whose messages can repeat the key or the input.
func (c *Client) refusal(status int, body []byte) (temporary bool, err error) {
	said := errorText(body)
	temporary, err = c.explain(status, said)
	if temporary {
		return true, err
	}
	return false, &refusalError{error: err, said: said}
}

func (c *Client) explain(status int, said string) (temporary bool, err error) {
	rejected := status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
	inputTooLong := (rejected || status == http.StatusInternalServerError) && saysTooLong.MatchString(said)
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return false, c.errorf(memory.ErrForbidden, "refused access (%d); check the API key, and that it may use the model", status)
	case status == http.StatusPaymentRequired || strings.Contains(said, "insufficient_quota"):
		return false, c.unavailable("says that the account's quota is spent (%d); check its billing", status)
	case status == http.StatusTooManyRequests:
		return true, c.unavailable("is limiting the rate of requests (429); try again later")
	case status == http.StatusRequestEntityTooLarge || inputTooLong:
		return false, c.tooLarge(status)
	case status == http.StatusNotImplemented:
		return false, c.unavailable("does not offer this call (501); check the model and how the service was started")
	case status >= 500 || status == http.StatusRequestTimeout:
		return true, c.unavailable("answered %d %s; try again later, or see its log", status, http.StatusText(status))
	case saysNoModel.MatchString(said):
		return false, c.unavailable("has no model %q (%d); name one that it serves", c.opts.Model, status)
	case !rejected:
		return false, c.unavailable("answered %d %s; check the URL, which usually ends in /v1", status, http.StatusText(status))
	case saysBadKey.MatchString(said):
		return false, c.errorf(memory.ErrForbidden, "refused the API key (%d); check it", status)
	case saysUnable.MatchString(said):
		return false, c.unavailable("does not support this request with the model %q (%d); choose another", c.opts.Model, status)
	case strings.Contains(said, "param=max_"):
		return false, c.unavailable("refused the limit on the answer's length (%d); lower it", status)
	case saysTooMuch.MatchString(said):
		return false, c.tooLarge(status)
	case saysBadInput.MatchString(said):
		return false, c.errorf(memory.ErrInvalid, "refused the input (%d); see its log", status)
	}
	return false, c.unavailable("refused the request (%d); check the model's name, or see its log", status)
}

func (c *Client) tooLarge(status int) error {
	return c.errorf(memory.ErrInvalid, "refused the input as too large (%d); send less at once, or raise its limit", status)
}

// errorText gathers, in lower case, the fields in which services say what is wrong. It
// leaves out those that echo the request.
func errorText(body []byte) string {
	var value any
	if json.Unmarshal(body, &value) != nil {
		value = string(body[:min(len(body), 1<<10)])
	}
	return strings.ToLower(errorFields(value))
}

// errorFields joins the text of the error fields in a decoded JSON value, at any depth.
func errorFields(value any) (said string) {
	switch value := value.(type) {
	case string:
		return value + "\n"
	case []any:
		for _, item := range value[:min(len(value), 8)] {
			said += errorFields(item)
		}
	case map[string]any:
		for _, field := range []string{"error", "detail", "message", "code", "type"} {
			said += errorFields(value[field])
		}
		param := value["param"]
		if place, _ := value["loc"].([]any); len(place) > 1 && value["type"] != "missing" { // FastAPI's ["body", name]
			param = place[1]
		}
		said += fmt.Sprintf("param=%v\n", param)
	}
	return said
}
