package scheduler

// Spares keeps values whose work is over, to be used again. Only the virtual clock keeps any: on a real clock an alarm,
// an interrupt or a snapshot may still be on its way to such a value. The zero value keeps none.
type Spares[T any] struct {
	keeps  bool
	values []T
}

// NewSpares returns empty Spares for the threads of c.
func NewSpares[T any](c Clock) Spares[T] { return Spares[T]{keeps: !IsReal(c)} }

// Keep adds a value, which nothing may point to any more.
func (s *Spares[T]) Keep(value T) {
	if s.keeps {
		s.values = append(s.values, value)
	}
}

// Take removes the value that was kept last, and returns it as it was then. With no value, Take returns the zero T.
func (s *Spares[T]) Take() (value T) {
	if last := len(s.values) - 1; last >= 0 {
		value, s.values[last] = s.values[last], value
		s.values = s.values[:last]
	}
	return value
}
