package record

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"
)

// FuzzFrames holds the reading of a file frame by frame to what the decoder makes of the whole file.
func FuzzFrames(f *testing.F) {
	var packed bytes.Buffer
	for _, line := range []string{"one\n", "two two two two two\n", string(make([]byte, 300))} {
		out := newCompressor(&packed)
		_, _ = io.WriteString(out, line)
		_ = out.checkpoint()
		f.Add(bytes.Clone(packed.Bytes())) // as kill -9 leaves it
		_ = out.Close()
		packed.Write(padding(3))
		f.Add(bytes.Clone(packed.Bytes()))
	}
	file, err := os.Create(filepath.Join(f.TempDir(), "run.rec"))
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = file.Close() })
	f.Fuzz(func(t *testing.T, data []byte) {
		const enough = 1 << 20
		_, _ = file.WriteAt(data, 0)
		_ = file.Truncate(int64(len(data)))
		text := textOf(file)
		if !text.compressed {
			return
		}
		got, _ := io.ReadAll(io.LimitReader(text.firstReading(), enough))
		want, _ := io.ReadAll(io.LimitReader(newDecoder(bytes.NewReader(data)), enough))
		if !bytes.Equal(got, want) {
			t.Fatalf("the first reading has %q, want %q", got, want)
		}
		if half := int64(len(got) / 2); half > 0 {
			rest, _ := io.ReadAll(io.LimitReader(text.from(half), int64(len(got))-half))
			if !bytes.Equal(rest, got[half:]) {
				t.Fatalf("from %d it has %q, want %q", half, rest, got[half:])
			}
		}
	})
}
