package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/internal/encoder/hub"
)

func (a *app) model() *cobra.Command {
	cmd := &cobra.Command{Use: "model (pull | embed)", Short: "Get a model, to recall by meaning as well as by words"}
	cmd.AddCommand(a.modelPull(), a.modelEmbed())
	return a.command(cmd, 0, 0, func([]string) error { return usagef("say what to do: pull or embed") })
}

func (a *app) modelPull() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull [MODEL]",
		Short: "Download a model, use it from now on, and embed the memories",
		Long: `Download a model from huggingface.co, use it from now on, and embed the memories.

MODEL is a BERT sentence model; the default is ` + defaultModel + `
(90 MB). A cross-encoder, such as cross-encoder/ms-marco-MiniLM-L6-v2, is for --rerank.
A folder that holds a model is used where it is, with no network. HF_ENDPOINT,
HF_TOKEN and HTTPS_PROXY are honoured. No other command downloads anything.`,
		Example:           "  loam model pull\n  loam model pull intfloat/e5-small-v2\n  loam model pull ./all-MiniLM-L6-v2",
		ValidArgsFunction: completeFiles,
	}
	return a.command(cmd, 0, 1, func(args []string) error {
		s, name := &a.settings, defaultModel
		if len(args) > 0 {
			name = args[0]
		} else if hub.ValidName(s.embedderName()) {
			name = s.embedderName()
		}
		name, role, err := a.pull(name)
		if err != nil {
			return err
		}
		result := struct {
			Model string `json:"model"`
			loam.Embedded
		}{Model: name}
		switch {
		case s.Server != "":
			a.notef("the server embeds with its own model; this one is for a store on this machine")
		case role == rerankerRole:
			return a.print(result, func() { a.out.printf("%s is ready, for 'loam recall --rerank'.\n", inert(name)) })
		case s.embedderName() != name:
			a.notef("it is not in use, since the embedder is set to something else")
		default:
			result.Embedded, err = a.embedAll()
		}
		return errors.Join(err, a.print(result, func() {
			a.out.printf("%s is ready. Embedded %s.\n", inert(name), count(result.Embedded.Embedded, "memory", "memories"))
		}))
	})
}

// pull gets a model, checks it and makes it the default for its role. It returns the name
// that it is then known by.
func (a *app) pull(name string) (_, role string, err error) {
	s := &a.settings
	check := func(dir string) error {
		if reranker, err := local.OpenReranker(dir, local.Options{}); err == nil {
			role = rerankerRole
			return reranker.Close()
		}
		model, err := local.Open(dir, local.Options{})
		if role = embedderRole; err == nil {
			err = model.Close()
		}
		return err
	}
	switch {
	case s.home == "":
		return "", "", errors.New("there is no folder to keep a model in; set LOAM_HOME")
	case isFolder(name):
		if name, err = filepath.Abs(expandHome(name)); err == nil {
			err = check(name)
		}
	case hub.ValidName(name):
		bar := a.progress(name, true)
		err = hub.Pull(a.ctx, name, s.modelDir(name), hub.Options{Endpoint: os.Getenv("HF_ENDPOINT"), Token: os.Getenv("HF_TOKEN"), Progress: bar.set, Check: check})
		bar.end()
	default:
		err = usagef("%q is neither a model's name, such as %s, nor a folder, such as ./model", name, defaultModel)
	}
	if err != nil {
		return "", "", err
	}
	return name, role, cmp.Or(os.MkdirAll(filepath.Dir(s.roleFile(role)), 0o700), os.WriteFile(s.roleFile(role), []byte(name+"\n"), 0o600))
}

func (a *app) modelEmbed() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "embed",
		Short: "Embed every memory that is still found by its words alone",
		Long: `Embed every memory that is still found by its words alone. It can be stopped and
run again. 'loam mcp' and 'loam serve' do the same in the background.`,
	}
	return a.command(cmd, 0, 0, func([]string) error {
		if a.noteLocal(); a.settings.embedderName() == "none" {
			return errors.New("there is no embedder; run 'loam model pull', or set one with --embedder")
		}
		done, err := a.embedAll()
		return errors.Join(err, a.print(done, func() { a.out.printf("Embedded %s.\n", count(done.Embedded, "memory", "memories")) }))
	})
}

func (a *app) embedAll() (done loam.Embedded, err error) {
	if a.local == nil {
		if _, err := a.openStore(); err != nil {
			return done, err
		}
	}
	if done, err = a.embed(a.ctx, false); err != nil && done.Left > 0 {
		err = fmt.Errorf("%s left to embed: %w", count(done.Left, "memory is", "memories are"), err)
	}
	return done, err
}

func (a *app) embed(ctx context.Context, ownWrites bool) (loam.Embedded, error) {
	bar := a.progress("embedding", false)
	defer bar.end()
	return a.local.Embed(ctx, a.caller(), loam.EmbedOptions{OwnWrites: ownWrites, Progress: func(p loam.Embedded) {
		bar.set(int64(p.Embedded), int64(p.Embedded+p.Left))
	}})
}

// embedOwnWrites is the last thing that a short-lived command does with a local model.
// What it wrote is stored whatever happens here.
func (a *app) embedOwnWrites() {
	ctx, cancel := context.WithTimeout(a.ctx, 30*time.Second)
	defer cancel()
	done, err := a.embed(ctx, true)
	if done.Left == 0 {
		return
	}
	if ctx.Err() == nil {
		a.notef("cannot embed: %v", err)
	}
	a.notef("%s found by words alone until 'loam model embed' is run", count(done.Left, "memory is", "memories are"))
}
