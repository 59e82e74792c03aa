package escape_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"github.com/pooltop/pooltop/internal/base/escape"
)

func TestJSONHasNoRawControlAndMeansTheSame(t *testing.T) {
	var text strings.Builder
	text.WriteString("naïve 池 🙂")
	for r := range rune(unicode.MaxRune) {
		if escape.IsControl(r) {
			text.WriteRune(r)
		}
	}
	var out strings.Builder

	err := escape.NewJSONEncoder(&out).Encode(map[string]string{text.String(): text.String()})

	encoded := strings.TrimSuffix(out.String(), "\n")
	if err != nil || strings.ContainsFunc(encoded, escape.IsControl) || !strings.Contains(encoded, "naïve 池 🙂") {
		t.Errorf("got %q, %v", encoded, err)
	}
	for _, want := range []string{`\u009b`, `\u007f`, `\u202e`} {
		if !strings.Contains(encoded, want) {
			t.Errorf("%s is missing", want)
		}
	}
	var decoded map[string]string
	if err := json.Unmarshal([]byte(encoded), &decoded); err != nil || decoded[text.String()] != text.String() {
		t.Errorf("it decodes as %q, %v", decoded, err)
	}
}
