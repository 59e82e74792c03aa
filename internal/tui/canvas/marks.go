package canvas

import "maps"

// init adds the replacements for the glyphs of lanes, maps and charts. A braille pattern gets the ASCII character
// that has its ink at the same height.
func init() {
	maps.Copy(asASCII, map[string]string{
		"▦": "!", "•": "o", "▞": "%", "≠": "?", "↻": "@", "▶": ">", "◀": "<", "├": "+", "┬": "+",
	})
	const top, bottom = 0x09, 0xc0
	for bits := 1; bits <= 0xff; bits++ {
		replacement := ":"
		switch {
		case bits&^top == 0:
			replacement = "'"
		case bits&^bottom == 0:
			replacement = "."
		case bits&(top|bottom) == 0:
			replacement = "-"
		}
		asASCII[string(rune(0x2800+bits))] = replacement
	}
}
