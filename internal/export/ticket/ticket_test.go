package ticket_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/export/ticket"
)

func TestTextFromOutsideNeverBecomesMarkup(t *testing.T) {
	for about, want := range map[string]string{
		"1. first":            `1\. first`,
		"- item":              `\- item`,
		"# title":             `\# title`,
		"1.5s is no list":     "1.5s is no list",
		"read_timeout _x_":    `read_timeout \_x\_`,
		"[a](b) <i> *c*":      `\[a\](b) \<i\> \*c\*`,
		"http://a www.b @ann": `http\://a www\.b \@ann`,
		"two\nlines":          `two\\nlines`,
	} {
		if got := ticket.Text(&film.Account{About: about}); !strings.Contains(got, "\n\n"+want+"\n\n") {
			t.Errorf("%q: want the paragraph %s in\n%s", about, want, got)
		}
	}
}

func TestBackticksCannotCloseTheCodeThatHoldsThem(t *testing.T) {
	got := ticket.Text(&film.Account{Edited: "a: |\n````\n", Findings: []watch.Finding{{ID: "`id"}}})
	for _, want := range []string{"`````yaml\na: |\n````\n`````\n", "- `` `id ``: "} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}

func TestAQuietSourceHasNoEmptySections(t *testing.T) {
	got := ticket.Text(&film.Account{Name: "app"})
	for _, heading := range []string{"## What happened", "## Cause", "## Fix"} {
		if strings.Contains(got, heading) {
			t.Errorf("%q is in\n%s", heading, got)
		}
	}
}

func TestFindingsPastTheTenthAreCounted(t *testing.T) {
	for count, want := range map[int]string{11: "1 more finding is left out.", 13: "3 more findings are left out."} {
		got := ticket.Text(&film.Account{Findings: slices.Repeat([]watch.Finding{{ID: "id"}}, count)})
		if strings.Count(got, "- `id`") != 10 || !strings.Contains(got, want) {
			t.Errorf("want ten findings and %q in\n%s", want, got)
		}
	}
}
