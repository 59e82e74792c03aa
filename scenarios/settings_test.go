package scenarios_test

import (
	"slices"
	"testing"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/borrow"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/watch"
)

// everyKind has the pools and commands of newService.
const everyKind = `
pools:
  jdk: {kind: jdk}
  spring: {kind: spring}
  tomcat: {kind: tomcat}
  hystrix: {kind: hystrix, queue: 5}
  per-task: {kind: per-task}
  borrow: {kind: borrow}
commands:
  pooled: {pool: hystrix}
  semaphore: {permits: 10}`

func newService(t *testing.T) *engine.Engine {
	t.Helper()
	e := engine.New(clock.NewVirtual())
	t.Cleanup(e.Close)
	must := func(_ any, err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, kind := range []engine.Kind{engine.JDK, engine.Spring, engine.Tomcat, engine.Hystrix, engine.PerTask} {
		config := engine.Defaults(kind)
		if kind == engine.Hystrix {
			config.Queue = 5
		}
		must(e.NewPool(string(kind), config))
	}
	must(borrow.New(e, "borrow", borrow.Defaults()))
	pooled := hystrix.Defaults()
	pooled.Pool = "hystrix"
	must(hystrix.New(e, "pooled", pooled))
	must(hystrix.New(e, "semaphore", hystrix.Defaults()))
	return e
}

func valueAt(settings []watch.Setting, path watch.Path) string {
	return settings[slices.IndexFunc(settings, func(s watch.Setting) bool { return s.Path == path })].Value
}

func TestAServiceHasTheSettingsOfAScenario(t *testing.T) {
	scenarioOnly := []string{"timers", "cores", "pool", "context", "wait_for_tasks"}
	var want []watch.Setting
	for _, s := range start(t, parse(t, everyKind), virtual).Settings() {
		if _, _, key := s.Path.Split(); !slices.Contains(scenarioOnly, key) {
			want = append(want, s)
		}
	}
	got := newService(t).Settings()
	same := func(a, b watch.Setting) bool {
		return a.Path == b.Path && a.Type == b.Type && a.Value == b.Value && a.Help == b.Help
	}
	if !slices.EqualFunc(got, want, same) {
		t.Errorf("a service has\n%v\nand a scenario has\n%v", got, want)
	}
}

func TestAServiceTakesTheValuesThatAScenarioTakes(t *testing.T) {
	values := []string{
		"0", "3", "1_000", "-1", "unbounded", "600ms", "3 S", "forever", "25%", "101%", "yes", "t", "Block", "open", "",
	}
	scenario := parse(t, everyKind)
	for _, s := range newService(t).Settings() {
		t.Run(string(s.Path), func(t *testing.T) {
			taken := 0
			for _, value := range values {
				change := watch.Change{Path: s.Path, Value: value}
				service := newService(t)
				serviceErr := service.Set(change)
				changed, scenarioErr := scenario.With(change)
				if (serviceErr == nil) != (scenarioErr == nil) {
					t.Errorf("%q: the service says %v, and the scenario %v", value, serviceErr, scenarioErr)
				}
				if serviceErr != nil || scenarioErr != nil {
					continue
				}
				taken++
				got := valueAt(service.Settings(), s.Path)
				want := valueAt(changed.Settings(), s.Path)
				noThreshold := s.Path == "pools.hystrix.threshold" && value == "0" // as engine.Config documents
				if got != want && !noThreshold {
					t.Errorf("%q: the service has %s, and the scenario %s", value, got, want)
				}
			}
			if taken == 0 {
				t.Error("no value was taken")
			}
		})
	}
}

func TestAServiceRefusesTheSettingsThatOnlyAScenarioHas(t *testing.T) {
	service := newService(t)
	for _, change := range []watch.Change{
		{Path: "pools.jdk.context", Value: "inherit"},
		{Path: "pools.spring.wait_for_tasks", Value: "true"},
		{Path: "pools.borrow.core", Value: "1"},
		{Path: "commands.pooled.permits", Value: "1"},
	} {
		if err := service.Set(change); err == nil || err.Error() != change.String()+": there is no such setting" {
			t.Errorf("%v gives %v", change, err)
		}
	}
}
