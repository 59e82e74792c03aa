package frameworks

import "github.com/pooltop/pooltop/internal/javaconf"

// values holds the value of each key of a table, by the key's field.
type values map[string]javaconf.Value

// defaultValue returns the key's default, which is unknown if the key has no fixed default.
func (k key) defaultValue() javaconf.Value {
	switch k.defaultText {
	case "":
		return javaconf.Value{}
	case unbounded:
		return defaultNumber(javaconf.Unbounded)
	}
	v, _ := k.unit.parse(k.defaultText) // a test sees to it that every default parses
	v.Known = true
	v.Provenance = javaconf.Default
	return v
}

// defaultOf returns the default of the table's key for a field.
func (t *table) defaultOf(field string) javaconf.Value {
	k, _ := t.keyOf(field)
	return k.defaultValue()
}

// defaultNumber returns the value of a setting that has no key.
func defaultNumber(n float64) javaconf.Value {
	return javaconf.Value{N: n, Known: true, Provenance: javaconf.Default}
}

func knownWord(word string, provenance javaconf.Provenance) javaconf.Value {
	return javaconf.Value{Word: word, Known: true, Provenance: provenance}
}

// withDefault returns v with a default of n, for a key whose default the table cannot give. It keeps v's key.
func withDefault(v javaconf.Value, n float64) javaconf.Value {
	v.N = n
	v.Known = true
	v.Provenance = javaconf.Default
	return v
}

// zeroIsUnbounded is for a limit that a value of 0 or less turns off.
func zeroIsUnbounded(v javaconf.Value) javaconf.Value {
	if v.Known && v.N <= 0 {
		v.N = javaconf.Unbounded
	}
	return v
}

// negativeIsUnbounded is for a limit that only a value below 0 turns off.
func negativeIsUnbounded(v javaconf.Value) javaconf.Value {
	if v.Known && v.N < 0 {
		v.N = javaconf.Unbounded
	}
	return v
}

// negativeIsZero is for a count of which less than 0 means none.
func negativeIsZero(v javaconf.Value) javaconf.Value {
	v.N = max(v.N, 0)
	return v
}

// lesser returns b if b is known to be less than a, and otherwise a.
func lesser(a, b javaconf.Value) javaconf.Value {
	if a.Exceeds(b) {
		return b
	}
	return a
}

// takeWritten replaces some of v's values with those that a line gives in other.
func (v values) takeWritten(other values) {
	for field, value := range other {
		if value.IsWritten() {
			v[field] = value
		}
	}
}

// forgetDefaults makes unknown the values that no line gives, because code that was not followed may give them.
func (v values) forgetDefaults() {
	for field, value := range v {
		if !value.IsWritten() {
			value.Known = false
			v[field] = value
		}
	}
}
