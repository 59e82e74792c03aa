// Package tui is pooltop's terminal interface. [Run] shows a [Playback], which is a watch.Source that can be
// started and closed; the package knows nothing else of the engine. [Transcript] draws the same timeline as text.
// A [Camera] draws the same screens with no terminal, for internal/export.
//
// Its callers are internal/cli, with the playbacks of internal/playback, and the public package ui.
// The packages below view are its views, and the other packages below it are its widgets.
package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/engine/watch"
)

// Options says how the interface looks and takes input. ui.Options has the same fields.
type Options struct {
	// Light is for a terminal with a light background.
	Light bool
	// ASCII draws with ASCII characters only.
	ASCII bool
	// NoMouse leaves the mouse to the terminal.
	NoMouse bool
}

// An Entry is something that the user can pick to watch.
type Entry struct {
	Name, About, Story string
	// Duration is how long a scenario's loads go on, or 0 if that is unknown.
	Duration time.Duration
	// Lesson is the entry's place in the picker, lowest first.
	Lesson int
	// Members open each run alone, if the entry's playback is a Lineup.
	Members []Entry
	// Open returns a new playback, each time that the entry is picked or restarted.
	// clock is real or virtual if the user has chosen a clock, and otherwise empty.
	Open func(clock watch.Clock) (Playback, error)
	// Export is nil if the entry cannot be exported.
	Export ExportFunc
}

// Run shows the first entry until the user quits or ctx is done, and offers them
// all in a picker. It restores the terminal, also after a panic in a Playback, and then
// prints the user's notes that no recording has.
func Run(ctx context.Context, entries []Entry, options Options) error {
	m, err := newModel(entries, options)
	if err != nil {
		return err
	}
	defer func() { m.playback.Close() }()
	defer m.stopExport()
	screen := &painter{model: m, terminal: os.Stdout}
	setup := append(screen.options(), tea.WithAltScreen(), tea.WithContext(ctx), tea.WithoutSignalHandler())
	if !options.NoMouse {
		setup = append(setup, tea.WithMouseCellMotion())
	}
	_, err = tea.NewProgram(screen, setup...).Run()
	fmt.Print(m.partingWords())
	if ctx.Err() != nil && !errors.Is(err, tea.ErrProgramPanic) {
		return nil
	}
	return err
}
