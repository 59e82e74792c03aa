package javaconf

import (
	"encoding/json"
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Place is a line of a file, or the whole file if Line is 0. The zero value is nowhere.
type Place struct {
	File string
	Line int
}

// String returns FILE:LINE, or FILE if there is no line.
func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// MarshalJSON writes the text of String, or null for the zero Place.
func (p Place) MarshalJSON() ([]byte, error) {
	return json.Marshal(watch.Maybe[string]{Value: p.String(), Known: p.File != ""})
}

// A Setting is a key, spelt as a file spells it, and its line. One line of YAML may have several settings.
type Setting struct {
	Key string
	At  Place
}
