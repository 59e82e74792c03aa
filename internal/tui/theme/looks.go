package theme

import (
	"fmt"
	"image/color"

	"github.com/charmbracelet/x/ansi"
)

// A Look is how a style is drawn in a picture, where no terminal supplies the plain colours.
type Look struct {
	Ink, Paper color.RGBA
	Bold       bool
}

// Looks has the look of each style. The paper of Plain is the background.
type Looks [styles]Look

// NewLooks returns the looks for a dark or a light background. Their colours are those of a [Palette].
func NewLooks(light bool) *Looks {
	plain := Look{Ink: color.RGBA{0xd7, 0xda, 0xe0, 0xff}, Paper: color.RGBA{0x12, 0x14, 0x19, 0xff}}
	if light {
		plain = Look{Ink: color.RGBA{0x1f, 0x23, 0x2b, 0xff}, Paper: color.RGBA{0xff, 0xff, 0xff, 0xff}}
	}
	var looks Looks
	for style := range styles {
		recipe := recipeOf(style)
		look := Look{Ink: plain.Ink, Paper: plain.Paper, Bold: recipe.bold}
		if rgb := shadesFor(light)[recipe.colourOf].rgb; rgb != (ansi.RGBColor{}) {
			look.Ink = color.RGBA{rgb.R, rgb.G, rgb.B, 0xff}
		}
		if recipe.reverse {
			look.Ink, look.Paper = look.Paper, look.Ink
		}
		looks[style] = look
	}
	return &looks
}

// Hex writes a colour as CSS does, such as #4d9df0.
func Hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
