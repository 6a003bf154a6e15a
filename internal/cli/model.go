package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/encoder/hub"
)

func newModelCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "model (pull | list | embed | prune)",
		Short: "Get a model, to recall by meaning as well as by words",
		RunE:  g.needsSubcommand("say what to do: pull, list, embed or prune"),
	}
	cmd.AddCommand(newModelPullCommand(g), newModelListCommand(g), newModelEmbedCommand(g), newModelPruneCommand(g))
	return cmd
}

func newModelPullCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "pull [MODEL]",
		Short: "Download a model, use it from now on, and embed the memories",
		Long: `Download a model from huggingface.co, use it from now on, and embed the memories.

MODEL is small, english or multilingual, which 'loam model list' compares, or the name
of another BERT or ModernBERT sentence model. With no MODEL, the one that you have is
kept, and mended if it is damaged. If you have none, you get ` + choiceOf(defaultModel).Name + ` (` + defaultModelSize() + `).

A cross-encoder, such as cross-encoder/ms-marco-MiniLM-L6-v2, is for --rerank.
A folder that holds a model is used where it is, with no network. HF_ENDPOINT,
HTTPS_PROXY, and HF_TOKEN or the hub's saved token are honoured. No other command
downloads anything.`,
		Example: `  loam model pull
  loam model pull multilingual
  loam model pull intfloat/e5-small-v2
  loam model pull ./all-MiniLM-L6-v2`,
		Args:              argCount(0, 1),
		ValidArgsFunction: completeFiles,
		RunE: g.withSettings(func(ctx context.Context, args []string) error {
			return runModelPull(ctx, g.term, g.settings, args)
		}),
	}
}

type pullResult struct {
	Model string `json:"model"`
	loam.Embedded
}

func runModelPull(ctx context.Context, term *terminal, s *settings, args []string) error {
	name := cmp.Or(s.pulledModel(embedderRole), defaultModel)
	if len(args) > 0 {
		name = choiceOf(args[0]).Model
	} else if isLocalModel(s.embedderName()) {
		name = s.embedderName()
	}
	name, role, err := fetchModel(ctx, term, s, name)
	if err != nil {
		return err
	}
	if err := s.savePulledModel(role, name); err != nil {
		return err
	}
	result := pullResult{Model: name}
	switch {
	case s.Server != "":
		term.notef("the server embeds with its own model; this one is for a store on this machine")
	case role == rerankerRole:
		return term.print(result, func() { term.out.printf("%s is ready, for 'loam recall --rerank'.\n", sanitise(name)) })
	case s.embedderName() != name:
		term.notef("it is not in use, since the embedder is set to something else")
	default:
		result.Embedded, err = embedStore(ctx, term, s)
	}
	return errors.Join(err, term.print(result, func() {
		term.out.printf("%s is ready. Embedded %s.\n", sanitise(name), describe.Number(result.Embedded.Embedded, "memory", "memories"))
	}))
}

var errNoModelHome = errors.New("there is no folder to keep a model in; set LOAM_HOME")

// fetchModel downloads a model, unless it is a folder, and checks it. It returns the
// model's role, and the name to save for it: for a folder, its absolute path.
func fetchModel(ctx context.Context, term *terminal, s *settings, name string) (savedName, role string, err error) {
	switch {
	case s.home == "":
		return "", "", errNoModelHome
	case isModelFolder(name):
		dir, err := filepath.Abs(expandHome(name))
		if err != nil {
			return "", "", err
		}
		role, err := modelRole(dir)
		return dir, role, err
	case hub.ValidName(name):
		token, err := hub.FindToken()
		if err != nil {
			term.notef("%v; going on without it", err)
		}
		bar := newByteProgress(term, name)
		defer bar.end()
		err = hub.Pull(ctx, name, s.modelDir(name), hub.Options{
			Endpoint: os.Getenv("HF_ENDPOINT"),
			Token:    token,
			Progress: bar.set,
			Waiting: func(pause time.Duration) {
				term.notef("the hub has had too many requests; waiting %s, as it asks", pause)
			},
			Check: func(dir string) (err error) {
				role, err = modelRole(dir)
				return err
			},
		})
		return name, role, err
	default:
		return "", "", usagef("%q is neither a model's name, such as multilingual or %s, nor a folder, such as ./model",
			name, defaultModel)
	}
}

// modelRole opens the model in dir, to check it and to learn whether it is an embedder or a reranker.
// It uses no cache: a packed copy would hide damage to the weights, and dir may be a download that is about to be moved.
func modelRole(dir string) (string, error) {
	if reranker, err := local.OpenReranker(dir, local.Options{}); err == nil {
		return rerankerRole, reranker.Close()
	}
	embedder, err := local.Open(dir, local.Options{})
	if err != nil {
		return "", err
	}
	return embedderRole, embedder.Close()
}

// savePulledModel makes a model the default for its role.
func (s *settings) savePulledModel(role, name string) error {
	if err := os.MkdirAll(filepath.Dir(s.roleFile(role)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(s.roleFile(role), []byte(name+"\n"), 0o600)
}

func newModelEmbedCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "embed",
		Short: "Embed every memory that is still found by its words alone",
		Long: `Embed every memory that is still found by its words alone. It can be stopped and
run again. 'loam mcp' and 'loam serve' do the same in the background.`,
		RunE: g.withSettings(func(ctx context.Context, _ []string) error {
			return runModelEmbed(ctx, g.term, g.settings)
		}),
	}
}

func runModelEmbed(ctx context.Context, term *terminal, s *settings) error {
	noteServerIgnored(term, s)
	if s.embedderName() == "none" {
		return errors.New("there is no embedder; run 'loam model pull', or set one with --embedder")
	}
	done, err := embedStore(ctx, term, s)
	return errors.Join(err, term.print(done, func() { term.out.printf("Embedded %s.\n", describe.Number(done.Embedded, "memory", "memories")) }))
}
