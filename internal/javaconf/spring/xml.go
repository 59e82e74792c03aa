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

// An element is an element of an XML file, with the line of each attribute.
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

// attribute returns the attribute of that name which is in no namespace, or the zero attribute.
func (e *element) attribute(name string) attribute {
	for _, a := range e.attributes {
		if a.Name == (xml.Name{Local: name}) {
			return a
		}
	}
	return attribute{}
}

// parseXML returns the root element. The decoder knows only XML's own five entities, and fetches nothing.
func (f *File) parseXML(text string) (*element, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open := []*element{{}} // the document, and then each element whose end has not been read
	for {
		start := decoder.InputOffset()
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			e := f.newElement(token, text[start:decoder.InputOffset()], line)
			parent.children = append(parent.children, e)
			open = append(open, e)
			if len(open) > limits.ConfigDepth.Max {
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
	if strings.Contains(syntax.Msg, "entity") { // the message quotes the entity, which may be the rest of a password
		const why = "an & begins an entity that XML itself does not define, and others are never expanded"
		return fmt.Errorf("%v: %s", f.at(syntax.Line), why)
	}
	return fmt.Errorf("%v: this is not valid XML: %s", f.at(syntax.Line), syntax.Msg)
}

var attributeText = regexp.MustCompile(`[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*')`)

// newElement finds the line of each attribute in the text of the start tag, which begins at line.
func (f *File) newElement(token xml.StartElement, tag string, line int) *element {
	e := &element{name: token.Name, at: f.at(line)}
	counted := 0 // the offset in tag up to which line is right
	for i, span := range attributeText.FindAllStringIndex(tag, len(token.Attr)) {
		line += strings.Count(tag[counted:span[0]], "\n")
		counted = span[0]
		e.attributes = append(e.attributes, attribute{token.Attr[i], f.at(line)})
	}
	return e
}
