package scenarios

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pooltop/pooltop/internal/base/spelling"
)

//go:embed builtin/*.yaml
var builtin embed.FS

// Names lists the built-in scenarios, in alphabetical order.
func Names() []string {
	files, _ := fs.ReadDir(builtin, "builtin") // embedded, so it is there
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimSuffix(file.Name(), ".yaml")
	}
	return names
}

// Builtin returns the commented YAML of a built-in scenario.
func Builtin(name string) ([]byte, error) {
	data, err := builtin.ReadFile("builtin/" + strings.ToLower(name) + ".yaml")
	if err != nil {
		return nil, fmt.Errorf("there is no scenario named %q; %s", name, spelling.Hint(name, Names()))
	}
	return data, nil
}
