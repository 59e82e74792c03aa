package frameworks

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// unresolvedPlaceholder returns the note whose sentence ends "so WHAT is unknown."
func unresolvedPlaceholder(subject javaconf.Subject, value spring.Resolved, what, fix string) javaconf.Finding {
	why := fmt.Sprintf("%s has no value in these files, so %s is unknown.", value.Missing, what)
	if value.SetAt != nil {
		var places []string
		for _, at := range value.SetAt {
			places = append(places, at.String())
		}
		why = fmt.Sprintf("%s depends on the deployment, so %s is unknown. See %s.",
			value.Missing, what, strings.Join(slices.Compact(places), ", "))
		fix = "Name the file of the deployment to check, after the folder."
	}
	return javaconf.Finding{
		ID:       findings.UnresolvedPlaceholder,
		Severity: javaconf.Info,
		Subject:  subject,
		At:       value.At,
		Data:     javaconf.Data{"name": value.Missing},
		Why:      why,
		Fix:      fix,
	}
}

// invalidValue returns the finding for a value that a key cannot take. The finding does not quote the value, which
// could have run on into a secret.
func invalidValue(t *table, k key, subject javaconf.Subject, value spring.Resolved) javaconf.Finding {
	rule := fmt.Sprintf("%s takes %s.", k.name, k.unit.expected)
	f := javaconf.WillNotStart(subject, value.At, rule, howToWrite(k.unit, value.Text))
	f.Data["key"] = k.name
	if t.exactKeys { // the framework reads the key when it needs the value, and not at the start
		f.Data[javaconf.FailsStart] = false
		f.Why = rule + " Each call that needs the key will fail."
		if t.skipsInvalid {
			f.Severity = javaconf.Warning
			f.Why = rule + " This value is passed over."
		}
	}
	return f
}

var trailingComment = regexp.MustCompile(`^\S+\s*(#|//)`)

// howToWrite returns the fix for a text that a unit cannot parse.
func howToWrite(u unit, text string) string {
	intended, isTime := parseDuration(text)
	switch {
	case isTime && u.millis > 0:
		return fmt.Sprintf("Write %.0f.", intended.N/u.millis)
	case trailingComment.MatchString(text):
		return "Put the comment on a line of its own: here the comment is part of the value."
	default:
		return "Write the value as " + u.expected + "."
	}
}
