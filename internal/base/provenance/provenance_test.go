package provenance_test

import (
	"testing"

	"github.com/pooltop/pooltop/internal/base/provenance"
)

func TestATypeThatEmbedsARecordAnswersForIt(t *testing.T) {
	lines := map[string]int{"pools.orders.core": 7}
	lineOf := func(path string) int { return lines[path] }
	scenario := struct{ provenance.Record }{provenance.New(lineOf, map[string]string{"pools.orders": "app.orders"})}

	if got := provenance.Line(scenario, "pools.orders.core"); got != 7 {
		t.Errorf("the line is %d", got)
	}
	if got := provenance.Imported(scenario, "pools.orders"); got != "app.orders" {
		t.Errorf("the prefix is %q", got)
	}
}
