package export_test

import (
	"context"
	"errors"
	"image/gif"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/internal/export"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/internal/tui/caption"
	"github.com/pooltop/pooltop/scenarios"
)

func TestATicketSaysWhatHappenedWhyAndWhatHelps(t *testing.T) {
	source := sourceOf(t, "orphan-pileup")
	source.Notes = []caption.Caption{{At: 4 * time.Second, Text: "The pager rang."}}
	_, ticket := exported(t, source, ".md", export.Options{})
	mustHave(t, ticket,
		"# orphan-pileup\n", "requests got a fallback",
		"- **2.0s** set backends.data.latency=8s (and 3 more times later)", "- **4.0s** The pager rang.\n",
		"## Cause\n\n32 tasks of queryData outlived the caller, 8 at once, and wasted 3m44s. "+
			"No interrupt ends a socket read. The trouble comes from data.",
		"- `orphans`: ", "hystrix-queryData-8 ORPHANED",
		"- `--set backends.data.read_timeout=900ms`: fallbacks ",
		"```sh\npooltop run orphan-pileup\n```")
}

func TestATicketBlamesTheReadWhenTheLastOrphansCameFromTheQueue(t *testing.T) {
	source := sourceOf(t, `{version: 1, backends: {pay: {latency: 3s}}, pools: {web: {core: 1, queue: 5}},
  loads: {u: {at: [0s, 100ms], do: [{submit: web, wait: 500ms, do: [http: pay]}]}}}`)
	_, ticket := exported(t, source, ".md", export.Options{})
	mustHave(t, ticket, "No interrupt ends a socket read.", "## Fix\n\nSet a read timeout")
}

func TestAFindingsCertaintyHasOneLabel(t *testing.T) {
	_, ticket := exported(t, hostileProcess(t), ".md", export.Options{})
	mustHave(t, ticket, "How sure: ")
	_, page := exported(t, hostileProcess(t), ".html", export.Options{})
	mustHave(t, page, "<dt>Sure?</dt>")
	if strings.Contains(page, "<dd>How sure") {
		t.Error("the page has the ticket's label after its own")
	}
}

func TestATicketDoesNotTakeTheTailOfAnOutageForNewTrouble(t *testing.T) {
	const symptom = "s** No pool is in trouble"
	if _, ticket := exported(t, sourceOf(t, "slow-call-breaker"), ".md", at(0)); strings.Contains(ticket, symptom) {
		t.Errorf("the fallbacks of an open breaker are listed apart:\n%s", ticket)
	}
	_, ticket := exported(t, sourceOf(t, "hystrix-read-timeout"), ".md", export.Options{Size: export.MinSize})
	mustHave(t, ticket, "No pool is in trouble") // here there is no other finding
}

func TestALongGIFPlaysTenFramesASecondAndRestsAtEachCaption(t *testing.T) {
	source := sourceOf(t, `{version: 1, duration: 1m, loads: {l: {rate: 1/s, arrivals: even, do: [{sleep: 1s}]}},
  changes: [{at: 10s, say: one}, {at: 20s, say: two}]}`)
	for speed, wantRests := range map[float64]int{0: 2, 4: 0} {
		_, data := exported(t, source, ".gif", export.Options{Size: export.MinSize, Speed: speed})
		animation, err := gif.DecodeAll(strings.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		delays := animation.Delay[:len(animation.Delay)-1]
		rests := slices.DeleteFunc(slices.Clone(delays), func(hundredths int) bool { return hundredths <= 10 })
		if len(rests) != wantRests || slices.ContainsFunc(rests, func(rest int) bool { return rest < 200 }) {
			t.Errorf("with a speed of %v the delays are %v", speed, delays)
		}
	}
}

func TestAPictureSaysWhichCharactersItsFontLacks(t *testing.T) {
	source := sourceOf(t, `{version: 1, loads: {l: {at: [0s], do: [{sleep: 1s}]}}, changes: [{at: 0s, say: Жé 注文注}]}`)
	for extension, want := range map[string]string{".png": "注文", ".gif": "注文", ".svg": "", ".cast": ""} {
		result, err := export.Write(t.Context(), filepath.Join(t.TempDir(), "out"+extension), source, export.Options{})
		if err != nil || string(result.Undrawn) != want {
			t.Errorf("%s: got %q, %v; want %q", extension, string(result.Undrawn), err, want)
		}
	}
}

func TestAStillIsOfTheWorstMomentWithinTheWindow(t *testing.T) {
	for _, c := range []struct {
		scenario string
		options  export.Options
		want     []string
	}{
		{"orphan-pileup", export.Options{}, []string{">9.9s<", "8 of 8 queryData workers"}},
		{"orphan-pileup", export.Options{From: 15 * time.Second}, []string{">25.9s<", "8 of 8 queryData workers"}},
		{"orphan-pileup", at(1250 * time.Millisecond), []string{">1.2s<", "Nothing is wrong"}},
		{"hystrix-timeout", export.Options{}, []string{">4.9s<", "ORPHANED"}},
		{"hystrix-no-timeout", export.Options{}, []string{"ENDED"}}, // nothing is ever wrong
		{"hystrix-timeout", export.Options{View: "MAP"}, []string{"[5 Map]"}},
		{"hystrix-timeout", export.Options{View: "2"}, []string{"[2 Pools]"}},
		{"hystrix-timeout", export.Options{Size: tui.Size{Width: 80, Height: 24}}, []string{`"0 0 744 456"`}},
		{"hystrix-timeout", export.Options{Light: watch.Known(true)}, []string{".p0{fill:#ffffff}"}},
	} {
		_, picture := exported(t, sourceOf(t, c.scenario), ".svg", c.options)
		mustHave(t, picture, c.want...)
	}
}

func TestARunThatHasEndedIsNoTroubleToTheRestOfItsLineup(t *testing.T) {
	lineup, err := scenarios.LoadLineup([]string{"hystrix-timeout", "time-limiter"})
	if err != nil {
		t.Fatal(err)
	}
	source := film.Source{Footage: playback.LineupFootage(lineup, scenarios.Options{})}
	_, ticket := exported(t, source, ".md", export.Options{})
	mustHave(t, ticket, "The threads at 4.9s:", "`orphans`: hystrix-timeout: ", "`orphans`: time-limiter: ")
}

func TestEveryFormIsTheSameEachTimeAndItsProgressRisesToTheEnd(t *testing.T) {
	for _, extension := range export.Extensions() {
		var shares []float64
		options := export.Options{To: watch.Known(time.Second)}
		options.OnProgress = func(share float64) { shares = append(shares, share) }
		_, first := exported(t, sourceOf(t, "queue-exhaustion"), extension, options)
		if !slices.IsSorted(shares) || shares[0] < 0 || shares[len(shares)-1] != 1 {
			t.Errorf("%s: the progress was %v", extension, shares)
		}
		if _, second := exported(t, sourceOf(t, "queue-exhaustion"), extension, options); second != first {
			t.Errorf("%s: two exports differ", extension)
		}
	}
}

func TestAFailureLeavesTheFolderAsItWas(t *testing.T) {
	stopAt := func(share float64, stop func()) export.Options {
		return export.Options{Overwrite: true, OnProgress: func(done float64) {
			if done >= share {
				stop()
			}
		}}
	}
	for name, c := range map[string]struct {
		options func(stop func()) export.Options
		want    string
	}{
		"no overwrite":       {func(func()) export.Options { return export.Options{} }, fs.ErrExist.Error()},
		"stopped surveying":  {func(stop func()) export.Options { return stopAt(0, stop) }, "canceled"},
		"stopped shooting":   {func(stop func()) export.Options { return stopAt(0.4, stop) }, "canceled"},
		"stopped encoding":   {func(stop func()) export.Options { return stopAt(0.8, stop) }, "canceled"},
		"stopped at the end": {func(stop func()) export.Options { return stopAt(1, stop) }, "canceled"},
		"no such view": {
			func(func()) export.Options { return export.Options{Overwrite: true, View: "pool"} },
			`did you mean "pools"`,
		},
		"past the end": {
			func(func()) export.Options { return export.Options{Overwrite: true, From: time.Hour} }, "ends at 5s",
		},
	} {
		path := filepath.Join(t.TempDir(), "precious.gif")
		_ = os.WriteFile(path, []byte("precious"), 0o600)
		ctx, stop := context.WithCancel(t.Context())
		_, err := export.Write(ctx, path, sourceOf(t, "hystrix-timeout"), c.options(stop))
		stop()
		kept, _ := os.ReadFile(path)
		files, _ := os.ReadDir(filepath.Dir(path))
		if err == nil || !strings.Contains(err.Error(), c.want) || string(kept) != "precious" || len(files) != 1 {
			t.Errorf("%s: %v left %.20q among %v", name, err, kept, files)
		}
	}
}

func TestAFileThatAppearsMeanwhileIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ticket.md")
	options := export.Options{OnProgress: func(float64) { _ = os.WriteFile(path, nil, 0o600) }}
	_, err := export.Write(t.Context(), path, sourceOf(t, "hystrix-timeout"), options)
	if !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
}

func TestTheSecretsOfAURLAreLeftOut(t *testing.T) {
	const url = "https://ann:secret@127.0.0.1/a?key=secret"
	source := sourceOf(t, "hystrix-timeout")
	source.Settings = []watch.Setting{{Path: "pools.p.host", Value: url}}
	source.Edited = "pools: {p: {host: '" + url + "'}}"
	_, page := exported(t, source, ".html", at(0))
	if strings.Contains(page, "secret") {
		t.Error("the page has the secret")
	}
	mustHave(t, page, "<dd>https://xxxxx@127.0.0.1/a?xxxxx</dd>", "@127.0.0.1/a?xxxxx&#39;}}")
}

func TestALongSourcePlaysFaster(t *testing.T) {
	source := sourceOf(t, "{version: 1, duration: 1h, loads: {l: {rate: 1/m, do: [{sleep: 1s}]}}}")
	result, err := export.Write(t.Context(), filepath.Join(t.TempDir(), "long.cast"), source, export.Options{})
	if err != nil || !strings.HasSuffix(result.Contents, "at 40×") {
		t.Errorf("got %q, %v", result.Contents, err)
	}
}

func TestExportsFitInATicket(t *testing.T) {
	slowtest.Skip(t)
	for _, c := range [][2]string{{"shop", ".html"}, {"orphan-pileup", ".gif"}} {
		if _, contents := exported(t, sourceOf(t, c[0]), c[1], export.Options{}); len(contents) >= 2_000_000 {
			t.Errorf("%s as %s has %d bytes", c[0], c[1], len(contents))
		}
	}
}
