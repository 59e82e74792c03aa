package promises

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/cli"
	"github.com/pooltop/pooltop/scenarios"
)

const (
	format1 = "../../../testdata/format1/"
	format2 = "../../../testdata/format2/"
)

func quietly(t *testing.T, args ...string) []byte {
	t.Helper()
	var out, errOut bytes.Buffer
	if code := cli.Main(args, &out, &errOut); code != 0 || errOut.Len() > 0 {
		t.Fatalf("exit %d: %s", code, &errOut)
	}
	return out.Bytes()
}

func TestAScenarioOfFormat1HoldsWithNoWarning(t *testing.T) {
	out := quietly(t, "run", format1+"scenario.yaml", "--clock", "virtual", "--json")
	if bytes.Count(out, []byte(`"held": true`)) != 8 {
		t.Errorf("not every expectation was checked:\n%s", out)
	}
}

func TestARecordingOfFormat1OpensWhole(t *testing.T) {
	data, err := os.ReadFile(format1 + "recording.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var line struct {
		At       int64 `json:"at_ns"`
		Event    *watch.Event
		Snapshot *watch.Snapshot
		Report   *scenarios.Report
	}
	_, body, _ := bytes.Cut(data, []byte("\n"))
	lines := json.NewDecoder(bytes.NewReader(body))
	for lines.DisallowUnknownFields(); lines.More(); {
		if err := lines.Decode(&line); err != nil {
			t.Fatal(err)
		}
	}
	var got bytes.Buffer
	want, _ := json.Marshal(line.Report)
	_ = json.Compact(&got, quietly(t, "replay", format1+"recording.jsonl", "--json"))
	if got := strings.NewReplacer("<", `\u003c`, ">", `\u003e`).Replace(got.String()); got != string(want) {
		t.Errorf("it reports\n%s\nbut recorded\n%s", got, want)
	}
	log := quietly(t, "replay", format1+"recording.jsonl")
	if !bytes.Contains(log, []byte("00:00:00.200 [hystrix-query-1]: orphaned")) {
		t.Errorf("its log has no orphan:\n%s", log)
	}
}

func TestARecordingOfFormat2OpensWhole(t *testing.T) {
	log := string(quietly(t, "replay", format2+"recording.rec"))
	for _, want := range []string{
		"00:00:00.200 [caption]: The caller leaves.",
		"00:00:00.200 [hystrix-query-1]: orphaned",
		"00:00:01.000 [caption]: Seen", // a note, which follows the report in the file
		"Finished in 1s.",
	} {
		if !strings.Contains(log, want) {
			t.Errorf("its log lacks %q:\n%s", want, log)
		}
	}
}
