package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/export"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

type exportFlags struct {
	path    string
	options export.Options

	real      bool
	run       scenarios.Options
	overrides []watch.Change
	timeout   time.Duration
}

func newExport() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use:   "export SOURCE -o FILE",
		Short: "Make a web page, a GIF, a cast, a picture or a ticket",
		Long: "Turn a built-in scenario, a scenario file, a recording or thread dumps into a file for someone\n" +
			"who has no pooltop. The extension picks the form:\n\n" +
			"  .html       the findings, and a player of the screens; it works offline\n" +
			"  .gif .cast  the screen as an animation, or for asciinema\n" +
			"  .svg .png   one frame, by default at the worst moment\n" +
			"  .md         a ticket",
		Example: "  pooltop export shop -o shop.html\n" +
			"  pooltop export orphan-pileup -o outage.gif --to 16s --size 100x30\n" +
			"  pooltop export dump-1.txt dump-2.txt -o ticket.md",
		Args:              f.checkArgs,
		ValidArgsFunction: completeScenarios,
		RunE:              f.export,
	}
	f.declare(cmd)
	return cmd
}

func (f *exportFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	o := &f.options
	flags.StringVarP(&f.path, "output", "o", "", "write to `FILE`, whose extension picks the form")
	flags.BoolVar(&o.Overwrite, "force", false, "replace a file that exists")
	flags.Func("size", fmt.Sprintf("draw a screen of `COLUMNSxROWS` (default %dx%d)",
		export.DefaultSize.Width, export.DefaultSize.Height), parseSize(&o.Size))
	declareChoice(cmd, "theme", "dark", "light", &o.Light.Value, "the colours; a page otherwise follows its reader's")
	flags.StringVar(&o.View, "view", "", "show the view that has this `NAME` or number on screen (default timeline)")
	completeWords(cmd, "view", strings.Fields(strings.ToLower(strings.Join(tui.ViewNames(&watch.Snapshot{}), " "))))
	flags.Func("from", "begin at `TIME`", parseInstant(&o.From))
	flags.Func("to", "end at `TIME`", parseInstant(&o.To.Value))
	flags.Func("at", "show only the moment at `TIME`", parseInstant(&o.From, &o.To.Value))
	cmd.MarkFlagsMutuallyExclusive("at", "from")
	cmd.MarkFlagsMutuallyExclusive("at", "to")
	flags.Func("speed", "play `N` times as fast (default 1, or what fits in 90 s; for a GIF, 20 s)",
		parseSpeed(&o.Speed))

	declareChoice(cmd, "clock", "virtual", "real", &f.real, "run a scenario simulated (the default), or in real time")
	flags.Var(assignments(&f.overrides), "set", "change a scenario's setting, as `PATH=VALUE`; may be repeated")
	completeFlag(cmd, "set", completePath)
	flags.Func("seed", "seed a scenario's randomness with `N`", shorthandFor("seed", &f.overrides))
	flags.Func("duration", "stop a scenario's arrivals after `TIME`", shorthandFor("duration", &f.overrides))
	flags.BoolVar(&f.run.AllowRemote, "allow-remote", false,
		"let a backend's url, or a pool's host, lead off this machine")
	declareTimeout(cmd, &f.timeout)
}

func (f *exportFlags) checkArgs(cmd *cobra.Command, args []string) error {
	given := cmd.Flags().Changed
	f.options.Light.Known = given("theme")
	f.options.To.Known = given("to") || given("at")
	switch {
	case len(args) == 0:
		return usageError(cmd, errors.New("name a scenario, a recording or a dump; pooltop list shows those built in"))
	case f.path == "":
		return usageError(cmd, fmt.Errorf("give -o and a file that ends in %s", strings.Join(export.Extensions(), " ")))
	case f.options.To.Known && f.options.To.Value < f.options.From:
		return usageError(cmd, errors.New("--to is before --from"))
	default:
		return nil
	}
}

func (f *exportFlags) export(cmd *cobra.Command, args []string) error {
	result, err := f.write(cmd, args)
	switch {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%w; name another, or give --force to replace it", err)
	case errors.Is(err, context.Canceled):
		return errors.New("the export was stopped, and nothing was written")
	case err != nil:
		return err
	}
	kilobytes := (result.Bytes + 999) / 1000
	printLines(cmd.ErrOrStderr(), fmt.Sprintf("Wrote %s (%d kB): %s.", f.path, kilobytes, result.Contents))
	if len(result.Undrawn) > 0 {
		examples := string(result.Undrawn[:min(len(result.Undrawn), 10)])
		printLines(cmd.ErrOrStderr(), "Its font lacks characters such as "+examples+", which show as boxes. "+
			"An .svg, an .html or a .cast has them.")
	}
	return nil
}

func (f *exportFlags) write(cmd *cobra.Command, args []string) (export.Result, error) {
	if err := refuseOwnSource(f.path, args); err != nil {
		return export.Result{}, err
	}
	if err := export.Check(f.path, f.options.Overwrite); err != nil {
		return export.Result{}, err
	}
	source, closeSource, err := f.openSource(cmd, args)
	if err != nil {
		return export.Result{}, err
	}
	defer closeSource()
	if errOut := cmd.ErrOrStderr(); canDrawOn(errOut) {
		f.options.OnProgress = drawShare(errOut)
		defer fmt.Fprint(errOut, "\r"+ansi.EraseLineRight)
	}
	return export.Write(cmd.Context(), f.path, source, f.options)
}

// refuseOwnSource keeps --force from replacing what is being exported, such as a dump that was pasted in ticket.md.
func refuseOwnSource(path string, sources []string) error {
	existing, _ := os.Stat(path) // nil if there is no such file, which is the same as no other
	for _, source := range sources {
		if info, err := os.Stat(source); err == nil && os.SameFile(info, existing) {
			return fmt.Errorf("%s is the source; name another file", path)
		}
	}
	return nil
}

func parseSize(size *tui.Size) func(string) error {
	minColumns, minRows := export.MinSize.Width, export.MinSize.Height
	return func(text string) error {
		columns, rows, _ := strings.Cut(strings.ToLower(text), "x")
		width, widthErr := strconv.Atoi(columns)
		height, heightErr := strconv.Atoi(rows)
		switch {
		case widthErr != nil || heightErr != nil || width < minColumns || height < minRows:
			return fmt.Errorf("expected columns and rows such as 100x30, of at least %dx%d", minColumns, minRows)
		case width > limits.ExportColumns.Max:
			return limits.ExportColumns
		case height > limits.ExportRows.Max:
			return limits.ExportRows
		}
		*size = tui.Size{Width: width, Height: height}
		return nil
	}
}

func parseInstant(instants ...*time.Duration) func(string) error {
	return func(text string) error {
		at, err := time.ParseDuration(text)
		if err != nil || at < 0 {
			return errors.New("expected a time since the start, such as 20s or 1m30s")
		}
		for _, instant := range instants {
			*instant = at
		}
		return nil
	}
}

// parseSpeed takes the speeds that the screen has, with or without an x.
func parseSpeed(speed *float64) func(string) error {
	const slowest, fastest = 0.1, 1000
	return func(text string) error {
		factor, err := strconv.ParseFloat(strings.TrimRight(text, "xX×"), 64)
		if inRange := factor >= slowest && factor <= fastest; err != nil || !inRange {
			return fmt.Errorf("expected a number from %g to %d", slowest, fastest)
		}
		*speed = factor
		return nil
	}
}
