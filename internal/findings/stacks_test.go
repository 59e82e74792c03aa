package findings_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/godump"
	"github.com/pooltop/pooltop/internal/threaddump/jvmdump"
)

// A dumpCase is a series of dumps, 3 s apart, and the verdict on the last.
type dumpCase struct {
	name  string
	dumps []string
	// want has "ID CERTAINTY" for each finding.
	want string
	// mentions are in the first finding or, if there is none, in the first doubt.
	mentions []string
}

func once(threads ...string) []string { return []string{strings.Join(threads, "")} }

func twice(threads ...string) []string { return append(once(threads...), once(threads...)...) }

// judged returns the snapshot of the last of some dumps, which are 3 s apart.
func judged(t *testing.T, dumps []string) watch.Snapshot {
	t.Helper()
	var tracker threaddump.Tracker
	var s watch.Snapshot
	for i, text := range dumps {
		format := jvmdump.Text
		if strings.HasPrefix(text, "goroutine") {
			format = godump.Text
		}
		read, err := format.Read(text)
		if err != nil || len(read) != 1 {
			t.Fatalf("read %d dumps, with the error %v, from:\n%s", len(read), err, text)
		}
		s = tracker.Add(&read[0], time.Duration(i)*3*time.Second)
	}
	findings.Judge(&s)
	return s
}

func checkDumps(t *testing.T, cases []dumpCase) {
	t.Helper()
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			s := judged(t, test.dumps)
			var verdicts, texts []string
			for _, f := range s.Findings {
				verdicts = append(verdicts, fmt.Sprint(f.ID, " ", f.Certainty))
				texts = append(texts, f.Why+" "+f.Cause+" "+f.Fix)
				if f.Certainty != watch.Certain && f.Confirm == "" {
					t.Errorf("%s does not say what would settle it", f.ID)
				}
			}
			for _, doubt := range s.Doubts {
				texts = append(texts, doubt.Seen+" "+doubt.Unknown)
			}
			if got := strings.Join(verdicts, "; "); got != test.want {
				t.Fatalf("got %q, want %q: %q", got, test.want, texts)
			}
			for _, mention := range test.mentions {
				if len(texts) == 0 || !strings.Contains(texts[0], mention) {
					t.Errorf("%q is not first in %q", mention, texts)
				}
			}
		})
	}
}

// The frames of common waits and loops, innermost first. A word that begins with + is a monitor that is held, and
// one that begins with - is a monitor that is wanted.
const (
	inPark   = "jdk.internal.misc.Unsafe.park "
	inRead   = "sun.nio.ch.NioSocketImpl.implRead "
	inSleep  = "java.lang.Thread.sleep "
	inFuture = inPark + "java.util.concurrent.FutureTask.awaitDone "
	inHikari = inPark + "com.zaxxer.hikari.util.ConcurrentBag.borrow "
	asWorker = " java.util.concurrent.ThreadPoolExecutor.runWorker"
	isIdle   = inPark + "java.util.concurrent.ThreadPoolExecutor.getTask" + asWorker
	asLoop   = " io.netty.channel.nio.NioEventLoop.run"
)

// java returns the threads NAME-first to NAME-last, as jstack prints them. Each has used cpu milliseconds.
func java(name string, first, last, cpu int, frames string) string {
	state := "RUNNABLE"
	var trace strings.Builder
	for word := range strings.FieldsSeq(frames) {
		switch word[0] {
		case '+':
			fmt.Fprintf(&trace, "\t- locked <0x%s> (a java.lang.Object)\n", word[1:])
		case '-':
			fmt.Fprintf(&trace, "\t- waiting to lock <0x%s> (a java.lang.Object)\n", word[1:])
			state = "BLOCKED"
		default:
			fmt.Fprintf(&trace, "\tat %s(A.java:1)\n", word)
		}
	}
	var text strings.Builder
	for i := first; i <= last; i++ {
		id := 10_000*int(name[0]) + i
		fmt.Fprintf(&text, "\"%s-%d\" #%d prio=5 cpu=%d.00ms tid=0x1 nid=0x1 runnable\n", name, i, id, cpu)
		fmt.Fprintf(&text, "   java.lang.Thread.State: %s\n%s\n", state, &trace)
	}
	return text.String()
}

func TestStuckPools(t *testing.T) {
	const quote = inRead + "shop.Http.get shop.Prices.quote" + asWorker
	tomcat := java("http-nio-80-exec", 1, 4, 0, inFuture+"shop.Page.show"+asWorker)
	checkDumps(t, []dumpCase{
		{
			"most stay in a read, and Tomcat waits for them",
			[]string{
				java("price", 1, 4, 0, quote) + tomcat,
				java("price", 1, 3, 0, quote) + java("price", 4, 4, 9, quote) + tomcat,
			},
			"stuck-reading likely",
			[]string{"3 of 4 price workers", "from Prices.quote", "4 of 4 http-nio-80 workers"},
		},
		{"all read in one dump", once(java("price", 1, 4, 0, quote)), "pool-blocked possible", nil},
		{"all read, and move on", []string{java("price", 1, 4, 0, quote), java("price", 1, 4, 9, quote)}, "", nil},
		{
			"half stay in a read",
			twice(java("price", 1, 2, 0, quote), java("price", 3, 4, 0, isIdle)),
			"", []string{"2 of 4 price workers", "Nothing has moved there for 3s"},
		},
		{
			"some read in one dump",
			once(java("price", 1, 3, 0, quote), java("price", 4, 4, 0, isIdle)),
			"", []string{"second dump"},
		},
		{
			"consumers wait for their queue",
			twice(java("c", 1, 4, 0, inPark+"java.util.concurrent.LinkedBlockingQueue.take shop.Mail.loop"+asWorker)),
			"", nil,
		},
		{
			"the common pool sleeps",
			twice(java("ForkJoinPool.commonPool-worker", 1, 3, 0,
				inSleep+"shop.Feed.poll java.util.concurrent.ForkJoinWorkerThread.run")),
			"pool-blocked likely", []string{"CPUs"},
		},
		{
			"a pool waits for the lambdas that it gave a stuck pool",
			twice(java("web", 1, 3, 0, inFuture+"shop.Page.show"+asWorker),
				java("price", 1, 3, 0, inRead+"shop.Page.lambda$show$1"+asWorker)),
			"stuck-reading likely", []string{"3 of 3 web workers"},
		},
		{
			"a pool waits for the lambdas that a healthy pool runs",
			once(java("web", 1, 3, 0, inFuture+"shop.Page.show"+asWorker),
				java("price", 1, 2, 0, "shop.Page.lambda$show$1"+asWorker)),
			"", nil,
		},
		{
			"a pool waits for futures beside an unrelated stuck pool",
			twice(java("batch", 1, 2, 0, inFuture+"shop.Batch.run"+asWorker), java("price", 1, 3, 0, quote)),
			"stuck-reading likely; starvation likely", nil,
		},
		{"one stack", once(java("web", 1, 1, 0, inHikari+"shop.Orders.find")), "", []string{"no connection free"}},
	})
}

func TestALiveProcessIsFollowedBeforeABusyPoolIsBlamed(t *testing.T) {
	busy := java("price", 1, 4, 0, inRead+"shop.Prices.quote"+asWorker)
	s := judged(t, once(busy))
	s.Clock = watch.LiveClock
	findings.Judge(&s)
	if len(s.Findings) > 0 || len(s.Doubts) != 1 || s.Pools[0].Stuck.Known || !findings.NeedsLaterSample(&s) {
		t.Errorf("at first: findings %v, doubts %v and %v stuck", s.Findings, s.Doubts, s.Pools[0].Stuck)
	}
	s = judged(t, twice(busy))
	if s.Pools[0].Stuck != watch.Known(4) || findings.NeedsLaterSample(&s) {
		t.Errorf("later: %v stuck, want 4 and no need of another sample", s.Pools[0].Stuck)
	}
}

func TestWhoHoldsTheConnections(t *testing.T) {
	waiters := java("web", 1, 4, 0, inHikari+"shop.Orders.find"+asWorker)
	remote := java("web", 5, 9, 0, inRead+"shop.Http.get shop.Checkout.pay"+asWorker)
	queries := java("report", 1, 5, 0, inRead+"org.postgresql.jdbc.PgStatement.execute shop.Report.sum")
	checkDumps(t, []dumpCase{
		{"fellows", once(waiters, remote), "connection-wait possible", []string{"likely holders", "Checkout.pay"}},
		{"threads in the driver", once(waiters, remote, queries), "connection-wait possible", []string{"Report.sum"}},
		{"nobody", twice(waiters), "connection-wait likely", []string{"leaked"}},
	})
}

func TestLocks(t *testing.T) {
	owner := java("boot", 1, 1, 0, inFuture+"shop.Cache.load +a shop.Page.show"+asWorker)
	checkDumps(t, []dumpCase{
		{
			"a chain",
			once(java("root", 1, 1, 0, inRead+"shop.Cache.load +a"),
				java("middle", 1, 1, 0, "shop.Cache.get -a shop.Cart.add +b"),
				java("web", 1, 5, 0, "shop.Cart.add -b")),
			"lock-convoy likely", []string{"root-1, is reading", "5 more"},
		},
		{
			"consumers take turns to listen",
			twice(java("c", 1, 1, 0, inPark+"java.util.concurrent.LinkedBlockingQueue.take shop.Mail.next +a"),
				java("c", 2, 6, 0, "shop.Mail.next -a")),
			"", nil,
		},
		{
			"the owner waits for a task that wants the lock",
			once(owner, java("task", 1, 1, 0, "shop.Cache.put -a"+asWorker)),
			"likely-deadlock likely", []string{"boot-1", "task-1"},
		},
		{
			"the waiter is on the owner's errand",
			once(owner, java("task", 1, 1, 0, "shop.Cache.load -a shop.Page.show"+asWorker),
				java("x", 1, 1, 0, isIdle)),
			"", []string{"boot-1"},
		},
	})
}

func TestEventLoops(t *testing.T) {
	selecting := java("loop", 1, 3, 0, "sun.nio.ch.EPoll.wait sun.nio.ch.SelectorImpl.select"+asLoop)
	checkDumps(t, []dumpCase{
		{"all select", twice(selecting), "", nil},
		{
			"one sleeps",
			once(selecting, java("loop", 4, 4, 0, inSleep+"shop.Auth.check"+asLoop)),
			"event-loop-blocked certain", []string{"loop-4", "Auth.check"},
		},
		{
			"one wants a lock whose owner waits",
			once(selecting, java("loop", 4, 4, 0, "shop.Log.add -a"+asLoop),
				java("x", 1, 1, 0, inRead+"shop.Log.ship +a")),
			"event-loop-blocked certain", []string{"x-1, is reading from a socket in Log.ship"},
		},
		{
			"one meets a lock whose owner runs",
			once(selecting, java("loop", 4, 4, 0, "shop.Log.add -a"+asLoop), java("x", 1, 1, 0, "shop.Log.add +a")),
			"", nil,
		},
	})
}

func TestPinning(t *testing.T) {
	const carrying = "jdk.internal.vm.Continuation.run java.lang.VirtualThread.runContinuation"
	const pinned = inPark + "java.lang.VirtualThread.parkOnCarrierThread shop.Rates.load java.lang.VirtualThread.run"
	initialising := java("v", 1, 1, 0, strings.Replace(pinned, "load", "<clinit>", 1)) +
		java("v", 2, 2, 0, "shop.Page.show java.lang.VirtualThread.run")
	carriers := java("ForkJoinPool-1-worker", 1, 2, 0, carrying)
	checkDumps(t, []dumpCase{
		{"every carrier", once(carriers, java("v", 1, 2, 0, pinned)), "pinned likely", []string{"Rates.load"}},
		{"one of two carriers", once(carriers, java("v", 1, 1, 0, pinned)), "", nil},
		{
			"one is pinned in an initialiser, and the other waits for its class",
			[]string{
				carriers + initialising,
				java("ForkJoinPool-1-worker", 1, 2, 1, carrying) + initialising,
			},
			"pinned likely", []string{"Rates.<clinit>", "static initialiser"},
		},
		{"carriers that use no CPU", twice(carriers), "pinned likely", nil},
		{"carriers that work", []string{carriers, java("ForkJoinPool-1-worker", 1, 2, 900, carrying)}, "", nil},
	})
}

func TestBurningThreads(t *testing.T) {
	const spin = "shop.Coupons.match" + asWorker
	resting := java("web", 2, 4, 0, isIdle)
	checkDumps(t, []dumpCase{
		{
			"one worker burns while the others rest",
			[]string{
				java("web", 1, 1, 0, spin) + resting,
				java("web", 1, 1, 1500, "java.lang.String.trim "+spin) + resting,
			},
			"hot-thread likely", []string{"web-1", "50%", "Coupons.match"},
		},
		{"all work", []string{java("web", 1, 4, 0, spin), java("web", 1, 4, 1500, spin)}, "", []string{"profile"}},
		{"all burn", []string{java("web", 1, 4, 0, spin), java("web", 1, 4, 2900, spin)}, "hot-thread possible", nil},
	})
}

func TestThreadLeaks(t *testing.T) {
	const timer = "java.lang.Object.wait java.util.TimerThread.mainLoop"
	var executors []string
	for i := range 50 {
		executors = append(executors, strings.Replace(java(fmt.Sprintf("pool-%d-thread", i), 1, 1, 0, isIdle),
			"#", fmt.Sprint("#", i+1), 1))
	}
	checkDumps(t, []dumpCase{
		{"timers", once(java("Timer", 1, 50, 0, timer)), "thread-leak likely", []string{"50 threads named Timer-N"}},
		{"a few timers", twice(java("Timer", 1, 30, 0, timer)), "", nil},
		{
			"a few timers that grow",
			[]string{java("Timer", 1, 18, 0, timer), java("Timer", 1, 24, 0, timer), java("Timer", 1, 30, 0, timer)},
			"thread-leak likely", []string{"rose by 12 in 6s"},
		},
		{"executors", once(executors...), "thread-leak likely", []string{"50 different executors"}},
		{"one large executor", once(java("web", 1, 1200, 0, isIdle)), "", nil},
	})
}

func TestALoggedRejectionSaysWhy(t *testing.T) {
	for kind, want := range map[watch.RejectionKind]string{
		watch.RejectedTimeout:      "saturated p",
		watch.RejectedShutDown:     "shut-down p",
		watch.RejectedNoConnection: "cannot-connect p",
	} {
		pool := fullPool("p", watch.JDKKind)
		pool.Rejection.Kind = kind
		got := summarise(watch.Snapshot{Capabilities: &watch.Capabilities{}, Pools: []watch.Pool{pool}})
		if got != want {
			t.Errorf("%s: got %q, want %q", kind, got, want)
		}
	}
}

func TestPollersAreToldFromStuckWorkers(t *testing.T) {
	const (
		inTake  = inPark + "java.util.concurrent.LinkedBlockingQueue.take "
		inLatch = inPark + "java.util.concurrent.CountDownLatch.await "
		inWrite = "java.io.FileOutputStream.writeBytes shop.Audit.log" + asWorker
		inSpin  = "com.lmax.disruptor.BusySpinWaitStrategy.waitFor com.lmax.disruptor.BatchEventProcessor.run"
	)
	pool := func(frames string) []string { return twice(java("p", 1, 4, 0, frames+asWorker)) }
	checkDumps(t, []dumpCase{
		{"a poller rests", pool(inSleep + "shop.Poller.pause shop.Poller$1.run"), "", nil},
		{"a poller's work sleeps", pool(inSleep + "shop.Pay.retry shop.Poller.run"), "pool-blocked likely", nil},
		{"a task polls for a result", pool(inSleep + "shop.Pay.poll shop.Pay.run"), "pool-blocked likely", nil},
		{"a consumer rests", pool(inSleep + "shop.MailConsumer.run"), "", nil},
		{"a consumer's handler sleeps", pool(inSleep + "shop.MailConsumer.onMessage"), "pool-blocked likely", nil},
		{
			"a client reads its connections", pool(inRead + "io.nats.NatsConnectionReader.run"),
			"", []string{"Nothing has moved"},
		},
		{"a library awaits an answer", pool(inRead + "org.apache.http.Client.execute"), "stuck-reading likely", nil},
		{
			"an answer comes through a queue",
			pool(inTake + "com.sun.jndi.ldap.Connection.readReply shop.Users.find"),
			"pool-blocked likely", nil,
		},
		{
			"a container's listeners read",
			twice(java("c", 1, 4, 0, inRead+"shop.Mail.send org.springframework.C$AsyncMessageListenerInvoker.run")),
			"stuck-reading likely", nil,
		},
		{
			"a relocated Jetty selects",
			twice(java("qtp1", 1, 4, 0, "sun.nio.ch.SelectorImpl.select shaded.QueuedThreadPool.runJob")),
			"", nil,
		},
		{"a long poll reads", pool(inRead + "redis.clients.jedis.Jedis.xreadGroup shop.Jobs.run"), "", nil},
		{"a long poll has a future", pool(inFuture + "org.springframework.Lists.bRPop shop.Jobs.run"), "", nil},
		{
			"requests wait for a queue",
			twice(java("http-nio-80-exec", 1, 4, 0, inTake+"shop.Parsers.borrow"+asWorker)),
			"pool-blocked likely", []string{"Parsers.borrow"},
		},
		{"writes to a file stay", twice(java("p", 1, 4, 0, inWrite)), "pool-blocked likely", []string{"no CPU"}},
		{"writes to a file move", []string{java("p", 1, 4, 0, inWrite), java("p", 1, 4, 90, inWrite)}, "", nil},
		{"a task's own loop may rest on a latch", pool(inLatch + "shop.Service.run"), "pool-blocked possible", nil},
		{"a task's call awaits a latch", pool(inLatch + "shop.Pay.send shop.Pay.run"), "pool-blocked likely", nil},
		{"a wait spins by design", []string{java("p", 1, 1, 0, inSpin), java("p", 1, 1, 3000, inSpin)}, "", nil},
	})
}

func TestADumpWithNoCPUTimesCannotShowThatWorkersHaveStayed(t *testing.T) {
	pool := func(frames string) []string {
		return twice(strings.ReplaceAll(java("p", 1, 4, 0, frames+asWorker), " cpu=0.00ms", ""))
	}
	checkDumps(t, []dumpCase{
		{"all in a read", pool(inRead + "shop.Prices.quote"), "stuck-reading likely", nil},
		{
			"most in a read",
			twice(pool(inRead + "shop.Prices.quote")[0], java("p", 5, 5, 0, isIdle)), "stuck-reading possible", nil,
		},
		{"asleep", pool(inSleep + "shop.Pay.retry"), "pool-blocked possible", nil},
		{"waiting for futures", pool(inFuture + "shop.Page.show"), "starvation possible", nil},
		{"running", pool("shop.Coupons.match"), "", []string{"Coupons.match", "no CPU times"}},
	})
}

func TestWaitsThatTheJVMCallsRunning(t *testing.T) {
	const (
		inChannel = "sun.nio.ch.SocketDispatcher.read0 sun.nio.ch.SocketDispatcher.read shop.Feed.next"
		inPipe    = "java.io.FileInputStream.readBytes shop.Convert.run" + asWorker
		inReceive = "java.net.DatagramSocket.receive shop.Syslog.run" + asWorker
	)
	checkDumps(t, []dumpCase{
		{
			"a blocking channel", twice(java("p", 1, 4, 0, inChannel+asWorker)),
			"stuck-reading likely", []string{"reading from a socket", "Feed.next"},
		},
		{"an event loop's channel", once(java("loop", 1, 4, 0, inChannel+asLoop)), "", nil},
		{"a pipe that may only be listened to", twice(java("p", 1, 4, 0, inPipe)), "", []string{"Nothing has moved"}},
		{"requests in any native call", twice(java("http-nio-80-exec", 1, 4, 0, inPipe)), "pool-blocked likely", nil},
		{
			"a lock's owner writes a file",
			once(java("a", 1, 1, 0, "java.io.FileOutputStream.writeBytes shop.Log.add +a"),
				java("b", 1, 4, 0, "shop.Log.add -a")),
			"lock-convoy possible", []string{"a file or a pipe"},
		},
	})
	if s := judged(t, twice(java("p", 1, 4, 0, inReceive))); len(s.Findings)+len(s.Doubts) > 0 {
		t.Errorf("listeners for datagrams have the findings %v and the doubts %v", s.Findings, s.Doubts)
	}
}

func TestFuturesThatAreNoPoolsWork(t *testing.T) {
	const (
		inSend  = inFuture + "jdk.internal.net.http.HttpClientImpl.send shop.Prices.quote"
		inRedis = inFuture + "io.lettuce.core.protocol.AsyncCommand.await com.sun.proxy.$Proxy9.blpop shop.Jobs.run"
		cache   = "com.google.common.cache.LocalCache$Segment."
	)
	checkDumps(t, []dumpCase{
		{"an answer", twice(java("p", 1, 4, 0, inSend+asWorker)), "stuck-reading likely", []string{"Prices.quote"}},
		{"a long poll", twice(java("p", 1, 4, 0, inRedis+asWorker)), "", nil},
		{
			"an answer under a lock",
			once(java("a", 1, 1, 0, inSend+" +a"), java("b", 1, 1, 0, "shop.Prices.clear -a"+asWorker)),
			"", nil,
		},
		{
			"a cache's loader",
			twice(java("p", 1, 7, 0, inFuture+cache+"waitForLoadingValue shop.Page.show"+asWorker),
				java("p", 8, 8, 0, inRead+"shop.Rates.load "+cache+"loadSync shop.Page.show"+asWorker)),
			"pool-blocked likely", []string{"7 of 8", "p-8, is reading from a socket in Rates.load"},
		},
	})
}

func TestClassInitialisation(t *testing.T) {
	// JDK 8 tells of the wait only in the header, and does not name the class.
	unnamed := func(name, frames string) string {
		return strings.Replace(java(name, 1, 1, 0, frames), " runnable", " in Object.wait()", 1)
	}
	named := func(name, frames, class string) string {
		return strings.TrimSuffix(java(name, 1, 1, 0, frames), "\n") +
			"\t- waiting on the Class initialization monitor for " + class + "\n\n"
	}
	checkDumps(t, []dumpCase{
		{
			"each initialiser waits for the other",
			once(unnamed("a", "shop.A.<clinit>"), unnamed("b", "shop.B.<clinit>")), "deadlock certain", nil,
		},
		{
			"a class waits for its subclass",
			once(named("a", "shop.Base.<clinit>", "shop.Sub"), named("b", "shop.Page.show", "shop.Base")),
			"likely-deadlock likely", []string{"shop.Sub"},
		},
		{
			"a class waits for a subclass that is not named",
			once(unnamed("a", "shop.Base.<clinit>"), unnamed("b", "shop.Page.show")), "likely-deadlock likely", nil,
		},
		{
			"an initialiser is under way",
			once(java("a", 1, 1, 0, "shop.A.<clinit>"), unnamed("b", "shop.B.<clinit>")), "", nil,
		},
		{
			"an initialiser has just been notified",
			once(unnamed("a", "java.lang.Object.wait shop.A.<clinit>"), java("b", 1, 1, 0, "shop.B.<clinit>")), "", nil,
		},
	})
}

func TestAPoolOfOneStarvesOnlyIfNoOtherThreadRunsATask(t *testing.T) {
	const asTask = " java.util.concurrent.FutureTask.run" + asWorker
	solo := java("solo", 1, 1, 0, inFuture+"shop.Batch.run"+asTask)
	idle := java("other", 1, 3, 0, isIdle)
	checkDumps(t, []dumpCase{
		{"none does", twice(solo, idle), "starvation possible", []string{"The only worker of solo"}},
		{"in one dump", once(solo, idle), "", nil},
		{"one does", twice(solo, idle, java("x", 1, 1, 0, inRead+"shop.Rates.load"+asTask)), "", nil},
	})
}
