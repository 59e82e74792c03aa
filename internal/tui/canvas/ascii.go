package canvas

// asASCII maps each glyph that pooltop draws to its ASCII replacement. Other characters are left alone.
var asASCII = map[string]string{
	"█": "#", "▇": "#", "▆": "#", "▅": "=", "▄": "=", "▃": "=", "▂": "_", "▁": "_", "▒": "!", "░": "%",
	"─": "-", "┄": "~", "│": ":", "┤": "]", "┌": ",", "└": "`", "·": ".", "…": "~",
	"▼": "V", "▽": "v", "●": "o", "■": "*", "◆": "*", "∞": "*", "×": "x",
	"↑": "^", "↓": "v", "←": "<", "→": ">", "µ": "u", "≥": ">",
}
