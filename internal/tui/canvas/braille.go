package canvas

// init gives each braille pattern of a chart the ASCII character that has its ink at the same height.
func init() {
	const top, middle, bottom = 0x09, 0x36, 0xc0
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
