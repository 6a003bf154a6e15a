package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/chat/remote"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

// This file decides which language model each feature uses.

// noLLM is the URL that turns a language model off.
const noLLM = "none"

// An endpoint is a model behind an OpenAI-compatible API. Without a URL there is no model.
type endpoint struct{ url, model, apiKey string }

// endpointFor returns the model of a feature, given that feature's own settings. With a URL of its own, it
// takes nothing from the llm setting, so that setting's key is never sent to another service.
func (s *settings) endpointFor(own endpoint) endpoint {
	if own.url == "" {
		own = endpoint{url: s.LLM, model: cmp.Or(own.model, s.LLMModel), apiKey: cmp.Or(own.apiKey, s.LLMAPIKey)}
	}
	if own.url == "" || own.url == noLLM {
		return endpoint{}
	}
	return own
}

func (s *settings) hasLLM() bool { return s.LLM != "" && s.LLM != noLLM }

func (s *settings) appliesVerdicts() bool { return workspace.IsOn(s.LLMApplyVerdicts) }

// checkApplyVerdicts refuses a value that is neither on nor off.
func (s *settings) checkApplyVerdicts() error {
	isOff := slices.Contains([]string{"", "false", "off", "no", "0"}, strings.ToLower(s.LLMApplyVerdicts))
	if !isOff && !s.appliesVerdicts() {
		return usagef("llm_apply_verdicts is %q; use true or false", s.LLMApplyVerdicts)
	}
	return nil
}

// newLanguageModel returns the model of the llm setting, or nil if there is none. A mistake in the
// setting makes the model's calls fail, so that hooks and commands that never call it still work.
func (s *settings) newLanguageModel() chat.Model {
	if !s.hasLLM() {
		return nil
	}
	model, err := remote.New(s.LLM, remote.Options{Model: s.LLMModel, APIKey: s.LLMAPIKey})
	if err != nil {
		return unusableModel{name: cmp.Or(s.LLMModel, "the language model"), cause: err.Error()}
	}
	return model
}

type unusableModel struct{ name, cause string }

func (m unusableModel) Name() string { return m.name }

func (m unusableModel) ReplyJSON(context.Context, []chat.Message) (string, error) {
	return "", memory.Errorf(memory.ErrUnavailable, "check the llm setting: %s", m.cause)
}

func (s *settings) newSummariser() (conversation.Summariser, error) {
	e := s.endpointFor(endpoint{url: s.Summariser, model: s.SummariserModel, apiKey: s.SummariserAPIKey})
	if e.url == "" || s.Summariser == "extractive" {
		return conversation.Extractive{}, nil
	}
	if s.Summariser != "" && !strings.Contains(s.Summariser, "://") {
		return nil, usagef("unknown summariser %q; give extractive, or the URL of an OpenAI-compatible API", s.Summariser)
	}
	summariser, err := conversation.NewChat(e.url, conversation.ChatOptions{Model: e.model, APIKey: e.apiKey})
	if err != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "check the %s setting: %w", settingOf("summariser", s.Summariser), err)
	}
	return summariser, nil
}

// polishWithLLM completes the polish section with the llm setting.
func (s *settings) polishWithLLM(own promote.Polish) (promote.Polish, error) {
	e := s.endpointFor(endpoint{url: own.URL, model: own.Model, apiKey: own.APIKey})
	if e.url != "" {
		if _, err := remote.New(e.url, remote.Options{APIKey: e.apiKey}); err != nil { // only to check them
			return own, memory.Errorf(memory.ErrInvalid, "check the %s setting: %w", settingOf("polish", own.URL), err)
		}
	}
	return promote.Polish{URL: e.url, Model: e.model, APIKey: e.apiKey, Budget: own.Budget}, nil
}

// settingOf names the setting that gives a feature its URL.
func settingOf(feature, ownURL string) string {
	if ownURL == "" {
		return "llm"
	}
	return feature
}
