package playback

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wholefile"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/scenarios"
)

// Save implements tui.Saver.
func (l *LiveRun) Save(path string, overwrite bool) error { return save(path, overwrite, l.Export) }

// saveDraft writes a scenario that models the pools of a watched source.
func saveDraft(path string, overwrite bool, s watch.Snapshot) error {
	return save(path, overwrite, func() ([]byte, error) {
		text, err := importer.FromSnapshot(&s)
		return []byte(text), err
	})
}

// save writes the file that scenario returns, unless the file would not load from that path.
func save(path string, overwrite bool, scenario func() ([]byte, error)) error {
	path = wholefile.ExpandHome(path)
	data, err := scenario()
	if err != nil {
		return err
	}
	// The path matters: a loader's input, for example, must be under the scenario's folder.
	if _, err := scenarios.Parse(path, data); err != nil {
		return err
	}
	return wholefile.Write(path, data, overwrite)
}
