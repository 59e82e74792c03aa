package canvas

// A zone is a part of a frame that takes clicks.
type zone struct {
	area  Area
	click func(x, y int)
}

// OnClick makes the area take clicks until the canvas is cleared. click is given the area's own coordinates.
func (a Area) OnClick(click func(x, y int)) {
	a.canvas.zones = append(a.canvas.zones, zone{a, click})
}

// IgnoreClicks makes everything that has been drawn so far deaf to clicks.
func (c *Canvas) IgnoreClicks() { c.zones = c.zones[:0] }

// Click passes a click to the first area that takes clicks at that point.
func (c *Canvas) Click(x, y int) {
	for _, z := range c.zones {
		if ownX, ownY, inside := z.area.Locate(x, y); inside {
			z.click(ownX, ownY)
			return
		}
	}
}
