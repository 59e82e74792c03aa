package canvas

// ScrollTo returns the first row to show of a list of count rows, in a window of height rows that began at top.
// The window moves as little as will keep the selected row in it, and leaves no row blank that it could fill.
func ScrollTo(selected, top, height, count int) int {
	top = max(top, selected-height+1)
	top = min(top, selected, count-height)
	return max(top, 0)
}
