package spring

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// An element is one of an XML file, with the line of each attribute.
type element struct {
	name       xml.Name
	at         javaconf.Place
	attributes []attribute
	text       strings.Builder
	children   []*element
}

type attribute struct {
	xml.Attr
	at javaconf.Place
}

// get returns the attribute of that name which is in no namespace.
func (e *element) get(name string) attribute {
	for _, a := range e.attributes {
		if a.Name == (xml.Name{Local: name}) {
			return a
		}
	}
	return attribute{}
}

// parseXML returns the root. The decoder knows only XML's own five entities, and fetches nothing.
func (f *File) parseXML(text string) (*element, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open := []*element{{}}
	for {
		start := decoder.InputOffset()
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			e := f.newElement(token, text[start:decoder.InputOffset()], line)
			if parent.children, open = append(parent.children, e), append(open, e); len(open) > limits.ConfigDepth.Max {
				return nil, fmt.Errorf("%v: %w", e.at, limits.ConfigDepth)
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.text.Write(token)
		case nil:
			if errors.Is(err, io.EOF) && len(parent.children) > 0 {
				return parent.children[0], nil
			}
			return nil, f.xmlError(err, line)
		}
	}
}

func (f *File) xmlError(err error, line int) error {
	syntax, _ := errors.AsType[*xml.SyntaxError](err)
	syntax = cmp.Or(syntax, &xml.SyntaxError{Msg: "expected <beans>", Line: line})
	if strings.Contains(syntax.Msg, "entity") { // which may be the rest of a password
		return fmt.Errorf("%v: an & begins an entity that XML itself does not define, and others are never expanded", f.at(syntax.Line))
	}
	return fmt.Errorf("%v: this is not valid XML: %s", f.at(syntax.Line), syntax.Msg)
}

var attributeText = regexp.MustCompile(`[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*')`)

func (f *File) newElement(token xml.StartElement, tag string, line int) *element {
	e, counted := &element{name: token.Name, at: f.at(line)}, 0
	for i, span := range attributeText.FindAllStringIndex(tag, len(token.Attr)) {
		line, counted = line+strings.Count(tag[counted:span[0]], "\n"), span[0]
		e.attributes = append(e.attributes, attribute{token.Attr[i], f.at(line)})
	}
	return e
}
