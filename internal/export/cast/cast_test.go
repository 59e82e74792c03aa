package cast_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"

	"github.com/pooltop/pooltop/internal/export/cast"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/export/film/filmtest"
)

func TestATerminalThatPlaysTheCastShowsEachFrameOnTime(t *testing.T) {
	f := filmtest.Random(rand.New(rand.NewPCG(1, 2)), 50)
	f.Speed = 2
	f.Moments = []film.Moment{{At: 3 * time.Second, Kind: film.Caption, Text: "Look."}, {Kind: film.Change}}
	var out strings.Builder
	if err := cast.Encode(&out, f); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	var header struct{ Version, Width, Height int }
	if err := json.Unmarshal([]byte(lines[0]), &header); err != nil || header.Version != 2 {
		t.Fatalf("%v in %s", err, lines[0])
	}
	terminal := vt.NewEmulator(header.Width, header.Height)
	screens := map[float64]string{}
	markers := map[float64]string{}
	for _, line := range lines[1:] {
		var event [3]any
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		if event[1] == "m" {
			markers[event[0].(float64)] = event[2].(string)
			continue
		}
		_, _ = terminal.WriteString(event[2].(string))
		screens[event[0].(float64)] = terminal.String()
	}
	for i, frame := range f.Frames() {
		if got := screens[f.Instants[i].Seconds()/2]; trimmed(got) != trimmed(frame.Text()) {
			t.Fatalf("frame %d is\n%s\nwant\n%s", i, got, frame.Text())
		}
	}
	if len(markers) != 1 || markers[1.5] != "Look." {
		t.Errorf("the markers are %v", markers)
	}
}

func trimmed(screen string) string {
	lines := strings.Split(screen, "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}
