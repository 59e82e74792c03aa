package printer

import (
	"fmt"

	"github.com/pooltop/pooltop/internal/base/wording"
	"github.com/pooltop/pooltop/internal/doctor"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// Verdict sums up a doctor's report in a sentence or two. It holds no text from the application's files.
func Verdict(r *doctor.Report) string {
	counts := map[javaconf.Severity]int{}
	for _, defect := range r.Defects() {
		counts[defect.Severity]++
	}
	var found []string
	for _, severity := range []javaconf.Severity{javaconf.Error, javaconf.Warning, javaconf.Info} {
		if n := counts[severity]; n > 0 {
			noun := severityWord(severity)
			found = append(found, wording.Counted(n, noun, noun+"s"))
		}
	}
	troubled, unstartable := map[string]bool{}, map[string]bool{}
	for _, f := range r.Findings {
		if f.Severity != javaconf.Info {
			troubled[f.App] = true
		}
		if f.StopsStart() {
			unstartable[f.App] = true
		}
	}
	apps := len(r.Applications)
	scope := ""
	if apps > 1 {
		scope = fmt.Sprintf(" in %d applications", apps)
	}
	switch {
	case found == nil && len(r.Effective) == 0:
		return "No findings: these files set no pool, timeout or client that pooltop knows."
	case found == nil:
		return "No findings" + scope + "."
	case r.Healthy():
		return "No errors or warnings" + scope + ", and " + found[0] + "."
	case apps > 1 && len(unstartable) > 0:
		return fmt.Sprintf("Trouble in %d of %d applications: %s. %s will not start.",
			len(troubled), apps, wording.List(found), wording.Counted(len(unstartable), "application", "applications"))
	case apps > 1:
		return fmt.Sprintf("Trouble in %d of %d applications: %s.", len(troubled), apps, wording.List(found))
	case len(unstartable) > 0:
		return "The application will not start: " + wording.List(found) + "."
	default:
		return "Trouble: " + wording.List(found) + "."
	}
}

func severityWord(severity javaconf.Severity) string {
	if severity == javaconf.Info {
		return "note"
	}
	return string(severity)
}
