package printer

import (
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/doctor"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// Diagnosis returns a doctor's report, with the findings last, where the eye lands.
func Diagnosis(r *doctor.Report) string {
	assumed := []string{"Assumed"}
	for _, text := range r.Assumptions {
		assumed = append(assumed, hanging("  - ", text))
	}
	parts := []string{strings.Join(assumed, "\n"), inForce(r.Effective)}
	counts := map[javaconf.Severity]int{}
	for _, f := range r.Findings {
		counts[f.Severity]++
		parts = append(parts, diagnosed(f))
	}
	verdict := fmt.Sprintf("Errors: %d. Warnings: %d. Notes: %d.", counts[javaconf.Error], counts[javaconf.Warning], counts[javaconf.Info])
	switch {
	case len(r.Findings) > 0:
	case len(r.Effective) == 0:
		verdict = "No findings: these files set no pool, timeout or client that pooltop knows."
	default:
		verdict = "No findings."
	}
	return paragraphs(append(parts, verdict))
}

// hanging wraps text after a label, under which nothing else is put.
func hanging(label, text string) string {
	indent := strings.Repeat(" ", len(label))
	return label + strings.TrimPrefix(wrapped(indent, text), indent)
}

func inForce(rows []javaconf.Row) string {
	if len(rows) == 0 {
		return ""
	}
	var cells [][]string
	for _, row := range rows {
		cells = append(cells, []string{"    " + strings.TrimSuffix(row.Field, "_ms"), rowValue(row), row.From})
	}
	told := []string{"In force"}
	for i, line := range strings.Split(Columns(cells, "l"), "\n") {
		if row := rows[i]; i == 0 || row.Subject != rows[i-1].Subject || row.App != rows[i-1].App {
			told = append(told, "  "+subjectIn(row.App, row.Subject.String()))
		}
		told = append(told, line)
	}
	return strings.Join(told, "\n")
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

func diagnosed(f javaconf.Finding) string {
	told := []string{fmt.Sprintf("%s %s: %s", strings.ToUpper(string(f.Severity)), f.ID, subjectIn(f.App, f.Subject.String()))}
	if f.At != (javaconf.Place{}) {
		told = append(told, "  at    "+watch.Printable(f.At.String()))
	}
	told = append(told, hanging("  why   ", f.Why), hanging("  fix   ", f.Fix))
	if f.Show != "" {
		told = append(told, "  show  "+watch.Printable(f.Show)) // on one line, to be copied
	}
	return strings.Join(told, "\n")
}
