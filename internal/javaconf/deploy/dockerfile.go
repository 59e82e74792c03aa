package deploy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

var (
	// dockerAssignment captures a name, and then its value in double quotes, in single quotes, or bare.
	dockerAssignment = regexp.MustCompile(`([\w.-]+)=(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(\S*))`)
	// execForm matches the punctuation of a command that is written as a JSON list.
	execForm = regexp.MustCompile(`^\[\s*"|"\s*,\s*"|"\s*\]$`)
	// bareVariable matches $NAME, which a shell fills in and Spring does not.
	bareVariable = regexp.MustCompile(`\$\w`)
)

// longestValue keeps variables that repeat each other from growing without end.
const longestValue = 4096

// An instruction is one of a Dockerfile's, with its continuation lines joined.
type instruction struct {
	// keyword is in capitals.
	keyword, text string
	at            javaconf.Place
}

// ReadDockerfile returns what an image gives its process: the variables and the command of the file's last stage.
func ReadDockerfile(path string) (*Container, error) {
	text, err := spring.ReadText(path)
	if err != nil {
		return nil, err
	}
	c := &Container{File: path}
	known := map[string]*spring.Property{} // the arguments and the variables so far
	commands := map[string]instruction{}
	for _, in := range instructionsIn(path, text) {
		switch in.keyword {
		case "FROM":
			c = &Container{File: path}
			clear(commands)
		case "ARG", "ENV":
			c.assign(in, known)
		case "ENTRYPOINT", "CMD":
			commands[in.keyword] = in
		}
	}
	for _, command := range []instruction{commands["ENTRYPOINT"], commands["CMD"]} {
		c.setOptions(execForm.ReplaceAllString(command.text, " "), command.at)
	}
	for _, p := range c.Properties {
		p.Opaque = p.Opaque || !p.IsEnvVar && bareVariable.MatchString(p.Text)
	}
	return c, nil
}

// assign follows an ARG or an ENV. Both add to the values that later instructions know, and only ENV sets a variable.
func (c *Container) assign(in instruction, known map[string]*spring.Property) {
	for _, written := range assignmentsIn(in) {
		variable := interpolate(written, known)
		if variable.Opaque || len(variable.Text) > longestValue {
			variable.Opaque = true
			variable.Text = written.Text
			delete(known, variable.Key)
		} else {
			known[variable.Key] = &variable
		}
		if in.keyword == "ENV" {
			c.set(&variable)
		}
	}
}

func instructionsIn(path, text string) []instruction {
	var all []instruction
	var pending []string
	var at javaconf.Place
	for i, line := range strings.Split(text, "\n") {
		line = strings.Join(strings.Fields(line), " ")
		if line == "" || line[0] == '#' {
			continue
		}
		if pending == nil {
			at = javaconf.Place{File: path, Line: i + 1}
		}
		line, continues := strings.CutSuffix(line, `\`)
		pending = append(pending, line)
		if !continues {
			keyword, rest, _ := strings.Cut(strings.Join(pending, " "), " ")
			all = append(all, instruction{keyword: strings.ToUpper(keyword), text: strings.TrimSpace(rest), at: at})
			pending = nil
		}
	}
	return all
}

// assignmentsIn returns the variables of NAME=VALUE NAME=VALUE, or of the older NAME VALUE.
func assignmentsIn(in instruction) []*spring.Property {
	variable := func(name, value string) *spring.Property {
		return &spring.Property{Key: name, Text: strings.ReplaceAll(value, `\"`, `"`), At: in.at, IsEnvVar: true}
	}
	if name, value, hasValue := strings.Cut(in.text, " "); hasValue && !strings.Contains(name, "=") {
		return []*spring.Property{variable(name, strings.Trim(value, `"'`))}
	}
	var variables []*spring.Property
	for _, parts := range dockerAssignment.FindAllStringSubmatch(in.text, -1) {
		variables = append(variables, variable(parts[1], cmp.Or(parts[2], parts[3], parts[4])))
	}
	return variables
}

// From returns the container as it runs from an image: with those of the image's properties that it does not set.
func (c *Container) From(image *Container) *Container {
	running := *c
	running.Properties, running.positions = nil, nil
	for _, p := range slices.Concat(image.Properties, c.Properties) {
		running.set(p)
	}
	return &running
}
