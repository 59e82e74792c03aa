package frameworks

import (
	"cmp"
	"math"
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// checkApplication reports what concerns the application as a whole: its files, its profiles and its container.
func checkApplication(cfg *config, project *spring.Project) {
	report := cfg.report
	for _, assumption := range slices.Concat(project.Assumptions, cfg.env.Assumptions) {
		report.assume("%s", assumption)
	}
	report.assume("Nothing outside these files, such as the command line, overrides them.")
	for _, f := range cfg.env.Findings {
		report.add(f)
	}
	showProfiles(report, cfg.env.Profiles)
	report.app.CPULimit = project.CPULimit
	report.showIfWritten(javaconf.AppSubject, "cpu_limit", project.CPULimit)
}

// processorsOf returns the processors that a JVM counts under a container's limit, or 0 if there is no limit.
func processorsOf(limit javaconf.Value) int { return int(math.Ceil(limit.N)) }

func showProfiles(report *report, profiles spring.Profiles) {
	row := javaconf.Row{Subject: javaconf.AppSubject, Field: "active_profiles", From: profiles.At.String()}
	row.At = profiles.At
	switch {
	case profiles.Missing != "":
		report.addRow(row)
		const fix = "Name the profile to check with --profile."
		report.add(unresolvedPlaceholder(javaconf.AppSubject, profiles.Resolved, "the active profile", fix))
	case len(profiles.Names) > 0:
		row.Value = profiles.Names
		row.From = cmp.Or(row.From, "derived")
		report.addRow(row)
	}
}
