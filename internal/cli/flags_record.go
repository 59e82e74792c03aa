package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/internal/record"
)

// recordFlags are those of a command that can write recordings.
type recordFlags struct {
	path  string
	force bool
}

func (f *recordFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "record", "", "write a recording to `FILE`, for pooltop replay")
	cmd.Flags().BoolVar(&f.force, "force", false, "let --record replace a file that exists")
}

// open returns nil if no recording was asked for.
func (f *recordFlags) open() (*record.Series, error) {
	if f.path == "" {
		return nil, nil
	}
	return record.NewSeries(f.path, f.force)
}

// nameRecordings tells a user who has left the interface which files it wrote.
func nameRecordings(cmd *cobra.Command, recordings *record.Series) {
	if paths := recordings.Paths(); len(paths) > 0 {
		printLines(cmd.ErrOrStderr(), "Recorded to "+strings.Join(paths, ", "))
	}
}
