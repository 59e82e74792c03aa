package watch

import (
	"encoding/json"
	"fmt"
)

// Maybe is a value that a source may not know, or an instant that may not have
// come. The zero value is unknown, so that a figure left out never reads as 0.
type Maybe[T any] struct {
	Value T
	Known bool
}

// Known returns a Maybe that holds value.
func Known[T any](value T) Maybe[T] { return Maybe[T]{Value: value, Known: true} }

// String returns the value as text, or "unknown".
func (m Maybe[T]) String() string {
	if !m.Known {
		return "unknown"
	}
	return fmt.Sprint(m.Value)
}

// MarshalJSON writes the value, or null.
func (m Maybe[T]) MarshalJSON() ([]byte, error) {
	if !m.Known {
		return []byte("null"), nil
	}
	return json.Marshal(m.Value)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (m *Maybe[T]) UnmarshalJSON(data []byte) error {
	*m = Maybe[T]{Known: string(data) != "null"}
	return json.Unmarshal(data, &m.Value)
}
