package doctor

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A trouble is what has to happen for a finding to matter.
type trouble int

const (
	none trouble = iota
	hangs
	overload
)

// overloadFactor is enough to fill a queue soon, and too little to open a breaker.
const overloadFactor = 1.5

// command returns one that imports a chain alone, and runs it under some trouble.
func (d *Doctor) command(project *spring.Project, id findings.ID, chain javaconf.Chain, t trouble) string {
	words := append([]string{"pooltop", "import"}, d.arguments(project)...)
	words = append(words, "--only", importer.NameOf(chain))
	latency := cmp.Or(d.Latency, importer.UsualLatency)
	workers := orEmpty(chain.Pool).Reach
	if connections := orEmpty(chain.Client).Connections; workers.Exceeds(connections) {
		workers = connections
	}
	switch {
	case t == hangs:
		words = append(words, "--hangs", "20%")
	case t == overload && workers.On() && !workers.IsUnbounded():
		words = append(words, "--hangs", "0%", "--rate", fmt.Sprintf("%.0f/s", math.Ceil(overloadFactor*workers.N/latency.Seconds())))
	default:
		return ""
	}
	if d.Latency > 0 || t == overload {
		words = append(words, "--latency", latency.String())
	}
	for i, word := range words {
		words[i] = quoted(word)
	}
	return fmt.Sprintf("%s > %s.pooltop.yaml && pooltop run %[2]s.pooltop.yaml", strings.Join(words, " "), id)
}

// arguments are those that make import read just what the doctor did.
func (d *Doctor) arguments(project *spring.Project) (words []string) {
	add := func(path string) {
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		words = append(words, path)
	}
	if project.Folder != "" {
		add(project.Folder)
	}
	for _, f := range project.Files {
		if f.Named || project.Folder != "" && !spring.Contains(project.Folder, f.Path) {
			add(f.Path)
		}
	}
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

var plainWord = regexp.MustCompile(`^[\w./%,:+-]+$`)

// quoted keeps a name from a file from being taken for part of the command.
func quoted(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
