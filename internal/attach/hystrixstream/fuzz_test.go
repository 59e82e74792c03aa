package hystrixstream

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/findings"
)

func FuzzFrames(f *testing.F) {
	capture, _ := os.ReadFile("../../../testdata/hystrix/hystrix.stream.txt")
	frames := strings.Split(strings.ReplaceAll(string(capture), "data: ", ""), "\n\n")
	f.Add(frames[0], frames[1])
	f.Fuzz(func(t *testing.T, first, second string) {
		var cache frameCache
		for _, data := range []string{first, second} {
			var each frame
			if json.Unmarshal([]byte(data), &each) == nil {
				cache.add(each)
			}
		}
		s := cache.snapshot(0)
		findings.Of(&s)
		for _, p := range s.Pools {
			if p.Orphans.Value < 0 || p.Orphans.Value > p.Active.Value {
				t.Fatalf("%+v", p)
			}
		}
	})
}
