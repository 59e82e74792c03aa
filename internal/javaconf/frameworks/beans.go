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

// These follow ThreadPoolTaskExecutor and TaskExecutorFactoryBean of 6.1.14.
var (
	executorBean = &table{
		subject: "ThreadPoolTaskExecutor",
		keys: []key{
			{"core", "corePoolSize", count, "1"},
			{"max", "maxPoolSize", count, unbounded},
			{"queue", "queueCapacity", count, unbounded},
			{"keep_alive", "keepAliveSeconds", seconds, "60"},
			{"core_timeout", "allowCoreThreadTimeOut", flag, "false"},
			{"prefix", "threadNamePrefix", text, ""},
		},
		others: strings.Fields(`rejectedExecutionHandler threadFactory taskDecorator prestartAllCoreThreads strictEarlyShutdown
			waitForTasksToCompleteOnShutdown awaitTerminationSeconds awaitTerminationMillis acceptTasksAfterContextClose
			phase beanName daemon threadPriority threadGroup threadGroupName virtualThreads`),
	}
	taskExecutor = &table{
		subject: "task:executor",
		keys: []key{
			{"size", "pool-size", unit{expected: "a number, or a range such as 2-8", parse: parseRange}, ""},
			{"queue", "queue-capacity", count, unbounded},
			{"keep_alive", "keep-alive", seconds, "60"},
			{"when_full", "rejection-policy", oneOf("ABORT", "CALLER_RUNS", "DISCARD", "DISCARD_OLDEST"), "ABORT"},
		},
	}
	policies = map[string]string{"AbortPolicy": "abort", "CallerRunsPolicy": "caller-runs", "DiscardPolicy": "discard", "DiscardOldestPolicy": "discard-oldest"}
)

func isExecutor(b *spring.Bean) bool {
	return b.Class == taskExecutor.subject || b.Class == "ThreadPoolExecutorFactoryBean" || strings.HasSuffix(b.Class, executorBean.subject)
}

func partOf(kind string, b *spring.Bean) javaconf.Part {
	name := cmp.Or(b.ID, fmt.Sprint(b.Class, "-", b.At.Line))
	return javaconf.Part{Subject: javaconf.Subject{Kind: kind, Name: name}, Name: name}
}

var leadingWord = regexp.MustCompile(`^.[a-z0-9]*`)

// readBeans pairs an executor with the client whose id begins with the same word.
func (r *reading) readBeans() {
	var pools []*javaconf.Pool
	for _, b := range r.env.Beans {
		if b.Class == taskExecutor.subject {
			pools = append(pools, r.readTaskExecutor(b))
		} else if isExecutor(b) {
			pools = append(pools, r.readExecutorBean(b))
		}
	}
	all := clients{others: r.readHTTPBeans()}
	for _, p := range pools {
		client := all.where(func(name string) bool { return leadingWord.FindString(name) == leadingWord.FindString(p.Name) })
		if client != nil {
			r.assume("The tasks of %s call one host, through %s.", p.Name, client.Name)
		}
		r.Chains = append(r.Chains, javaconf.Chain{Pool: p, Client: client})
	}
	r.addUnguarded(all)
}

func (r *reading) readExecutorBean(b *spring.Bean) *javaconf.Pool {
	part := partOf("spring.executor", b)
	v := r.bindBean(executorBean, part.Subject, b)
	p := &javaconf.Pool{
		Part: part, Kind: watch.SpringKind, Core: v["core"], Max: v["max"], Queue: v["queue"], KeepAlive: v["keep_alive"],
		CoreTimeout: v["core_timeout"], Prefix: v["prefix"], WhenFull: word("abort", javaconf.Default),
	}
	if !p.Prefix.IsWritten() {
		p.Prefix = word(part.Name+"-", javaconf.Derived)
	}
	if factory := b.Setting("threadFactory"); factory != nil {
		p.Prefix = r.prefixOf(part.Subject, r.env.Linked(factory))
	}
	if handler := b.Setting("rejectedExecutionHandler"); handler != nil {
		p.WhenFull = javaconf.Value{Source: javaconf.Written, At: handler.At}
		if policy := r.env.Linked(handler); policy != nil {
			p.WhenFull.Word, p.WhenFull.Known = policies[policy.Class], policies[policy.Class] != ""
		}
	}
	valid := slices.Concat(executorBean.names(), executorBean.others)
	for _, s := range b.Settings {
		if b.Class == executorBean.subject && !slices.ContainsFunc(valid, sameAs(s.Key)) {
			meant, _ := spelling.Nearest(s.Key, valid)
			r.find(javaconf.WillNotStart(part.Subject, s.At, fmt.Sprintf("%s has no property %s.", b.Class, s.Key), "Use "+meant))
		}
	}
	r.noteOtherProperties(b, p)
	r.settleExecutor(p)
	return p
}

// prefixOf reads a thread factory's from its property or its constructor.
func (r *reading) prefixOf(subject javaconf.Subject, factory *spring.Bean) javaconf.Value {
	k, _ := executorBean.key("prefix")
	if s := cmp.Or(factory.Setting(k.name), factory.Setting(""), factory.Setting("_0")); s != nil {
		return r.valueOf(executorBean, k, subject, []*spring.Property{&s.Property})
	}
	return javaconf.Value{}
}

var sizeRange = regexp.MustCompile(`^(\d+)(?:-(\d+))?$`)

func parseRange(text string) (javaconf.Value, bool) {
	return javaconf.Value{Word: text}, sizeRange.MatchString(text)
}

func (r *reading) readTaskExecutor(b *spring.Bean) *javaconf.Pool {
	part := partOf("spring.executor", b)
	v := r.bindBean(taskExecutor, part.Subject, b)
	size := v["size"]
	p := &javaconf.Pool{
		Part: part, Kind: watch.SpringKind, Core: size, Max: size, Queue: v["queue"], KeepAlive: v["keep_alive"],
		Prefix: word(part.Name+"-", javaconf.Derived), WhenFull: v["when_full"],
	}
	p.Core.Word, p.Max.Word = "", ""
	if !size.IsWritten() {
		p.Core.N, p.Core.Known, p.Core.Source = 1, true, javaconf.Default
		p.Max.N, p.Max.Known, p.Max.Source = javaconf.Unbounded, true, javaconf.Default
	} else if ends := sizeRange.FindStringSubmatch(size.Word); ends != nil {
		p.Core.N, _ = strconv.ParseFloat(ends[1], 64) // the pattern has seen to it
		p.Max.N, _ = strconv.ParseFloat(cmp.Or(ends[2], ends[1]), 64)
		switch {
		case ends[2] == "" || p.Queue.IsWritten():
		case p.Core.N == 0: // its way to ask for a fixed size whose workers time out
			p.Core, p.CoreTimeout = p.Core.Becomes(p.Max.N), javaconf.Derive(1, size)
		default:
			r.find(javaconf.WillNotStart(p.Subject, size.At, "A range that does not start at 0 needs a queue-capacity.", "Set queue-capacity, or give one size."))
			p.Max = p.Max.Becomes(p.Core.N)
		}
	}
	r.settleExecutor(p)
	return p
}
