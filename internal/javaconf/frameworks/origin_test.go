package frameworks_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/provenance"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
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
		{"01-hystrix-orphan.yml", "pools.default.queue=50", pool + "default.maxQueueSize=50|" + pool + "default.queueSizeRejectionThreshold=50"},
		{"01-hystrix-orphan.yml", "pools.default.max=40", pool + "default.maximumSize=40|" + pool + "default.allowMaximumSizeToDivergeFromCoreSize=true"},
		{"01-hystrix-orphan.yml", "backends.default.latency=1s", ""},
		{"02-hystrix-queues.properties", "pools.lookup.queue=30", pool + "lookup.maxQueueSize=30|" + pool + "lookup.queueSizeRejectionThreshold=31"},
		{"19-healthy.yml", "steps.main-attempts.retry=3", "ribbon.MaxAutoRetries=0|ribbon.MaxAutoRetriesNextServer=2"},
		{"19-healthy.yml", "backends.default.read_timeout=1.5s", "ribbon.ReadTimeout=1500"},
		{"09-profiles-boot3.yml", "pools.applicationTaskExecutor.core=40", "spring.task.execution.pool.core-size=40|spring.task.execution.pool.max-size=40"},
		{"12-resilience4j.yml", "steps.tariff-limit.wait=3s", "resilience4j.timelimiter.instances.tariff.timeoutDuration=3000ms"},
		{"14-tomcat-hikari.properties", "pools.database-connections.max=20", "spring.datasource.hikari.maximum-pool-size=20"},
		{"15-executors.xml", "pools.noticeExecutor.core=5", `<!-- noticeExecutor --> pool-size="5-12"`},
		{"15-executors.xml", "pools.feedExecutor.queue=5", `<!-- feedExecutor --> <property name="queueCapacity" value="5"/>`},
	} {
		app := must(frameworks.Read(must(spring.Find([]string{"../../../testdata/configs/" + c.file}))[0], frameworks.Options{}))
		scenario := must(scenarios.Parse("imported.yaml", []byte(must(importer.FromApp(app, importer.Traffic{}, nil)))))
		block := func(entry watch.Path) string { return provenance.Imported(scenario, entry) }
		origin := frameworks.Origin{Block: block, Settings: scenario.Settings()}
		path, value, _ := strings.Cut(c.change, "=")
		changes := origin.Complete([]watch.Change{{Path: watch.Path(path), Value: value}})
		must(scenario.With(changes...))
		if got := origin.Lines(changes); !slices.Equal(got, strings.FieldsFunc(c.want, func(r rune) bool { return r == '|' })) {
			t.Errorf("%s: got %q, want %s", c.change, got, c.want)
		}
	}
}
