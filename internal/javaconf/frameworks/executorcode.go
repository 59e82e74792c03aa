package frameworks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/source"
)

// executorClasses are the classes that make a pool: the JDK's, and Spring's.
var (
	jdkExecutorClasses = strings.Fields("ThreadPoolExecutor ScheduledThreadPoolExecutor Executors ForkJoinPool")
	executorClasses    = slices.Concat(jdkExecutorClasses, strings.Fields(`ThreadPoolTaskExecutor
		ThreadPoolExecutorFactoryBean ThreadPoolTaskExecutorBuilder TaskExecutorBuilder SimpleAsyncTaskExecutor
		ThreadPoolTaskScheduler ThreadPoolTaskSchedulerBuilder TaskSchedulerBuilder`))
)

// plainExecutorKind is the kind of subject of an executor that is no bean.
const plainExecutorKind = "executor"

var (
	jdkExecutor = &table{
		source: "ThreadPoolExecutor of JDK 21",
		class:  "ThreadPoolExecutor",
		keys: []key{
			{"core", "corePoolSize", count, ""},
			{"max", "maximumPoolSize", count, ""},
			{"keep_alive", "keepAliveTime", millis, ""},
			{"core_timeout", "allowCoreThreadTimeOut", flag, "false"},
		},
	}
	schedulerBean = &table{
		source: "ThreadPoolTaskScheduler of Spring 6.1.14",
		class:  "ThreadPoolTaskScheduler",
		keys:   []key{{"core", "poolSize", count, "1"}},
	}
	perTaskBean = &table{
		source: "SimpleAsyncTaskExecutor of Spring 6.1.14",
		class:  "SimpleAsyncTaskExecutor",
		keys:   []key{{"concurrency", "concurrencyLimit", count, unbounded}},
	}
)

// firstArgument stands for a size that a method of Executors is given.
const firstArgument = -1

// executorFactories has the pool that each method of Executors makes, as of JDK 21. A scheduler has no max.
var executorFactories = map[string]struct{ core, max, queue, keepAlive float64 }{
	"newFixedThreadPool":               {firstArgument, firstArgument, javaconf.Unbounded, 0},
	"newSingleThreadExecutor":          {1, 1, javaconf.Unbounded, 0},
	"newCachedThreadPool":              {0, javaconf.Unbounded, 0, 60_000},
	"newScheduledThreadPool":           {core: firstArgument},
	"newSingleThreadScheduledExecutor": {core: 1},
}

// readExecutorsInCode reads the executors that code makes, each with the clients that its @Async methods call.
func readExecutorsInCode(cfg *config, clients clients) parts {
	called := map[string][]*javaconf.Client{}
	for _, a := range cfg.code.annotations("Async") {
		name, _ := cfg.code.text(a.Named("", "value"))
		called[name] = append(called[name], clients.calledBy(cfg, a)...)
	}
	var built parts
	for _, o := range distinct(cfg.code.products(executorClasses...)) {
		if p := readExecutorObject(cfg, o); p != nil {
			built.chains = append(built.chains, chainsTo(javaconf.Chain{Pool: p}, called[p.Name])...)
		}
	}
	return built
}

// readExecutorObject reports an executor. It returns nil for a scheduler, whose queue holds only what is not yet due.
func readExecutorObject(cfg *config, o *source.Object) *javaconf.Pool {
	method := o.Origin().Method
	_, isFactory := executorFactories[method]
	isPerTask := strings.HasSuffix(method, "ThreadPerTaskExecutor")
	stealsWork := method == "newWorkStealingPool" || o.Is("ForkJoinPool") && method == source.Constructor
	if o.Is("Executors", "ForkJoinPool") && !isFactory && !isPerTask && !stealsWork {
		return nil
	}
	kind := plainExecutorKind
	if o.Scope == source.BeanScope || !o.Is(jdkExecutorClasses...) {
		kind = executorKind
	}
	part := cfg.code.partOf(kind, o)
	var p *javaconf.Pool
	switch {
	case isPerTask || o.Is(perTaskBean.class):
		return threadPerTask(cfg.report, part, cfg.bindObject(perTaskBean, part.Subject, o)["concurrency"])
	case strings.Contains(o.Class+method, "Schedule") || stealsWork:
		size := fixedSize(cfg, part.Subject, o)
		cfg.report.show(part.Subject, "core", size)
		cfg.report.show(part.Subject, "max", javaconf.Derive(size.N, size))
		return nil
	case o.Is("Executors", jdkExecutor.class):
		p = readJDKExecutor(cfg, part, o)
	default:
		p = readSpringExecutor(cfg, part, o)
	}
	applyExecutorRules(cfg.report, p)
	isOneThread := p.ConfiguredMax.Known && p.ConfiguredMax.N == 1
	p.Incidental = kind == plainExecutorKind && (o.Scope == source.LocalScope || isOneThread || runsOnlyLoops(o))
	return p
}

// runsOnlyLoops reports whether each task of an executor is a lasting object, as in execute(this). Such a task is a
// worker's loop, which is started once, and is not a request.
func runsOnlyLoops(o *source.Object) bool {
	tasks := slices.DeleteFunc(slices.Clone(o.Calls), func(call source.Call) bool {
		return !slices.Contains([]string{"execute", "submit", "invokeAll", "invokeAny"}, call.Method)
	})
	isRequest := func(call source.Call) bool { return !call.Arg(0).IsComponent() }
	return len(tasks) > 0 && !o.Passed && !slices.ContainsFunc(tasks, isRequest)
}

// fixedSize returns the number of threads of a scheduler, or of a work-stealing pool.
func fixedSize(cfg *config, subject javaconf.Subject, o *source.Object) javaconf.Value {
	origin := o.Origin()
	if o.Is(jdkExecutorClasses...) {
		switch {
		case o.Last("setCorePoolSize") != nil:
			return cfg.valueOfCall(o.Last("setCorePoolSize"), count)
		case executorFactories[origin.Method].core == 1:
			return cfg.valueInCode(origin, source.Value{Kind: source.Integer, N: 1}, count)
		case len(origin.Args) == 0:
			return javaconf.Value{N: float64(cfg.cpus), Known: cfg.cpus > 0, Provenance: javaconf.Default}
		default:
			return cfg.valueInCode(origin, origin.Arg(0), count)
		}
	}
	size := cfg.bindObject(schedulerBean, subject, o)["core"]
	if origin.Method == source.Injected && !size.IsWritten() && size.Known {
		return cfg.bind(bootScheduler, defaultName)["core"]
	}
	return size
}

func readSpringExecutor(cfg *config, part javaconf.Part, o *source.Object) *javaconf.Pool {
	v := cfg.bindObject(executorBean, part.Subject, o)
	if call := o.Last("keepAlive"); call != nil && !v["keep_alive"].IsWritten() { // the builder's name for it
		v["keep_alive"] = cfg.valueOfCall(call, duration)
	}
	if o.Origin().Method == source.Injected { // Boot's builder begins with Boot's keys
		bootValues := bindBootExecutor(cfg)
		for field, value := range v {
			if !value.IsWritten() && !o.Escaped {
				fromBoot := bootValues[field]
				fromBoot.At = cmp.Or(fromBoot.At, madeAt(o))
				v[field] = fromBoot
			}
		}
	}
	if o.Last("customizers", "additionalCustomizers") != nil {
		v.forgetDefaults()
	}
	p := newExecutor(part, watch.SpringKind, v, policyInCode(o, source.Value{Kind: source.Null}))
	switch {
	case o.Last("setThreadFactory") != nil:
		p.Prefix = javaconf.Value{}
	case !p.Prefix.Applies() && o.Scope == source.BeanScope && !o.Escaped:
		p.Prefix = knownWord(part.Name+"-", javaconf.Derived)
	}
	return p
}

// readJDKExecutor reads a ThreadPoolExecutor, which its constructor or a method of Executors makes.
func readJDKExecutor(cfg *config, part javaconf.Part, o *source.Object) *javaconf.Pool {
	origin := o.Origin()
	number := func(n float64) source.Value {
		if n == firstArgument {
			return origin.Arg(0)
		}
		return source.Value{Kind: source.Integer, N: n}
	}
	first := map[string]source.Value{
		"core":       origin.Arg(0),
		"max":        origin.Arg(1),
		"keep_alive": source.InUnit(origin.Arg(2), origin.Arg(3)),
	}
	queue := queueInCode(cfg, origin, origin.Arg(4).Object)
	if factory, isFactory := executorFactories[origin.Method]; isFactory {
		first = map[string]source.Value{
			"core":       number(factory.core),
			"max":        number(factory.max),
			"keep_alive": number(factory.keepAlive),
		}
		queue = javaconf.Value{N: factory.queue, Known: true, Provenance: javaconf.Default, At: origin.At}
		queue.Key = "a limit: make a ThreadPoolExecutor whose queue has a capacity"
	}
	v := cfg.bindObject(jdkExecutor, part.Subject, o)
	for _, k := range jdkExecutor.keys {
		if arg, isGiven := first[k.field]; isGiven && !v[k.field].IsWritten() {
			value := cfg.valueInCode(origin, arg, k.unit)
			value.Key = k.name
			v[k.field] = value
		}
	}
	v["queue"] = queue
	return newExecutor(part, watch.JDKKind, v, policyInCode(o, handlerArgument(o)))
}

// handlerArgument returns the RejectedExecutionHandler that a constructor is given, or Null. The sixth of six
// arguments is either that or a ThreadFactory.
func handlerArgument(o *source.Object) source.Value {
	args := o.Origin().Args
	if len(args) < 6 {
		return source.Value{Kind: source.Null}
	}
	last := args[len(args)-1]
	made := last.Object
	isFactory := made != nil && (strings.Contains(made.Class, "ThreadFactory") || made.Is("Executors"))
	if len(args) == 6 && isFactory {
		return source.Value{Kind: source.Null}
	}
	return last
}

// policyInCode returns what an executor does when it is full, given the handler that it began with.
func policyInCode(o *source.Object, handler source.Value) javaconf.Value {
	call := o.Origin()
	if setter := o.Last("setRejectedExecutionHandler"); setter != nil {
		call = setter
		handler = setter.Arg(0)
	}
	if handler.Kind == source.Null {
		return javaconf.Value{Word: "abort", Known: !o.Escaped, Provenance: javaconf.Default}
	}
	policy := javaconf.Value{Provenance: javaconf.Written, At: call.At}
	if h := handler.Object; h != nil && !h.Subclassed && !call.Uncertain {
		policy.Word, policy.Known = rejectionPolicies[lastWord(h.Class)]
		policy.At = h.Origin().At
	}
	return policy
}

// queueInCode returns the capacity of the queue that an executor's constructor is given. A subclass of a queue may
// refuse a task at any length, as it does to make a pool grow early.
func queueInCode(cfg *config, constructor *source.Call, queue *source.Object) javaconf.Value {
	capacity := javaconf.Value{Provenance: javaconf.Written, At: constructor.At}
	if queue != nil && !queue.Subclassed && queue.Origin().Method == source.Constructor {
		origin := queue.Origin()
		capacity.At = origin.At
		switch {
		case queue.Is("SynchronousQueue"):
			capacity.Known = true
		case queue.Is("PriorityBlockingQueue", "LinkedTransferQueue", "DelayQueue"),
			queue.Is("LinkedBlockingQueue", "LinkedBlockingDeque") && len(origin.Args) == 0:
			capacity.N = javaconf.Unbounded
			capacity.Known = true
		case queue.Is("LinkedBlockingQueue", "LinkedBlockingDeque", "ArrayBlockingQueue"):
			capacity = cfg.valueInCode(origin, origin.Arg(0), count)
		}
	}
	capacity.Key = "the queue's capacity"
	return capacity
}
