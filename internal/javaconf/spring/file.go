package spring

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// A File is the content of one configuration file, before any profile is applied.
type File struct {
	Path string
	// Named is true if the user named the file itself, rather than its folder.
	Named bool
	// IsPropertySource is true if a @PropertySource names the file, which then has the lowest precedence.
	IsPropertySource bool

	// err is why the file could not be read.
	err error
	// served is true if a config server reads the file, and not the application.
	served bool
	// profileSpecific is true for a profile's variant of an imported file.
	profileSpecific bool

	// holder is the property whose value the file is, or nil. Such a file's Path is not on the disk.
	holder *Property
	// target is the absolute path at which a container has the file, or "".
	target string

	format    format
	documents []*document
	beans     []*Bean
	// locations are the property files from which an XML file fills its placeholders.
	locations []string
	// imports are the lines of an XML file's <import> elements.
	imports []javaconf.Place
	// findings are the ways in which Spring would misread the file.
	findings []javaconf.Finding
}

// A format is the syntax of a file. Among files of one name, the higher format takes precedence.
type format int

const (
	unknownFormat format = iota
	xmlFormat
	yamlFormat
	propertiesFormat
	envFormat
)

var formatsByExtension = map[string]format{
	".xml":        xmlFormat,
	".yml":        yamlFormat,
	".yaml":       yamlFormat,
	".properties": propertiesFormat,
	".env":        envFormat,
}

func formatOf(path string) format {
	name := strings.ToLower(filepath.Base(path))
	if strings.HasPrefix(name, ".env") {
		return envFormat
	}
	return formatsByExtension[filepath.Ext(name)]
}

// Read reads the file at path, in the format that its extension stands for.
func Read(path string) (*File, error) {
	data, err := readBytes(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// ReadText returns the text of a file of any format, with no byte-order mark, and with \n at the end of each line.
func ReadText(path string) (string, error) {
	data, err := readBytes(path)
	return decode(data), err
}

func readBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limits.ConfigBytes.Max)+1))
	if len(data) > limits.ConfigBytes.Max {
		return nil, fmt.Errorf("%s: %w", path, limits.ConfigBytes)
	}
	return data, err
}

// Parse reads data as the file at path. An error starts with FILE:LINE, or with FILE.
func Parse(path string, data []byte) (*File, error) { return parseAs(path, data, formatOf(path)) }

func parseAs(path string, data []byte, syntax format) (*File, error) {
	f := &File{Path: path, format: syntax}
	if err := f.parse(data); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) parse(data []byte) error {
	text := decode(data)
	if nul := strings.IndexByte(text, 0); nul >= 0 {
		return fmt.Errorf("%v: this is not text, or is UTF-16 without a byte-order mark", f.at(lineAt(text, nul)))
	}
	switch f.format {
	case yamlFormat:
		f.checkEncoding(data)
		return f.readYAML(text)
	case propertiesFormat:
		f.readProperties(text)
		f.checkByteOrderMark(data)
		return nil
	case envFormat:
		f.readEnv(text)
		return nil
	case xmlFormat:
		return f.readXML(text)
	default:
		return fmt.Errorf("%s: expected a name that ends in .yml, .yaml, .properties, .env or .xml", f.Path)
	}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode returns data as UTF-8 text with no byte-order mark, and with \n at the end of each line.
func decode(data []byte) string {
	decoder := unicode.BOMOverride(unicode.UTF8.NewDecoder())
	text, _, _ := transform.Bytes(decoder, data) // the decoder replaces invalid bytes, and does not fail
	return lineEnds.Replace(string(text))
}

func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF})
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// at returns the place of one of the file's lines.
func (f *File) at(line int) javaconf.Place {
	switch {
	case f.holder == nil:
		return javaconf.Place{File: f.Path, Line: line}
	case f.holder.IsBlock:
		return javaconf.Place{File: f.holder.At.File, Line: f.holder.At.Line + line}
	default:
		return f.holder.At
	}
}

var conventionalName = regexp.MustCompile(`(?i)^(application|bootstrap)(?:-(.+))?\.(?:ya?ml|properties)$`)

// IsConventional reports whether Boot looks for a file of that name by itself, as it does for application.yml.
func IsConventional(path string) bool { return conventionalName.MatchString(filepath.Base(path)) }

var beansRoot = regexp.MustCompile(`<(\w+:)?beans\s`)

// IsBeanFile tells Spring XML from a project's other files.
func IsBeanFile(path string) bool {
	if formatOf(path) != xmlFormat {
		return false
	}
	data, _ := readBytes(path) // a file that cannot be read is not the application's configuration
	return bytes.Contains(data, []byte("springframework.org/schema/beans")) && beansRoot.Match(data)
}

// profile returns the profile in the file's name, such as prod for application-prod.yml, or "".
func (f *File) profile() string {
	if parts := conventionalName.FindStringSubmatch(filepath.Base(f.Path)); parts != nil {
		return parts[2]
	}
	return ""
}

// HasBeans reports whether the file is Spring XML.
func (f *File) HasBeans() bool { return f.format == xmlFormat }

// Properties returns the properties of all the file's documents, active or not.
func (f *File) Properties() (all []*Property) {
	for _, d := range f.documents {
		all = append(all, d.properties...)
	}
	return all
}

// Documents returns the properties of each of the file's documents.
func (f *File) Documents() [][]*Property {
	documents := make([][]*Property, len(f.documents))
	for i, d := range f.documents {
		documents[i] = d.properties
	}
	return documents
}

func (f *File) addDocument(properties []*Property) {
	f.documents = append(f.documents, newDocument(f, properties))
}

func (f *File) willNotStart(line int, why, fix string) {
	f.findings = append(f.findings, javaconf.WillNotStart(javaconf.AppSubject, f.at(line), why, fix))
}
