package loglines

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// A message is one way in which a library says that a pool turned work away.
type message struct {
	// marker is the fixed text by which the message is found. It has a word between two spaces.
	marker string
	// before matches the text that ends at the marker, and after the text that follows it. Either may be nil.
	before, after *regexp.Regexp
	// contexts, if there are any, are the phrases of which the line must have one too.
	contexts []string
	// pool is given what the groups of both patterns have captured, in order.
	pool func(groups []string) watch.Pool
}

// lastName captures a name that a log has put after a space, a colon or a quote.
var lastName = regexp.MustCompile(`([^\s"':\]]+)$`)

// unnamedHystrixPool stands for a pool whose command the log does not name.
const unnamedHystrixPool = "a Hystrix pool"

var messages = []message{
	{ // ThreadPoolExecutor.toString, in the JDK's rejection, in Spring's and in Elasticsearch's
		marker:   ", pool size = ",
		before:   regexp.MustCompile(`([\w$]+@[0-9a-f]+)\[(Running|Shutting down|Terminated)$`),
		after:    regexp.MustCompile(`^(\d+), active threads = (\d+), queued tasks = (\d+), completed tasks = (\d+)\]`),
		contexts: []string{"rejected from ", "did not accept task", ", queue capacity = "},
		pool:     jdkPool,
	},
	{ // HikariPool.createTimeoutException, which has the figures from HikariCP 5.1
		marker: " - Connection is not available, request timed out after ",
		before: lastName,
		after:  regexp.MustCompile(`^\d+ms(?: \(total=(\d+), active=(\d+), idle=\d+, waiting=(\d+)\))?`),
		pool:   hikariPool,
	},
	{ // HikariPool.logPoolState, just before that exception
		marker: " - Timeout failure stats (",
		before: lastName,
		after: regexp.MustCompile(`^total=(\d+)(?:/\d+)?, (?:idle=\d+/\d+, )?` +
			`active=(\d+), (?:idle=\d+, )?waiting=(\d+)`),
		pool: hikariPool,
	},
	{ // HikariPool.getConnection, in early versions of HikariCP
		marker: "ms of waiting for a connection",
		before: regexp.MustCompile(`Timeout after \d+$`),
		pool:   unnamedPool("HikariCP", watch.BorrowKind, watch.RejectedTimeout),
	},
	{ // Druid's GetConnectionTimeoutException
		marker: "wait millis ",
		after:  regexp.MustCompile(`^\d+, active (\d+)(?:, maxActive (\d+))?`),
		pool:   druidPool,
	},
	{ // the PoolExhaustedException of Tomcat's JDBC pool
		marker: " seconds, none available[size:",
		after:  regexp.MustCompile(`^(\d+); busy:(\d+)`),
		pool:   func(groups []string) watch.Pool { return timedOut("tomcat-jdbc", groups[0], groups[1]) },
	},
	{ // the same, if the pool has a maxWait of 0
		marker: "Unable to fetch a connection, none available[",
		after:  regexp.MustCompile(`^(\d+) in use`),
		pool:   tomcatPoolWithoutWait,
	},
	{ // c3p0's C3P0PooledConnectionPool
		marker: "An attempt by a client to checkout a Connection has timed out",
		pool:   unnamedPool("c3p0", watch.BorrowKind, watch.RejectedTimeout),
	},
	{ // IronJacamar's IJ000655, in WildFly and JBoss EAP
		marker: "No managed connections available within configured blocking timeout",
		pool:   unnamedPool("IronJacamar", watch.BorrowKind, watch.RejectedFull),
	},
	{ // Commons Pool's GenericObjectPool, which DBCP and Jedis use
		marker: "Timeout waiting for idle object",
		pool:   unnamedPool("commons-pool", watch.BorrowKind, watch.RejectedFull),
	},
	{ // the same, if the pool does not block
		marker: "NoSuchElementException: Pool exhausted",
		pool:   unnamedPool("commons-pool", watch.BorrowKind, watch.RejectedFull),
	},
	{ // Apache HttpClient 5's InternalExecRuntime
		marker: "ConnectionRequestTimeoutException: Timeout deadline: ",
		pool:   unnamedPool("HttpClient", watch.BorrowKind, watch.RejectedFull),
	},
	{ // Apache HttpClient 4's ConnectionPoolTimeoutException
		marker: "Timeout waiting for connection from pool",
		pool:   unnamedPool("HttpClient", watch.BorrowKind, watch.RejectedFull),
	},
	{ // Agroal's ConnectionPool
		marker: "Sorry, acquisition timeout!",
		pool:   unnamedPool("Agroal", watch.BorrowKind, watch.RejectedTimeout),
	},
	{ // Netty's SingleThreadEventExecutor
		marker: "Exception: event executor terminated",
		pool:   unnamedPool("netty-event-loop", watch.JDKKind, watch.RejectedShutDown),
	},
	{ // Dubbo's AbortPolicyWithReport
		marker: "Thread pool is EXHAUSTED! Thread Name: ",
		after: regexp.MustCompile(`^(.+?), Pool Size: (\d+) \(active: (\d+), core: (\d+), max: (\d+), ` +
			`largest: \d+\), Task: (\d+) \(completed: (\d+)\)` +
			`(?:, Executor status:\(isShutdown:(\w+), isTerminated:(\w+))?`),
		pool: dubboPool,
	},
	{ // Hystrix's AbstractCommand
		marker: " could not be queued for execution",
		before: lastName,
		pool:   fullPool(watch.HystrixKind),
	},
	{
		marker: " could not acquire a semaphore for execution",
		before: lastName,
		pool:   fullPool(watch.BorrowKind),
	},
	{ // HystrixContextScheduler
		marker: "Rejected command because thread-pool queueSize is at rejection threshold",
		pool:   unnamedPool(unnamedHystrixPool, watch.HystrixKind, watch.RejectedQueueFull),
	},
	{ // Resilience4j's BulkheadFullException
		marker: "' is full and ",
		before: regexp.MustCompile(`Bulkhead '([^']+)$`),
		pool:   fullPool(watch.BorrowKind),
	},
	{ // Reactor's PoolAcquirePendingLimitException
		marker: "Pending acquire queue has reached its maximum size of ",
		after:  regexp.MustCompile(`^(\d+)`),
		pool:   reactorPool,
	},
	{ // Reactor's PoolAcquireTimeoutException
		marker: "Pool#acquire(Duration) has been pending for more than the configured timeout",
		pool:   unnamedPool(reactorPoolName, watch.BorrowKind, watch.RejectedTimeout),
	},
}

// reactorPoolName stands for a connection pool of Reactor Netty, whose messages name none.
const reactorPoolName = "reactor-netty"

// parse reads the message whose marker is at an offset in text.
func (m *message) parse(text string, offset int) (pool watch.Pool, found bool) {
	inText := func(phrase string) bool { return strings.Contains(text, phrase) }
	if m.contexts != nil && !slices.ContainsFunc(m.contexts, inText) {
		return watch.Pool{}, false
	}
	before, foundBefore := groupsOf(m.before, text[:offset])
	after, foundAfter := groupsOf(m.after, text[offset+len(m.marker):])
	if !foundBefore || !foundAfter {
		return watch.Pool{}, false
	}
	return m.pool(append(before, after...)), true
}

func groupsOf(pattern *regexp.Regexp, text string) (groups []string, matched bool) {
	if pattern == nil {
		return nil, true
	}
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return nil, false
	}
	return match[1:], true
}

func rejecting(name string, kind watch.PoolKind, why watch.RejectionKind) watch.Pool {
	return watch.Pool{Name: name, Kind: kind, Rejection: watch.Rejection{Kind: why}}
}

// fullPool is for a message that has only a name.
func fullPool(kind watch.PoolKind) func(groups []string) watch.Pool {
	return func(groups []string) watch.Pool { return rejecting(groups[0], kind, watch.RejectedFull) }
}

// unnamedPool is for a message that has neither a name nor figures.
func unnamedPool(label string, kind watch.PoolKind, why watch.RejectionKind) func([]string) watch.Pool {
	return func([]string) watch.Pool { return rejecting(label, kind, why) }
}

// jdkPool leaves the limits unknown. The figures are read after the rejection, and may have fallen by then.
func jdkPool(groups []string) watch.Pool {
	pool := rejecting(groups[0], watch.JDKKind, watch.RejectedFull)
	pool.Size = number[int](groups[2])
	pool.Active = number[int](groups[3])
	pool.Queued = number[int](groups[4])
	pool.Completed = number[int64](groups[5])
	setStatus(&pool, groups[1] != "Running", groups[1] == "Terminated")
	return pool
}

func dubboPool(groups []string) watch.Pool {
	pool := rejecting(groups[0], watch.JDKKind, watch.RejectedFull)
	pool.Size = number[int](groups[1])
	pool.Active = number[int](groups[2])
	pool.Core = number[int](groups[3])
	pool.Max = number[int](groups[4])
	pool.Ceiling = pool.Max
	pool.Submitted = number[int64](groups[5])
	pool.Completed = number[int64](groups[6])
	// ThreadPoolExecutor.getTaskCount adds up the completed, the active and the queued.
	unfinished := int(max(pool.Submitted.Value-pool.Completed.Value, 0))
	pool.Queued = watch.Known(max(unfinished-pool.Active.Value, 0))
	setStatus(&pool, groups[7] == "true", groups[8] == "true")
	return pool
}

func setStatus(pool *watch.Pool, shutDown, terminated bool) {
	switch {
	case terminated:
		pool.Status = watch.Terminated
	case shutDown:
		pool.Status = watch.Draining
	default:
		return
	}
	pool.Rejection.Kind = watch.RejectedShutDown
}

func hikariPool(groups []string) watch.Pool {
	pool := timedOut(groups[0], groups[1], groups[2])
	pool.Queued = number[int](groups[3])
	return pool
}

// druidPool takes the connections in use for the pool's size, since a caller waits only while none is idle.
func druidPool(groups []string) watch.Pool {
	pool := timedOut("Druid", groups[0], groups[0])
	pool.Max = number[int](groups[1])
	pool.Ceiling = pool.Max
	if 2*pool.Active.Value < pool.Max.Value { // nearer the limit, some may have come back since the timeout
		pool.Rejection.Kind = watch.RejectedNoConnection
	}
	return pool
}

func tomcatPoolWithoutWait(groups []string) watch.Pool {
	pool := rejecting("tomcat-jdbc", watch.BorrowKind, watch.RejectedFull)
	pool.Active = number[int](groups[0])
	pool.Size = pool.Active
	return pool
}

// timedOut returns a pool of connections that had none to lend in time.
func timedOut(name, size, active string) watch.Pool {
	pool := rejecting(name, watch.BorrowKind, watch.RejectedTimeout)
	pool.Size = number[int](size)
	pool.Active = number[int](active)
	if pool.Size == watch.Known(0) {
		pool.Rejection.Kind = watch.RejectedNoConnection
	}
	return pool
}

func reactorPool(groups []string) watch.Pool {
	pool := rejecting(reactorPoolName, watch.BorrowKind, watch.RejectedQueueFull)
	pool.Queued = number[int](groups[0])
	pool.QueueLimit = pool.Queued
	return pool
}

// number is unknown if the message left the figure out.
func number[N int | int64](text string) watch.Maybe[N] {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return watch.Maybe[N]{}
	}
	return watch.Known(N(n))
}
