package printer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
	"github.com/pooltop/pooltop/internal/doctor"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// A Diagnosis prints a doctor's report. Its zero value prints the short form, 80 columns wide.
type Diagnosis struct {
	// Width is the number of columns. A path or a command that is longer stays on one line, to be copied.
	Width int
	// All adds every setting in force, and every assumption.
	All bool
}

// Text returns the verdict, each application's call paths, the findings, and what was assumed. The verdict comes
// again at the end, where it stays on screen.
func (d Diagnosis) Text(r *doctor.Report) string {
	const narrowest, widest = 60, 120
	if d.Width == 0 {
		d.Width = proseWidth
	}
	d.Width = min(max(d.Width, narrowest), widest)

	verdict := wrapTo(d.Width, "", Verdict(r))
	parts := append([]string{verdict}, d.applications(r.Applications)...)
	for _, alike := range groupAlike(r.Defects()) {
		parts = append(parts, d.defects(alike))
	}
	parts = append(parts, d.assumptions(r.Assumptions))
	switch {
	case len(r.Effective)+len(r.Findings) == 0:
	case d.All:
		parts = append(parts, inForce(r.Effective), verdict)
	default:
		parts = append(parts, "--all lists every setting, with the whole path of its file.\n"+verdict)
	}
	return paragraphs(parts)
}

// applications returns a paragraph of call paths for each application. Applications that read alike share one.
func (d Diagnosis) applications(apps []doctor.Application) []string {
	var texts, parts, withoutSettings []string
	names := map[string][]string{}
	for _, app := range apps {
		paths := newCallPaths(app.App)
		if paths.isEmpty() {
			withoutSettings = append(withoutSettings, app.Name)
			continue
		}
		text := paths.text(d.Width)
		if names[text] == nil {
			texts = append(texts, text)
		}
		names[text] = append(names[text], app.Name)
	}
	for _, text := range texts {
		heading := "Call paths"
		if len(apps) > 1 {
			heading = wrapTo(d.Width, "", wording.List(names[text]))
		}
		parts = append(parts, heading+"\n"+text)
	}
	if withoutSettings != nil && parts != nil {
		parts = append(parts, wrapTo(d.Width, "", "No pool or timeout is set in "+wording.List(withoutSettings)+"."))
	}
	return parts
}

// groupAlike groups the defects that differ only in their lines, as those of a file that was copied do.
func groupAlike(defects []doctor.Defect) [][]doctor.Defect {
	var groups [][]doctor.Defect
	indexes := map[string]int{}
	for _, f := range defects {
		key := fmt.Sprintf("%s %s %q %q %q", f.Severity, f.ID, f.Subject, f.Why, f.Fix)
		if _, seen := indexes[key]; !seen {
			indexes[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], f)
	}
	return groups
}

// defects explains some defects that are alike, with the line of each.
func (d Diagnosis) defects(alike []doctor.Defect) string {
	f := alike[0]
	severity := strings.ToUpper(severityWord(f.Severity))
	out := []string{fmt.Sprintf("%s %s: %s", severity, f.ID, watch.Printable(f.Subject.String()))}
	var apps, places []string
	for _, defect := range alike {
		apps = append(apps, defect.Apps...)
		if defect.At != (javaconf.Place{}) {
			places = append(places, "  at    "+watch.Printable(defect.At.String()))
		}
	}
	if apps != nil {
		out = append(out, wrapAfterTo(d.Width, "  in    ", wording.List(slices.Compact(apps))))
	}
	out = append(out, places...)
	out = append(out, wrapAfterTo(d.Width, "  why   ", f.Why), wrapAfterTo(d.Width, "  fix   ", f.Fix))
	if f.Show != "" && (d.All || f.Severity != javaconf.Info) {
		out = append(out, "  show  "+watch.Printable(f.Show))
	}
	return strings.Join(out, "\n")
}

func (d Diagnosis) assumptions(all []string) string {
	const mostShown = 10
	if len(all) == 0 {
		return ""
	}
	if !d.All && len(all) > mostShown+1 {
		rest := fmt.Sprintf("--all lists %d more.", len(all)-mostShown)
		all = append(slices.Clone(all[:mostShown]), rest)
	}
	lines := []string{"Assumed"}
	for _, text := range all {
		lines = append(lines, wrapAfterTo(d.Width, "  - ", text))
	}
	return strings.Join(lines, "\n")
}

// inForce lists the settings in force, under a heading for each subject.
func inForce(rows []javaconf.Row) string {
	if len(rows) == 0 {
		return ""
	}
	var cells [][]string
	for _, row := range rows {
		cells = append(cells, []string{"    " + rowField(row), rowValue(row), row.From})
	}
	out := []string{"In force"}
	for i, line := range strings.Split(Columns(cells, "l"), "\n") {
		if row := rows[i]; i == 0 || row.Subject != rows[i-1].Subject || row.App != rows[i-1].App {
			out = append(out, "  "+subjectIn(row.App, row.Subject.String()))
		}
		out = append(out, line)
	}
	return strings.Join(out, "\n")
}

func subjectIn(app, subject string) string {
	if app != "" {
		subject += " in " + app
	}
	return watch.Printable(subject)
}

func rowField(row javaconf.Row) string { return strings.TrimSuffix(row.Field, "_ms") }

func rowValue(row javaconf.Row) string {
	isTime := strings.HasSuffix(row.Field, "_ms")
	switch value := row.Value.(type) {
	case nil:
		return "unknown"
	case []string:
		return strings.Join(value, ", ")
	case float64:
		if isTime {
			return javaconf.Derive(value).Time()
		}
		return javaconf.Derive(value).String()
	default:
		if isTime && value == "unbounded" {
			return "forever"
		}
		return fmt.Sprint(value)
	}
}
