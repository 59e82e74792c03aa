package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/spelling"
	"github.com/pooltop/pooltop/scenarios"
)

type runFlags struct {
	options               scenarios.Options
	overrides             []watch.Change
	headless, json, watch bool
}

func newRun() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run NAME|FILE",
		Short: "Run a scenario",
		Long: "Run a built-in scenario or a scenario file. On a terminal it shows the interface.\n" +
			"Piped, it prints each event, a summary and each expectation's verdict.\n\n" +
			"It exits 0 when all is well, 1 when an expectation fails, and 2 on bad input.",
		Example: "  pooltop run hystrix-timeout\n" +
			"  pooltop run orphan-pileup --set backends.data.read_timeout=900ms\n" +
			"  pooltop run mine.yaml --clock virtual --duration 1h --json",
		Args:              oneScenario,
		ValidArgsFunction: cobra.FixedCompletions(scenarios.Names(), cobra.ShellCompDirectiveDefault),
		RunE:              func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.declare(cmd)
	return cmd
}

func (f *runFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Func("clock", "`real|virtual`: in real time (the default), or simulated and repeatable", f.setClock)
	flags.Func("set", "change a setting, as `PATH=VALUE`; may be repeated", f.set)
	flags.Func("seed", "seed the randomness with `N`", func(n string) error { return f.set("seed=" + n) })
	flags.Func("duration", "stop the arrivals after `TIME`", func(d string) error { return f.set("duration=" + d) })
	flags.BoolVar(&f.watch, "watch", false, "apply the file's settings each time it is saved")
	flags.BoolVar(&f.headless, "headless", false, "print, even on a terminal")
	flags.BoolVar(&f.json, "json", false, "print only the report, as JSON")
	flags.BoolVar(&f.options.Calls, "calls", false, "add every call to the JSON report")
	flags.DurationVar(&f.options.Sample, "sample", 0, "add each pool's state, every `TIME`, to the JSON report")
	flags.BoolVar(&f.options.AllowRemote, "allow-remote", false, "let a backend's url, or a pool's host, lead off this machine")
}

func (f *runFlags) setClock(name string) error {
	f.options.Virtual = strings.EqualFold(name, "virtual")
	if !f.options.Virtual && !strings.EqualFold(name, "real") {
		return fmt.Errorf("there is no such clock; %s", spelling.Hint(name, []string{"real", "virtual"}))
	}
	return nil
}

func (f *runFlags) set(assignment string) error {
	path, value, found := strings.Cut(assignment, "=")
	if !found {
		return errors.New("expected PATH=VALUE, such as pools.queryData.core=20")
	}
	f.overrides = append(f.overrides, watch.Change{Path: path, Value: value})
	return nil
}

func (f *runFlags) run(cmd *cobra.Command, nameOrPath string) error {
	file, err := open(nameOrPath, f.overrides, f.watch)
	if err != nil {
		return err
	}
	f.options.Token = token()
	f.options.Program, _ = os.Executable() // without it, a local host says so
	for _, warning := range file.latest.Load().Warnings() {
		cmd.PrintErrln(warning)
	}
	if (f.options.Calls || f.options.Sample != 0) && !f.json {
		cmd.PrintErrln("warning: calls and samples are printed only with --json")
	}
	out := cmd.OutOrStdout()
	if screen, isFile := out.(*os.File); isFile && term.IsTerminal(screen.Fd()) && !f.headless && !f.json {
		err = f.show(cmd.Context(), file)
	} else {
		err = f.print(cmd.Context(), file, out, cmd.ErrOrStderr())
	}
	if errors.Is(err, errUnmet) && len(f.overrides) > 0 {
		return fmt.Errorf("%w\nThe expectations describe the scenario as written. If it shows an outage, your change may have cured it", err)
	}
	return err
}
