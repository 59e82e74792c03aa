package spring

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	assignment     = regexp.MustCompile(`^\s*(?:export\s+)?([^\s#=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(.*?))(?:\s+#.*|\s*)$`)
	systemProperty = regexp.MustCompile(`(?:^|\s)-D([^\s=]+)=(\S*)`)
	javaOptions    = regexp.MustCompile(`JAVA_.*OPT|JVM_|CATALINA_OPTS`)
)

// readEnv makes two documents: the variables, and the -D options in them, which win.
func (f *File) readEnv(text string) {
	var variables, options []*Property
	for i, line := range strings.Split(text, "\n") {
		parts := assignment.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		v := &Property{Key: parts[1], Text: cmp.Or(parts[2], parts[3], parts[4]), At: f.at(i + 1), Variable: true}
		if variables = append(variables, v); javaOptions.MatchString(v.Key) {
			for _, option := range systemProperty.FindAllStringSubmatch(v.Text, -1) {
				options = append(options, &Property{Key: option[1], Text: option[2], At: v.At})
			}
		}
	}
	f.documents = [][]*Property{variables, options}
}
