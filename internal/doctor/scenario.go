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

var (
	yamlName    = regexp.MustCompile(`(?i)\.ya?ml$`)
	warningLine = regexp.MustCompile(`:(\d+): (?:warning: )?(.*)`)
)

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
		f := warning(live.ID, javaconf.Subject{Name: live.Subject.String()}, javaconf.Place{File: path, Line: scenario.Line(live.Setting)}, nil, live.Why+" "+live.Cause, live.Fix)
		if f.Show = "pooltop run " + quoted(path); live.Try != "" {
			f.Data["setting"], f.Data["try"] = live.Setting, live.Try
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
	for _, text := range scenario.Warnings() {
		parts := warningLine.FindStringSubmatch(text)
		reported := slices.ContainsFunc(missingPools, func(pool string) bool {
			return strings.Contains(text, fmt.Sprintf("no pool named %q", pool))
		})
		if parts == nil || reported {
			continue
		}
		line, _ := strconv.Atoi(parts[1]) // the pattern has seen to it
		at := javaconf.Place{File: path, Line: line}
		found = append(found, warning(findings.IneffectiveKey, javaconf.Subject{Name: scenario.Name()}, at, nil, parts[2]+".", "Change or remove it."))
	}
	return found
}

// mainFields are shown even if they have their defaults.
var mainFields = []string{"core", "max", "queue", "timeout", "read_timeout"}

func rowsOf(scenario *scenarios.Scenario, path string) (rows []javaconf.Row) {
	for _, s := range scenario.Settings() {
		words := strings.SplitN(s.Path, ".", 3)
		if len(words) < 3 || s.Default && !slices.Contains(mainFields, words[2]) {
			continue
		}
		row := javaconf.Row{Subject: javaconf.Subject{Name: words[0] + "." + words[1]}, Field: words[2], Value: s.Value, From: "default"}
		if n, err := strconv.Atoi(s.Value); err == nil {
			row.Value = n
		}
		if !s.Default {
			row.From = javaconf.Place{File: path, Line: scenario.Line(s.Path)}.String()
		}
		rows = append(rows, row)
	}
	return rows
}
