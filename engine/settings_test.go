package engine_test

import (
	"errors"
	"testing"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
)

func TestSetMakesAllOfItsChangesOrNone(t *testing.T) {
	core5 := watch.Change{Path: "pools.p.CORE", Value: "5"}
	for name, test := range map[string]struct {
		changes   []watch.Change
		core, max int
		refused   watch.Path // that the error's diagnostic names
		fails     bool
	}{
		"max follows core":      {changes: []watch.Change{core5}, core: 5, max: 5},
		"unless max is changed": {changes: []watch.Change{core5, {Path: "pools.p.max", Value: "9"}}, core: 5, max: 9},
		"a broken rule": {
			changes: []watch.Change{{Path: "pools.q.core", Value: "0"}, {Path: "pools.q.max", Value: "0"}, core5},
			core:    2, max: 2, fails: true,
		},
		"a bad value": {
			changes: []watch.Change{core5, {Path: "pools.p.queue", Value: "x"}},
			core:    2, max: 2, fails: true, refused: "pools.p.queue",
		},
		"a name in another case": {
			changes: []watch.Change{{Path: "pools.P.core", Value: "5"}},
			core:    2, max: 2, fails: true, refused: "pools.P.core",
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := engine.New(clock.NewVirtual())
			defer e.Close()
			for _, pool := range []string{"p", "q"} {
				if _, err := e.NewPool(pool, engine.Config{Core: 2, Max: 2}); err != nil {
					t.Fatal(err)
				}
			}
			err := e.Set(test.changes...)
			diagnostic, _ := errors.AsType[watch.Diagnostic](err)
			if (err != nil) != test.fails || diagnostic.Path != test.refused {
				t.Errorf("the error is %#v", err)
			}
			if p := e.Pool("p").Stats(); p.Core.Value != test.core || p.Max.Value != test.max {
				t.Errorf("core is %v and max is %v, want %d and %d", p.Core, p.Max, test.core, test.max)
			}
		})
	}
}

func TestATomcatPoolsMaxDoesNotFollowItsCore(t *testing.T) {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	pool, err := e.NewPool("p", engine.Config{Kind: engine.Tomcat, Core: 2, Max: 2})
	if err != nil {
		t.Fatal(err)
	}
	if err := e.Set(watch.Change{Path: "pools.p.core", Value: "1"}); err != nil || pool.Stats().Max.Value != 2 {
		t.Errorf("the error is %v, and max is %v", err, pool.Stats().Max)
	}
}
