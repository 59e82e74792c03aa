// Package doctor says which settings are in force in an application's files, and what will go wrong with them.
//
// pooltop doctor calls Doctor.Examine, and prints the Report. Package frameworks reads the files, and finds the
// mistakes in how they are written. The rules here find the trouble in how the pools and timeouts fit together. A
// scenario is checked by running it.
package doctor

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/project"
)

// A Doctor checks applications and scenarios. Its fields are the facts that files cannot tell, and its zero value is
// ready for use.
type Doctor struct {
	frameworks.Options
	// Latency is how long a call usually takes, or 0 if that is unknown.
	Latency time.Duration
	// Ignore has the IDs of findings to leave out. A defect with two IDs is left out under both.
	Ignore []findings.ID
}

// A Report is what a Doctor found. None of its lists is nil.
type Report struct {
	Assumptions []string       `json:"assumptions"`
	Effective   []javaconf.Row `json:"effective"`
	// Findings has each application's findings together, with the most severe first.
	Findings []javaconf.Finding `json:"findings"`
}

// Healthy reports whether no finding is worse than a note.
func (r *Report) Healthy() bool {
	return !slices.ContainsFunc(r.Findings, func(f javaconf.Finding) bool { return f.Severity != javaconf.Info })
}

// Examine checks configuration files, project folders, scenario files and built-in scenarios, in any mix.
func (d *Doctor) Examine(ctx context.Context, paths []string) (*Report, error) {
	var scenarioApps []*javaconf.App
	var configurationPaths []string
	for _, path := range paths {
		if !isScenario(path) {
			configurationPaths = append(configurationPaths, path)
			continue
		}
		app, err := examineScenario(ctx, path)
		if err != nil {
			return nil, err
		}
		scenarioApps = append(scenarioApps, app)
	}
	apps, err := d.examineConfiguration(configurationPaths)
	if err != nil {
		return nil, err
	}
	return d.report(append(apps, scenarioApps...)), nil
}

func (d *Doctor) examineConfiguration(paths []string) ([]*javaconf.App, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	projects, err := project.Find(paths, d.App)
	if err != nil {
		return nil, err
	}
	var apps []*javaconf.App
	for _, p := range projects {
		app, err := frameworks.Read(p, d.Options)
		if err != nil {
			return nil, err
		}
		d.checkChains(app, p)
		apps = append(apps, app)
	}
	return apps, nil
}

// report joins the results for some applications. If there are several, each row and finding names its application.
func (d *Doctor) report(apps []*javaconf.App) *Report {
	report := &Report{Assumptions: []string{}, Effective: []javaconf.Row{}, Findings: []javaconf.Finding{}}
	assumed := map[string]bool{}
	for _, app := range apps {
		name := ""
		if len(apps) > 1 {
			name = cmp.Or(app.Name, "the configuration")
		}
		for _, assumption := range app.Assumptions {
			if !assumed[assumption] {
				assumed[assumption] = true
				report.Assumptions = append(report.Assumptions, assumption)
			}
		}
		for _, row := range app.Rows {
			row.App = name
			report.Effective = append(report.Effective, row)
		}
		for _, f := range slices.SortedStableFunc(slices.Values(app.Findings), mostSevereFirst) {
			if d.ignores(f.ID) {
				continue
			}
			f.App = name
			if f.Data == nil {
				f.Data = javaconf.Data{}
			}
			report.Findings = append(report.Findings, f)
		}
	}
	return report
}

func mostSevereFirst(a, b javaconf.Finding) int {
	order := []javaconf.Severity{javaconf.Error, javaconf.Warning, javaconf.Info}
	return cmp.Compare(slices.Index(order, a.Severity), slices.Index(order, b.Severity))
}

func (d *Doctor) ignores(id findings.ID) bool {
	return slices.ContainsFunc(d.Ignore, func(ignored findings.ID) bool { return findings.SameDefect(ignored, id) })
}
