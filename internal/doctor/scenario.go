package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/base/provenance"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/fixes"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
	"github.com/pooltop/pooltop/scenarios"
)

// mostEvents keeps the check of a long scenario to some seconds. It is a variable so that tests can lower it.
var mostEvents = 10_000_000

// isScenario reports whether path is the name of a built-in scenario, or a YAML file whose top-level keys are a
// scenario's and not Spring's.
func isScenario(path string) bool {
	if _, err := os.Stat(path); err != nil {
		return slices.Contains(scenarios.Names(), path)
	}
	file, err := spring.Read(path)
	if err != nil || !yamlName.MatchString(path) {
		return false
	}
	hasTopLevelKey := func(words ...string) bool {
		return slices.ContainsFunc(file.Properties(), func(p *spring.Property) bool {
			first, _, _ := strings.Cut(p.Key, ".")
			return slices.Contains(words, strings.ToLower(first))
		})
	}
	return hasTopLevelKey("loads", "pools", "commands", "backends") &&
		!hasTopLevelKey("spring", "server", "hystrix", "feign", "ribbon", "resilience4j")
}

var yamlName = regexp.MustCompile(`(?i)\.ya?ml$`)

// examineScenario runs a scenario, so that its findings are those of the screen and the report.
func examineScenario(ctx context.Context, path string) (*javaconf.App, error) {
	scenario, err := scenarios.Load(path)
	if err != nil {
		return nil, err
	}
	rows := scenarioRows(scenario, path)
	run, err := scenario.Start(scenarios.Options{Virtual: true, Headless: true})
	if err != nil {
		return nil, err
	}
	for range mostEvents {
		if !run.Step(ctx, clock.Forever) {
			break
		}
	}
	cutShort := !run.Ended()
	run.Stop()
	last := run.Snapshot()

	assumption := fmt.Sprintf("The findings of %s are from %s on the virtual clock, with seed %d.",
		path, watch.Brief(last.At), scenario.Seed())
	app := &javaconf.App{
		Name:        path,
		Assumptions: []string{assumption},
		Rows:        rows,
		Findings:    ineffectiveKeys(scenario, path, last.MissingPools),
	}
	guesses := run.Report().Findings
	for i, f := range fixes.Report(ctx, run).Findings {
		warning := fromRun(f, path)
		warning.At.Line = provenance.Line(scenario, cmp.Or(f.Setting, guesses[i].Setting))
		app.Findings = append(app.Findings, warning)
	}
	if cutShort {
		app.Findings = append(app.Findings, partlyChecked(scenario, path, last.At))
	}
	return app, cmp.Or(ctx.Err(), run.Err())
}

// fromRun returns a run's finding as a warning.
func fromRun(f watch.Finding, path string) javaconf.Finding {
	warning := javaconf.Finding{
		ID:       f.ID,
		Severity: javaconf.Warning,
		Subject:  javaconf.Subject{Name: f.Subject.String()},
		At:       javaconf.Place{File: path},
		Why:      f.Why + " " + f.Cause,
		Fix:      f.Fix,
		Show:     "pooltop run " + escape.ShellWord(path),
	}
	if f.Try != "" {
		warning.Data = javaconf.Data{"setting": string(f.Setting), "try": f.Try}
		warning.Fix += fmt.Sprintf(" Try %s=%s.", f.Setting, f.Try)
	}
	return warning
}

// partlyChecked keeps a scenario from passing as healthy when its trouble may lie in the part that was not run.
func partlyChecked(scenario *scenarios.Scenario, path string, reached time.Duration) javaconf.Finding {
	return javaconf.Finding{
		ID:       findings.PartlyChecked,
		Severity: javaconf.Warning,
		Subject:  javaconf.Subject{Name: scenario.Name()},
		At:       javaconf.Place{File: path},
		Why: fmt.Sprintf("The check stopped at %s, after %d events, and the rest was not run.",
			watch.Brief(reached), mostEvents),
		Fix:  "Shorten the scenario, or run the whole scenario with pooltop run.",
		Show: "pooltop run " + escape.ShellWord(path) + " --clock virtual --headless",
	}
}

// ineffectiveKeys returns a scenario's warnings, apart from those about the missing pools that its run reports.
func ineffectiveKeys(scenario *scenarios.Scenario, path string, missingPools []string) []javaconf.Finding {
	var found []javaconf.Finding
	for _, diagnostic := range scenario.Warnings() {
		reportedByRun := slices.ContainsFunc(missingPools, func(pool string) bool {
			return diagnostic.Path == watch.PoolSection.Entry(pool)
		})
		if !diagnostic.Warning || reportedByRun {
			continue
		}
		found = append(found, javaconf.Finding{
			ID:       findings.IneffectiveKey,
			Severity: javaconf.Warning,
			Subject:  javaconf.Subject{Name: scenario.Name()},
			At:       javaconf.Place{File: path, Line: diagnostic.Position.Line},
			Why:      watch.Printable(diagnostic.Message) + ".",
			Fix:      "Change or remove the key.",
		})
	}
	return found
}

// mainKeys are shown even if they have their defaults.
var mainKeys = []string{"core", "max", "queue", "timeout", "read_timeout"}

func scenarioRows(scenario *scenarios.Scenario, path string) []javaconf.Row {
	var rows []javaconf.Row
	for _, s := range scenario.Settings() {
		section, name, key := s.Path.Split()
		if section == "" || s.Default && !slices.Contains(mainKeys, key) {
			continue
		}
		row := javaconf.Row{
			Subject: javaconf.Subject{Name: string(section.Entry(name))},
			Field:   key,
			Value:   s.Value,
			From:    "default",
		}
		if n, err := strconv.Atoi(s.Value); err == nil {
			row.Value = n
		}
		if !s.Default {
			row.At = javaconf.Place{File: path, Line: provenance.Line(scenario, s.Path)}
			row.From = row.At.String()
		}
		rows = append(rows, row)
	}
	return rows
}
