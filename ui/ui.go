// Package ui shows a running program's pools in its own terminal, with the interface of the pooltop command.
//
// Call [Watch] with an *engine.Engine, or with any other [watch.Source]. Of the engine, the interface knows only
// package watch. To watch a service from another process, see package serve and "pooltop attach".
package ui

import (
	"context"
	"os"
	"path/filepath"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui"
)

// Options says how the interface looks and takes input. The zero value suits a dark terminal with a mouse.
type Options struct {
	// Light chooses colours for a terminal with a light background.
	Light bool
	// ASCII draws with ASCII characters only.
	ASCII bool
	// NoMouse leaves the mouse to the terminal, so that text can be selected.
	NoMouse bool
}

// Watch takes over the terminal and shows source until the user quits or ctx is done; both return nil.
// It restores the terminal before it returns. It never starts, stops or closes the source.
//
// The user can change the source's settings if the source has the Settings and Set methods of [watch.Controls],
// as an *engine.Engine does, and can cancel, interrupt and purge if it also has Cancel and Do. To show such a source
// read-only, pass struct{ watch.Source }{source}.
func Watch(ctx context.Context, source watch.Source, options Options) error {
	program := filepath.Base(os.Args[0])
	entry := tui.Entry{
		Name: program,
		Open: func(watch.Clock) (tui.Playback, error) { return newPlayback(program, source), nil },
	}
	return tui.Run(ctx, []tui.Entry{entry}, tui.Options(options))
}
