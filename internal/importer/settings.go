package importer

import (
	"math"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// noGuess leaves a setting out if its value is unknown.
const noGuess = ""

// setting returns the line that sets key to text, with a comment that says where v came from. If v is unknown, the
// line has the guess instead. It records that the scenario models v's setting.
func (w *chainWriter) setting(key, text string, v javaconf.Value, guess string) string {
	if !v.Known && guess == noGuess {
		return ""
	}
	w.markModelled(v)
	switch {
	case !v.Known && v.IsWritten():
		return commented(key+": "+guess, "a guess: "+v.From()+" has no usable value")
	case !v.Known:
		return commented(key+": "+guess, "a guess")
	case v.Provenance == javaconf.Derived && v.At != (javaconf.Place{}):
		return commented(key+": "+text, "follows from "+v.At.String())
	default:
		return commented(key+": "+text, v.From())
	}
}

// markModelled keeps a value's setting out of the list of those that the scenario does not model.
func (w *chainWriter) markModelled(v javaconf.Value) { w.modelled[v.Setting()] = true }

// value is setting for a number, a flag or a word.
func (w *chainWriter) value(key string, v javaconf.Value, guess string) string {
	return w.setting(key, v.String(), v, guess)
}

// duration is setting for a time.
func (w *chainWriter) duration(key string, v javaconf.Value, guess string) string {
	return w.setting(key, v.Time(), v, guess)
}

// share is setting for a percentage, which is never guessed.
func (w *chainWriter) share(key string, v javaconf.Value) string {
	return w.setting(key, v.String()+"%", v, noGuess)
}

// limit is duration for a time limit that is never guessed. If the application has the limit, but its value is
// unknown, the line is a comment that says so.
func (w *chainWriter) limit(key string, v javaconf.Value) string {
	if !v.Known && (v.Applies() || v.At != javaconf.Place{}) {
		return "# " + key + " is unknown, so there is no limit here"
	}
	return w.duration(key, v, noGuess)
}

// unlessDefault returns no line if v is the framework's default, which is a scenario's default too.
func unlessDefault(v javaconf.Value, line string) string {
	if v.Provenance == javaconf.Default {
		return ""
	}
	return line
}

// fromFlag returns the line for a setting that the flag of the same name gives, or else for a guess.
func fromFlag(key, value, guess string) string {
	if value == "" {
		return commented(key+": "+guess, "a guess; see --"+key)
	}
	return commented(key+": "+watch.Printable(value), "--"+key)
}

// atLeast raises a value that would stop the application, so that the scenario can run.
func atLeast(least float64, v javaconf.Value) javaconf.Value { return v.AdjustedTo(max(v.N, least)) }

// finiteCount fits a value to a key that takes only a whole number of 1 or more.
func finiteCount(v javaconf.Value) javaconf.Value {
	return v.AdjustedTo(min(max(v.N, 1), math.MaxInt32))
}
