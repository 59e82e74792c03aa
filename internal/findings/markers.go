package findings

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// markers are the functions that tell one thing about a thread that is in any of them. A pattern is the end of a
// function's name or, if the pattern ends in "*", the start.
type markers []string

func (m *markers) match(frame watch.Frame) bool {
	return slices.ContainsFunc(*m, func(pattern string) bool {
		if prefix, isPrefix := strings.CutSuffix(pattern, "*"); isPrefix {
			return strings.HasPrefix(frame.Function, prefix)
		}
		return strings.HasSuffix(frame.Function, pattern)
	})
}

var (
	// runtimeCode says how a thread waits, but not for whom.
	runtimeCode = &markers{"java.*", "jdk.*", "sun.*", "internal/*", "sync.*", "time.*", "net.*", "bufio.*", "io.*"}

	// jdkCode is the JVM's part of runtimeCode, whose "io.*" would match libraries such as io.nats.
	jdkCode = &markers{"java.*", "jdk.*", "sun.*"}

	// workerLoops run the tasks of the executors that are not the JDK's.
	workerLoops = &markers{
		".QueuedThreadPool.runJob", ".QueuedThreadPool$Runner.run", ".EnhancedQueueExecutor$ThreadBody.run",
		".SimpleThreadPool$WorkerThread.run", ".AbstractThreadPool$Worker.run", ".ExecuteThread.execute",
		".CoroutineScheduler$Worker.executeTask", "com.ibm.ws.util.ThreadPool$Worker.run",
		"$AsyncMessageProcessingConsumer.run", "$AsyncMessageListenerInvoker.run", "$ListenerConsumer.run",
	}

	// listeners wait for whatever comes next, so a thread is there for as long as nothing happens.
	listeners = &markers{
		"Queue.take", "Queue.poll", "Deque.take", "Deque.takeFirst", "Deque.poll", "Deque.pollFirst",
		".SelectorImpl.select", "WatchService.take", "WatchService.poll", ".KafkaConsumer.poll",
		".JedisPubSub.process", ".JedisPubSubBase.process", ".AMQConnection$MainLoop.run",
		"Consumer.receive", "ListenerContainer.receiveMessage", "SqsClient.receiveMessage",
		"AmazonSQSClient.receiveMessage", ".blpop", ".brpop", ".DatagramSocket.receive", "DatagramChannelImpl.receive",
		".ProcessingSequenceBarrier.waitFor", "SocketMuxer.processSockets",
		".brpoplpush", ".blmove", ".bzpopmin", ".xread", ".xreadGroup", ".xreadgroup", ".bLPop", ".bRPop",
		".bRPopLPush", ".bLMove", ".xRead", ".xReadGroup", ".PollWorkflowTaskQueue", ".PollActivityTaskQueue",
		"cmdable.BLPop", "cmdable.BRPop", "cmdable.BRPopLPush", "cmdable.BLMove", "cmdable.XRead",
		"cmdable.XReadGroup", "(*PubSub).ReceiveTimeout", "sqs.(*Client).ReceiveMessage", "sqs.(*SQS).ReceiveMessage",
		"sqs.(*SQS).ReceiveMessageWithContext", ".WaitForNotification", ".PgConnection.getNotifications",
		".pollWorkflowTaskQueue", ".pollActivityTaskQueue", ".pollForActivityTask", ".pollForDecisionTask",
		".ConsumerBase.receive", ".MQQueue.get", ".IMAPFolder.idle", ".ConsulCatalogWatch.catalogServicesWatch",
		".ConfigWatch.watchConfigKeyValues", "$LongPollingRunnable.run", ".doLongPollingRefresh",
		"$ServerMonitorRunnable.run", ".MongoChangeStreamCursorImpl.hasNext", ".MongoChangeStreamCursorImpl.next",
		".DefaultServerMonitor$ServerMonitor.run",
	}

	// queuedReplies are requests whose answers come through a queue, so that they look like listeners.
	queuedReplies = &markers{"com.sun.jndi.ldap.Connection.readReply", ".ThreadlessExecutor.waitAndDrain"}

	// jdkWorkerLoop is at the bottom of the stack of a JDK executor's worker, unless the stack was shortened.
	jdkWorkerLoop = &markers{"java.util.concurrent.ThreadPoolExecutor.runWorker"}

	// busyWaits spin by design while there is no work.
	busyWaits = &markers{"WaitStrategy.waitFor", "IdleStrategy.idle"}

	// fileCalls are native, so a thread that a disk or a full pipe holds up in one reads as running.
	fileCalls = &markers{
		"java.io.FileOutputStream.writeBytes", "java.io.FileOutputStream.open0", "java.io.FileInputStream.open0",
		"java.io.UnixFileSystem.*", "sun.nio.fs.UnixNativeDispatcher.*", "sun.nio.ch.FileChannelImpl.*",
	}

	// channelReads are native too. Nothing in a stack tells a channel that blocks from one that does not.
	channelReads = &markers{"sun.nio.ch.SocketDispatcher.read"}

	// cacheWaits are where a thread waits for the value that another thread makes in one of cacheLoads.
	cacheWaits = &markers{".LocalCache$Segment.waitForLoadingValue"}
	cacheLoads = &markers{".LocalCache$Segment.loadSync"}

	// sqlWatchers each last until a result or a transaction of database/sql is closed.
	sqlWatchers = &markers{"database/sql.(*Rows).awaitDone", "database/sql.(*Tx).awaitDone"}

	// awaitedCalls park a thread until other work is done, although no future is seen.
	awaitedCalls = &markers{
		".CountDownLatch.await", ".Semaphore.acquire", "Queue.put", ".Thread.join", ".Process.waitFor",
		".ProcessImpl.waitFor", ".DefaultPromise.await", ".DefaultPromise.awaitUninterruptibly",
		".BlockingCoroutine.joinBlocking", ".ClientCalls.blockingUnaryCall", ".Semaphore.tryAcquire",
		".Semaphore.acquireUninterruptibly", "Queue.offer", "Deque.putLast", ".CyclicBarrier.await",
		".KafkaProducer.send", ".LocalCache$Segment.waitForLoadingValue",
	}

	// signals are the awaitedCalls in which a long-lived task may also rest, until there is work or it is stopped.
	signals = &markers{".CountDownLatch.await", ".Semaphore.acquire", ".Semaphore.tryAcquire"}

	// remoteCalls wait for the answer to a request, whereas any other read may only be listening.
	remoteCalls = &markers{
		"net/http.(*Client).do", "net/http.(*Transport).RoundTrip", "database/sql.*", "github.com/jackc/pgx*",
		"(*baseClient).process", "redis.(*conn).Do", "redis.(*conn).DoWithTimeout", "net/smtp.*", "io.ReadAll",
		"google.golang.org/grpc.invoke", ".HttpClientImpl.send", ".AsyncCommand.await", ".CommandAsyncService.get",
		".HttpURLConnection.getInputStream", "org.apache.http.*", "org.apache.hc.*", "okhttp3.internal.http.*",
		"org.postgresql.jdbc.*", "com.mysql.*", "org.mariadb.*", "oracle.jdbc.*", "com.microsoft.sqlserver.*",
	}

	// asyncTasks run work whose result another thread may wait for.
	asyncTasks = &markers{"java.util.concurrent.CompletableFuture$Async*", ".FutureTask.run", ".ForkJoinTask.doExec"}

	// A FutureTask is completed by the thread that runs it, whereas any thread may complete another kind of future.
	taskWaits = &markers{"java.util.concurrent.FutureTask.awaitDone"}
	taskRuns  = &markers{"java.util.concurrent.FutureTask.run"}

	// eventLoops each serve many connections on one thread.
	eventLoops = &markers{
		".NioEventLoop.run", ".EpollEventLoop.run", ".KQueueEventLoop.run", ".IOUringEventLoop.run",
		".SingleThreadIoEventLoop.run", "org.xnio.nio.WorkerThread.run", ".AbstractIOReactor.execute",
		".SingleCoreIOReactor.doExecute", "io.netty.channel.nio.NioEventLoop.processSelectedKey",
	}

	// selectors are where an event loop waits for events.
	selectors = &markers{".SelectorImpl.lockAndDoSelect", ".SelectorImpl.select", ".SingleThreadEventExecutor.takeTask"}

	// clientThreads are started one for each client or timer, and end only when their owner is closed.
	clientThreads = &markers{
		".HttpClientImpl$SelectorManager.run", ".TimerThread.mainLoop", ".IdleConnectionEvictor$1.run",
		".IdleConnectionEvictor.lambda$new$0", ".AbstractMultiworkerIOReactor.execute", "producer.internals.Sender.run",
		".KafkaAdminClient$AdminClientRunnable.run", ".ClientCnxn$SendThread.run", ".AMQConnection$MainLoop.run",
		".HashedWheelTimer$Worker.run", "database/sql.(*DB).connectionOpener", "pgxpool.(*Pool).backgroundHealthCheck",
	}

	readLocks  = &markers{"sync.(*RWMutex).RLock"}
	writeLocks = &markers{"sync.(*RWMutex).Lock"}
)

// A connectionKind is what a pool of connections connects to.
type connectionKind struct {
	name string
	// lenders are where a thread waits for such a connection, and users where a thread must have one.
	lenders, users *markers
}

var connectionKinds = []connectionKind{
	{
		name: "a database connection",
		lenders: &markers{
			"com.zaxxer.hikari.*", "com.alibaba.druid.*", "com.mchange.*", "org.apache.tomcat.jdbc.*",
			"org.apache.commons.dbcp*", "org.apache.tomcat.dbcp.*", "database/sql.*", "github.com/jackc/*",
			"io.agroal.*", "org.jboss.jca.*", "oracle.ucp.*",
		},
		users: &markers{
			"org.postgresql.*", "com.mysql.*", "org.mariadb.*", "oracle.jdbc.*", "com.microsoft.sqlserver.*",
			"org.h2.*",
			"com.zaxxer.hikari.pool.Proxy*", ".invokeWithinTransaction", ".TransactionTemplate.execute",
			".JdbcTemplate.execute", "database/sql.(*DB).query", "database/sql.(*DB).exec", "database/sql.(*Tx).Commit",
			"database/sql.withLock", "database/sql.(*Rows).Next", "github.com/jackc/pgx*", "gorm.(*DB).Transaction",
		},
	},
	{
		name:    "an HTTP connection",
		lenders: &markers{"org.apache.http.*", "org.apache.hc.*", "net/http.(*Transport).getConn"},
		users:   &markers{"org.apache.http.*", "org.apache.hc.*", "Conn).roundTrip", "net/http.(*bodyEOFSignal).Read"},
	},
	{name: "a Redis connection", lenders: goRedis, users: goRedis},
	{name: "a Redis connection", lenders: redigo, users: redigo},
	{name: "a Redis connection", lenders: jedis, users: jedis},
}

var (
	goRedis = &markers{"github.com/redis/go-redis/*", "github.com/go-redis/*"}
	redigo  = &markers{"github.com/gomodule/redigo/*"}
	jedis   = &markers{"redis.clients.*"}
)

// otherConnections is the kind of a pool that is none of connectionKinds.
var otherConnections = connectionKind{name: "a connection", users: &markers{}}
