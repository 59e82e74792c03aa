package frameworks

import (
	"fmt"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// A report collects the assumptions, rows and findings of one application, and drops repeats. The frameworks only
// write to it.
type report struct {
	app javaconf.App

	assumed map[string]bool
	found   map[findingKey]bool
	written map[javaconf.Setting]bool
	// ineffective has a finding for each use of a value that had no effect. A default block's value has many uses, so
	// finish keeps only the findings whose line is not in effective.
	ineffective []javaconf.Finding
	effective   map[javaconf.Place]bool
}

// A findingKey is equal for two findings that say the same.
type findingKey struct {
	id  findings.ID
	at  javaconf.Place
	why string
}

func newReport(appName string) *report {
	return &report{
		app:       javaconf.App{Name: appName},
		assumed:   map[string]bool{},
		found:     map[findingKey]bool{},
		written:   map[javaconf.Setting]bool{},
		effective: map[javaconf.Place]bool{},
	}
}

// finish returns all that was reported. It must be called after every framework has been read.
func (r *report) finish() *javaconf.App {
	for _, f := range r.ineffective {
		if !r.effective[f.At] {
			r.add(f)
		}
	}
	return &r.app
}

// assume records a sentence that says what was taken for granted.
func (r *report) assume(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !r.assumed[text] {
		r.assumed[text] = true
		r.app.Assumptions = append(r.app.Assumptions, text)
	}
}

func (r *report) add(f javaconf.Finding) {
	key := findingKey{f.ID, f.At, f.Why}
	if !r.found[key] {
		r.found[key] = true
		r.app.Findings = append(r.app.Findings, f)
	}
}

// noteWritten records a setting that a file gives, so that the importer can list it if it does not model it.
func (r *report) noteWritten(s javaconf.Setting) {
	if !r.written[s] {
		r.written[s] = true
		r.app.Written = append(r.app.Written, s)
	}
}

func (r *report) addRow(row javaconf.Row) { r.app.Rows = append(r.app.Rows, row) }

// show adds the row for a value in force.
func (r *report) show(subject javaconf.Subject, field string, v javaconf.Value) {
	r.addRow(javaconf.Row{Subject: subject, Field: field, Value: v.JSON(), From: v.From(), At: v.At})
}

// showIfWritten is show for a setting that few people look for unless they have set it.
func (r *report) showIfWritten(subject javaconf.Subject, field string, v javaconf.Value) {
	if v.IsWritten() {
		r.show(subject, field, v)
	}
}

func (r *report) showPool(p *javaconf.Pool) {
	r.show(p.Subject, "core", p.Core)
	r.show(p.Subject, "max", p.EffectiveMax)
	r.show(p.Subject, "queue", p.EffectiveQueue)
	r.show(p.Subject, "keep_alive_ms", p.KeepAlive)
}

func (r *report) showClient(c *javaconf.Client) {
	r.show(c.Subject, "connect_ms", c.Connect)
	r.show(c.Subject, "read_ms", c.Read)
	r.show(c.Subject, "attempts", c.Attempts)
}

// showConnections shows a client's connections to one host, and the total for all hosts.
func (r *report) showConnections(c *javaconf.Client, total javaconf.Value) {
	r.show(c.Subject, "connections", c.Connections)
	r.show(c.Subject, "connections_total", total)
}

// advice is the wording of a finding that a framework's rule raises through checkEffect or adjust.
type advice struct {
	severity javaconf.Severity
	// clause goes into the finding's sentence, and fix is a sentence of its own.
	clause, fix string
}

// checkEffect records whether some values have an effect in this use. A written value that has no effect in any use
// becomes a finding, whose sentence is "KEY has no effect CLAUSE."
func (r *report) checkEffect(hasEffect bool, a advice, values ...javaconf.Value) {
	for _, v := range values {
		switch {
		case hasEffect:
			r.effective[v.At] = true
		case v.IsWritten():
			r.ineffective = append(r.ineffective, javaconf.Finding{
				ID:       findings.IneffectiveKey,
				Severity: a.severity,
				Subject:  v.Owner,
				At:       v.At,
				Data:     javaconf.Data{"key": v.WrittenKey},
				Why:      fmt.Sprintf("%s has no effect %s.", v.WrittenKey, a.clause),
				Fix:      a.fix,
			})
		}
	}
}

// adjust returns v with the number that the framework puts in its place. If v is written, adjust adds a finding,
// whose sentence is "KEY is V, CLAUSE, so it becomes N."
func (r *report) adjust(subject javaconf.Subject, v javaconf.Value, n float64, a advice) javaconf.Value {
	if v.IsWritten() {
		r.add(javaconf.Finding{
			ID:       findings.ValueAdjusted,
			Severity: a.severity,
			Subject:  subject,
			At:       v.At,
			Data:     javaconf.Data{"configured": v.JSON(), "effective": n},
			Why:      fmt.Sprintf("%s is %v, %s, so the value in force is %.0f.", lastWord(v.Key), v, a.clause, n),
			Fix:      a.fix,
		})
	}
	return v.AdjustedTo(n)
}
