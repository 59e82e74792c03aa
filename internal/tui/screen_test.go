package tui_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

var (
	update = flag.Bool("update", false, "rewrite the golden screens, and the key table in the docs")
	seeds  = flag.Uint64("seeds", defaultSeeds(), "how many runs of random keys to try")
)

func defaultSeeds() uint64 {
	if slowtest.Enabled() {
		return 20
	}
	return 2
}

func golden(t *testing.T, file, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(file, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(file); got != string(want) {
		t.Errorf("%s is out of date (%v); -update rewrites it as:\n%s", file, err, got)
	}
}

const crowd = `
name: crowd
backends: {data: {latency: {p50: 1s, p99: 30s}}}
pools: {big: {kind: hystrix, core: 1000}}
commands: {query: {pool: big, breaker: {mode: disabled}}}
loads: {main: {rate: 300/s, do: [{command: query, do: [http: data], fallback: []}]}}`

func TestGoldenScreens(t *testing.T) {
	skipIfShort(t)
	for name, test := range map[string]struct {
		scenario string
		after    time.Duration
		keys     string
	}{
		"timeline":    {"orphan-pileup", 8 * time.Second, ""},
		"pools":       {"circuit-breaker", 14 * time.Second, "2"},
		"calls":       {"orphan-pileup", 11 * time.Second, "3 g j j j j"},
		"handed-over": {"queue-exhaustion", 2 * time.Second, "3"},
		"findings":    {"slow-http", 7 * time.Second, "4"},
		"detail":      {"slow-http", 7 * time.Second, "enter"},
		"editor":      {"orphan-pileup", 8 * time.Second, "e 12 enter j 3 enter"},
		"help":        {"nested-deadlock", time.Second, "?"},
		"ended":       {"hystrix-timeout", 6 * time.Second, ""},
		"map":         {crowd, 5 * time.Second, ""},
		"tenants":     {"tenant-context", 4500 * time.Millisecond, ""},
		"loads":       {"borrow-vs-queue", 3900 * time.Millisecond, ""},
		"draining":    {"spring-async", 6 * time.Second, ""},
		"palette":     {"orphan-pileup", time.Second, ": time"},
		"loader":      {"queue-loader", 5 * time.Second, ""},
		"processes":   {"process-pool", 6500 * time.Millisecond, ""},
	} {
		t.Run(name, func(t *testing.T) {
			on(t, test.scenario, func(s *screen) { s.wait(test.after).keys(test.keys).matchesGolden(name) })
		})
	}
}

func TestGoldenScreensOfAWholeSystem(t *testing.T) {
	on(t, chain, func(s *screen) {
		s.wait(6 * time.Second).matchesGolden("system")
		s.keys("5").matchesGolden("callmap")
		s.keys("6").matchesGolden("events")
	})
}

// matchesGolden compares the screen, at two sizes, with the golden screens of that name.
func (s *screen) matchesGolden(name string) {
	s.Helper()
	s.settle()
	for _, size := range [][2]int{{120, 36}, {80, 24}} {
		file := filepath.Join("testdata", fmt.Sprintf("%s-%dx%d.txt", name, size[0], size[1]))
		golden(s.T, file, s.resize(size[0], size[1]).frame()+"\n")
	}
}

func TestTheDocsHaveTheKeyTable(t *testing.T) {
	const file = "../../docs/interface.md"
	page, err := os.ReadFile(file)
	table, keys := tui.KeyTable()
	old := regexp.MustCompile(`\| Group \| Key .*\n(\|.*\n)+`)
	if err != nil || !old.Match(page) {
		t.Fatal("the page has no key table: ", err)
	}
	golden(t, file, old.ReplaceAllLiteralString(string(page), table))
	slices.Sort(keys)
	if len(slices.Compact(slices.Clone(keys))) != len(keys) {
		t.Errorf("a key is bound twice: %q", keys)
	}
}

func TestRandomKeysAndSizesNeverPanicOrOverflow(t *testing.T) {
	skipIfShort(t)
	const hostile = `
name: "\e]0;title\a"
story: "\e[2J"
pools: {"注文\e[31m": {core: 2}}
commands: {"👩‍👩‍👧": {permits: 2}}
loads: {"a\nb": {rate: 5/s, tenant: "\e[0m", do: [
  {command: "👩‍👩‍👧"}, {submit: "注文\e[31m", wait: 1s, do: [sleep: 1s, fail: "\e[5m"]}]}}`
	t.Chdir(t.TempDir()) // it will save files
	_, keys := tui.KeyTable()
	// The fastest speeds only cost time here, and a pasted word stands for typing.
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == " " || key == ">" || key == "n" })
	keys = append(keys, "space", "enter", "enter", "y", "7", "注")
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			all := append(scenarios.Names(), hostile, hostile, hostile, "{}")
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			onScreen(t, entries(t, all[:3]...), tui.Options{}, func(s *screen) {
				for range 400 {
					switch random.IntN(12) {
					case 0:
						width := []int{0, 1, 20, 59, 60, 80, 120, 200}[random.IntN(8)]
						height := []int{0, 1, 4, 5, 12, 16, 24, 60}[random.IntN(8)]
						s.resize(width, height)
					case 1:
						s.wait(time.Duration(random.IntN(20)) * frameTime)
					case 2:
						x, y := random.IntN(80), random.IntN(24)
						s.send(tea.MouseMsg{X: x, Y: y, Button: tea.MouseButton(1 + random.IntN(5))})
					default:
						s.keys(keys[random.IntN(len(keys))])
					}
					s.fits()
				}
			})
		})
	}
}

func TestASCIIHasNothingElse(t *testing.T) {
	skipIfShort(t)
	for _, name := range []string{"orphan-pileup", "queue-loader", "circuit-breaker"} {
		onScreen(t, entries(t, name), tui.Options{ASCII: true}, func(s *screen) {
			for _, keys := range []string{
				"", "2", "3", "enter", "esc 4", "5", "6", ":", "esc 1 enter",
				"esc e 1", "esc esc ?", "esc p", "esc >", "G",
			} {
				frame := s.keys(keys).wait(2 * time.Second).frame()
				if strings.ContainsFunc(frame, func(r rune) bool { return r > unicode.MaxASCII }) {
					s.Fatalf("after %q:\n%s", keys, frame)
				}
			}
		})
	}
}

func TestASmallScreenKeepsWhatMatters(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(8*time.Second).resize(50, 8).shows("8/8 FULL", "busy for callers")
	})
	on(t, `
pools: {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}, paymentAuthorizationServiceExecutor: {queue: 0}}
loads: {main: {rate: 5/s, do: [{submit: paymentAuthorizationServiceExecutor, do: [sleep: 5s]}]}}`, func(s *screen) {
		s.resize(80, 24).wait(3*time.Second).shows("5 healthy pools", "> …horizationServiceExecutor", "1/1 FULL")
	})
}
