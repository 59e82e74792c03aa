package spec

import (
	"cmp"
	"errors"
	"strings"

	"github.com/pooltop/pooltop/engine/process"
)

// A Process is the definition of a user's long job.
type Process struct {
	Entry
	Body
	process.Descriptor
}

var (
	environments = []process.Environment{process.Standalone, process.Frontend, process.Backend}
	environment  = choice(environments...)
)

func newProcess(entry Entry) *Process {
	return &Process{Entry: entry, Descriptor: process.Descriptor{Environment: process.Standalone}}
}

func (p *Process) title() string { return "process " + p.Name }
func (p *Process) clone() entity { return cloneOf(p) }

func (p *Process) fields() []field {
	return []field{
		bind("environment", environment, &p.Environment, "Chooses the initializers that run before do."),
		bind("auto_cancel", flag, &p.AutoCancel, "Whether the process is cancelled when its user leaves."),
	}
}

func (p *Process) settle(problems *Problems) {
	if p.lacks("do") {
		problems.Add(p.Pos, "%s needs do, its steps", p.title())
	}
}

// An Initializer is the steps that come before those of a process. Its Name is
// their environment.
type Initializer struct {
	Entry
	Body
}

func (i *Initializer) title() string    { return "the initializers of " + i.Name }
func (i *Initializer) clone() entity    { return cloneOf(i) }
func (i *Initializer) fields() []field  { return nil }
func (i *Initializer) settle(*Problems) {}

// LocalHost is the host that is started for the run.
const LocalHost = "local"

var hostAddress = scalar(kind{"host", matching(`^(https?://.+|local|none)$`)}, "local, none or an address such as http://localhost:7878",
	func(s string) (string, error) {
		switch strings.ToLower(s) {
		case "none":
			return "", nil
		case LocalHost:
			return LocalHost, nil
		}
		u, err := parseURL(s)
		if err == nil && u.User != nil {
			return "", errors.New("a host takes no user or password; its token goes in POOLTOP_TOKEN")
		}
		return s, err
	},
	func(s string) string { return cmp.Or(s, "none") })
