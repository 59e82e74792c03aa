package loglines_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/threaddump/loglines"
)

const (
	executor = "java.util.concurrent.ThreadPoolExecutor@7d[Running, pool size = 8, active threads = 7, " +
		"queued tasks = 50, completed tasks = 4]"
	jdk    = "RejectedExecutionException: Task x.Y@1 rejected from " + executor
	spring = "TaskRejectedException: Executor [" + executor + "] did not accept task: x.Y@1"
	hikari = "x.Helper : orders - Connection is not available, request timed out after 30001ms"
	dubbo  = "Thread pool is EXHAUSTED! Thread Name: Dubbo-10.0.0.1:20880, Pool Size: 10 (active: 10, core: 5, " +
		"max: 10, largest: 10), Task: 113 (completed: 100), Executor status:(isShutdown:false, isTerminated:false"
	hystrix        = "x.Y: Stock#get(String) could not be queued for execution and fallback failed."
	threshold      = "x.Y: Rejected command because thread-pool queueSize is at rejection threshold."
	bulkhead       = "Bulkhead 'mail out' is full and does not permit further calls"
	jdkSample      = "ThreadPoolExecutor@7d full 7/8 50"
	reactorFull    = "Pending acquire queue has reached its maximum size of 32"
	reactorTimeout = "Pool#acquire(Duration) has been pending for more than the configured timeout of 45000ms"
	unknown        = " unknown/unknown unknown"
)

// wants has, for each log, every sample's name, kind of rejection, busy workers, size and queue.
var wants = map[string]string{
	jdk:    "ThreadPoolExecutor@7d full 7/8 50",
	spring: "ThreadPoolExecutor@7d full 7/8 50",
	strings.Replace(jdk, "Running", "Terminated", 1):    "ThreadPoolExecutor@7d shut-down 7/8 50",
	strings.Replace(jdk, "Running", "Shutting down", 1): "ThreadPoolExecutor@7d shut-down 7/8 50",
	spring + "\nCaused by: " + jdk:                      "ThreadPoolExecutor@7d full 7/8 50",
	jdk + "\n" + jdk:                                    jdkSample + "; " + jdkSample,
	"INFO the pool is " + executor:                      "",
	jdk[:len(jdk)-20]:                                   "",

	hikari + ".": "orders timeout" + unknown,
	hikari + " (total=10, active=10, idle=0, waiting=87)":                       "orders timeout 10/10 87",
	hikari + " (total=0, active=0, idle=0, waiting=3)":                          "orders no-connection 0/0 3",
	"orders - Timeout failure stats (total=9, active=9, idle=0, waiting=2)":     "orders timeout 9/9 2",
	"03:04:05 " + hikari + " (total=1, active=1, idle=0, waiting=2)\n" + hikari: "orders timeout 1/1 2",

	hikari + "\n\tat a.B.c(B.java:1)\nCaused by: x.ConnectException": "orders no-connection" + unknown,
	hikari + "\nanother entry\nCaused by: x.ConnectException":        "orders timeout" + unknown,

	"x.Y: Timeout after 30001ms of waiting for a connection.":                "HikariCP timeout" + unknown,
	"x.Y: wait millis 60004, active 60, maxActive 60, creating 0":            "Druid timeout 60/60 unknown",
	"x.Y: wait millis 60004, active 2, maxActive 60, creating 1":             "Druid no-connection 2/2 unknown",
	"in 30 seconds, none available[size:80; busy:79; idle:0; lastwait:3].":   "tomcat-jdbc timeout 79/80 unknown",
	"x.Y: Timeout waiting for idle object":                                   "commons-pool full" + unknown,
	"x.Y: Timeout waiting for connection from pool":                          "HttpClient full" + unknown,
	"x.Y: Sorry, acquisition timeout!":                                       "Agroal timeout" + unknown,
	"x.RejectedExecutionException: event executor terminated":                "netty-event-loop shut-down" + unknown,
	"on EsThreadPoolExecutor[name = write, queue capacity = 50, " + executor: jdkSample,

	"Unable to fetch a connection, none available[8 in use].":                       "tomcat-jdbc full 8/8 unknown",
	"x.NoSuchElementException: Pool exhausted":                                      "commons-pool full" + unknown,
	"x.ConnectionRequestTimeoutException: Timeout deadline: 3":                      "HttpClient full" + unknown,
	"x.TimeoutValueException: Timeout deadline: 3":                                  "",
	"An attempt by a client to checkout a Connection has timed out.":                "c3p0 timeout" + unknown,
	"IJ000655: No managed connections available within configured blocking timeout": "IronJacamar full" + unknown,

	dubbo: "Dubbo-10.0.0.1:20880 full 10/10 3",
	strings.Replace(dubbo, "isShutdown:false", "isShutdown:true", 1): "Dubbo-10.0.0.1:20880 shut-down 10/10 3",

	hystrix:                               "Stock#get(String) full" + unknown,
	hystrix + "\nCaused by: " + jdk:       "Stock#get(String) full 7/8 50",
	hystrix + "\nCaused by: " + threshold: "Stock#get(String) queue-full" + unknown,
	threshold:                             "a Hystrix pool queue-full" + unknown,
	"x.Y: stock could not acquire a semaphore for execution and": "stock full" + unknown,

	bulkhead:       "mail out full" + unknown,
	reactorFull:    "reactor-netty queue-full unknown/unknown 32",
	reactorTimeout: "reactor-netty timeout" + unknown,
}

func read(t *testing.T, text string) []loglines.Sample {
	t.Helper()
	samples, err := loglines.Read(text)
	if err != nil {
		t.Fatal(err)
	}
	return samples
}

func TestEachMessageGivesItsPoolsState(t *testing.T) {
	for text, want := range wants {
		var got []string
		for _, sample := range read(t, text) {
			p := sample.Pool
			got = append(got, fmt.Sprintf("%s %s %v/%v %v", p.Name, p.Rejection.Kind, p.Active, p.Size, p.Queued))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\ngot %q, want %q", text, got, want)
		}
	}
}

func TestThePlaceIsTheApplicationsInnermostFrame(t *testing.T) {
	const trace = "\n\tat java.base/java.util.X.y(X.java:1) ~[na:na]\n\tat shop.Cart.add(Cart.java:2) ~[classes/:na]\n"
	for text, want := range map[string]string{
		jdk + trace: "shop.Cart.add  Cart.java:2",
		jdk + strings.ReplaceAll(trace, "\t", "web-1 | \t"):                "shop.Cart.add  Cart.java:2",
		"x.Y" + trace + "\tat shop.Web.get(Web.java:3)\nCaused by: " + jdk: "shop.Cart.add  Cart.java:2",
		"x.Y" + trace + "Caused by: x.Z\n\t... 2 more\nCaused by: " + jdk:  "shop.Cart.add  Cart.java:2",
		"x.Y" + trace + "another entry\nCaused by: " + jdk:                 "",
		jdk + "\nanother entry" + trace:                                    "",
	} {
		if got := read(t, text)[0].Pool.Rejection.Place.String(); got != want {
			t.Errorf("%s\ngot %q, want %q", text, got, want)
		}
	}
}

func TestASampleHasTheTimeOfItsEntry(t *testing.T) {
	for _, times := range [][2]string{
		{"2026-01-02 03:04:05,100", "2026-01-02 03:04:07,600"},
		{"2026-01-02T03:04:05.1Z", "2026-01-02T04:04:07.6+01:00"},
		{"[2026/01/02 03:04:05.1]", "[2026/01/02 03:04:07.6]"},
		{"31-Jan-2026 23:59:59.0", "01-Feb-2026 00:00:01.5"},
		{"INFO 23:59:59.0", "INFO 00:00:01.5"},
	} {
		samples := read(t, times[0]+" ERROR failed\n"+bulkhead+"\n"+times[1]+" "+bulkhead)
		if len(samples) != 2 || samples[1].Logged.Sub(samples[0].Logged) != 2500*time.Millisecond {
			t.Errorf("%q gives %+v", times, samples)
		}
	}
}

func FuzzRead(f *testing.F) {
	for text := range wants {
		f.Add("2026-01-02 03:04:05 ERROR\n" + text + "\n\tat a.B.c(B.java:1)\n")
	}
	f.Fuzz(func(t *testing.T, text string) {
		isFaulty := func(s loglines.Sample) bool {
			return s.Pool.Name == "" || s.Pool.Rejection.Kind == "" || s.Pool.Queued.Value < 0
		}
		if samples := read(t, text); slices.ContainsFunc(samples, isFaulty) {
			t.Errorf("%+v", samples)
		}
	})
}
