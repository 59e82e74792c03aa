package printer

import (
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/doctor"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// Diagnosis returns a doctor's report, with the findings last, so that they stay on screen.
func Diagnosis(r *doctor.Report) string {
	assumed := []string{"Assumed"}
	for _, text := range r.Assumptions {
		assumed = append(assumed, wrapAfter("  - ", text))
	}
	parts := []string{strings.Join(assumed, "\n"), inForce(r.Effective)}
	counts := map[javaconf.Severity]int{}
	for _, f := range r.Findings {
		counts[f.Severity]++
		parts = append(parts, doctorFinding(f))
	}
	var verdict string
	switch {
	case len(r.Findings) > 0:
		verdict = fmt.Sprintf("Errors: %d. Warnings: %d. Notes: %d.",
			counts[javaconf.Error], counts[javaconf.Warning], counts[javaconf.Info])
	case len(r.Effective) == 0:
		verdict = "No findings: these files set no pool, timeout or client that pooltop knows."
	default:
		verdict = "No findings."
	}
	return paragraphs(append(parts, verdict))
}

// inForce lists the settings in force, under a heading for each subject.
func inForce(rows []javaconf.Row) string {
	if len(rows) == 0 {
		return ""
	}
	var cells [][]string
	for _, row := range rows {
		cells = append(cells, []string{"    " + strings.TrimSuffix(row.Field, "_ms"), rowValue(row), row.From})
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

func rowValue(row javaconf.Row) string {
	switch value := row.Value.(type) {
	case nil:
		return "unknown"
	case []string:
		return strings.Join(value, ", ")
	case float64:
		if strings.HasSuffix(row.Field, "_ms") {
			return javaconf.Derive(value).Time()
		}
		return javaconf.Derive(value).String()
	default:
		return fmt.Sprint(value)
	}
}

func doctorFinding(f javaconf.Finding) string {
	severity := strings.ToUpper(string(f.Severity))
	out := []string{fmt.Sprintf("%s %s: %s", severity, f.ID, subjectIn(f.App, f.Subject.String()))}
	if f.At != (javaconf.Place{}) {
		out = append(out, "  at    "+watch.Printable(f.At.String()))
	}
	out = append(out, wrapAfter("  why   ", f.Why), wrapAfter("  fix   ", f.Fix))
	if f.Show != "" {
		out = append(out, "  show  "+watch.Printable(f.Show)) // on one line, to be copied
	}
	return strings.Join(out, "\n")
}
