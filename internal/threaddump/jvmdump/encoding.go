package jvmdump

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// fromModifiedUTF8 converts the encoding in which HotSpot prints names (JVMS 4.4.7). There NUL
// takes two bytes, and a character such as an emoji is a surrogate pair of three bytes each.
// Any other byte is left as it is.
func fromModifiedUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	const nul = "\xc0\x80"
	const surrogateSize = 3
	text = strings.ReplaceAll(text, nul, "\x00")
	var converted strings.Builder
	converted.Grow(len(text))
	for text != "" {
		if high := surrogateAt(text); high != 0 {
			if r := utf16.DecodeRune(high, surrogateAt(text[surrogateSize:])); r != utf8.RuneError {
				converted.WriteRune(r)
				text = text[2*surrogateSize:]
				continue
			}
		}
		converted.WriteByte(text[0])
		text = text[1:]
	}
	return converted.String()
}

// surrogateAt returns the surrogate that text begins with, or 0.
func surrogateAt(text string) rune {
	if len(text) < 3 || text[0] != 0xed || text[1]&0xe0 != 0xa0 || text[2]&0xc0 != 0x80 {
		return 0
	}
	return 0xd000 | rune(text[1]&0x3f)<<6 | rune(text[2]&0x3f)
}
