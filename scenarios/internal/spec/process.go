package spec

import (
	"cmp"
	"errors"
	"strings"

	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// A Process is the definition of a user's long job.
type Process struct {
	Entry
	Body
	process.Descriptor
}

var (
	environments = []process.Environment{process.Standalone, process.Frontend, process.Backend}
	environment  = Choice(environments...)
)

func newProcess(entry Entry) *Process {
	return &Process{Entry: entry, Descriptor: process.Descriptor{Environment: process.Standalone}}
}

func (p *Process) title() string { return "process " + p.Name }
func (p *Process) clone() entity { return cloneOf(p) }

func (p *Process) fields() []Field {
	return []Field{
		Bind("environment", environment, &p.Environment, "Chooses the initializers that run before do."),
		Bind("auto_cancel", Flag, &p.AutoCancel, "Whether the process is cancelled when its user leaves."),
	}
}

func (p *Process) finalise(problems *Problems) {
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

func (i *Initializer) title() string      { return "the initializers of " + i.Name }
func (i *Initializer) clone() entity      { return cloneOf(i) }
func (i *Initializer) fields() []Field    { return nil }
func (i *Initializer) finalise(*Problems) {}

// LocalHost is the host that is started for the run.
const LocalHost = "local"

var hostAddress = Scalar(setting.NewType(
	setting.Syntax{
		Name:     "host",
		Expected: "local, none or an address such as http://localhost:7878",
		Schema:   setting.Matching(`^(https?://.+|local|none)$`),
	},
	parseHost, func(host string) string { return cmp.Or(host, "none") }))

// parseHost returns "" for none, LocalHost, or a URL.
func parseHost(address string) (string, error) {
	switch strings.ToLower(address) {
	case "none":
		return "", nil
	case LocalHost:
		return LocalHost, nil
	}
	u, err := parseURL(address)
	if err == nil && u.User != nil {
		return "", errors.New("a host takes no user or password; its token goes in POOLTOP_TOKEN")
	}
	return address, err
}
