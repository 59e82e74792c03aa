// Package ticket writes an account as Markdown, for an issue tracker. Packages export and page call [Text].
package ticket

import (
	"regexp"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/tui/text"
)

const maxFindings = 10

var blankLines = regexp.MustCompile(`\n\n+`)

// Text returns the ticket: what happened and when, the cause, the evidence, the fix, and how to see it again.
func Text(a *film.Account) string {
	var d document
	d.heading(1, a.Name)
	for _, verdict := range a.Verdicts {
		if verdict.Of == "" {
			d.block("**" + inline(verdict.Text) + "**")
		} else {
			d.block("**" + inline(verdict.Of+":") + "** " + inline(verdict.Text))
		}
	}
	d.paragraph(a.About + " " + a.Origin)
	writeMoments(&d, a)
	writeCause(&d, a)
	writeEvidence(&d, a)
	writeFix(&d, a)
	d.heading(2, "To see it again")
	if a.Edited != "" {
		d.paragraph("The run was changed as it went. Save this as the file that the command below names.")
		d.code("yaml", a.Edited)
	}
	d.code("sh", watch.Printable(a.Command))
	return d.String()
}

func writeMoments(d *document, a *film.Account) {
	if len(a.Moments) == 0 {
		return
	}
	d.heading(2, "What happened")
	var items []string
	for _, m := range a.Moments {
		items = append(items, "**"+text.Stamp(m.At)+"** "+inline(m.Words()))
	}
	if a.MomentsOmitted {
		items = append(items, "More happened than is listed here.")
	}
	d.list(items)
}

func writeCause(d *document, a *film.Account) {
	if len(a.Findings) == 0 {
		return
	}
	worst := a.Findings[0]
	d.heading(2, "Cause")
	cause := worst.Why + " " + worst.Cause // Cause is worded to follow Why, as it does on screen
	if len(worst.Chain) > 0 {
		cause += " The trouble comes from " + worst.Root().String() + "."
	}
	d.paragraph(cause)
	if certainty := film.Certainty(worst); certainty != "" {
		d.paragraph("How sure: " + certainty)
	}
}

func writeEvidence(d *document, a *film.Account) {
	d.heading(2, "Evidence")
	var items []string
	for i, f := range a.Findings {
		if i == maxFindings {
			rest := wording.Counted(len(a.Findings)-i, "more finding is", "more findings are")
			items = append(items, rest+" left out.")
			break
		}
		items = append(items, codeSpan(string(f.ID))+": "+inline(f.Why))
	}
	for _, caveat := range a.Caveats {
		items = append(items, "Note: "+inline(caveat))
	}
	d.list(items)
	d.paragraph("The threads at " + text.Stamp(a.WorstAt) + ":")
	d.code("text", blankLines.ReplaceAllString(a.Lanes.Text(), "\n\n"))
	if len(a.Stack) > 0 {
		d.paragraph("The stack of " + a.StackOf + ":")
		d.code("text", a.StackText())
	}
}

func writeFix(d *document, a *film.Account) {
	if len(a.Findings) == 0 {
		return
	}
	d.heading(2, "Fix")
	d.paragraph(a.Findings[0].Fix)
	var items []string
	for _, fix := range a.TriedFixes() {
		items = append(items, codeSpan(film.SetFlags(fix.Changes))+": "+inline(fix.Effect))
	}
	if len(items) > 0 {
		d.paragraph("These changes helped when they were tried on copies of the whole run, with the same arrivals:")
		d.list(items)
	}
}
