package scenarios_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

func TestBadInputNamesItsLineAndCause(t *testing.T) {
	const load = "loads:\n  l:\n    at: 0s\n    do:\n"
	for _, test := range []struct{ yaml, want string }{
		{"", "1: the file is empty"},
		{"pools:\n  p:\n    cor: 1", `3: pool p has no key "cor"; did you mean "core"?`},
		{"pools:\n  p: {core: many}", `2: pool p: core: expected a whole number, found "many"`},
		{"pools:\n  p: {kind: hystrx}", `2: pool p: kind: "hystrx" is unknown; did you mean "hystrix"?`},
		{"pools:\n  p:\n    core: 5\n    max: 2", "4: pool p: max 2 is below core 5"},
		{"commands: {c: {kind: resilience4j, retry: {maxAttempts: 3}}}", `did you mean "retry.attempts"?`},
		{"commands: {c: {kind: resilience4j, breaker: {slidingWindowSize: 3}}}", "choose from breaker.window, "},
		{"commands: {c: {kind: resilience4j, retry: 3}}", "retry: expected settings such as {attempts: 3}"},
		{"commands: {c: {kind: resilence4j, retry: {}}}", `did you mean "resilience4j"?`},
		{"pools:\n  a.b: {}", `2: the name "a.b" holds a dot`},
		{"pools:\n  p: {}\n  p: {}", `3: pools has "p" twice; the first is on line 2`},
		{"pools:\n  p: {thread_name: x-{n}}", `a pattern needs quotes, as in "x-{n}"`},
		{"pools:\n\tp: {}", "indent with spaces, not tabs"},
		{
			"```yaml\nseed: 1\n```",
			"1: not valid YAML: found character that cannot start any token; remove the Markdown fence",
		},
		{"seed:\u00a01\ndrain: 1s", "1: not valid YAML: this line has a no-break space"},
		{"pools: {p: {core:2}}", `1: pool p has no key "core:2"; YAML needs a space after the colon`},
		{"about: Outage: it fills", "text with a colon in it needs quotes"},
		{"pools:\n    a: {}\n  b: {}", "3: not valid YAML: did not find expected key; check the indentation"},
		{
			load + "      - submit: p\n      - do: []",
			"6: do is not a step; if it belongs to the step above, remove its dash",
		},
		{"backends: {b: {errors: 0.05}}", "0.05 needs a unit, such as 5% if it is a fraction, or 0.05%"},
		{"expect: {ended_by: don}", `1: expect ended_by: no run ends by "don"; did you mean "done"?`},
		{"expect: {ended_by: '> 3'}", `1: expect ended_by: the report has text there, found "> 3"`},
		{"expect: {seed: true}", `1: expect seed: the report has a plain number there, found "true"`},
		{"loaders:\n  l: {page: 5}", "2: loader l needs one of: items, file"},
		{"loaders:\n  l: {items: 5, wait: 0s}", "2: loader l: wait must be above 0"},
		{"loaders:\n  l: {items: 99999999, page: 9999999}", "2: loader l: limit of 10000000 ids"},
		{load + "      - populate: x", `5: there is no loader named "x"`},
		{
			"initializers:\n  backnd: []",
			`2: initializers: the environment "backnd" is unknown; did you mean "backend"?`,
		},
		{load + "      - start: x\npools: {default: {kind: process}}", `5: there is no process named "x"`},
		{load + "      - start: x\nprocesses: {x: {do: []}}", "5: start has no pool to use"},
		{
			load + "      - start: x\nprocesses: {x: {do: []}}\npools: {default: {}}",
			"5: start needs a pool of kind process, but default is of kind jdk",
		},
		{
			load + "      - submit: p\npools: {p: {kind: process}}",
			"5: submit needs a pool of threads, but p is of kind process",
		},
		{"pools:\n  p: {kind: process, host: localhost}", "2: pool p: host: expected local, none or an address"},
		{
			load + "      - start: x\nprocesses: {x: {do: [http: b]}}\n" +
				"pools: {default: {kind: process, host: local}}\nbackends: {b: {url: 'http://localhost'}}",
			"8: url cannot be used by a process on a host",
		},
		{"duration: 5", "1: the scenario: duration: 5 needs a unit, such as 5ms or 5s"},
		{"version: 2", "1: version 2 is newer than this pooltop"},
		{"seed: 1\n---\nseed: 2", "2: a second YAML document"},
		{"backends:\n  b: {errors: 120%}", "2: backend b: errors: 120% is more than 100%"},
		{"backends:\n  b: {latency: {min: 2s, max: 1s}}", "2: backend b: latency: max 1s is below min 2s"},
		{"pools: {main: {}}\ncommands:\n  c: {pool: mian}", `3: there is no pool named "mian"; did you mean "main"?`},
		{load + "      - slep: 1s", `5: there is no step "slep"; did you mean "sleep"?`},
		{load + "      - http: data", `5: there is no backend named "data"; there are none`},
		{load + "      - borrow: p\npools: {p: {}}", "5: borrow needs a pool of kind borrow, but p is of kind jdk"},
		{load + "      - sleep: 1s\n        block: 1s", "6: a step has both sleep and block"},
		{
			"pools: {p: {}}\nchanges:\n  - {at: 1s, set: {pools.p.cor: 2}}",
			`3: pool p has no setting "cor"; did you mean "core"?`,
		},
		{"pools: {p: {max: 2}}\nchanges:\n  - {at: 1s, set: {pools.p.core: 3}}", "3: pool p: max 2 is below core 3"},
		{
			"pools: {p: {}}\nchanges:\n  - {at: 1s, set: {pools.p.kind: tomcat}}",
			"3: pool p: kind cannot be changed while it runs",
		},
		{
			"pools: {p: {}}\nexpect:\n  pools.p.rejectd: 0",
			`3: expect pools.p.rejectd: the report has no "rejectd"; did you mean "rejected"?`,
		},
		{"pools: {'%q': {}}\nexpect:\n  pools.%q.x: 0", `3: expect pools.%q.x: the report has no "x";`},
		{"expect:\n  elapsed_ms: > 5", `a comparison needs quotes, as in "> 5"`},
		{"pools:\n  \"\\e[2J\": {cor: 1}", `2: pool \x1b[2J has no key`},
	} {
		_, err := scenarios.Parse("f.yaml", []byte(test.yaml))
		oneLocatedLine := regexp.MustCompile(`^f\.yaml:\d+: [^\n]*$`)
		if err == nil || !oneLocatedLine.MatchString(err.Error()) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q\n gives %v\n want one line with %s", test.yaml, err, test.want)
		}
	}
}

func TestEveryProblemIsToldAtOnce(t *testing.T) {
	_, err := scenarios.Parse("f.yaml", []byte("drain: 1\npools:\n  p: {cor: 1}\ncommands:\n  c: {pool: q}"),
		watch.Change{Path: "pool.p.core", Value: "2"})
	want := `pool.p.core=2: no path starts with "pool"; did you mean "pools"?
f.yaml:1: the scenario: drain: 1 needs a unit, such as 1ms or 1s
f.yaml:3: pool p has no key "cor"; did you mean "core"?
f.yaml:5: there is no pool named "q"; did you mean "p"?`
	if err == nil || err.Error() != want {
		t.Errorf("got:\n%v\nwant:\n%s", err, want)
	}
}

func TestAFileAsPeopleSaveItGivesTheSameReport(t *testing.T) {
	clean := source(t, "hystrix-timeout")
	report := func(yaml string) string { return asJSON(t, finish(t, start(t, parse(t, yaml), virtual))) }
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, saved := range map[string]string{
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"a byte-order mark": "\ufeff" + clean,
		"UTF-16":            string(wide),
		"document markers":  "---\n" + clean + "\n\n---\n",
		"capitals, spaced units": strings.NewReplacer(
			"pools:", "Pools:", "kind: hystrix", "KIND: Hystrix", "timeout: 3s", "Timeout: 3 S",
		).Replace(clean),
	} {
		if got, want := report(saved), report(clean); got != want {
			t.Errorf("with %s the report is\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestAFilePastALimitIsRefused(t *testing.T) {
	nested := func(depth int) string {
		steps := strings.Repeat("[{lock: x, do: ", depth-1) + "[sleep: 1s]" + strings.Repeat("}]", depth-1)
		return "loads: {l: {at: 0s, do: " + steps + "}}"
	}
	parse(t, nested(32))
	var bomb strings.Builder
	bomb.WriteString("loads:\n  l0: {at: 0s, do: &s0 [sleep: 1s]}\n")
	for i := 1; i < 20; i++ {
		steps := strings.Repeat(fmt.Sprintf("{lock: x, do: *s%d}, ", i-1), 9)
		fmt.Fprintf(&bomb, "  l%d: {at: 0s, do: &s%d [%s]}\n", i, i, steps)
	}
	for want, yaml := range map[string]string{
		"limit of 1048576 bytes":   "# " + strings.Repeat("x", 1<<20),
		"limit of 32 levels":       nested(33),
		"limit of 100000 steps":    bomb.String(),
		"limit of 1000 bytes in a": "pools: {" + strings.Repeat("x", 1001) + ": {}}",
	} {
		if _, err := scenarios.Parse("f.yaml", []byte(yaml)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %.200v, want %s", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range scenarios.Names() {
		f.Add([]byte(source(f, name)))
	}
	located := regexp.MustCompile(`^f\.yaml:\d+: `)
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := scenarios.Parse("f.yaml", data); err != nil && !located.MatchString(err.Error()) {
			t.Errorf("the error has no file and line: %v", err)
		}
	})
}

func TestWhatWillHaveNoEffectIsAWarning(t *testing.T) {
	for _, test := range []struct{ yaml, want string }{
		{
			"duration: 2s\nloads: {l: {at: 5s, do: []}}",
			"test.yaml:2: warning: load l begins at 5s, but arrivals stop",
		},
		{
			"loads: {l: {rate: 1/s, from: 70s, do: []}}",
			"test.yaml:1: warning: load l begins at 1m10s, but a headless run",
		},
		{
			"duration: 2s\nloads: {l: {at: 0s, do: []}}\nchanges: [{at: 100s, interrupt: l}]",
			"test.yaml:3: warning: the change at 1m40s comes too late",
		},
		{
			"pools: {mail: {}}\nloads: {l: {at: 0s, do: [submit: mial]}}",
			`test.yaml:2: warning: there is no pool named "mial", so this work will be dropped; did you mean "mail"?`,
		},
	} {
		got := parse(t, test.yaml).Warnings().Lines()
		if len(got) != 1 || !strings.HasPrefix(got[0], test.want) {
			t.Errorf("the warnings are %q, want %s", got, test.want)
		}
	}
}

func TestAnExpectationNeedsSomethingToHoldOf(t *testing.T) {
	s := parse(t, "loads: {l: {at: 0s, do: []}}\nexpect: {calls.5.outcome: '!= failure'}")
	if verdict := finish(t, start(t, s, virtual)).Expectations[0]; verdict.Held {
		t.Error("it held of a call that was never made")
	}
	_, err := parse(t, "expect: {samples.0.workers: 1}").Start(virtual)
	if err == nil || !strings.Contains(err.Error(), "needs --sample") {
		t.Errorf("without samples the error is %v", err)
	}
}
