package review

import (
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// These follow escapeData and escapeProperty of the Actions toolkit.
var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

var workflowCommands = map[javaconf.Severity]string{
	javaconf.Error:   "error",
	javaconf.Warning: "warning",
	javaconf.Info:    "notice",
}

// WorkflowCommands returns a line for each defect, which GitHub Actions turns into an annotation. The message repeats
// the place, because the job's log shows only the message.
func (r *Review) WorkflowCommands() string {
	var text strings.Builder
	for _, c := range r.comments {
		place := fmt.Sprintf("At: %s:%d", watch.Printable(c.path), c.line)
		fmt.Fprintf(&text, "::%s file=%s,line=%d,title=%s::%s\n",
			workflowCommands[c.Severity],
			watch.Printable(escapeProperty.Replace(c.path)),
			c.line,
			escapeProperty.Replace("pooltop "+string(c.ID)),
			escapeData.Replace(strings.Join(append(c.message(), place), "\n")))
	}
	return text.String()
}
