// Package doctor says what is in force in an application's files, and what will go wrong.
package doctor

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A Doctor has what the files cannot tell.
type Doctor struct {
	frameworks.Options
	// Latency is how long a call usually takes, or 0 if that is unknown.
	Latency time.Duration
	// Ignore has the ids of findings to leave out. A defect with two ids is left out under both.
	Ignore []findings.ID
}

func (d *Doctor) ignores(id findings.ID) bool {
	return slices.ContainsFunc(d.Ignore, func(ignored findings.ID) bool { return findings.SameDefect(ignored, id) })
}

// A Report is what a doctor found. None of its lists is nil.
type Report struct {
	Assumptions []string           `json:"assumptions"`
	Effective   []javaconf.Row     `json:"effective"`
	Findings    []javaconf.Finding `json:"findings"`
}

// Healthy reports whether nothing is worse than a remark.
func (r *Report) Healthy() bool {
	return !slices.ContainsFunc(r.Findings, func(f javaconf.Finding) bool { return f.Severity != javaconf.Info })
}

// Examine checks some files, folders and scenarios.
func (d *Doctor) Examine(ctx context.Context, paths []string) (*Report, error) {
	var apps []*javaconf.App
	var configuration []string
	for _, path := range paths {
		if !isScenario(path) {
			configuration = append(configuration, path)
			continue
		}
		app, err := examineScenario(ctx, path)
		if err != nil {
			return nil, err
		}
		apps = append(apps, app)
	}
	configured, err := d.examineConfiguration(configuration)
	return d.report(append(configured, apps...)), err
}

func (d *Doctor) examineConfiguration(paths []string) (apps []*javaconf.App, _ error) {
	if paths == nil {
		return nil, nil
	}
	projects, err := spring.Find(paths)
	if err != nil {
		return nil, err
	}
	for _, project := range projects {
		app, err := frameworks.Read(project, d.Options)
		if err != nil {
			return nil, err
		}
		d.diagnose(app, project)
		apps = append(apps, app)
	}
	return apps, nil
}

func (d *Doctor) report(apps []*javaconf.App) *Report {
	report := &Report{Assumptions: []string{}, Effective: []javaconf.Row{}, Findings: []javaconf.Finding{}}
	severities := []javaconf.Severity{javaconf.Error, javaconf.Warning, javaconf.Info}
	assumed := map[string]bool{}
	for _, app := range apps {
		name := ""
		if len(apps) > 1 {
			name = cmp.Or(app.Name, "the configuration")
		}
		for _, assumption := range app.Assumptions {
			if !assumed[assumption] {
				report.Assumptions, assumed[assumption] = append(report.Assumptions, assumption), true
			}
		}
		for _, row := range app.Rows {
			row.App = name
			report.Effective = append(report.Effective, row)
		}
		slices.SortStableFunc(app.Findings, func(a, b javaconf.Finding) int {
			return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
		})
		for _, f := range app.Findings {
			if f.App = name; f.Data == nil {
				f.Data = javaconf.Data{}
			}
			if !d.ignores(f.ID) {
				report.Findings = append(report.Findings, f)
			}
		}
	}
	return report
}
