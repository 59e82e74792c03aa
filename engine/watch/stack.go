package watch

import (
	"path"
	"strings"
)

// A Stack is a call stack that one or more threads have.
type Stack struct {
	// Frames are innermost first.
	Frames []Frame `json:"frames,omitzero"`
	// Place is the innermost frame of the application's own code, or zero if every frame is a library's.
	Place Frame `json:"place,omitzero"`
}

// A Frame is one function call of a Stack. In JSON it is one string, as String returns it.
type Frame struct {
	// Function has its package, as in com.shop.Cart.add or net/http.(*conn).serve.
	Function string
	// Location is the file and line, as in Cart.java:42, or what the runtime prints in their place.
	Location string
}

// Brief returns the function of the stack's Place, without the path of its package.
func (s *Stack) Brief() string {
	function := s.Place.Function
	if strings.Contains(function, "/") {
		return path.Base(function)
	}
	words := strings.Split(function, ".")
	return strings.Join(words[max(0, len(words)-2):], ".")
}
