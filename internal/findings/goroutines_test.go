package findings_test

import (
	"fmt"
	"strings"
	"testing"
)

const mainGoroutine = "goroutine 1 [select]:\nmain.main()\n\t/main.go:1 +0x1\n\n"

// ownCreator gives each goroutine a creator of its own, which has gone.
const ownCreator = 0

// goroutines returns those numbered from first to last, as debug=2 prints them. A frame is FUNCTION or FUNCTION@LINE.
func goroutines(first, last int, status string, creator int, frames string) string {
	var text strings.Builder
	for id := first; id <= last; id++ {
		fmt.Fprintf(&text, "goroutine %d [%s]:\n", id, status)
		for frame := range strings.FieldsSeq(frames) {
			function, line, _ := strings.Cut(frame, "@")
			fmt.Fprintf(&text, "%s(0x1)\n\t/main.go:1%s +0x1\n", function, line)
		}
		parent := creator
		if creator == ownCreator {
			parent = 100_000 + id
		}
		fmt.Fprintf(&text, "created by main.search in goroutine %d\n\t/main.go:5 +0x1\n\n", parent)
	}
	return text.String()
}

// growing returns three dumps, with 10, 20 and 30 of each kind of goroutine.
func growing(kinds ...func(count int) string) []string {
	var dumps []string
	for count := 10; count <= 30; count += 10 {
		text := mainGoroutine
		for _, kind := range kinds {
			text += kind(count)
		}
		dumps = append(dumps, text)
	}
	return dumps
}

const inSocket = "internal/poll.(*pollDesc).waitRead "

func TestOrphanedGoroutines(t *testing.T) {
	const gone = 99
	senders := func(count int) string {
		return goroutines(101, 100+count, "chan send", ownCreator, "main.search.func1@2")
	}
	waiters := func(count int) string { return goroutines(101, 100+count, "select", ownCreator, "main.write") }
	readers := func(count int) string { return goroutines(201, 200+count, "IO wait", ownCreator, inSocket+"main.read") }
	counted := func(count int) string {
		return fmt.Sprintf("goroutine profile: total %d\n%[1]d @ 0x1\n#\t0x1\tmain.send+0x1\t/main.go:7\n", count)
	}
	checkDumps(t, []dumpCase{
		{
			"senders grow", growing(senders), "goroutine-leak likely",
			[]string{"20 suspected", "made in main.search (main.go:5)", "at least 6s", "rose by 20 in 6s"},
		},
		{
			"results that were never closed",
			once(mainGoroutine,
				goroutines(101, 130, "select, 9 minutes", ownCreator, "database/sql.(*Rows).awaitDone")),
			"goroutine-leak possible", []string{"sql.Rows"},
		},
		{"senders in one dump", once(mainGoroutine, senders(3)), "goroutine-leak possible", nil},
		{
			"the creator has gone on to its next request",
			once(mainGoroutine, goroutines(101, 130, "chan send", 1, "main.search.func1")),
			"goroutine-leak possible", nil,
		},
		{
			"the creator still collects",
			once(mainGoroutine, goroutines(2, 2, "running", 1, "main.search"),
				goroutines(101, 130, "chan send", 2, "main.search.func1")),
			"", nil,
		},
		{
			"the runtime's proof",
			once(mainGoroutine, goroutines(2, 2, "chan receive (leaked)", 1, "main.wait")),
			"goroutine-leak certain", nil,
		},
		{"workers", twice(mainGoroutine, goroutines(101, 200, "chan receive, 90 minutes", gone, "main.work")), "", nil},
		{"a generator", twice(mainGoroutine, goroutines(2, 2, "chan send, 90 minutes", gone, "main.ids")), "", nil},
		{
			"a queue for a semaphore",
			once(mainGoroutine, senders(30), goroutines(2, 3, "sleep", ownCreator, "time.Sleep main.search.func1@3")),
			"", nil,
		},
		{"waiters grow", growing(waiters), "goroutine-leak possible", nil},
		{"waiters grow with the connections", growing(waiters, readers), "", nil},
		{"a count grows", []string{counted(3000), counted(3010), counted(3020)}, "goroutine-leak possible", nil},
		{"a count stands", twice(counted(3000)), "", []string{"3000 goroutines have one stack"}},
	})
}

func TestStuckGoroutines(t *testing.T) {
	const inGRPC = "google.golang.org/grpc/internal/transport.(*Stream).waitOnHeader google.golang.org/grpc.invoke "
	callers := goroutines(11, 16, "select", 1, "net/http.(*persistConn).roundTrip net/http.(*Client).do main.work")
	readers := goroutines(11, 16, "IO wait", 1, inSocket+"main.work")
	labelled := "goroutine profile: total 3\n"
	for i := range 3 {
		labelled += fmt.Sprintf("1 @ 0x1\n# labels: {\"pool\":\"p\", \"worker\":\"p-%d\"}\n", i) +
			"#\t0x1\tnet/http.(*persistConn).roundTrip+0x1\t/a.go:1\n#\t0x1\tnet/http.(*Client).do+0x1\t/a.go:1\n\n"
	}
	checkDumps(t, []dumpCase{
		{"counted, so perhaps in the next call", twice(labelled), "", []string{"only counts"}},
		{"in one call", twice(mainGoroutine, callers), "stuck-reading likely", []string{"All 6 main.work workers"}},
		{
			"in the next call",
			[]string{mainGoroutine + callers, mainGoroutine + strings.ReplaceAll(callers, "(0x1)", "(0x2)")},
			"", nil,
		},
		{
			"in one gRPC call", twice(mainGoroutine, goroutines(11, 16, "select", 1, inGRPC+"main.work")),
			"stuck-reading likely", nil,
		},
		{
			"in a long poll over gRPC",
			twice(mainGoroutine, goroutines(11, 16, "select", 1, inGRPC+"a.(*client).PollActivityTaskQueue main.work")),
			"", nil,
		},
		{"listening", twice(mainGoroutine, readers), "", []string{"Nothing has moved"}},
		{
			"reading while work waits",
			twice(mainGoroutine, readers, goroutines(2, 2, "chan send", 1, "main.feed")),
			"stuck-reading possible", nil,
		},
	})
}

func TestGoLocks(t *testing.T) {
	const readLock = "sync.runtime_SemacquireRWMutexR sync.(*RWMutex).RLock "
	const lock = "sync.runtime_SemacquireMutex sync.(*Mutex).Lock "
	nested := goroutines(2, 2, "semacquire", 1, readLock+"main.(*shelf).count main.(*shelf).list")
	const writeLock = "sync.runtime_SemacquireRWMutex sync.(*RWMutex).Lock "
	writer := goroutines(3, 3, "semacquire", 1, writeLock+"main.(*shelf).clear")
	waiters := goroutines(11, 14, "semacquire", 1, lock+"main.load")
	checkDumps(t, []dumpCase{
		{"recursive", twice(mainGoroutine, nested, writer), "likely-deadlock likely", []string{"list", "clear"}},
		{
			"another reader has the lock",
			once(mainGoroutine, nested, writer, goroutines(4, 4, "running", 1, "main.(*shelf).scan")),
			"", nil,
		},
		{
			"a convoy",
			once(mainGoroutine, waiters, goroutines(2, 2, "IO wait", 1, inSocket+"main.load")),
			"lock-convoy possible", []string{"goroutine 2, is reading"},
		},
		{"a busy mutex", twice(mainGoroutine, waiters, goroutines(2, 2, "running", 1, "main.load")), "", nil},
	})
}

func TestUnclosedResponseBodies(t *testing.T) {
	const readLoop = "net/http.(*persistConn).readLoop"
	open := func(count int) string { return goroutines(101, 100+count, "select", ownCreator, readLoop) }
	idle := func(count int) string { return goroutines(101, 100+count, "IO wait", ownCreator, inSocket+readLoop) }
	streams := func(count int) string {
		return goroutines(201, 200+count, "IO wait", 1, inSocket+"net/http.(*bodyEOFSignal).Read main.follow")
	}
	checkDumps(t, []dumpCase{
		{"they grow", growing(open), "goroutine-leak likely", []string{"30 HTTP responses", "Close"}},
		{
			"they are old", once(mainGoroutine, goroutines(101, 130, "select, 9 minutes", ownCreator, readLoop)),
			"goroutine-leak possible", nil,
		},
		{"they may be under way", once(mainGoroutine, open(30)), "", nil},
		{"they are being read", growing(open, streams), "", nil},
		{"the connections are idle", growing(idle), "", nil},
	})
}
