package frameworks_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/provenance"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/project"
	"github.com/pooltop/pooltop/scenarios"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAChangeBecomesTheApplicationsLinesWithTheirCompanions(t *testing.T) {
	const pool = "hystrix.threadpool."
	for _, c := range []struct{ file, change, want string }{
		{
			"01-hystrix-orphan.yml",
			"pools.default.queue=50",
			pool + "default.maxQueueSize=50|" + pool + "default.queueSizeRejectionThreshold=50",
		},
		{
			"01-hystrix-orphan.yml",
			"pools.default.max=40",
			pool + "default.maximumSize=40|" + pool + "default.allowMaximumSizeToDivergeFromCoreSize=true",
		},
		{"01-hystrix-orphan.yml", "backends.default.latency=1s", ""},
		{
			"02-hystrix-queues.properties",
			"pools.lookup.queue=30",
			pool + "lookup.maxQueueSize=30|" + pool + "lookup.queueSizeRejectionThreshold=31",
		},
		{"19-healthy.yml", "steps.main-attempts.retry=3", "ribbon.MaxAutoRetries=0|ribbon.MaxAutoRetriesNextServer=2"},
		{"19-healthy.yml", "backends.default.read_timeout=1.5s", "ribbon.ReadTimeout=1500"},
		{
			"09-profiles-boot3.yml",
			"pools.applicationTaskExecutor.core=40",
			"spring.task.execution.pool.core-size=40|spring.task.execution.pool.max-size=40",
		},
		{
			"12-resilience4j.yml",
			"steps.tariff-limit.wait=3s",
			"resilience4j.timelimiter.instances.tariff.timeoutDuration=3000ms",
		},
		{
			"14-tomcat-hikari.properties",
			"pools.database-connections.max=20",
			"spring.datasource.hikari.maximum-pool-size=20",
		},
		{"15-executors.xml", "pools.noticeExecutor.core=5", `<!-- noticeExecutor --> pool-size="5-12"`},
		{
			"15-executors.xml",
			"pools.feedExecutor.queue=5",
			`<!-- feedExecutor --> <property name="queueCapacity" value="5"/>`,
		},
	} {
		projects := must(project.Find([]string{"../../../testdata/configs/" + c.file}, ""))
		app := must(frameworks.Read(projects[0], frameworks.Options{}))
		text := must(importer.FromApp(app, importer.Traffic{}, nil))
		scenario := must(scenarios.Parse("imported.yaml", []byte(text)))
		block := func(entry watch.Path) string { return provenance.Imported(scenario, entry) }
		origin := frameworks.Origin{Block: block, Settings: scenario.Settings()}
		path, value, _ := strings.Cut(c.change, "=")
		changes := origin.Complete([]watch.Change{{Path: watch.Path(path), Value: value}})
		must(scenario.With(changes...))
		if got := strings.Join(origin.Lines(changes), "|"); got != c.want {
			t.Errorf("%s: got %q, want %s", c.change, got, c.want)
		}
	}
}

// originOf returns the origin of a scenario in which each entry came from a block, and has one setting.
func originOf(key string, blocks map[watch.Path]string) frameworks.Origin {
	origin := frameworks.Origin{Block: func(entry watch.Path) string { return blocks[entry] }}
	for entry := range blocks {
		origin.Settings = append(origin.Settings, watch.Setting{Path: entry.Key(key)})
	}
	return origin
}

func TestSettingsFromOneKeyChangeTogether(t *testing.T) {
	origin := originOf("read_timeout", map[watch.Path]string{
		"backends.a": "ribbon",
		"backends.b": "ribbon",
		"backends.c": "c.ribbon",
	})
	asked := []watch.Change{{Path: "backends.a.read_timeout", Value: "1s"}}
	both := []watch.Change{asked[0], {Path: "backends.b.read_timeout", Value: "1s"}}
	if got := origin.Complete(asked); !slices.Equal(got, both) {
		t.Errorf("got %v, want %v", got, both)
	}
	if origin.Allows(asked) != nil || origin.Allows(both) == nil {
		t.Error("one of the two settings must be allowed, and both together must not")
	}
}

func TestAWaitThatHikariRefusesIsNotAllowed(t *testing.T) {
	origin := originOf("max_wait", map[watch.Path]string{"pools.db": "spring.datasource.hikari"})
	for wait, allowed := range map[string]bool{"249ms": false, "250ms": true, "forever": true} {
		err := origin.Allows([]watch.Change{{Path: "pools.db.max_wait", Value: wait}})
		if (err == nil) != allowed {
			t.Errorf("%s: got %v", wait, err)
		}
	}
}
