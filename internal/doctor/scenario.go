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

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/setup"
	"github.com/pooltop/pooltop/internal/spring"
	"github.com/pooltop/pooltop/scenarios"
)

// mostEvents keeps the check of a long scenario to a second or two.
const mostEvents = 1_000_000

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
func examineScenario(ctx context.Context, path string) (*setup.App, error) {
	scenario, err := scenarios.Load(path)
	if err != nil {
		return nil, err
	}
	app := &setup.App{Name: path, Rows: rowsOf(scenario, path)}
	for _, text := range scenario.Warnings() {
		if parts := warningLine.FindStringSubmatch(text); parts != nil {
			line, _ := strconv.Atoi(parts[1]) // the pattern has seen to it
			app.Findings = append(app.Findings, warning("ineffective-key", scenario.Name(), setup.Place{File: path, Line: line}, nil, parts[2]+".", "Change or remove it."))
		}
	}
	run, err := scenario.Start(scenarios.Options{Virtual: true, Headless: true})
	if err != nil {
		return nil, err
	}
	for range mostEvents {
		if !run.Step(ctx, clock.Forever) {
			break
		}
	}
	run.Stop()
	last := run.Snapshot()
	app.Assumptions = []string{fmt.Sprintf("The findings of %s are from %s on the virtual clock, with seed %d.", path, watch.Brief(last.At), scenario.Seed())}
	for _, live := range findings.Of(&last) {
		f := warning(live.ID, live.Subject, setup.Place{File: path, Line: scenario.Line(live.Setting)}, nil, live.Why+" "+live.Cause, live.Fix)
		if f.Show = "pooltop run " + quoted(path); live.Try != "" {
			f.Data["setting"], f.Data["try"] = live.Setting, live.Try
			f.Fix += fmt.Sprintf(" Try %s=%s.", live.Setting, live.Try)
		}
		app.Findings = append(app.Findings, f)
	}
	return app, cmp.Or(ctx.Err(), run.Err())
}

// mainFields are shown even if they have their defaults.
var mainFields = []string{"core", "max", "queue", "timeout", "read_timeout"}

func rowsOf(scenario *scenarios.Scenario, path string) (rows []setup.Row) {
	for _, s := range scenario.Settings() {
		words := strings.SplitN(s.Path, ".", 3)
		if len(words) < 3 || s.Default && !slices.Contains(mainFields, words[2]) {
			continue
		}
		row := setup.Row{Subject: words[0] + "." + words[1], Field: words[2], Value: s.Value, From: "default"}
		if n, err := strconv.Atoi(s.Value); err == nil {
			row.Value = n
		}
		if !s.Default {
			row.From = setup.Place{File: path, Line: scenario.Line(s.Path)}.String()
		}
		rows = append(rows, row)
	}
	return rows
}
