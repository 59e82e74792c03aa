// Package provenance says where a scenario's settings came from: their lines in its file,
// and the application's keys that they were imported from.
//
// A *scenarios.Scenario embeds a [Record], which has no exported methods. So the doctor and
// tune can ask with [Line] and [Imported], and the public API promises neither.
package provenance

// A Record is the provenance of one scenario's settings.
type Record struct {
	line     func(path string) int
	imported map[string]string
}

// New returns a record. The arguments give the answers of [Line] and of [Imported].
func New(line func(path string) int, imported map[string]string) Record {
	return Record{line: line, imported: imported}
}

func (r Record) record() Record { return r }

// A Holder is a type that embeds a [Record].
type Holder interface{ record() Record }

// Line returns the line of the file that gives the setting at path or, if no line does, the
// line of the setting's entry. It returns 0 for an override, and for a path that is not there.
func Line[Path ~string](scenario Holder, path Path) int { return scenario.record().line(string(path)) }

// Imported returns the prefix of the application's keys that an entry, such as pools.orders,
// was imported from. The prefix is empty if the entry was not imported.
func Imported[Path ~string](scenario Holder, entry Path) string {
	return scenario.record().imported[string(entry)]
}
