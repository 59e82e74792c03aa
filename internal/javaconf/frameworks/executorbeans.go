package frameworks

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

var (
	executorBean = &table{
		source: "ThreadPoolTaskExecutor of Spring 6.1.14",
		class:  "ThreadPoolTaskExecutor",
		keys: []key{
			{"core", "corePoolSize", count, "1"},
			{"max", "maxPoolSize", count, unbounded},
			{"queue", "queueCapacity", count, unbounded},
			{"keep_alive", "keepAliveSeconds", seconds, "60"},
			{"core_timeout", "allowCoreThreadTimeOut", flag, "false"},
			{"prefix", "threadNamePrefix", text, ""},
		},
		otherKeys: strings.Fields(`rejectedExecutionHandler threadFactory taskDecorator prestartAllCoreThreads
			strictEarlyShutdown waitForTasksToCompleteOnShutdown awaitTerminationSeconds awaitTerminationMillis
			acceptTasksAfterContextClose phase beanName daemon threadPriority threadGroup threadGroupName
			virtualThreads`),
	}
	taskExecutor = &table{
		source: "TaskExecutorFactoryBean of Spring 6.1.14",
		class:  "task:executor",
		keys: []key{
			{"size", "pool-size", unit{expected: "a number, or a range such as 2-8", parse: parseSizeRange}, ""},
			{"queue", "queue-capacity", count, unbounded},
			{"keep_alive", "keep-alive", seconds, "60"},
			{"when_full", "rejection-policy", oneOf("ABORT", "CALLER_RUNS", "DISCARD", "DISCARD_OLDEST"), "ABORT"},
		},
	}

	executorTables = []*table{executorBean, taskExecutor}
)

// rejectionPolicies maps the JDK's RejectedExecutionHandlers to a scenario's words for them.
var rejectionPolicies = map[string]string{
	"AbortPolicy":         "abort",
	"CallerRunsPolicy":    "caller-runs",
	"DiscardPolicy":       "discard",
	"DiscardOldestPolicy": "discard-oldest",
}

// executorKind is the kind of an executor's subject.
const executorKind = "spring.executor"

// isExecutorBean reports whether a bean has the properties of a ThreadPoolTaskExecutor. A subclass is known only by
// the end of its name.
func isExecutorBean(b *spring.Bean) bool {
	return b.Class == "ThreadPoolExecutorFactoryBean" || strings.HasSuffix(b.Class, executorBean.class)
}

func readExecutors(cfg *config) []*javaconf.Pool {
	var pools []*javaconf.Pool
	for _, b := range cfg.env.Beans {
		switch {
		case b.Class == taskExecutor.class:
			pools = append(pools, readTaskExecutor(cfg, b))
		case isExecutorBean(b):
			pools = append(pools, readExecutorBean(cfg, b))
		}
	}
	return pools
}

func readExecutorBean(cfg *config, b *spring.Bean) *javaconf.Pool {
	part := partOfBean(executorKind, b)
	v := cfg.bindBean(executorBean, part.Subject, b)
	p := newExecutor(part, watch.SpringKind, v, rejectionPolicy(cfg.env, b))
	if factory := b.Property("threadFactory"); factory != nil {
		p.Prefix = threadFactoryPrefix(cfg, part.Subject, cfg.env.BeanOf(factory))
	} else if !p.Prefix.IsWritten() {
		p.Prefix = knownWord(part.Name+"-", javaconf.Derived)
	}
	if b.Class == executorBean.class { // a subclass may have more properties
		checkExecutorProperties(cfg.report, part.Subject, b)
	}
	noteUnboundProperties(cfg.report, b, p)
	applyExecutorRules(cfg.report, p)
	return p
}

// rejectionPolicy returns what an executor does when it is full. That is unknown for a handler that is not the JDK's.
func rejectionPolicy(env *spring.Environment, executor *spring.Bean) javaconf.Value {
	property := executor.Property("rejectedExecutionHandler")
	if property == nil {
		return knownWord("abort", javaconf.Default)
	}
	policy := javaconf.Value{Provenance: javaconf.Written, At: property.At}
	if handler := env.BeanOf(property); handler != nil {
		policy.Word, policy.Known = rejectionPolicies[handler.Class]
	}
	return policy
}

// threadFactoryPrefix reads the prefix of the threads' names from a factory's property or constructor.
func threadFactoryPrefix(cfg *config, subject javaconf.Subject, factory *spring.Bean) javaconf.Value {
	k, _ := executorBean.keyOf("prefix")
	prefix := cmp.Or(factory.Property(k.name), factory.ConstructorArg(), factory.Property("_0"))
	if prefix == nil {
		return javaconf.Value{}
	}
	return cfg.valueOf(executorBean, k, subject, []*spring.Property{&prefix.Property})
}

// checkExecutorProperties reports each property that ThreadPoolTaskExecutor does not have.
func checkExecutorProperties(report *report, subject javaconf.Subject, b *spring.Bean) {
	valid := slices.Concat(executorBean.keyNames(), executorBean.otherKeys)
	for _, property := range b.Properties {
		if !slices.ContainsFunc(valid, sameAs(property.Key)) {
			nearest, _ := spelling.Nearest(property.Key, valid)
			why := fmt.Sprintf("%s has no property %s.", b.Class, property.Key)
			report.add(javaconf.WillNotStart(subject, property.At, why, "Use "+nearest))
		}
	}
}

// noteUnboundProperties records the valid properties of an executor's bean that gave its pool no value.
func noteUnboundProperties(report *report, b *spring.Bean, p *javaconf.Pool) {
	for _, property := range b.Properties {
		is := sameAs(property.Key)
		gaveValue := is("rejectedExecutionHandler") && p.WhenFull.Known || is("threadFactory") && p.Prefix.Known
		if !gaveValue && slices.ContainsFunc(executorBean.otherKeys, is) {
			report.noteWritten(javaconf.Setting{Key: property.Key, At: property.At})
		}
	}
}

var sizeRange = regexp.MustCompile(`^(\d+)(?:-(\d+))?$`)

func parseSizeRange(text string) (javaconf.Value, bool) {
	return javaconf.Value{Word: text}, sizeRange.MatchString(text)
}

// readTaskExecutor reads a <task:executor>, whose pool-size gives both the core and the maximum.
func readTaskExecutor(cfg *config, b *spring.Bean) *javaconf.Pool {
	part := partOfBean(executorKind, b)
	v := cfg.bindBean(taskExecutor, part.Subject, b)
	size := v["size"]
	ends := sizeRange.FindStringSubmatch(size.Word)
	size.Word = ""
	p := &javaconf.Pool{
		Part:      part,
		Kind:      watch.SpringKind,
		Core:      size,
		Max:       size,
		Queue:     v["queue"],
		KeepAlive: v["keep_alive"],
		Prefix:    knownWord(part.Name+"-", javaconf.Derived),
		WhenFull:  v["when_full"],
	}
	if !size.IsWritten() {
		p.Core = withDefault(size, 1)
		p.Max = withDefault(size, javaconf.Unbounded)
	} else if ends != nil {
		applySizeRange(cfg.report, p, ends[1], ends[2])
	}
	applyExecutorRules(cfg.report, p)
	return p
}

// applySizeRange sets a pool's core and maximum from the digits of its pool-size. high is "" for a single size.
func applySizeRange(report *report, p *javaconf.Pool, low, high string) {
	p.Core.N, _ = strconv.ParseFloat(low, 64) // sizeRange matched only digits
	p.Max.N, _ = strconv.ParseFloat(cmp.Or(high, low), 64)
	if high == "" || p.Queue.IsWritten() {
		return
	}
	if p.Core.N == 0 { // this asks for a fixed size whose workers time out
		p.CoreTimeout = javaconf.Derive(1, p.Core)
		p.Core = p.Core.AdjustedTo(p.Max.N)
		return
	}
	report.add(javaconf.WillNotStart(p.Subject, p.Core.At,
		"A range that does not start at 0 needs a queue-capacity.",
		"Set queue-capacity, or give one size."))
	p.Max = p.Max.AdjustedTo(p.Core.N)
}
