package scenarios_test

import (
	"fmt"
	"strings"
)

func (g generator) cores() string { return g.pick("unbounded", "unbounded", "0.1", "1", "1.5") }

func (g generator) connecting() string {
	return "connect: " + g.pick("0s", "0s", g.spread(), "forever") + ", connect_timeout: " + g.limit()
}

func (g generator) rate() string {
	return g.pick(
		fmt.Sprint(5+g.IntN(30), "/s"),
		fmt.Sprintf("{from: %d/s, to: %d/s, over: %s}", 10*g.IntN(4), 10*g.IntN(4), g.pick("0s", "1s", "3s")))
}

func (g generator) retry() string {
	return fmt.Sprintf("retry: %d, backoff: %s, multiplier: %s, max_backoff: %s",
		2+g.IntN(2), g.time(), g.pick("1", "2.5"), g.limit())
}

// withChance puts a step's keys in braces. A fail step has its chance already.
func (g generator) withChance(keys string) string {
	if g.IntN(8) == 0 && !strings.HasPrefix(keys, "fail:") {
		keys += ", chance: 50%"
	}
	return "{" + keys + "}"
}

func (g generator) waiting() string {
	return g.pick("", ", wait: "+g.limit()+", on_timeout: "+g.pick("leave", "cancel", "interrupt"))
}

func (g generator) parallel(depth int) string {
	branches := make([]string, g.IntN(4))
	for i := range branches {
		call := g.pick(
			"submit: "+g.poolName()+g.waiting(),
			"command: "+g.pick("c0", "c0", "c1", "r0", "r1")+g.pick("", ", fallback: "+g.steps(0)))
		branches[i] = g.withChance(call + ", do: " + g.steps(depth-1))
	}
	return "parallel: [" + strings.Join(branches, ", ") + "]" + g.waiting()
}
