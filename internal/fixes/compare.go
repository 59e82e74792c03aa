package fixes

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// Compare says in one sentence what a change does, and whether that is for the better. The two scripts must be the
// same until the instant from.
func Compare(ctx context.Context, before, after scenarios.Script, from time.Duration) (verdict string, better bool) {
	var c contrast
	bench, err := newBench(ctx, before.Virtual(), from, from)
	if err == nil {
		c, err = bench.try(ctx, after.Virtual())
	}
	switch {
	case err != nil:
		return fmt.Sprintf("Its effect could not be measured: %v.", err), false
	case c.cures():
		return c.cure(), true
	case c.helps():
		return "Better: " + c.effect() + ".", true
	case c.direction() < 0:
		return "Worse: " + c.effect() + ".", false
	case c.cutShort:
		return fmt.Sprintf("No real difference in the first %s.", watch.Brief(c.before.until)), false
	default:
		return "No real difference.", false
	}
}

// Summary gives the old and the new value of each setting that some changes alter, such as "hikari.max 10 → 30".
// It is empty if they alter none.
func Summary(old []watch.Setting, changes []watch.Change) string {
	var clauses []string
	for _, change := range changes {
		_, name, key := change.Path.Split()
		label := strings.TrimPrefix(name+"."+key, ".")
		i := slices.IndexFunc(old, func(s watch.Setting) bool { return s.Path.EqualFold(change.Path) })
		switch {
		case i < 0:
			clauses = append(clauses, fmt.Sprintf("%s → %s", label, change.Value))
		case old[i].Value != change.Value:
			clauses = append(clauses, fmt.Sprintf("%s %s → %s", label, old[i].Value, change.Value))
		}
	}
	return strings.Join(clauses, ", ")
}
