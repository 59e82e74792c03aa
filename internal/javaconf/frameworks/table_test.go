package frameworks

import (
	"slices"
	"testing"
)

func TestEveryTableIsConsistent(t *testing.T) {
	for _, tab := range slices.Concat(allTables()) {
		name := tab.subject.String() + tab.class
		if tab.source == "" {
			t.Errorf("%s names no source", name)
		}
		for _, k := range tab.keys {
			_, parses := k.unit.parse(k.defaultText)
			if !parses && k.defaultText != "" && k.defaultText != unbounded {
				t.Errorf("%s: the default of %s does not parse", name, k.name)
			}
		}
		for _, field := range tab.structuralFields {
			if _, found := tab.keyOf(field); !found {
				t.Errorf("%s: the structural field %s is no key's", name, field)
			}
		}
		for wrong, right := range tab.commonMistakes {
			if tab.hasKey(wrong) || !tab.hasKey(right) {
				t.Errorf("%s: %s must be no key, and %s must be a key", name, wrong, right)
			}
		}
		for current := range tab.formerNames {
			if !tab.hasKey(current) {
				t.Errorf("%s: %s has a former name, but is no key", name, current)
			}
		}
	}
}

func TestUnits(t *testing.T) {
	const invalid = "invalid"
	for _, test := range []struct {
		unit       unit
		text, want string
	}{
		{count, "2147483647", "unbounded"},
		{count, "1.5", invalid},
		{millis, "2s", invalid},
		{minutes, "2", "120000"},
		{duration, "250", "250"},
		{duration, "2S", "2000"},
		{duration, "P1DT1.5S", "86401500"},
		{duration, "P", invalid},
		{duration, "1.5s", invalid},
		{percent, "101", invalid},
		{flag, "Yes", "true"},
		{flag, "maybe", invalid},
		{oneOf("CALLER_RUNS"), "CALLER_RUNS", "caller-runs"},
		{oneOf("THREAD"), "thread", invalid},
	} {
		got := invalid
		if v, valid := test.unit.parse(test.text); valid {
			v.Known = true
			got = v.String()
		}
		if got != test.want {
			t.Errorf("%q as %s: got %s, want %s", test.text, test.unit.expected, got, test.want)
		}
	}
}
