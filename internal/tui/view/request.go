package view

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/page"
)

// A Request is what a view asks of the interface. It is one of the types in this file.
type Request interface{ request() }

// OpenPage asks for a page of text, which Write writes anew for each frame.
type OpenPage struct {
	Title string
	Write func(*State, *page.Page)
}

// OpenThread asks for the page about a thread.
type OpenThread struct{ Thread watch.ThreadRef }

// OpenCall asks for the trace of the request that made a call.
type OpenCall struct{ Call *watch.Call }

// OpenPool asks for the selected pool's settings or, if it has none, for its charts.
type OpenPool struct{}

// OpenLanes asks for the main view, with a pool selected.
type OpenLanes struct{ Pool string }

// OpenSettings asks for the editor, at an entry such as backends.db.
type OpenSettings struct{ Entry watch.Path }

// OpenMember asks for one run of a lineup alone.
type OpenMember struct{ Index int }

// Fix asks for the ways to mend a finding.
type Fix struct{ Finding watch.Finding }

// Seek asks to go to an instant.
type Seek struct{ To time.Duration }

func (OpenPage) request()     {}
func (OpenThread) request()   {}
func (OpenCall) request()     {}
func (OpenPool) request()     {}
func (OpenLanes) request()    {}
func (OpenSettings) request() {}
func (OpenMember) request()   {}
func (Fix) request()          {}
func (Seek) request()         {}
