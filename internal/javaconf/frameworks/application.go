package frameworks

import (
	"cmp"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// checkApplication reports what concerns the application as a whole: its files, and its profiles.
func checkApplication(cfg *config, project *spring.Project) {
	report := cfg.report
	report.app.Assumptions = append(report.app.Assumptions, cfg.env.Assumptions...)
	report.assume("Nothing in code, on the command line or in a config server overrides these files.")
	if unused := project.UnusedEnvFiles; unused != nil {
		report.assume("These env files are not in use; name one if it is: %s.", strings.Join(unused, ", "))
	}
	for _, f := range cfg.env.Findings {
		report.add(f)
	}
	showProfiles(report, cfg.env.Profiles)
	if cfg.generation == Boot3 {
		checkLegacyConditions(report, project.Files)
	}
	if hasPrefix(cfg.env.Properties, "zuul") {
		report.assume("Zuul is left out: its keys are not checked, " +
			"and its routes change Hystrix's and Ribbon's defaults.")
	}
}

func showProfiles(report *report, profiles spring.Profiles) {
	row := javaconf.Row{Subject: javaconf.AppSubject, Field: "active_profiles", From: profiles.At.String()}
	switch {
	case profiles.Missing != "":
		report.addRow(row)
		const fix = "Name the one to check with --profile."
		report.add(unresolvedPlaceholder(javaconf.AppSubject, profiles.Resolved, "the active profile", fix))
	case len(profiles.Names) > 0:
		row.Value = profiles.Names
		row.From = cmp.Or(row.From, "derived")
		report.addRow(row)
	}
}

// checkLegacyConditions reports each spring.profiles, which stops Boot 3 even in a document that is not active.
func checkLegacyConditions(report *report, files []*spring.File) {
	for _, f := range files {
		for _, p := range f.Properties() {
			if p.IsLegacyCondition() {
				report.add(javaconf.WillNotStart(javaconf.AppSubject, p.At,
					"Boot 3 refuses spring.profiles.",
					"Use spring.config.activate.on-profile."))
			}
		}
	}
}
