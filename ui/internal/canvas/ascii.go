package canvas

// asASCII stands in for each of pooltop's own glyphs. The user's text is left alone.
var asASCII = map[string]string{
	"█": "#", "▇": "#", "▆": "#", "▅": "=", "▄": "=", "▃": "=", "▂": "_", "▁": "_", "▒": "!", "░": "%",
	"─": "-", "┄": "~", "│": ":", "┤": "]", "┌": ",", "└": "`", "·": ".", "…": "~",
	"▼": "V", "▽": "v", "●": "o", "■": "*", "◆": "*", "∞": "*", "×": "x",
	"↑": "^", "↓": "v", "←": "<", "→": ">", "µ": "u",
}
