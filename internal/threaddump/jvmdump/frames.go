package jvmdump

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

var (
	idle       = threaddump.Wait{State: watch.Idle}
	reading    = threaddump.Wait{State: watch.Reading, Detail: "a socket", Deaf: true}
	connecting = threaddump.Wait{State: watch.Waiting, Detail: "a socket to connect", Deaf: true}
	sleeping   = threaddump.Wait{State: watch.Sleeping}
	blocked    = threaddump.Wait{State: watch.Blocked}
	future     = threaddump.Wait{State: watch.Waiting, Reason: watch.AwaitsFuture, Detail: watch.AwaitsFuture.String()}
	connection = threaddump.Wait{State: watch.Waiting, Reason: watch.AwaitsConnection, Detail: watch.AwaitsConnection.String()}
)

// These tables have a class, without its package, and a method.
var (
	// idleLoops are where a thread waits for work, however it waits.
	idleLoops = strings.Fields(`ThreadPoolExecutor.getTask ForkJoinPool.awaitWork QueuedThreadPool.idleJobPoll
		QueuedThreadPool$Runner.idleJobPoll ReservedThreadExecutor$ReservedThread.reservedWait ReservedThreadExecutor$ReservedThread.waitForTask
		Reference.waitForReferencePendingList ReferenceQueue.remove ReferenceQueue.remove0 NioEventLoop.select EpollEventLoop.epollWait
		EpollEventLoop.epollWaitNoTimerChange ServerSocket.implAccept ServerSocketChannelImpl.accept Poller.pollerLoop Poller.pollLoop
		Poller.subPollerLoop Poller.updateLoop VirtualThread.takeVirtualThreadListToUnblock StandardServer.await`)
	// idleParkers are idle only when they park directly, since they also run the work.
	idleParkers = strings.Fields(`TimerThread.mainLoop ForkJoinPool.runWorker SimpleThreadPool$WorkerThread.run
		Reference.tryHandlePending DelayScheduler.loop NioEndpoint$Poller.run`)
	parks = []string{
		"Unsafe.park", "LockSupport.park", "Object.wait", "VirtualThread.park", "VirtualThread.yieldContinuation", "Continuation.yield",
		"System$1.parkVirtualThread", "System$2.parkVirtualThread", "VirtualThreads.park",
		"EPoll.wait", "EPollArrayWrapper.", "EPollSelectorImpl.", "KQueue.poll", "KQueueSelectorImpl.", "SelectorImpl.",
	}
	// outside are waits in which the thread's state may well be RUNNABLE.
	outside = map[string]threaddump.Wait{
		"SocketInputStream.socketRead0": reading, "NioSocketImpl.implRead": reading, "SocketChannelImpl.blockingRead": reading,
		"PlainSocketImpl.socketConnect": connecting, "NioSocketImpl.connect": connecting, "Thread.sleep": sleeping,
	}
	// whileParked say what a thread is parked for. The innermost wins.
	whileParked = map[string]threaddump.Wait{
		"ReentrantLock.lock": blocked, "ReentrantLock.lockInterruptibly": blocked, "ReentrantLock.tryLock": blocked,
		"ReentrantReadWriteLock$ReadLock.lock": blocked, "ReentrantReadWriteLock$WriteLock.lock": blocked,

		"FutureTask.awaitDone": future, "CompletableFuture.waitingGet": future, "CompletableFuture.timedGet": future,
		"ForkJoinTask.awaitDone": future, "ForkJoinTask.externalAwaitDone": future, "AbstractFuture.get": future,

		"ConcurrentBag.borrow": connection, "GenericObjectPool.borrowObject": connection, "GenericKeyedObjectPool.borrowObject": connection,
		"AbstractConnPool.getPoolEntryBlocking": connection, "ConnectionPool.borrowConnection": connection, "StrictConnPool$1.get": connection,
		"DruidDataSource.takeLast": connection, "DruidDataSource.pollLast": connection, "BasicResourcePool.awaitAvailable": connection,

		"HystrixCommand.execute": {State: watch.Waiting, Detail: "a Hystrix command"},
		"Semaphore.acquire":      {State: watch.Waiting, Detail: "a permit"},
	}
)

// libraries are the packages whose frames are not the application's.
var libraries = strings.Fields(`java. javax. jakarta. jdk. sun. com.sun. kotlin. kotlinx. scala. groovy. org.apache. org.springframework.
	org.eclipse. org.hibernate. org.jboss. org.quartz. org.postgresql. org.mariadb. org.xnio. org.slf4j. com.mysql. com.mongodb. oracle.
	com.microsoft.sqlserver. com.netflix. com.zaxxer. com.mchange. com.alibaba.druid. com.google.common. com.fasterxml. ch.qos. feign.
	rx. reactor. okhttp3. okio. retrofit2. redis.clients. io.netty. io.undertow. io.grpc. io.lettuce. io.micrometer. io.opentelemetry.
	io.github.resilience4j.`)

// A shape is a stack, and what it tells.
type shape struct {
	watch.Stack
	wait threaddump.Wait
	// executor is the kind of pool that it shows its thread to be in, if any.
	executor watch.PoolKind
}

func shapeOf(frames []string) *shape {
	s, methods := &shape{}, make([]string, len(frames))
	for i, frame := range frames {
		function, place, _ := strings.Cut(frame, "(")
		// The module comes before the function in JSON, and before the file in text.
		function, place = afterLast(function, "/"), strings.TrimSuffix(afterLast(place, "/"), ")")
		s.Frames = append(s.Frames, watch.Frame{Function: function, Location: place})
		if s.Place == (watch.Frame{}) && !hasAnyPrefix(function, libraries) {
			s.Place = s.Frames[i]
		}
		methods[i] = function[strings.LastIndexByte(function[:max(strings.LastIndexByte(function, '.'), 0)], '.')+1:]
		switch methods[i] {
		case "ThreadPoolExecutor.runWorker":
			s.executor = "jdk"
		case "ForkJoinWorkerThread.run":
			s.executor = "fork-join"
		case "VirtualThread.run":
			s.executor = watch.VirtualThreadsKind
		}
	}
	s.wait = waitIn(methods)
	return s
}

func waitIn(methods []string) threaddump.Wait {
	parker := slices.IndexFunc(methods, func(m string) bool { return !hasAnyPrefix(m, parks) })
	if slices.ContainsFunc(methods, func(m string) bool { return slices.Contains(idleLoops, m) }) ||
		parker > 0 && slices.Contains(idleParkers, methods[parker]) {
		return idle
	}
	for _, method := range methods {
		if wait, tells := outside[method]; tells {
			return wait
		}
		if wait, tells := whileParked[method]; tells && parker != 0 {
			return wait
		}
	}
	if parker != 0 {
		return threaddump.Wait{State: watch.Waiting, Detail: "a signal"}
	}
	return threaddump.Wait{State: watch.Running}
}

func afterLast(text, mark string) string { return text[strings.LastIndex(text, mark)+1:] }

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
