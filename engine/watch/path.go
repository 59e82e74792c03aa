package watch

import "strings"

// A Path names a setting: SECTION.NAME.KEY, as in pools.orders.core, or a key of the top
// level alone, as in duration. A key may hold dots, as breaker.mode does. SECTION.NAME
// without a key names an entry, such as a pool.
type Path string

// A Section is the first part of a [Path]. It holds the entries of one sort.
type Section string

// The sections are those of a scenario file.
const (
	BackendSection Section = "backends"
	PoolSection    Section = "pools"
	CommandSection Section = "commands"
	LoaderSection  Section = "loaders"
	ProcessSection Section = "processes"
	LoadSection    Section = "loads"
	StepSection    Section = "steps"
)

// Entry returns the path of the section's entry of that name.
func (s Section) Entry(name string) Path { return Path(string(s) + "." + name) }

// Key returns the path of a setting of the entry at p.
func (p Path) Key(key string) Path { return p + "." + Path(key) }

// Split returns the parts of a path. A path of the top level has only a key, and the path
// of an entry has no key. The name ends at its first dot.
func (p Path) Split() (section Section, name, key string) {
	first, rest, nested := strings.Cut(string(p), ".")
	if !nested {
		return "", "", first
	}
	name, key, _ = strings.Cut(rest, ".")
	return Section(first), name, key
}

// EqualFold reports whether two paths are the same but for case.
func (p Path) EqualFold(other Path) bool { return strings.EqualFold(string(p), string(other)) }
