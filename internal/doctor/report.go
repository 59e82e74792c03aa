package doctor

import (
	"cmp"
	"slices"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// A Report is what a Doctor found. None of the lists of its JSON is nil.
type Report struct {
	Assumptions []string       `json:"assumptions"`
	Effective   []javaconf.Row `json:"effective"`
	// Findings has each application's findings together, with the most severe first.
	Findings []javaconf.Finding `json:"findings"`
	// Applications has the same rows and findings by application, with the call paths.
	Applications []Application `json:"-"`
}

// An Application is one application or scenario of a report. Its findings are those that the report has.
type Application struct {
	*javaconf.App
	// MainFile stands for the application where a finding needs a file, and has none.
	MainFile string
}

// report joins the results for some applications. If there are several, each row and finding names its application.
func (d *Doctor) report(apps []Application) *Report {
	report := &Report{
		Assumptions:  []string{},
		Effective:    []javaconf.Row{},
		Findings:     []javaconf.Finding{},
		Applications: apps,
	}
	assumed := map[string]bool{}
	for _, app := range apps {
		name := ""
		if len(apps) > 1 {
			app.Name = cmp.Or(app.Name, "the configuration")
			name = app.Name
		}
		for _, assumption := range app.Assumptions {
			if !assumed[assumption] {
				assumed[assumption] = true
				report.Assumptions = append(report.Assumptions, assumption)
			}
		}
		for i := range app.Rows {
			app.Rows[i].App = name
		}
		app.Findings = slices.DeleteFunc(app.Findings, func(f javaconf.Finding) bool { return d.ignores(f.ID) })
		slices.SortStableFunc(app.Findings, mostSevereFirst)
		for i := range app.Findings {
			f := &app.Findings[i]
			f.App = name
			if f.Data == nil {
				f.Data = javaconf.Data{}
			}
		}
		report.Effective = append(report.Effective, app.Rows...)
		report.Findings = append(report.Findings, app.Findings...)
	}
	return report
}

func mostSevereFirst(a, b javaconf.Finding) int {
	order := []javaconf.Severity{javaconf.Error, javaconf.Warning, javaconf.Info}
	return cmp.Compare(slices.Index(order, a.Severity), slices.Index(order, b.Severity))
}

// Healthy reports whether no finding is worse than a note.
func (r *Report) Healthy() bool {
	return !slices.ContainsFunc(r.Findings, func(f javaconf.Finding) bool { return f.Severity != javaconf.Info })
}

// A Defect is a finding, and all the applications that have it. Applications that share a library or a config server
// have the same finding at the same line, and one edit mends it for all.
type Defect struct {
	// Finding is that of the first application.
	javaconf.Finding
	// Apps is empty if the report has only one application.
	Apps []string
}

// Defects returns the findings without repeats, with the most severe of all applications first.
func (r *Report) Defects() []Defect {
	type identity struct {
		id       findings.ID
		severity javaconf.Severity
		subject  javaconf.Subject
		at       javaconf.Place
		why, fix string
		// app keeps apart the findings that have no line to share.
		app string
	}
	var defects []Defect
	indexes := map[identity]int{}
	for _, f := range r.Findings {
		key := identity{id: f.ID, severity: f.Severity, subject: f.Subject, at: f.At, why: f.Why, fix: f.Fix}
		if f.At == (javaconf.Place{}) {
			key.app = f.App
		}
		i, seen := indexes[key]
		if !seen {
			i = len(defects)
			indexes[key] = i
			defects = append(defects, Defect{Finding: f})
		}
		if f.App != "" && !slices.Contains(defects[i].Apps, f.App) {
			defects[i].Apps = append(defects[i].Apps, f.App)
		}
	}
	slices.SortStableFunc(defects, func(a, b Defect) int { return mostSevereFirst(a.Finding, b.Finding) })
	return defects
}
