package spring_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

func FuzzAFileIsReadOrRefusedByName(f *testing.F) {
	files, _ := filepath.Glob("../../../testdata/configs/[0-9]*")
	for _, file := range files {
		data, _ := os.ReadFile(file)
		f.Add(filepath.Ext(file), data)
	}
	f.Fuzz(func(t *testing.T, extension string, data []byte) {
		file, err := spring.Parse("application"+extension, data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "application") {
				t.Errorf("%q does not name the file", err)
			}
			return
		}
		app, err := frameworks.Read(&spring.Project{Files: []*spring.File{file}}, frameworks.Options{})
		if err != nil {
			return
		}
		text, _ := importer.FromApp(app, importer.Traffic{}, nil) // a file may set no pool
		if strings.ContainsAny(text, "\x1b\r") {
			t.Errorf("a control character got into %q", text)
		}
	})
}
