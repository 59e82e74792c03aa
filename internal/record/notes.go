package record

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/escape"
)

// maxCaptions bounds the captions that a recording's index has, and separately its notes.
const maxCaptions = 10_000

// Note adds a note at an instant that has been recorded, also after End. It returns the name of the file.
func (r *Recorder) Note(at time.Duration, text string) (path string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	note := line{At: at, Note: text}
	switch {
	case r.err != nil:
		return "", errors.New("the recording has stopped")
	case r.ended:
		return r.file.Name(), appendLine(r.file.Name(), r.fileInfo, note)
	}
	r.write(note)
	r.keepFirstError(r.out.checkpoint())
	return r.file.Name(), r.err
}

// Note adds a note to the recording's file, and to the replays that begin from now on. It returns the name of the file.
func (r *Recording) Note(at time.Duration, text string) (path string, err error) {
	path = r.text.file.Name()
	switch {
	case !r.text.compressed:
		return "", errors.New("a recording in plain text is never changed")
	case r.Truncated != "":
		return "", errors.New("a recording that was cut short is never changed")
	}
	info, err := r.text.file.Stat()
	if err != nil {
		return "", err
	}
	if err := appendLine(path, info, line{At: at, Note: text}); err != nil {
		return "", err
	}
	r.indexNote(at, text)
	return path, nil
}

// appendLine adds a frame to a finished recording, if path still leads to that file. After an error the file is as it
// was.
func appendLine(path string, recorded fs.FileInfo, l line) (err error) {
	if now, err := os.Stat(path); err != nil || !now.Mode().IsRegular() || !os.SameFile(now, recorded) {
		return fmt.Errorf("%s is no longer the recording", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	if err := lock(file); err != nil {
		return err
	}
	before, err := file.Stat()
	if err != nil {
		return err
	}
	out := newCompressor(file)
	if err := cmp.Or(escape.NewJSONEncoder(out).Encode(l), out.Close()); err != nil {
		return errors.Join(err, os.Truncate(path, before.Size()))
	}
	return nil
}

func (r *Recording) indexNote(at time.Duration, text string) {
	r.notesLock.Lock()
	defer r.notesLock.Unlock()
	if len(r.notes) < maxCaptions {
		r.notes = append(r.notes, watch.Event{At: at, Kind: watch.Caption, Text: text})
	}
}

// notesInOrder returns the notes as events within the recording's time.
func (r *Recording) notesInOrder() []watch.Event {
	r.notesLock.Lock()
	defer r.notesLock.Unlock()
	notes := slices.Clone(r.notes)
	for i := range notes {
		notes[i].At = max(0, min(notes[i].At, r.Length))
	}
	slices.SortStableFunc(notes, byInstant)
	return notes
}

func byInstant(a, b watch.Event) int { return cmp.Compare(a.At, b.At) }

// Chapters returns the instants of the recording's captions and notes, in no order.
func (r *Recording) Chapters() (instants []time.Duration) {
	for _, caption := range slices.Concat(r.captions, r.notesInOrder()) {
		instants = append(instants, caption.At)
	}
	return instants
}

// captionsFrom returns the captions that a replay from an instant will not meet among its lines, in order:
// the caption that stands at that instant, and the later notes.
func (r *Recording) captionsFrom(instant time.Duration) []watch.Event {
	notes := r.notesInOrder()
	if instant == 0 {
		return notes
	}
	past := slices.DeleteFunc(slices.Concat(r.captions, notes), func(e watch.Event) bool { return e.At > instant })
	notes = slices.DeleteFunc(notes, func(e watch.Event) bool { return e.At <= instant })
	if len(past) > 0 {
		notes = slices.Insert(notes, 0, slices.MaxFunc(past, byInstant))
	}
	return notes
}
