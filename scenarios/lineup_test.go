package scenarios_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pooltop/pooltop/scenarios"
)

func TestALineupOpensHoweverItWasSaved(t *testing.T) {
	const file = "name: a\nduration: 1s\n---\nname: b\nduration: 2s\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	for how, saved := range map[string]string{
		"LF":     file,
		"CRLF":   strings.ReplaceAll(file, "\n", "\r\n"),
		"CR":     strings.ReplaceAll(file, "\n", "\r"),
		"BOM":    "\ufeff" + file,
		"UTF-16": utf16,
	} {
		if lineup, err := scenarios.ParseLineup("two.yaml", []byte(saved)); err != nil || lineup.Name != "a + b" {
			t.Errorf("%s: got %+v, %v", how, lineup, err)
		}
	}
}

func TestAnErrorInALineupHasTheLineOfTheFile(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		file := strings.ReplaceAll("name: a\n---\nname: b\nduration: soon\n", "\n", lineEnd)
		_, err := scenarios.ParseLineup("two.yaml", []byte(file))
		if err == nil || !strings.HasPrefix(err.Error(), "two.yaml:4: ") {
			t.Errorf("%q: got %v", lineEnd, err)
		}
	}
}
