package printer

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// callPaths draws an application's pools, guards and clients as trees, in which each part calls the parts under it.
// Beside each part are its settings, and beside the settings their lines.
type callPaths struct {
	root pathNode
	// rows has the settings to show for each part.
	rows map[javaconf.Subject][]javaconf.Row
	// troubled has the parts that have a warning or an error.
	troubled  map[javaconf.Subject]bool
	fileNames map[string]string
}

// A pathNode is one part on a call path. Paths that begin alike share their first nodes.
type pathNode struct {
	subject   javaconf.Subject
	callees   []*pathNode
	bySubject map[javaconf.Subject]*pathNode
}

// callee returns the node for a part that n calls, and adds that node if it is new.
func (n *pathNode) callee(subject javaconf.Subject) *pathNode {
	if n.bySubject == nil {
		n.bySubject = map[javaconf.Subject]*pathNode{}
	}
	if n.bySubject[subject] == nil {
		n.bySubject[subject] = &pathNode{subject: subject}
		n.callees = append(n.callees, n.bySubject[subject])
	}
	return n.bySubject[subject]
}

// newCallPaths puts the application's own settings first, then the server, the chains, and each part that is on no
// chain, such as a scheduler.
func newCallPaths(app *javaconf.App) *callPaths {
	p := &callPaths{rows: map[javaconf.Subject][]javaconf.Row{}, troubled: map[javaconf.Subject]bool{}}
	shown := slices.DeleteFunc(slices.Clone(app.Rows), func(row javaconf.Row) bool { return !isWorthShowing(app, row) })
	for _, row := range shown {
		p.rows[row.Subject] = append(p.rows[row.Subject], row)
	}
	p.fileNames = shortFileNames(shown)
	for _, f := range app.Findings {
		p.troubled[f.Subject] = p.troubled[f.Subject] || f.Severity != javaconf.Info
	}

	isPlaced := map[javaconf.Subject]bool{javaconf.AppSubject: true}
	if p.rows[javaconf.AppSubject] != nil && len(p.rows) > 1 {
		p.root.callee(javaconf.AppSubject)
	}
	for _, chain := range slices.Concat([]javaconf.Chain{{Pool: app.Server}}, app.Chains) {
		node := &p.root
		for _, subject := range chain.Subjects() {
			node = node.callee(subject)
			isPlaced[subject] = true
		}
	}
	for _, row := range shown {
		if !isPlaced[row.Subject] {
			p.root.callee(row.Subject)
		}
	}
	return p
}

func (p *callPaths) isEmpty() bool { return p.root.callees == nil }

// mainFields are the sizes and the timeouts, which are shown even where no line gives them.
var mainFields = strings.Fields(`core max queue permits connections acquire_ms timeout_ms connect_ms read_ms attempts
	backoff_ms breaker_failure_pct breaker_window rate_limit rate_period_ms timeout read_timeout`)

func isWorthShowing(app *javaconf.App, row javaconf.Row) bool {
	if row.Field == "keep_alive_ms" && row.Value == 0.0 { // which is what the JDK gives a pool of fixed size
		return false
	}
	isNoRetry := row.Field == "attempts" && row.Value == 1.0
	isSockets := row.Field == "connections" && app.Server != nil && row.Subject == app.Server.Subject
	isOnCaller := row.Field == "isolation" && row.Value == "semaphore"
	return isWritten(row) || isOnCaller || slices.Contains(mainFields, row.Field) && !isNoRetry && !isSockets
}

func isWritten(row javaconf.Row) bool { return row.From == row.At.String() }

// shortFileNames names each file of some rows by its base name. Where two files share a base name, each gets the
// nearest folder that the other's path lacks, as in shared/application.yml and orders/.../application.yml.
func shortFileNames(rows []javaconf.Row) map[string]string {
	byBase := map[string][]string{}
	for _, row := range rows {
		if base := filepath.Base(row.At.File); row.At.File != "" && !slices.Contains(byBase[base], row.At.File) {
			byBase[base] = append(byBase[base], row.At.File)
		}
	}
	names := map[string]string{}
	for base, files := range byBase {
		if len(files) == 1 {
			names[files[0]] = base
			continue
		}
		filesUnder := map[string]int{}
		for _, file := range files {
			for _, folder := range slices.Compact(slices.Sorted(slices.Values(foldersOf(file)))) {
				filesUnder[folder]++
			}
		}
		for _, file := range files {
			names[file] = nameByOwnFolder(file, filesUnder)
		}
	}
	return names
}

// nameByOwnFolder names a file after the nearest folder that no other file is under, or else by its whole path.
func nameByOwnFolder(file string, filesUnder map[string]int) string {
	between := "/"
	for _, folder := range slices.Backward(foldersOf(file)) {
		if filesUnder[folder] == 1 {
			return folder + between + filepath.Base(file)
		}
		between = "/.../"
	}
	return file
}

func foldersOf(file string) []string {
	names := strings.Split(filepath.ToSlash(file), "/")
	return names[:len(names)-1]
}

// A pathLine is the cells of one line. Only a part's first line has the part's label.
type pathLine struct{ label, settings, source string }

func (l pathLine) width() int { return ansi.StringWidth(l.settings + l.source) }

// text returns the trees, with the labels on the left and the sources on the right. A label that is too long for its
// column gets a line of its own.
func (p *callPaths) text(width int) string {
	const gap = 2
	labelWidth := width/3 + 1
	room := width - labelWidth - gap
	var lines []pathLine
	var draw func(n *pathNode, depth int)
	draw = func(n *pathNode, depth int) {
		own := p.settingLines(n.subject, room-gap)
		label := p.label(n.subject, depth)
		if len(own) == 0 || ansi.StringWidth(label) > labelWidth {
			own = slices.Insert(own, 0, pathLine{})
		}
		own[0].label = label
		lines = append(lines, own...)
		for _, callee := range n.callees {
			draw(callee, depth+1)
		}
	}
	for _, n := range p.root.callees {
		draw(n, 0)
	}

	padded := func(cell string, width int) string {
		return cell + strings.Repeat(" ", max(width-ansi.StringWidth(cell), 0)+gap)
	}
	var out []string
	for _, line := range lines {
		settings := padded(line.settings, room-gap-ansi.StringWidth(line.source))
		out = append(out, strings.TrimRight(padded(line.label, labelWidth)+settings+line.source, " "))
	}
	return strings.Join(out, "\n")
}

// label returns a part's name at its depth in the tree, after a ! if the part has a warning or an error.
func (p *callPaths) label(subject javaconf.Subject, depth int) string {
	label := "  "
	if p.troubled[subject] {
		label = "! "
	}
	if depth > 0 {
		label += strings.Repeat("  ", depth-1) + "> "
	}
	return label + watch.Printable(subject.String())
}

// A rowSource is what the settings on one line have in common.
type rowSource struct {
	file string
	// isDefault is true for a default, and for what follows from defaults alone.
	isDefault bool
}

func sourceOf(row javaconf.Row) rowSource {
	isDefault := row.From == "default" || row.From == "derived" && row.At.File == ""
	return rowSource{file: row.At.File, isDefault: isDefault && row.Value != nil}
}

// settingLines puts a part's settings on as few lines as it can, with one source to a line. The width is for
// a line's settings and source together, and a source that is too long goes under its settings.
func (p *callPaths) settingLines(subject javaconf.Subject, width int) []pathLine {
	var sources []rowSource
	bySource := map[rowSource][]javaconf.Row{}
	for _, row := range p.rows[subject] {
		source := sourceOf(row)
		if bySource[source] == nil {
			sources = append(sources, source)
		}
		bySource[source] = append(bySource[source], row)
	}
	var lines []pathLine
	for _, source := range sources {
		rows := bySource[source]
		besideSource := func(rows []javaconf.Row) pathLine {
			return pathLine{settings: settingsText(rows), source: p.sourceText(source, rows)}
		}
		own := packLines(rows, width, besideSource)
		if slices.ContainsFunc(own, func(line pathLine) bool { return line.width() > width }) {
			alone := func(rows []javaconf.Row) pathLine { return pathLine{settings: settingsText(rows)} }
			own = append(packLines(rows, width, alone), pathLine{source: p.sourceText(source, rows)})
		}
		lines = append(lines, own...)
	}
	return lines
}

// packLines puts as many rows on each line as fit the width, and at least one.
func packLines(rows []javaconf.Row, width int, lineOf func([]javaconf.Row) pathLine) []pathLine {
	var lines []pathLine
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && lineOf(rows[:n+1]).width() <= width {
			n++
		}
		lines = append(lines, lineOf(rows[:n]))
		rows = rows[n:]
	}
	return lines
}

func settingsText(rows []javaconf.Row) string {
	var settings []string
	for _, row := range rows {
		settings = append(settings, rowField(row)+" "+rowValue(row))
	}
	return watch.Printable(strings.Join(settings, ", "))
}

// sourceText returns a source with the lines of some rows, in the rows' order, as in application.yml:4,9.
func (p *callPaths) sourceText(source rowSource, rows []javaconf.Row) string {
	var numbers []string
	for _, row := range rows {
		if row.At.Line > 0 {
			numbers = append(numbers, strconv.Itoa(row.At.Line))
		}
	}
	text := p.fileNames[source.file]
	if numbers != nil {
		text += ":" + strings.Join(slices.Compact(numbers), ",")
	}
	if source.isDefault {
		text = strings.TrimSuffix("default, "+text, ", ")
	}
	return watch.Printable(text)
}
