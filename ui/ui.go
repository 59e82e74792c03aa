// Package ui is pooltop's terminal interface. It shows any watch.Source, and knows
// nothing else of the engine.
package ui

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/engine/watch"
)

const framesPerSecond = 20

// An Entry is something that the user can pick to watch.
type Entry struct {
	Name, About, Story string
	// Open returns a new playback of it, each time that it is picked or restarted.
	Open func() (Playback, error)
}

// A Playback is a source that the interface starts and ends. If it is also a
// watch.Controls, the user can resize its pools.
type Playback interface {
	watch.Source
	// Play runs it, and returns once it has ended or been closed.
	Play()
	// Close ends it, whether or not Play has been called.
	Close()
}

// Run shows the first entry until the user quits or ctx is done, and offers them
// all in a picker. It restores the terminal, also after a panic in a Playback.
func Run(ctx context.Context, entries []Entry) error {
	m, err := newModel(entries)
	if err != nil {
		return err
	}
	defer m.close()
	_, err = tea.NewProgram(m,
		tea.WithAltScreen(), tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithFPS(framesPerSecond),
	).Run()
	if ctx.Err() != nil && !errors.Is(err, tea.ErrProgramPanic) {
		return nil
	}
	return err
}
