//go:build ruleguard

// Package gorules holds the rules that golangci-lint applies to code that runs on
// both clocks. Breaking one would stall the virtual clock, or make its runs differ.
package gorules

import "github.com/quasilyte/go-ruleguard/dsl"

func bothClocks(m dsl.Matcher) {
	m.Match(`go $_($*_)`).Report(`start a thread through the engine`)
	m.Match(`<-$_`, `$_ <- $_`).Report(`wait through the engine, not on a channel`)
	m.Match(`for $_, $_ := range $m { $*_ }`, `for $_ := range $m { $*_ }`).
		Where(m["m"].Type.Underlying().Is(`map[$_]$_`)).Report(`sort the keys: a map's order differs from run to run`)
}
