package theme

import (
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// A shade has a chosen value for each depth of colour, because converting turns some reds
// black. The zero shade is the terminal's own colour.
type shade struct {
	rgb     ansi.RGBColor
	indexed ansi.IndexedColor
	basic   ansi.BasicColor
}

func newShade(rgb uint32, indexed ansi.IndexedColor, basic ansi.BasicColor) shade {
	return shade{ansi.RGBColor{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb)}, indexed, basic}
}

var onDark = [styles]shade{
	Dim:       newShade(0x8a919e, 245, ansi.BrightBlack),
	Faint:     newShade(0x565d6b, 240, ansi.BrightBlack),
	Useful:    newShade(0x4d9df0, 75, ansi.BrightBlue),
	UsefulAlt: newShade(0x3579c4, 32, ansi.Blue),
	Orphan:    newShade(0xf08c2e, 208, ansi.Yellow),
	Fallback:  newShade(0xb587f5, 141, ansi.BrightMagenta),
	Queue:     newShade(0xd1ad2b, 178, ansi.BrightYellow),
	Problem:   newShade(0xf2597f, 204, ansi.BrightRed),
	Good:      newShade(0x2fb8a6, 37, ansi.Cyan),
}

var onLight = [styles]shade{
	Dim:       newShade(0x596170, 241, ansi.BrightBlack),
	Faint:     newShade(0xa3aab7, 248, ansi.BrightBlack),
	Useful:    newShade(0x1565c0, 26, ansi.Blue),
	UsefulAlt: newShade(0x4a8bd6, 68, ansi.BrightBlue),
	Orphan:    newShade(0xc25400, 166, ansi.Yellow),
	Fallback:  newShade(0x7b3fc9, 92, ansi.Magenta),
	Queue:     newShade(0x8a6d00, 94, ansi.Yellow),
	Problem:   newShade(0xc81e4e, 161, ansi.Red),
	Good:      newShade(0x00796b, 30, ansi.Cyan),
}

func shadesFor(light bool) *[styles]shade {
	if light {
		return &onLight
	}
	return &onDark
}

// A recipe says whose shade a style has, and how the style stands out.
type recipe struct {
	colourOf      Style
	bold, reverse bool
}

func recipeOf(style Style) recipe {
	switch style {
	case Strong, Problem:
		return recipe{colourOf: style, bold: true}
	case Selected:
		return recipe{colourOf: Plain, reverse: true}
	case Key:
		return recipe{colourOf: Useful, bold: true}
	case Brand:
		return recipe{colourOf: Useful, bold: true, reverse: true}
	case Alert:
		return recipe{colourOf: Orphan, bold: true}
	case Failure:
		return recipe{colourOf: Problem, bold: true, reverse: true}
	default:
		return recipe{colourOf: style}
	}
}

// Reversed reports whether a style has a background of its own, so that even its spaces show.
func (s Style) Reversed() bool { return recipeOf(s).reverse }

// foreground returns the style that sets this colour, which is empty without colours.
func (s shade) foreground(profile colorprofile.Profile) ansi.Style {
	switch {
	case s == shade{}:
		return nil
	case profile == colorprofile.TrueColor:
		return ansi.Style{}.ForegroundColor(s.rgb)
	case profile == colorprofile.ANSI256:
		return ansi.Style{}.ForegroundColor(s.indexed)
	case profile == colorprofile.ANSI:
		return ansi.Style{}.ForegroundColor(s.basic)
	default:
		return nil
	}
}

// A Palette holds the escape sequences around each style, so that drawing a frame
// formats none. The zero value draws plain text.
type Palette [styles]struct{ Begin, End string }

// NewPalette returns the palette for a dark or light background, in the colours of the
// terminal that environ describes, as os.Environ does. Bold and reverse never depend on
// the terminal, because the selection and the prompt's cursor need them.
func NewPalette(light bool, environ []string) *Palette {
	shades := shadesFor(light)
	profile := colorprofile.Env(environ)
	if slices.ContainsFunc(environ, setsNoColor) {
		profile = colorprofile.ASCII
	}
	var palette Palette
	for style := range styles {
		recipe := recipeOf(style)
		look := shades[recipe.colourOf].foreground(profile)
		if recipe.bold {
			look = look.Bold()
		}
		if recipe.reverse {
			look = look.Reverse(true)
		}
		if len(look) > 0 {
			palette[style].Begin = look.String()
			palette[style].End = ansi.ResetStyle
		}
	}
	return &palette
}

// setsNoColor follows no-color.org, where any value that is not empty counts.
// Package colorprofile accepts only values that mean true.
func setsNoColor(variable string) bool {
	value, found := strings.CutPrefix(variable, "NO_COLOR=")
	return found && value != ""
}
