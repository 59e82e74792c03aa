package watch

import (
	"path"
	"regexp"
	"strings"
	"time"
)

// A Stack is a call stack that one or more threads have.
type Stack struct {
	// Frames are innermost first.
	Frames []Frame `json:"frames,omitzero"`
	// Place is the innermost frame of the application's own code, or zero if every frame is a library's.
	Place Frame `json:"place,omitzero"`
	// Own has the index in Frames of each frame of the application's own code.
	Own []int `json:"own,omitzero"`
	// Growth is zero unless more threads have the stack than in an earlier dump.
	Growth Growth `json:"growth,omitzero"`
}

// Growth is how the number of threads that have one stack has risen since that number last fell.
type Growth struct {
	Added int           `json:"added,omitzero"`
	Over  time.Duration `json:"over_ns,omitzero"`
	// Rises counts the dumps that had more such threads than the dump before.
	Rises int `json:"rises,omitzero"`
}

// A Frame is one function call of a Stack. In JSON it is one string, as String returns it.
type Frame struct {
	// Function has its package, as in com.shop.Cart.add or net/http.(*conn).serve.
	Function string
	// Location is the file and line, as in Cart.java:42, or what the runtime prints in their place.
	Location string
}

// Brief returns the function of the stack's Place, without the path of its package.
func (s *Stack) Brief() string { return s.Place.Brief() }

// goClosure matches what Go's compiler adds to a function's name for a function literal in it.
var goClosure = regexp.MustCompile(`^(func|gowrap|deferwrap)?\d+$`)

// Brief returns the frame's function, without the path of its package.
func (f Frame) Brief() string {
	function := f.Function
	if strings.Contains(function, "/") {
		return path.Base(function)
	}
	words := strings.Split(function, ".")
	first := max(0, len(words)-2)
	for first > 0 && goClosure.MatchString(words[first]) {
		first--
	}
	return strings.Join(words[first:], ".")
}
