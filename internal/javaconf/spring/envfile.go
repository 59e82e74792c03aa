package spring

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// assignment captures a variable's name, and then its value in double quotes, in single quotes, or bare.
	assignment = regexp.MustCompile(`^\s*(?:export\s+)?([^\s#=]+)\s*=\s*` +
		`(?:"([^"]*)"|'([^']*)'|(.*?))(?:\s+#.*|\s*)$`)
	systemProperty = regexp.MustCompile(`(?:^|\s)-D([^\s=]+)=(\S*)`)
	// javaOptions matches the names of the variables that start scripts pass to the JVM.
	javaOptions = regexp.MustCompile(`JAVA_.*OPT|JVM_|CATALINA_OPTS`)
)

// readEnv reads an env file.
func (f *File) readEnv(text string) {
	var variables []*Property
	for i, line := range strings.Split(text, "\n") {
		if parts := assignment.FindStringSubmatch(line); parts != nil {
			value := cmp.Or(parts[2], parts[3], parts[4])
			variables = append(variables, &Property{Key: parts[1], Text: value, At: f.at(i + 1), IsEnvVar: true})
		}
	}
	f.addVariables(variables)
}

// ReadEnv reads the variables of the env file at path, whatever its name is.
func ReadEnv(path string) ([]*Property, error) {
	f, err := new(Project).readAs(path, envFormat)
	if err != nil {
		return nil, err
	}
	return f.documents[0].properties, nil
}

// NewVariables returns a file of what a deployment gives a process: its variables, and the properties that its
// command line sets, which are those that are not IsEnvVar.
func NewVariables(path string, properties []*Property) *File {
	isVariable := func(p *Property) bool { return p.IsEnvVar }
	isArgument := func(p *Property) bool { return !p.IsEnvVar }
	f := &File{Path: path, format: envFormat}
	f.addVariables(slices.DeleteFunc(slices.Clone(properties), isArgument))
	f.addDocument(slices.DeleteFunc(slices.Clone(properties), isVariable))
	return f
}

// addVariables adds three documents, each of which beats the one before: the variables, the -D options in them, and
// the content of SPRING_APPLICATION_JSON.
func (f *File) addVariables(variables []*Property) {
	var options, inJSON []*Property
	for _, variable := range variables {
		if javaOptions.MatchString(variable.Key) {
			for _, option := range systemProperty.FindAllStringSubmatch(variable.Text, -1) {
				options = append(options, &Property{Key: option[1], Text: option[2], At: variable.At})
			}
		}
		if variable.Matches("spring.application.json", Relaxed) {
			inJSON = propertiesInJSON(variable)
		}
	}
	f.addDocument(variables)
	f.addDocument(options)
	f.addDocument(inJSON)
}

// propertiesInJSON returns the properties in a variable's JSON. If that cannot be read, noteUnread says so.
func propertiesInJSON(variable *Property) []*Property {
	content, err := parseAs(variable.At.File, []byte(variable.Text), yamlFormat) // JSON is YAML
	if err != nil || variable.Opaque {
		variable.Opaque = true
		return nil
	}
	properties := content.Properties()
	for _, p := range properties {
		p.At = variable.At
	}
	return properties
}
