package spring

import (
	"cmp"
	"regexp"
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

// readEnv reads an env file as two documents: the variables, and then the -D options in them, which take precedence.
func (f *File) readEnv(text string) {
	var variables, options []*Property
	for i, line := range strings.Split(text, "\n") {
		parts := assignment.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		value := cmp.Or(parts[2], parts[3], parts[4])
		variable := &Property{Key: parts[1], Text: value, At: f.at(i + 1), IsEnvVar: true}
		variables = append(variables, variable)
		if javaOptions.MatchString(variable.Key) {
			for _, option := range systemProperty.FindAllStringSubmatch(value, -1) {
				options = append(options, &Property{Key: option[1], Text: option[2], At: variable.At})
			}
		}
	}
	f.documents = [][]*Property{variables, options}
}
