package doctor

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A trigger is what has to happen before a finding matters.
type trigger int

const (
	// noTrigger is for a finding that no scenario can show.
	noTrigger trigger = iota
	hungBackend
	overload
)

// overloadFactor is enough to fill a queue soon, and too little to open a breaker.
const overloadFactor = 1.5

// reproduceCommand returns a shell command that imports one chain, and runs it under a trigger. It returns "" if no
// run would show the finding.
func (d *Doctor) reproduceCommand(project *spring.Project, id findings.ID, chain javaconf.Chain, t trigger) string {
	latency := cmp.Or(d.Latency, importer.UsualLatency)
	capacity := orZero(chain.Pool).EffectiveMax
	if connections := orZero(chain.Client).Connections; capacity.Exceeds(connections) {
		capacity = connections
	}
	words := append([]string{"pooltop", "import"}, d.importArguments(project)...)
	words = append(words, "--only", importer.LoadName(chain))
	timeoutEndsCall := orZero(chain.Client).NonBlocking && orZero(chain.Guard).Timeout.Applies()
	switch {
	case t == hungBackend && !timeoutEndsCall:
		words = append(words, "--hangs", "20%")
	case t == overload && capacity.Above(0) && !capacity.IsUnbounded():
		rate := math.Ceil(overloadFactor * capacity.N / latency.Seconds())
		words = append(words, "--hangs", "0%", "--rate", fmt.Sprintf("%.0f/s", rate))
	default:
		return ""
	}
	if d.Latency > 0 || t == overload {
		words = append(words, "--latency", latency.String())
	}
	for i, word := range words {
		words[i] = escape.ShellWord(word)
	}
	return fmt.Sprintf("%s > %s.pooltop.yaml && pooltop run %[2]s.pooltop.yaml", strings.Join(words, " "), id)
}

// importArguments returns the arguments that make pooltop import read a project just as the doctor did.
func (d *Doctor) importArguments(project *spring.Project) []string {
	words := slices.Clone(project.Arguments)
	if d.Generation != "" {
		words = append(words, "--stack", string(d.Generation))
	}
	if d.Profiles != nil {
		words = append(words, "--profile", strings.Join(d.Profiles, ","))
	}
	if d.CPUs > 0 {
		words = append(words, "--cpus", strconv.Itoa(d.CPUs))
	}
	return words
}
