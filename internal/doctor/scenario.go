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
	"github.com/pooltop/pooltop/internal/base/provenance"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
	"github.com/pooltop/pooltop/scenarios"
)

// mostEvents keeps the check of a long scenario to some seconds. Tests lower it.
var mostEvents = 10_000_000

// isScenario goes by the keys at the top of a YAML file, or else by a built-in's name.
func isScenario(path string) bool {
	if _, err := os.Stat(path); err != nil {
		return slices.Contains(scenarios.Names(), path)
	}
	file, err := spring.Read(path)
	if err != nil || !yamlName.MatchString(path) {
		return false
	}
	has := func(words ...string) bool {
		return slices.ContainsFunc(file.Properties(), func(p *spring.Property) bool {
			first, _, _ := strings.Cut(p.Key, ".")
			return slices.Contains(words, strings.ToLower(first))
		})
	}
	return has("loads", "pools", "commands", "backends") && !has("spring", "server", "hystrix", "feign", "ribbon", "resilience4j")
}

var yamlName = regexp.MustCompile(`(?i)\.ya?ml$`)

// examineScenario runs it, so that its findings are those of the screen and the report.
func examineScenario(ctx context.Context, path string) (*javaconf.App, error) {
	scenario, err := scenarios.Load(path)
	if err != nil {
		return nil, err
	}
	app := &javaconf.App{Name: path, Rows: rowsOf(scenario, path)}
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
	app.Findings = ineffectiveKeys(scenario, path, last.MissingPools)
	app.Assumptions = []string{fmt.Sprintf("The findings of %s are from %s on the virtual clock, with seed %d.", path, watch.Brief(last.At), scenario.Seed())}
	for _, live := range run.Report().Findings {
		f := warning(live.ID, javaconf.Subject{Name: live.Subject.String()}, javaconf.Place{File: path, Line: provenance.Line(scenario, live.Setting)}, nil, live.Why+" "+live.Cause, live.Fix)
		if f.Show = "pooltop run " + quoted(path); live.Try != "" {
			f.Data["setting"], f.Data["try"] = string(live.Setting), live.Try
			f.Fix += fmt.Sprintf(" Try %s=%s.", live.Setting, live.Try)
		}
		app.Findings = append(app.Findings, f)
	}
	if cutShort {
		app.Findings = append(app.Findings, uncheckedRest(scenario, path, last.At))
	}
	return app, cmp.Or(ctx.Err(), run.Err())
}

// uncheckedRest keeps a scenario from passing as healthy when its trouble may lie in the part that was not run.
func uncheckedRest(scenario *scenarios.Scenario, path string, reached time.Duration) javaconf.Finding {
	why := fmt.Sprintf("The check stopped at %s, after %d events, and the rest was not run.",
		watch.Brief(reached), mostEvents)
	f := warning(findings.PartlyChecked, javaconf.Subject{Name: scenario.Name()}, javaconf.Place{File: path}, nil, why, "Shorten it, or run it whole.")
	f.Show = "pooltop run " + quoted(path) + " --clock virtual --headless"
	return f
}

// ineffectiveKeys returns a scenario's warnings, apart from those about the missing pools that its run reports.
func ineffectiveKeys(scenario *scenarios.Scenario, path string, missingPools []string) []javaconf.Finding {
	var found []javaconf.Finding
	for _, d := range scenario.Warnings() {
		reported := slices.ContainsFunc(missingPools, func(pool string) bool {
			return d.Path == watch.PoolSection.Entry(pool)
		})
		if !d.Warning || reported {
			continue
		}
		at := javaconf.Place{File: path, Line: d.Position.Line}
		why := watch.Printable(d.Message) + "."
		found = append(found, warning(findings.IneffectiveKey, javaconf.Subject{Name: scenario.Name()}, at, nil, why, "Change or remove it."))
	}
	return found
}

// mainFields are shown even if they have their defaults.
var mainFields = []string{"core", "max", "queue", "timeout", "read_timeout"}

func rowsOf(scenario *scenarios.Scenario, path string) (rows []javaconf.Row) {
	for _, s := range scenario.Settings() {
		section, name, key := s.Path.Split()
		if section == "" || s.Default && !slices.Contains(mainFields, key) {
			continue
		}
		row := javaconf.Row{Subject: javaconf.Subject{Name: string(section.Entry(name))}, Field: key, Value: s.Value, From: "default"}
		if n, err := strconv.Atoi(s.Value); err == nil {
			row.Value = n
		}
		if !s.Default {
			row.From = javaconf.Place{File: path, Line: provenance.Line(scenario, s.Path)}.String()
		}
		rows = append(rows, row)
	}
	return rows
}
