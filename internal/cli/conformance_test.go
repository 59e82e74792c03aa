package cli_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pooltop/pooltop/internal/cli"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
)

var onRealClock = flag.Bool("real", false, "also run the measured cases on the real clock, which needs a quiet machine")

// The measured times are rounded to 100 ms, and a real clock adds its own lateness.
const (
	virtualSlack = 100
	realSlack    = 250
)

type object = map[string]any

// A want is what a case's report must say.
type want struct {
	Calls, Samples []object
	Report         object
	Findings       []string
	NoFindings     []string `json:"no_findings"`
}

func TestConformance(t *testing.T) {
	for _, file := range cases(t, "*") {
		t.Run(caseName(file), func(t *testing.T) {
			if strings.HasPrefix(caseName(file), "theory/") {
				slowtest.Skip(t) // these cases simulate hours
			}
			t.Parallel()
			conform(t, file, "virtual", virtualSlack)
		})
	}
}

func TestConformanceOnTheRealClock(t *testing.T) {
	if !*onRealClock {
		t.Skip("needs -real")
	}
	// The cases mostly wait, so far more can run at once than t.Parallel allows.
	var running sync.WaitGroup
	places := make(chan struct{}, 24)
	brief := slices.DeleteFunc(cases(t, "services"), func(file string) bool {
		text, _ := os.ReadFile(file) // conform reports a file that cannot be read
		return bytes.Contains(text, []byte("\nduration:"))
	})
	for _, file := range slices.Concat(cases(t, "hystrix"), cases(t, "jdk"), cases(t, "resilience4j"), brief) {
		places <- struct{}{}
		running.Go(func() {
			defer func() { <-places }()
			t.Run(caseName(file), func(t *testing.T) { conform(t, file, "real", realSlack) })
		})
	}
	running.Wait()
}

func cases(t *testing.T, folder string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join("..", "..", "testdata", "conformance", folder, "*.yaml"))
	if len(files) == 0 {
		t.Fatalf("no cases in %s: %v", folder, err)
	}
	return files
}

func caseName(file string) string {
	return filepath.Base(filepath.Dir(file)) + "/" + strings.TrimSuffix(filepath.Base(file), ".yaml")
}

func conform(t *testing.T, file, clock string, slack float64) {
	t.Helper()
	var w want
	data, err := os.ReadFile(strings.TrimSuffix(file, ".yaml") + ".want.json")
	if err != nil {
		t.Fatal(err)
	}
	decode(t, data, &w)
	args := []string{"run", file, "--json", "--clock", clock}
	if w.Calls != nil {
		args = append(args, "--calls")
	}
	if w.Samples != nil {
		args = append(args, "--sample", "100ms")
	}
	var stdout, stderr bytes.Buffer
	if code := cli.Main(args, &stdout, &stderr); code != 0 {
		t.Fatalf("exit %d: %s", code, &stderr)
	}
	var report object
	decode(t, stdout.Bytes(), &report)
	for _, difference := range w.differences(report, slack) {
		t.Error(difference)
	}
}

func decode(t *testing.T, data []byte, into any) {
	t.Helper()
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatal(err)
	}
}

func (w *want) differences(report object, slack float64) (found []string) {
	compare := func(where string, got, wanted object) {
		for key, value := range wanted {
			if have, present := got[key]; key != "nth" && (!present || !agrees(key, have, value, slack)) {
				found = append(found, fmt.Sprintf("%s: %s is %v, want %v", where, key, have, value))
			}
		}
	}
	for _, call := range w.Calls {
		nth := int(call["nth"].(float64))
		got := pick(report["calls"], nth, object{"load": call["load"]})
		compare(fmt.Sprint("call ", nth, " of ", call["load"]), got, call)
	}
	for _, sample := range w.Samples {
		place := object{"at_ms": sample["at_ms"], "pool": sample["pool"]}
		compare(fmt.Sprint("sample ", place), pick(report["samples"], 0, place), sample)
	}
	for path, value := range w.Report {
		keys, parent := strings.Split(path, "."), report
		for _, key := range keys[:len(keys)-1] {
			parent, _ = parent[key].(object)
		}
		compare(path, parent, object{keys[len(keys)-1]: value})
	}
	for _, id := range slices.Concat(w.Findings, w.NoFindings) {
		if has := pick(report["findings"], 0, object{"id": id}) != nil; has != slices.Contains(w.Findings, id) {
			found = append(found, fmt.Sprintf("has finding %s: %v", id, has))
		}
	}
	return found
}

// pick returns the nth item of a list that has all these values, or nil.
func pick(list any, nth int, having object) object {
	items, _ := list.([]any)
	for _, item := range items {
		matches := true
		for key, value := range having {
			matches = matches && item.(object)[key] == value
		}
		if matches {
			nth--
			if nth < 0 {
				return item.(object)
			}
		}
	}
	return nil
}

func agrees(key string, got, wanted any, slack float64) bool {
	number, isNumber := got.(float64)
	switch wanted := wanted.(type) {
	case object:
		least, hasLeast := wanted["min"].(float64)
		most, hasMost := wanted["max"].(float64)
		return isNumber && (!hasLeast || number >= least) && (!hasMost || number <= most)
	case string:
		text, isText := got.(string)
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(wanted), `\*`, ".*") + "$"
		return isText && regexp.MustCompile(pattern).MatchString(text)
	case float64:
		return isNumber && (number == wanted || strings.HasSuffix(key, "_ms") && math.Abs(number-wanted) <= slack)
	default:
		return got == wanted
	}
}
