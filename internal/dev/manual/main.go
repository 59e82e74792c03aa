// Manual writes pooltop's man pages and shell completions into the folder .manual, for its packages.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"github.com/pooltop/pooltop/internal/cli"
	"github.com/pooltop/pooltop/internal/cli/quietterm"
)

func main() {
	quietterm.Restore()
	if err := write(".manual"); err != nil {
		log.Fatal(err)
	}
}

func write(folder string) error {
	pages, completions := filepath.Join(folder, "man"), filepath.Join(folder, "completions")
	if err := errors.Join(os.MkdirAll(pages, 0o750), os.MkdirAll(completions, 0o750)); err != nil {
		return err
	}
	root := cli.NewRoot()
	root.DisableAutoGenTag = true
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "pooltop", Manual: "pooltop manual"}, pages),
		root.GenBashCompletionFileV2(filepath.Join(completions, "pooltop.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "pooltop.zsh")),
		root.GenFishCompletionFile(filepath.Join(completions, "pooltop.fish"), true),
	)
}
