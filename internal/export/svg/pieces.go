package svg

import "github.com/pooltop/pooltop/internal/export/glyph"

// A piece is what one element draws: either one shape, repeated, or words with single spaces between them.
type piece struct {
	// column counts from the start of the run.
	column int
	text   string
}

// piecesOf splits the text of a run that is not a cluster. It leaves out the spaces between the pieces.
func piecesOf(text string) (pieces []piece) {
	runes := []rune(text)
	isLetter := func(i int) bool {
		if i >= len(runes) || runes[i] == ' ' {
			return false
		}
		_, isShape := glyph.Of(runes[i])
		return !isShape
	}
	for start, end := 0, 0; start < len(runes); start = end {
		belongs := func(i int) bool { return runes[i] == runes[start] }
		if isLetter(start) {
			belongs = func(i int) bool { return isLetter(i) || runes[i] == ' ' && isLetter(i+1) }
		}
		for end = start + 1; end < len(runes) && belongs(end); {
			end++
		}
		if runes[start] != ' ' {
			pieces = append(pieces, piece{column: start, text: string(runes[start:end])})
		}
	}
	return pieces
}
