package dumpfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/threaddump/dumpfile"
)

func TestFilesLendTheirTimesToDumpsThatHaveNone(t *testing.T) {
	const untimed = "goroutine 1 [select]:\nmain.main()\n\t/main.go:1 +0x1\n\n"
	for _, test := range []struct {
		name, text string
		// gap is between the files' times, and tracked is how long the last dump's threads have been followed.
		gap, tracked time.Duration
	}{
		{"saved one after the other", untimed, 5 * time.Second, 5 * time.Second},
		{"unpacked together", untimed, 300 * time.Millisecond, 0},
		{"given in another order", untimed, -5 * time.Second, 0},
		{"two dumps in each file", untimed + untimed, 5 * time.Second, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			var paths []string
			for i := range 2 {
				path := filepath.Join(t.TempDir(), fmt.Sprint(i))
				written := time.Unix(1e9, 0).Add(time.Duration(i) * test.gap)
				if err := os.WriteFile(path, []byte(test.text), 0o600); err != nil {
					t.Fatal(err)
				}
				if err := os.Chtimes(path, written, written); err != nil {
					t.Fatal(err)
				}
				paths = append(paths, path)
			}
			series, err := dumpfile.Series(paths, nil, time.Second)
			if err != nil {
				t.Fatal(err)
			}
			last := series[len(series)-1]
			if last.Tracked != test.tracked || strings.Contains(last.Notice, "files' times") != (test.tracked > 0) {
				t.Errorf("tracked for %v, want %v, with the notice %q", last.Tracked, test.tracked, last.Notice)
			}
		})
	}
}
