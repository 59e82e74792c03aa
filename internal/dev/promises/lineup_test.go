package promises

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"testing"
)

// lineup names the scenarios of lineup.yaml, in order. Each has a recording of its name, which holds its report.
var lineup = []string{"guards", "services"}

func TestTheScenariosOfALineupGiveTheirRecordedReports(t *testing.T) {
	reports := decoded[[]map[string]any](t,
		quietly(t, "run", format2+"lineup.yaml", "--clock", "virtual", "--calls", "--json"))
	if len(reports) != len(lineup) {
		t.Fatalf("got %d reports, want %d", len(reports), len(lineup))
	}
	for i, name := range lineup {
		recorded := recordedReport(t, format2+name+".rec")
		// Findings and a call's why are text for people, which may change.
		delete(recorded, "findings")
		for _, call := range recorded["calls"].([]any) {
			delete(call.(map[string]any), "why")
		}
		requireKept(t, name, reports[i], recorded)
	}
}

func TestTheRecordingsOfALineupReplayTheirReports(t *testing.T) {
	for _, name := range lineup {
		file := format2 + name + ".rec"
		replayed := decoded[map[string]any](t, quietly(t, "replay", file, "--json"))
		requireKept(t, name, replayed, recordedReport(t, file))
	}
}

// recordedReport returns the report as the file has it, without passing it through today's types.
func recordedReport(t *testing.T, file string) map[string]any {
	t.Helper()
	for line := range bytes.Lines(quietly(t, "replay", file, "--lines")) {
		if report := decoded[struct{ Report map[string]any }](t, line).Report; report != nil {
			return report
		}
	}
	t.Fatalf("%s has no report", file)
	return nil
}

func decoded[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// requireKept fails unless got has every value of the JSON that was stored. An object may have gained keys.
func requireKept(t *testing.T, path string, got, stored any) {
	t.Helper()
	const rounding = 1e-9 // processors round differently
	switch stored := stored.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range stored {
			if _, isKept := object[key]; !isKept {
				t.Errorf("%s.%s is gone", path, key)
				continue
			}
			requireKept(t, path+"."+key, object[key], value)
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(stored) {
			t.Errorf("%s has %d entries, want %d", path, len(list), len(stored))
			return
		}
		for i, value := range stored {
			requireKept(t, fmt.Sprint(path, ".", i), list[i], value)
		}
	case float64:
		if number, isNumber := got.(float64); !isNumber || math.Abs(number-stored) > rounding {
			t.Errorf("%s is %v, want %v", path, got, stored)
		}
	default:
		if got != stored {
			t.Errorf("%s is %v, want %v", path, got, stored)
		}
	}
}
