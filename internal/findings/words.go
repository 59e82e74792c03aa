package findings

import (
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// agree returns a number followed by the words that agree with it.
func agree[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

func roughly(d time.Duration) string { return watch.Brief(d.Round(100 * time.Millisecond)) }

func settingOf(p *watch.Pool, key string) watch.Path { return watch.PoolSection.Entry(p.Name).Key(key) }

var prepositions = map[watch.State]string{watch.Waiting: " for ", watch.Reading: " from ", watch.Blocked: " on "}

func doing(w watch.Wait) string {
	if prepositions[w.State] == "" {
		return string(w.State)
	}
	return string(w.State) + prepositions[w.State] + w.Detail
}

func waitOf(t *watch.Thread) watch.Wait {
	return watch.Wait{State: t.State, Detail: t.Detail, Deaf: t.Deaf}
}

func isForAThread(w watch.Wait) bool { return w.State == watch.Waiting || w.State == watch.Blocked }
