package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/internal/study"
)

func newCompare() *cobra.Command {
	var f studyFlags
	cmd := &cobra.Command{
		Use:   "compare A [B]",
		Short: "Show a scenario before and after a change",
		Long: "Run scenario A, and then B or A again with the changes of --set, on the same arrivals.\n" +
			"It marks the differences that exceed the noise.",
		Example: "  pooltop compare orphan-pileup --set backends.data.read_timeout=900ms\n" +
			"  pooltop compare today.yaml proposed.yaml",
		Args: func(cmd *cobra.Command, args []string) error {
			oneWithChange := len(args) == 1 && len(f.set) > 0
			if len(args) != 2 && !oneWithChange {
				return usageError(cmd, errors.New("name two scenarios, or one and a change with --set"))
			}
			return nil
		},
		ValidArgsFunction: completeScenario,
		RunE:              f.compare,
	}
	f.declare(cmd, 10, "change a setting of the second, as `PATH=VALUE`; may be repeated")
	return cmd
}

func (f *studyFlags) compare(cmd *cobra.Command, names []string) error {
	before, err := f.load(cmd, names[0])
	if err != nil {
		return err
	}
	after, err := f.load(cmd, names[len(names)-1], f.set...)
	if err != nil {
		return err
	}
	var change []string
	for _, c := range f.set {
		change = append(change, "--set "+c.String())
	}
	run := func(s *study.Study) (*study.Comparison, error) { return s.Compare(cmd.Context(), before, after, f.set) }
	text := func(c *study.Comparison) string { return printer.BeforeAndAfter(c, strings.Join(change, " ")) }
	_, err = runStudy(cmd, f, run, text)
	return err
}
