package javaconf_test

import (
	"encoding/json"
	"testing"

	"github.com/pooltop/pooltop/internal/javaconf"
)

func written(n float64, line int) javaconf.Value {
	at := javaconf.Place{File: "a.yml", Line: line}
	return javaconf.Value{N: n, Known: true, Provenance: javaconf.Written, At: at}
}

func TestAValueInEachNotation(t *testing.T) {
	for _, test := range []struct {
		value            javaconf.Value
		text, time, from string
		json             any
	}{
		{javaconf.Value{N: 5}, "unknown", "unknown", "unknown", nil},
		{written(1500, 3), "1500", "1.5s", "a.yml:3", 1500.0},
		{written(120_000, 3).AdjustedTo(120_000), "120000", "2m", "a.yml:3", 120_000.0},
		{written(1, 3).AdjustedTo(0), "0", "0s", "derived", 0.0},
		{javaconf.Derive(javaconf.Unbounded), "unbounded", "forever", "derived", "unbounded"},
		{javaconf.Value{Word: "abort", Known: true, Provenance: javaconf.Default}, "abort", "0s", "default", "abort"},
	} {
		v := test.value
		if v.String() != test.text || v.Time() != test.time || v.From() != test.from || v.JSON() != test.json {
			t.Errorf("got %v, %s, %s and %v, want %+v", v, v.Time(), v.From(), v.JSON(), test)
		}
	}
}

func TestAnUnknownValuePassesNoTest(t *testing.T) {
	for _, n := range []float64{0, 1, javaconf.Unbounded} {
		v := javaconf.Value{N: n}
		if v.On() || v.Off() || v.IsUnbounded() || v.Exceeds(written(-1, 1)) || written(9, 1).Exceeds(v) {
			t.Errorf("an unknown %v passes a test", n)
		}
	}
}

func TestADerivedValueIsKnownOnlyIfEveryInputIs(t *testing.T) {
	derived := javaconf.Derive(1, javaconf.Derive(2), written(3, 7), written(4, 8))
	if !derived.Known || derived.At.Line != 7 {
		t.Errorf("got %#v, want a known value at line 7", derived)
	}
	if javaconf.Derive(1, javaconf.Value{}, written(3, 7)).Known {
		t.Error("a value that follows from an unknown value is known")
	}
}

func TestABudgetCoversEveryAttempt(t *testing.T) {
	client := javaconf.Client{Connect: written(100, 1), Read: written(400, 2), Attempts: written(3, 3)}
	if got := client.Budget().Time(); got != "1.5s" {
		t.Errorf("got %s, want 1.5s", got)
	}
}

func TestSubjectsAndPlacesAreTextInJSON(t *testing.T) {
	got, err := json.Marshal([]any{
		javaconf.Subject{Kind: "feign", Name: "shelf"},
		javaconf.AppSubject,
		javaconf.Subject{Name: "pools.p"},
		javaconf.Place{File: "a.yml", Line: 2},
		javaconf.Place{File: "a.yml"},
		javaconf.Place{},
	})
	const want = `["feign/shelf","app","pools.p","a.yml:2","a.yml",null]`
	if err != nil || string(got) != want {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}
