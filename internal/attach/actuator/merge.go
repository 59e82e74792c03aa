package actuator

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// maxAgeToCompare is the age up to which a dump's counts of threads can be compared with the metrics.
const maxAgeToCompare = 2 * time.Second

// A merger joins the pools of a process's dumps to those of its metrics. The zero value is ready to use.
type merger struct {
	// joined has the name of the dumped pool of each measured pool, as of the last merge.
	joined map[string]string
}

// merge gives each measured pool the workers of its dumped pool. A figure is taken from the
// metrics wherever they have it, because the dump may be much older.
func (m *merger) merge(dumped, measured watch.Snapshot) watch.Snapshot {
	m.joined = m.pair(&dumped, measured.Pools)
	var unjoined []watch.Pool
	partners := map[string]*watch.Pool{}
	for measuredName, dumpedName := range m.joined {
		partners[measuredName] = dumped.Pool(dumpedName)
	}
	commands := slices.Clone(measured.Commands)
	rename := func(pool *watch.Pool, name string) {
		for i, c := range measured.Commands {
			if c.Pool == pool.Name {
				commands[i].Pool = name
			}
		}
		pool.Name = name
	}
	for _, pool := range measured.Pools {
		partner := partners[pool.Name]
		if partner == nil {
			unjoined = append(unjoined, pool)
			continue
		}
		if dumped.Pool(pool.Name) != nil { // the name may be another pool's
			rename(&pool, partner.Name)
		}
		*partner = withWorkers(pool, partner)
	}
	for _, pool := range unjoined {
		switch {
		case dumped.Pool(pool.Name) == nil:
		case pool.Kind == watch.BorrowKind:
			rename(&pool, pool.Name+" (slots)")
		default:
			rename(&pool, pool.Name+" (metrics)")
		}
		dumped.Pools = append(dumped.Pools, pool)
	}
	dumped.Commands = commands
	dumped.Footprint.Cores = measured.Footprint.Cores
	return dumped
}

func withWorkers(measured watch.Pool, dumped *watch.Pool) watch.Pool {
	measured.Workers = dumped.Workers
	measured.Size = cmp.Or(measured.Size, dumped.Size)
	measured.Active = cmp.Or(measured.Active, dumped.Active)
	measured.Orphans = cmp.Or(measured.Orphans, dumped.Orphans)
	measured.Orphans.Value = min(measured.Orphans.Value, measured.Active.Value)
	return measured
}

// pair returns the name of the dumped pool of each measured pool that the evidence settles.
// It tries the strongest evidence first.
func (m *merger) pair(dumped *watch.Snapshot, measured []watch.Pool) map[string]string {
	p := newPairing(measured, dumped.Pools)
	// Where two pools name their threads alike, a name does not say which of them the metrics are of.
	byName := func(matches evidence) evidence {
		return func(measuredPool, dumpedPool *watch.Pool) bool {
			return matches(measuredPool, dumpedPool) && !sharesThreadNames(dumped, dumpedPool)
		}
	}
	p.join(byName(hasSameName))
	p.join(byName(hasLibraryName))
	p.join(byName(hasSimilarName))
	if dumped.DumpAge <= maxAgeToCompare {
		p.join(hasSameSize)
		p.join(isEquallyBusy)
		p.join(hasSameSize) // which may now leave only one candidate
	}
	p.join(func(measuredPool, dumpedPool *watch.Pool) bool { return m.joined[measuredPool.Name] == dumpedPool.Name })
	return p.joined
}

// sharesThreadNames reports whether another pool has a worker with the name of one of pool's.
func sharesThreadNames(s *watch.Snapshot, pool *watch.Pool) bool {
	names := map[string]bool{}
	for _, worker := range pool.Workers {
		names[worker.Name] = true
	}
	hasSameName := func(worker watch.Thread) bool { return names[worker.Name] }
	return slices.ContainsFunc(s.Pools, func(other watch.Pool) bool {
		return other.Name != pool.Name && slices.ContainsFunc(other.Workers, hasSameName)
	})
}
