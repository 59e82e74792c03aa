package banner_test

import (
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/banner"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
)

func TestTheEvidenceAndTheOfferAreWholeAtEveryWidth(t *testing.T) {
	const long = "db takes 700ms (usually 40ms), so hikari is full, and 30 of 30 svc workers are busy for callers " +
		"that left, and the breaker of orders is open."
	for _, finding := range []watch.Finding{
		{Why: long, Cause: "Each waits for the next: orders → bulkhead → svc → hikari → db.", Fix: "Mend db."},
		{Why: "svc is full.", Cause: long + " " + long},
		{Why: long, Cause: long},
	} {
		b := banner.Banner{Snapshot: &watch.Snapshot{Findings: []watch.Finding{finding}}, Offer: "Press !"}
		for width := 80; width <= 200; width++ {
			lines := canvastest.Lines(width, banner.Rows(width), b.Draw)
			words := strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
			if !strings.Contains(words, finding.Why) || !strings.HasSuffix(words, b.Offer) {
				t.Fatalf("at %d columns:\n%s", width, strings.Join(lines, "\n"))
			}
		}
	}
}
