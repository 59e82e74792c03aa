package ui

import (
	"testing"
	"time"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// BenchmarkFrame draws a full 200x60 screen in true colour. Its peer is the least
// that a Lip Gloss layout would do: put a border around the same frame.
func BenchmarkFrame(b *testing.B) {
	defer lipgloss.SetColorProfile(lipgloss.ColorProfile())
	lipgloss.SetColorProfile(termenv.TrueColor)
	s := open(b, 200, 60, `
backends: {data: {latency: {p50: 500ms, p99: 8s}}}
pools: {query: {kind: hystrix, core: 60, queue: 5}}
commands: {query: {pool: query, breaker: {mode: disabled}}}
loads: {main: {rate: 60/s, do: [{command: query, do: [http: data], fallback: []}]}}`).playTo(30 * time.Second)

	b.Run("pooltop", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			s.refresh()
			s.View()
		}
	})
	b.Run("lipgloss-border", func(b *testing.B) {
		b.ReportAllocs()
		frame, border := s.View(), lipgloss.NewStyle().Border(lipgloss.NormalBorder())
		for b.Loop() {
			border.Render(frame)
		}
	})
}
