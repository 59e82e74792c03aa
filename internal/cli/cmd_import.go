package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/project"
	"github.com/pooltop/pooltop/scenarios"
)

type importFlags struct {
	frameworks.Options
	traffic importer.Traffic
	only    []string
}

func newImport() *cobra.Command {
	var f importFlags
	cmd := &cobra.Command{
		Use:   "import FILE|FOLDER...",
		Short: "Print a scenario of an application's pools and timeouts",
		Long: "Read the files as pooltop doctor does, and print a scenario with a load for each way\n" +
			"that a call can go. Every value has its source line, or is marked as a guess.\n" +
			"A comment at the end names the settings that it does not model.",
		Example: "  pooltop import application.yml --rate 50/s --latency 200ms > mine.yaml\n  pooltop run mine.yaml",
		Args:    configArgs,
		RunE: func(cmd *cobra.Command, paths []string) error {
			text, err := f.scenario(paths)
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			return err
		},
	}
	for _, flag := range []struct {
		name  string
		path  watch.Path
		help  string
		value *string
	}{
		{"rate", "loads.main.rate", "the `RATE` of each load, such as 50/s", &f.traffic.Rate},
		{
			"latency", "backends.main.latency",
			"each backend's `TIME`, or a spread such as '{p50: 100ms, p99: 1s}'", &f.traffic.Latency,
		},
		{"hangs", "backends.main.hangs", "the `SHARE` of calls that is never answered, such as 5%", &f.traffic.Hangs},
	} {
		cmd.Flags().Func(flag.name, flag.help, func(value string) error {
			*flag.value = value
			return checkSetting(flag.path, value)
		})
	}
	cmd.Flags().StringSliceVar(&f.only, "only", nil, "keep only the load of this `NAME`; may be repeated")
	declareApplication(cmd, &f.Options)
	return cmd
}

// checkSetting tries a value in a small scenario, so that a flag accepts exactly what a file accepts.
func checkSetting(path watch.Path, value string) error {
	const sample = "{backends: {main: {}}, loads: {main: {rate: 1/s, do: [{http: main}]}}}"
	_, err := scenarios.Parse("", []byte(sample), watch.Change{Path: path, Value: value})
	if problem, ok := errors.AsType[watch.Diagnostic](err); ok && problem.Cause != nil {
		return errors.New(watch.Printable(problem.Cause.Error()))
	}
	return err
}

func (f *importFlags) scenario(paths []string) (string, error) {
	one, err := project.FindOne(paths, f.App)
	if err != nil {
		return "", err
	}
	app, err := frameworks.Read(one, f.Options)
	if err != nil {
		return "", err
	}
	text, err := importer.FromApp(app, f.traffic, f.only)
	if err != nil {
		return "", err
	}
	if _, err := scenarios.Parse("the scenario", []byte(text)); err != nil {
		return "", fmt.Errorf("these files have a value that cannot be run; pooltop doctor shows them all\n%w", err)
	}
	return text, nil
}
