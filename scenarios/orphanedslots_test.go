package scenarios_test

import "testing"

func TestASlotThatAnOrphanHoldsIsOrphaned(t *testing.T) {
	// The first task is orphaned at 1s with its slot, the second borrows at 3s as an orphan, and the third is in time.
	check(t, parse(t, `
pools: {p: {core: 2}, db: {kind: borrow, max: 1}}
loads:
  late: {at: 0s, count: 2, do: [{submit: p, wait: 1s, do: [{borrow: db, do: [sleep: 3s]}]}]}
  timely: {at: 7s, do: [{submit: p, wait: 9s, do: [{borrow: db, do: [sleep: 3s]}]}]}
expect: {pools.db.orphaned: 2, pools.db.peak_orphans: 1, pools.db.orphan_ms: 5000}`), virtual)
}
