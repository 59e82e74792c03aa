package frameworks

import (
	"fmt"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// checkOverrides reports each key of a framework that loses to the same key in its document, or in a .properties file.
func checkOverrides(cfg *config) {
	// The YAML reader has reported its own duplicates already, without knowing their subjects.
	app := &cfg.report.app
	yamlDuplicates := map[javaconf.Place]int{}
	for i, f := range app.Findings {
		if f.ID == findings.DuplicateKey {
			yamlDuplicates[f.At] = i
		}
	}
	for _, override := range cfg.env.Overrides {
		subject, isInTable := cfg.keys.subjects[override.Loser]
		if !isInTable {
			continue
		}
		if i, reported := yamlDuplicates[override.Loser.At]; reported {
			app.Findings[i].Subject = subject
		} else {
			cfg.report.add(overriddenKey(subject, override))
		}
	}
}

func overriddenKey(subject javaconf.Subject, override spring.Override) javaconf.Finding {
	loser, winner := override.Loser, override.Winner
	lost := javaconf.Setting{Key: loser.Key, At: loser.At}
	f := shadowedKey(subject, lost, winner.At, "a .properties file beats YAML", "Keep one of the two lines.")
	if loser.At.File == winner.At.File {
		f.ID = findings.DuplicateKey
		f.Why = fmt.Sprintf("%s comes again at line %d, and the last line wins.", loser.Key, winner.At.Line)
	}
	if loser.Text == winner.Text {
		f.Severity = javaconf.Info
	}
	return f
}

// shadowedKey returns the finding whose sentence is "KEY is overridden by FILE:LINE: REASON."
func shadowedKey(
	subject javaconf.Subject, lost javaconf.Setting, by javaconf.Place, reason, fix string,
) javaconf.Finding {
	return javaconf.Finding{
		ID:       findings.ShadowedKey,
		Severity: javaconf.Warning,
		Subject:  subject,
		At:       lost.At,
		Data:     javaconf.Data{"key": lost.Key, "by": by.String()},
		Why:      fmt.Sprintf("%s is overridden by %v: %s.", lost.Key, by, reason),
		Fix:      fix,
	}
}
