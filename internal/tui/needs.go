package tui

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A need is something that a source must have for an action to be of any use. Help, the palette and the key bar
// leave out the actions whose need is not met. Their keys still say why they cannot act.
type need func(*model) bool

// metBy is true for the nil need.
func (n need) metBy(m *model) bool { return n == nil || n(m) }

// implements is the need for a playback that has the methods of T.
func implements[T any](m *model) bool {
	_, ok := m.playback.(T)
	return ok
}

func changeable(m *model) bool { return implements[watch.Controls](m) }

func changesCalls(m *model) bool { return changeable(m) && hasCalls(m) }

func changesScenario(m *model) bool { return changeable(m) && !m.external() }

func hasCalls(m *model) bool { return m.Snapshot.Has().Calls }

func hasLoad(m *model) bool { return changeable(m) && len(m.Snapshot.Loads) > 0 }

func hasCommand(m *model) bool { return changeable(m) && len(m.Snapshot.Commands) > 0 }

func hasSimulatedBackend(m *model) bool { return changeable(m) && len(m.simulatedBackends()) > 0 }

// hasPast is false on the real clock until the run has ended.
func hasPast(m *model) bool {
	runsInRealTime := m.Snapshot.Clock == watch.RealClock && m.Snapshot.Ending == nil
	return implements[Seeker](m) && !singleDump(&m.Snapshot) && !runsInRealTime
}

func hasChapters(m *model) bool { return hasPast(m) && len(m.captions.Chapters()) > 0 }

func singleDump(s *watch.Snapshot) bool { return s.Length == watch.Known(time.Duration(0)) }

func moves(m *model) bool { return m.Snapshot.Clock != watch.DumpClock }

func isScenario(m *model) bool {
	return m.Snapshot.Clock == watch.RealClock || m.Snapshot.Clock == watch.VirtualClock
}

func restarts(m *model) bool { return isScenario(m) || m.Snapshot.Clock == watch.ReplayClock }

func hasOtherEntries(m *model) bool { return len(m.entries) > 1 }

func hasSuggestion(m *model) bool { return changeable(m) && len(m.suggested) > 0 }
