package cli

import (
	"context"
	"errors"
)

func runFolderSync(context.Context, *terminal, *settings, syncOptions, []string) error {
	return errors.New("this build cannot sync with a folder")
}
