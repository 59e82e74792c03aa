package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pooltop/pooltop/internal/base/limits"
)

// deepestNesting bounds every recursion of the reader. What lies deeper is Unknown.
const deepestNesting = 200

// An Environment is what Spring gives the code when the application starts.
type Environment interface {
	// Resolve returns the value of a text with placeholders, as a variable of some type takes it.
	Resolve(text, typeName string) Value
	// Property returns the value of a key, as a variable of some type takes it. It returns Null if the key is not set.
	Property(key, typeName string) Value
	// HasProfile reports whether an expression of profiles holds.
	HasProfile(expression string) bool
}

// Options say what to look for, and in which surroundings the code runs.
type Options struct {
	// Names are the simple names of the classes and annotations of interest. Only a file that has one is followed.
	Names []string
	// Immutable are the builders whose methods return a changed copy.
	Immutable []string
	// Getters has what the getters of injected objects return. The key for getPool().getCoreSize(), or for Kotlin's
	// pool.coreSize, is the class's simple name and ".poolcoresize".
	Getters     map[string]Value
	Environment Environment
	// CPUs is what availableProcessors returns, or 0 if that is unknown.
	CPUs int
}

// Read reads the source files of one application. A file is Kotlin if its name ends in .kt, and otherwise Java. Groovy
// and Scala are left Unread. Code that does not compile is read as far as it makes sense.
func Read(paths []string, options Options) *Program {
	r := newReader(options)
	for _, path := range paths {
		if data, ok := readFile(path); ok {
			r.addFile(path, data)
		} else {
			r.program.Unread = append(r.program.Unread, path)
		}
	}
	return r.finish()
}

func readFile(path string) (data []byte, ok bool) {
	info, err := os.Stat(path)
	isOtherLanguage := slices.Contains([]string{".groovy", ".scala"}, filepath.Ext(path))
	if err != nil || isOtherLanguage || !info.Mode().IsRegular() || info.Size() > int64(limits.SourceBytes.Max) {
		return nil, false
	}
	data, err = os.ReadFile(path)
	return data, err == nil
}

var plainSpaces = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ")

// addFile makes a file's outline, and notes the names and the keys that the file has.
func (r *reader) addFile(path string, data []byte) {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // which never fails
	f := &file{
		path:   path,
		text:   plainSpaces.Replace(string(decoded)),
		kotlin: strings.EqualFold(filepath.Ext(path), ".kt"),
	}
	r.buffer = tokenize(f.text, f.kotlin, r.buffer)
	f.tokens = r.buffer
	f.readOutline()
	isOfInterest := false
	for i, t := range f.tokens {
		switch c := t.text[0]; {
		case c == '"':
			r.noteKeys(t.text)
		case t.text == "class":
			r.noteClassLiteral(f.tokens, i)
		case 'A' <= c && c <= 'Z' && r.names[t.text]:
			r.program.mentioned[t.text] = true
			isOfInterest = true
		}
	}
	f.tokens = nil
	r.program.Files++
	r.index(f)
	if isOfInterest {
		f.tokens = slices.Clone(r.buffer)
		r.filesOfInterest = append(r.filesOfInterest, f)
	}
}

// noteKeys records the keys that a string literal may stand for.
func (r *reader) noteKeys(literal string) {
	endsKey := func(c rune) bool {
		return c < 0x80 && !isLetter(byte(c)) && !isDigit(byte(c)) && !strings.ContainsRune(".-[]", c)
	}
	if whole := strings.Trim(literal, `"`); strings.Contains(whole, ".") && !strings.ContainsFunc(whole, endsKey) {
		r.program.Keys[whole] = true
	}
	for found := true; found; {
		_, literal, found = strings.Cut(literal, "${")
		if end := strings.IndexFunc(literal, endsKey); found && end > 0 {
			r.program.Keys[literal[:end]] = true
		}
	}
}
