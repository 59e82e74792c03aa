// Package chart draws figures in a canvas.Area: a [Gauge], a [Sparkline], and a [LineChart] in braille dots.
// [Pool] and [Loads] make the line charts of a history that package series has kept.
//
// A chart describes one frame, and keeps no state. Each part has its own texture, so that it reads without colour.
package chart
