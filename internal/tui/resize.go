package tui

import (
	"fmt"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

func (m *model) resize(by int) error {
	controls, err := m.controls()
	if err != nil {
		return err
	}
	pool := m.poolToChange()
	if pool == nil {
		return errNoPool
	}
	settings := controls.Settings()
	if err := m.checkSettable(pool, settings); err != nil {
		return err
	}
	changes, err := resizeChanges(pool, settings, by)
	if err != nil {
		return err
	}
	return m.set(changes...)
}

// checkSettable refuses a pool of a JVM that has no settings, such as one that is known only from the dumps.
func (m *model) checkSettable(pool *watch.Pool, settings []watch.Setting) error {
	core := watch.PoolSection.Entry(pool.Name).Key("core")
	if implements[AgentHost](m) && settingAt(settings, core).Path == "" {
		return fmt.Errorf("%s is not a ThreadPoolExecutor, and the agent changes no other kind of pool", pool.Name)
	}
	return nil
}

// withRoomForCore returns a change and, if it raises a core above a max that would not follow, the same change of max.
func withRoomForCore(change watch.Change, settings []watch.Setting) []watch.Change {
	section, name, key := change.Path.Split()
	limit := settingAt(settings, section.Entry(name).Key("max"))
	core, coreErr := strconv.Atoi(change.Value)
	most, limitErr := strconv.Atoi(limit.Value)
	if key != "core" || limit.Default || coreErr != nil || limitErr != nil || core <= most {
		return []watch.Change{change}
	}
	return []watch.Change{change, {Path: limit.Path, Value: change.Value}}
}

// resizeChanges returns the changes that make a pool larger or smaller by a number of workers.
// They set whichever of core and max decides how large the pool gets.
func resizeChanges(p *watch.Pool, settings []watch.Setting, by int) ([]watch.Change, error) {
	if p.Kind == timeline.LoaderKind {
		consumers := max(p.Max.Value+by, 1)
		return []watch.Change{{Path: watch.Path(p.Name).Key("consumers"), Value: strconv.Itoa(consumers)}}, nil
	}
	size := p.Ceiling.Value
	if size == watch.Unbounded {
		if by > 0 {
			return nil, fmt.Errorf("%s has no limit to raise", p.Name)
		}
		size = p.Size.Value
	}
	if by > 0 {
		size = max(size, p.Size.Value) // a pool that was shrunk keeps its busy workers
	}
	target := max(size+by, 1)
	if target == p.Ceiling.Value {
		return nil, fmt.Errorf("%s cannot be smaller than 1", p.Name)
	}
	value := strconv.Itoa(target)
	if watch.IsTimerPool(p.Name) {
		return []watch.Change{{Path: "timers", Value: value}}, nil
	}
	entry := watch.PoolSection.Entry(p.Name)
	core, limit := entry.Key("core"), entry.Key("max")
	fixed := p.Core.Value == p.Max.Value
	stopsAtCore := p.Ceiling.Value < p.Max.Value
	// A max that was left out follows core, and must go on doing so.
	canFollow := p.Kind != watch.TomcatKind && p.Kind != watch.BulkheadKind
	follows := fixed && canFollow && settingAt(settings, limit).Default
	var changes []watch.Change
	if fixed || stopsAtCore || p.Core.Value > target {
		changes = append(changes, watch.Change{Path: core, Value: value})
	}
	if !follows && (!stopsAtCore || target > p.Max.Value) {
		changes = append(changes, watch.Change{Path: limit, Value: value})
	}
	return changes, nil
}
