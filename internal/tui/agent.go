package tui

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// agentOffer is what the user is told before the agent is loaded.
var agentOffer = []string{
	"It shows real limits, queues and orphans, and lets you resize and purge pools.",
	"It adds one thread, which reads fields and ends with pooltop. It rewrites no code. A few classes stay.",
	"JDK 21 and later write a warning to the application's log when an agent is loaded.",
}

// lacksAgent is true for a JVM that could be given the agent, and has not been.
func lacksAgent(m *model) bool {
	host, ok := m.playback.(AgentHost)
	return ok && !host.HasAgent()
}

// throughAgent makes a key offer the agent first, if the source cannot be changed without the agent.
func throughAgent(do func(*model) error) func(*model) error {
	return func(m *model) error {
		if !lacksAgent(m) {
			return do(m)
		}
		m.offerAgent(do)
		return nil
	}
}

func (m *model) loadAgent() error {
	if !lacksAgent(m) {
		return errors.New("it is only for a JVM that has none, and is not read-only")
	}
	m.offerAgent(func(m *model) error {
		m.notify(theme.Good, "Loaded the agent.")
		return nil
	})
	return nil
}

// offerAgent asks whether to load the agent. After a yes, next runs once the agent's figures are on screen.
func (m *model) offerAgent(next func(*model) error) {
	m.overlay = &question{
		title: "Load pooltop's agent into " + m.entry.Name + "?",
		lines: agentOffer,
		yes:   "load it",
		agree: func(m *model) error {
			m.startLoading(m.playback.(AgentHost), next)
			return nil
		},
	}
}

// loading is the overlay that waits for the agent, which a busy JVM may take seconds to start.
type loading struct {
	result chan error
	loaded bool
	next   func(*model) error
}

func (m *model) startLoading(host AgentHost, next func(*model) error) {
	l := &loading{result: make(chan error, 1), next: next}
	m.overlay = l
	m.frozen = false
	m.commands = append(m.commands, func() tea.Msg {
		l.result <- host.LoadAgent(context.Background())
		return nil
	})
}

// poll implements worker.
func (l *loading) poll(m *model) (working bool) {
	select {
	case err := <-l.result:
		l.loaded = err == nil
		if err != nil {
			m.overlay = nil
			m.notifyFailure("load the agent", err)
			return false
		}
	default:
	}
	if !l.loaded || !m.Snapshot.Has().Settings {
		return true
	}
	m.overlay = nil
	m.notifyFailure("do that", l.next(m))
	return false
}

func (*loading) actions() []*action { return []*action{back(), quitKey} }

func (*loading) draw(m *model, area canvas.Area) {
	drawDialogue(m, area, "The agent", []string{"Loading it, and taking two samples."})
}
