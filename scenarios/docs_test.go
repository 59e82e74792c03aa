package scenarios_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestTheScenariosInTheDocsHold(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	blocks, checked := regexp.MustCompile("(?s)```yaml\n(.*?)```"), 0
	for _, page := range pages {
		if filepath.Base(page) == "doctor.md" {
			continue // its YAML is an application's and a workflow's
		}
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range blocks.FindAllSubmatch(text, -1) {
			t.Run(filepath.Base(page), func(t *testing.T) { check(t, parse(t, string(block[1])), virtual) })
			checked++
		}
	}
	if checked == 0 {
		t.Error("the docs have no scenario")
	}
}
