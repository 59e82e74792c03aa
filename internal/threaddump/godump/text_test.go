package godump_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/godump"
)

// listing is one goroutine, as debug=2 prints it.
func listing(id int) string {
	return fmt.Sprintf("goroutine %d [chan receive]:\nmain.work()\n\t/src/main.go:7 +0x1\n"+
		"created by main.main in goroutine 1\n\t/src/main.go:3 +0x2\n\n", id)
}

func TestACutIsSeenWhereverItFalls(t *testing.T) {
	whole := listing(2) + listing(3)
	upTo := func(mark string) string { return whole[:strings.LastIndex(whole, mark)] }
	const pprofLimit = 64 << 20
	full := listing(4) + strings.Repeat(" ", pprofLimit-len(listing(4))-len(whole)) + whole
	for name, c := range map[string]struct {
		text string
		cut  bool
	}{
		"nowhere":                          {whole, false},
		"nowhere, and with a log after it": {listing(2) + strings.Repeat(" ", pprofLimit-len(listing(2))), false},
		"in a stack":                       {upTo("created by"), true},
		"in the creator's name":            {upTo(".main in"), true},
		"in the creator's place":           {upTo("main.go:3"), true},
		"before the next dump":             {upTo("created by") + whole, true},
		"between goroutines, at the limit": {full, true},
	} {
		dumps, err := godump.ReadText(c.text)
		if err != nil {
			t.Fatal(err)
		}
		if cut := dumps[0].CutAt > 0; cut != c.cut {
			t.Errorf("cut %s: CutAt is %d", name, dumps[0].CutAt)
		}
	}
}

func readOne(t *testing.T, text string) threaddump.Dump {
	t.Helper()
	dumps, err := godump.ReadText(text)
	if err != nil || len(dumps) != 1 {
		t.Fatalf("got %d dumps and the error %v, want one dump", len(dumps), err)
	}
	return dumps[0]
}

func TestAHeaderGivesTheNameAndTheWait(t *testing.T) {
	const stack = "\nruntime.gopark(0x1)\n\t/go/proc.go:4 +0x1\nmain.(*T).work(0x1)\n\t/src/main.go:7 +0x1\n" +
		"main.main.gowrap1()\n\t/src/main.go:3 +0x1\n"
	tests := []struct {
		header, name string
		waited       time.Duration
	}{
		{"goroutine 1 [select]:", "goroutine 1", 0},
		{"goroutine 1 gp=0xc0 m=nil [select, 3 minutes, locked to thread]:", "goroutine 1", 3 * time.Minute},
		{`goroutine 1 [select labels:{"pool": "mail", "worker": "mail-1"}]:`, "mail-1", 0},
		{`goroutine 1 [select] {"pool": "mail", "worker": "mail-1"}:`, "mail-1", 0},
	}
	wantFrames := []watch.Frame{{Function: "main.(*T).work", Location: "main.go:7"}}
	for _, test := range tests {
		got := readOne(t, test.header+stack).Threads[0]
		if got.Name != test.name || got.InStateFor != test.waited || !slices.Equal(got.Stack.Frames, wantFrames) {
			t.Errorf("%s gives %+v, in %v", test.header, got, got.Stack.Frames)
		}
	}
}

const countedProfile = `goroutine profile: total 6
2 @ 0x1
#	0x1	example.com/shop.mail+0x1	/src/shop.go:7
2 @ 0x2
# labels: {"pool":"stock", "worker":"stock-1"}
#	0x2	net/http.(*persistConn).writeLoop+0x1	/go/transport.go:9
1 @ 0x3
# labels: {"pool":"stock", "worker":"stock-1"}
#	0x3	main.work+0x1	/src/main.go:8
1 @ 0x4
#	0x4	main.main+0x1	/src/main.go:3
`

func TestGoroutinesAreGroupedByEntryAndLabel(t *testing.T) {
	dump := readOne(t, countedProfile)
	var got []string
	for _, thread := range dump.Threads {
		got = append(got, fmt.Sprintf("%s|%s|%s|%v", thread.Name, thread.Group.Name, thread.Group.Kind, thread.ID != 0))
	}
	want := []string{
		"goroutine|shop.mail|goroutines|false",
		"goroutine|shop.mail|goroutines|false",
		"goroutine|stock http.(*persistConn).writeLoop|library|false",
		"goroutine|stock http.(*persistConn).writeLoop|library|false",
		"stock-1|stock|labelled|true",
		"goroutine|||false",
	}
	if !slices.Equal(got, want) || dump.CutAt != 0 || !godump.HasLabelledPools(&dump) {
		t.Errorf("got %q, cut at %d; want %q", got, dump.CutAt, want)
	}
}

func TestAProfileWithFewerGoroutinesThanItsTotalIsCut(t *testing.T) {
	text, _, _ := strings.Cut(countedProfile, "1 @ 0x4")
	if dump := readOne(t, text); dump.CutAt != 9 {
		t.Errorf("CutAt is %d, want 9", dump.CutAt)
	}
}

func TestTooManyStacksAreRefused(t *testing.T) {
	slowtest.Skip(t)
	_, err := godump.ReadText("goroutine profile: total 1\n" + strings.Repeat("1 @ 0x1\n", limits.DumpThreads.Max+1))
	if !errors.Is(err, limits.DumpThreads) {
		t.Errorf("got %v, want the limit", err)
	}
}

func TestACreatorIsGoneOnlyFromADumpOfTheWholeProcess(t *testing.T) {
	const mainGoroutine = "goroutine 1 [select]:\nmain.main()\n\t/src/main.go:3 +0x1\n\n"
	orphan := strings.Replace(listing(2), "in goroutine 1", "in goroutine 9", 1)
	statement := watch.Frame{Function: "main.main", Location: "main.go:3"}
	for name, test := range map[string]struct {
		text string
		want watch.Creator
	}{
		"alive":      {listing(2) + mainGoroutine, watch.Creator{Frame: statement, ID: 1}},
		"gone":       {orphan + mainGoroutine, watch.Creator{Frame: statement, ID: 9, Gone: true}},
		"an excerpt": {orphan, watch.Creator{Frame: statement, ID: 9}},
		"cut off":    {orphan + mainGoroutine + "goroutine 5 [select]:\n", watch.Creator{Frame: statement, ID: 9}},
		"Go 1.20": {
			strings.Replace(orphan, " in goroutine 9", "", 1) + mainGoroutine, watch.Creator{Frame: statement},
		},
	} {
		if got := readOne(t, test.text).Threads[0].Creator; got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestTheRuntimesVerdictOfALeakIsKept(t *testing.T) {
	const record = " profile: total 1\n1 @ 0x1\n#\t0x1\tmain.work+0x1\t/src/main.go:7\n"
	for text, leaked := range map[string]bool{
		"goroutineleak" + record: true,
		"goroutine" + record:     false,
		strings.Replace(listing(2), "receive", "receive (leaked), 3 minutes", 1):          true,
		strings.Replace(listing(2), "receive", "receive (durable), synctest bubble 1", 1): false,
	} {
		thread := readOne(t, text).Threads[0]
		if thread.Unwakeable != leaked || (thread.State == watch.Idle) == leaked {
			t.Errorf("got %+v from:\n%s", thread, text)
		}
	}
}
